package builtins

import (
	"errors"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"copsh/internal/sys"
	"copsh/interp"
	"copsh/interp/proc"
)

// promptAndRead reads a line. On a terminal it applies the options that only make sense there: it shows the prompt of
// -p, uses the line editor for -e, hides the input for -s, and does not wait for Enter under -n and -d.
func (r *lineReader) promptAndRead(flags interp.Flags) (string, error) {
	byCharacter := r.limit >= 0 || r.delimiter != '\n'
	hasTerminalOptions := byCharacter || flags.Last("eps") != 0
	if !hasTerminalOptions || !xterm.IsTerminal(r.in.Fd()) {
		return r.read()
	}
	editorCanHandle := !flags.Has('s') && echoes(r.in.Fd()) && !r.exact && r.limit != 0
	if flags.Has('e') && editorCanHandle && r.sh.Editor != nil {
		line, err := r.sh.Editor.EditForRead(r.sh, flags.Value('p'), flags.Value('i'), r.lineLimits())
		if !errors.Is(err, errors.ErrUnsupported) {
			return line, err
		}
	}
	restoreModes := proc.ChangeModes(r.in.Fd(), func(modes *unix.Termios) {
		if flags.Has('s') {
			modes.Lflag &^= unix.ECHO | unix.ECHONL
		}
		if byCharacter {
			modes.Lflag &^= unix.ICANON
			modes.Cc[unix.VMIN] = 1
			modes.Cc[unix.VTIME] = 0
		}
	})
	defer restoreModes()
	r.sh.PrintStderr(flags.Value('p'))
	return r.read()
}

// echoes reports whether a terminal shows what is typed. After stty -echo it does not, as for a password.
func echoes(fd int) bool {
	modes, err := sys.TerminalModes(fd)
	return err == nil && modes.Lflag&unix.ECHO != 0
}

func (r *lineReader) lineLimits() interp.LineLimits {
	limits := interp.LineLimits{Characters: max(r.limit, 0), Deadline: r.in.Deadline}
	if r.delimiter != '\n' {
		limits.Delimiter = string([]byte{r.delimiter})
	}
	return limits
}
