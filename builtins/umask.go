package builtins

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"copsh/interp"
)

// umask prints or sets the file creation mask. -S prints it in symbolic form, and -p as a command.
func umask(sh *interp.Shell, args []string) int {
	flags, args, ok := sh.ParseFlags(args, "pS")
	if !ok {
		return statusUsage
	}
	if len(args) > 0 {
		mask, err := parseMask(args[0], sh.Umask())
		if err != nil {
			return sh.Errorf("umask: %v", err)
		}
		sh.SetUmask(mask)
		if !flags.Has('S') {
			return 0
		}
	}
	shown := fmt.Sprintf("%04o", sh.Umask())
	command := "umask "
	if flags.Has('S') {
		shown = formatSymbolicMask(sh.Umask())
		command = "umask -S "
	}
	if flags.Has('p') && len(args) == 0 {
		shown = command + shown
	}
	return sh.Print("umask", shown+"\n")
}

// formatSymbolicMask returns the permissions that a mask allows: "u=rwx,g=rx,o=rx" for 022.
func formatSymbolicMask(mask int) string {
	var clauses []string
	for _, who := range []string{"u", "g", "o"} {
		clause := who + "="
		for _, permission := range []string{"r", "w", "x"} {
			if mask&modeBits(who)&modeBits(permission) == 0 {
				clause += permission
			}
		}
		clauses = append(clauses, clause)
	}
	return strings.Join(clauses, ",")
}

// modeBits returns the bits of a file's mode that some letters of chmod stand for.
func modeBits(letters string) (bits int) {
	for _, letter := range letters {
		switch letter {
		case 'u':
			bits |= 0o700
		case 'g':
			bits |= 0o070
		case 'o':
			bits |= 0o007
		case 'a':
			bits |= 0o777
		case 'r':
			bits |= 0o444
		case 'w':
			bits |= 0o222
		case 'x':
			bits |= 0o111
		}
	}
	return bits
}

// parseMask returns the mask that an operand gives. That is an octal number, or else changes to the current mask in
// the manner of chmod, such as u=rwx,go-w. Those name the permissions to allow, which are the bits to clear.
func parseMask(mode string, mask int) (int, error) {
	if first := firstByte(mode); '0' <= first && first <= '9' {
		const maxBits = 12
		n, err := strconv.ParseUint(mode, 8, maxBits)
		if err != nil {
			return 0, fmt.Errorf("%s: octal number out of range", mode)
		}
		return int(n) & 0o777, nil
	}
	for clause := range strings.SplitSeq(mode, ",") {
		users, change := cutLeading(clause, "ugoa")
		operator := firstByte(change)
		if strings.IndexByte("+-=", operator) < 0 {
			return 0, fmt.Errorf("`%.1s': invalid symbolic mode operator", change+"\x00")
		}
		permissions, bad := cutLeading(change[1:], "rwx")
		if bad != "" {
			return 0, fmt.Errorf("`%.1s': invalid symbolic mode character", bad)
		}
		who := modeBits(cmp.Or(users, "a"))
		bits := modeBits(permissions) & who
		switch operator {
		case '+':
			mask &^= bits
		case '-':
			mask |= bits
		case '=':
			mask = (mask | who) &^ bits
		}
	}
	return mask, nil
}
