package builtins

import (
	"errors"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"

	"copsh/interp"
	"copsh/interp/proc"
)

// prompted reads, with the options of read that only a terminal has.
func (r *lineReader) prompted(flags interp.Flags) (string, error) {
	byCharacter := r.limit >= 0 || r.delimiter != '\n'
	if !byCharacter && flags.Last("eps") == 0 || !xterm.IsTerminal(r.in.Fd()) {
		return r.read()
	}
	if flags.Has('e') && flags.Last("st") == 0 && !byCharacter && r.sh.EditLine != nil {
		if line, err := r.sh.EditLine(r.sh, flags.Value('p'), flags.Value('i')); !errors.Is(err, errors.ErrUnsupported) {
			return line, err
		}
	}
	defer proc.ChangeModes(r.in.Fd(), func(modes *unix.Termios) {
		if flags.Has('s') {
			modes.Lflag &^= unix.ECHO | unix.ECHONL
		}
		if byCharacter {
			modes.Lflag &^= unix.ICANON
			modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
		}
	})()
	r.sh.PrintStderr(flags.Value('p'))
	return r.read()
}
