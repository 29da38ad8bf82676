package interp

import "time"

// LineEditor serves read -e.
type LineEditor interface {
	// EditForRead reads a line from the process's terminal. If the editor cannot be used there, the error is
	// [errors.ErrUnsupported].
	EditForRead(sh *Shell, prompt, initial string, limits LineLimits) (string, error)
}

// LineLimits is what ends a line of read -e. With the zero value, only Enter does.
type LineLimits struct {
	Characters int       // -n: the line ends once it is this long
	Delimiter  string    // -d: the key that ends the line in place of Enter
	Deadline   time.Time // -t: the read then fails with [os.ErrDeadlineExceeded]
}

// EditsLines reports whether line editing is on. --noediting turns it off, and so does set +o emacs.
func (sh *Shell) EditsLines() bool { return sh.Option("emacs") || sh.Option("vi") }
