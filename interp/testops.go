package interp

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"copsh/interp/proc"
	"copsh/interp/vars"
)

// UnaryOperators are the letters that UnaryTest knows.
const UnaryOperators = "abcdefghknoprstuvwxzGLNORS"

// UnaryTest evaluates a primary of test or [[ ]], such as -f, given by its letter.
func (sh *Shell) UnaryTest(op byte, s string) bool {
	switch op {
	case 'n':
		return s != ""
	case 'z':
		return s == ""
	case 'o':
		return sh.Option(s) && isOption(s, false)
	case 'R':
		v := sh.vars.Get(vars.Intern(s))
		return v.Is(vars.Nameref) && v.Holds != vars.HoldsNothing
	case 'v':
		return sh.testVarIsSet(s, sh.opts[optAssocExpandOnce])
	case 't':
		fd, err := strconv.Atoi(s)
		return err == nil && sh.file(fd) != nil && xterm.IsTerminal(sh.file(fd).Fd())
	case 'r':
		return accessible(sh.Path(s), unix.R_OK)
	case 'w':
		return accessible(sh.Path(s), unix.W_OK)
	case 'x':
		return accessible(sh.Path(s), unix.X_OK)
	}
	var st unix.Stat_t
	if op == 'h' || op == 'L' {
		return unix.Lstat(sh.Path(s), &st) == nil && st.Mode&unix.S_IFMT == unix.S_IFLNK
	}
	return unix.Stat(sh.Path(s), &st) == nil && testStat(op, &st)
}

// testVarIsSet evaluates -v, which asks whether a variable, an element or a positional parameter is set.
// With literalKey, the key of an associative array is not expanded.
func (sh *Shell) testVarIsSet(s string, literalKey bool) bool {
	if n, ok := proc.ParseNumber(s); ok {
		return n <= len(sh.params)
	}
	ref, ok := parseVarRef(s)
	if !ok {
		return false
	}
	if ref.index != nil && sh.isAssoc(ref) {
		// Up to bash 5.1, -v m[@] asks for any element. Since then it asks for the key "@".
		if ref.index.isAll() && sh.compatAtMost(51) {
			return len(sh.Array(ref.sym.Name)) > 0
		}
		if literalKey {
			ref.index = literalSubscript(ref.index.text)
		}
	}
	_, set := sh.getValue(ref)
	return set
}

// accessible reports whether the effective user may use a file in a mode such as [unix.R_OK].
func accessible(path string, mode uint32) bool {
	return unix.Faccessat(unix.AT_FDCWD, path, mode, unix.AT_EACCESS) == nil
}

// testStat evaluates a primary that only needs the result of stat. -a and -e are true of any file that exists.
func testStat(op byte, st *unix.Stat_t) bool {
	kind := st.Mode & unix.S_IFMT
	switch op {
	case 'b':
		return kind == unix.S_IFBLK
	case 'c':
		return kind == unix.S_IFCHR
	case 'd':
		return kind == unix.S_IFDIR
	case 'f':
		return kind == unix.S_IFREG
	case 'p':
		return kind == unix.S_IFIFO
	case 'S':
		return kind == unix.S_IFSOCK
	case 'g':
		return st.Mode&unix.S_ISGID != 0
	case 'u':
		return st.Mode&unix.S_ISUID != 0
	case 'k':
		return st.Mode&unix.S_ISVTX != 0
	case 's':
		return st.Size > 0
	case 'G':
		return int(st.Gid) == os.Getegid()
	case 'O':
		return int(st.Uid) == os.Geteuid()
	case 'N':
		return st.Mtim.Nano() > st.Atim.Nano()
	}
	return true
}

// CompareFiles evaluates -nt, -ot or -ef. A file that exists is newer than one that does not.
func (sh *Shell) CompareFiles(op, a, b string) bool {
	switch op {
	case "-ef":
		return sh.sameFile(a, b)
	case "-ot":
		return isNewer(sh.Path(b), sh.Path(a))
	}
	return isNewer(sh.Path(a), sh.Path(b))
}

func isNewer(path, otherPath string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	other, err := os.Stat(otherPath)
	return err != nil || info.ModTime().After(other.ModTime())
}

// CompareNumbers evaluates -eq, -ne, -lt, -le, -gt or -ge.
func CompareNumbers(op string, a, b int64) bool {
	switch op {
	case "-eq":
		return a == b
	case "-ne":
		return a != b
	case "-lt":
		return a < b
	case "-le":
		return a <= b
	case "-gt":
		return a > b
	}
	return a >= b
}
