package builtins

import (
	"bytes"
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/text"
)

const (
	// maxWidth bounds the width and the precision of a conversion.
	maxWidth = 1 << 28
	// flushSize is how much output is collected before it is written.
	flushSize = 1 << 16
	// maxAssigned bounds the value of -v, which has to be held in memory whole.
	maxAssigned = 1 << 29
)

// printer is one call of printf.
type printer struct {
	sh      *interp.Shell
	args    []string // those that are not used yet
	out     []byte   // the output that is not written yet
	status  int
	stopped bool // an error or \c has ended the output
	assigns bool // -v: the output goes to a variable

	written    int // how many bytes have been written
	roundStart int // how many bytes of output there were when the format was last begun, for %n
}

// printf formats its arguments. The format is reused until they run out, so `printf '%s\n' a b` prints two lines.
func printf(sh *interp.Shell, args []string) int {
	flags, operands, ok := sh.ParseFlags(args, "v:")
	variable := flags.Value('v')
	switch {
	case !ok:
		return statusUsage
	case len(operands) == 0:
		return sh.Usage("printf")
	case flags.Has('v') && !sh.IsReference(variable):
		sh.ReportInvalidName(variable)
		return statusUsage
	}
	const usualSize = 64
	p := &printer{sh: sh, args: operands[1:], out: make([]byte, 0, usualSize), assigns: flags.Has('v')}
	for {
		argsBefore := len(p.args)
		p.roundStart = p.written + len(p.out)
		p.format(operands[0])
		usedNone := len(p.args) == argsBefore
		if p.stopped || len(p.args) == 0 || usedNone {
			break
		}
	}
	if !p.assigns {
		writeStatus := sh.Write("printf", p.out)
		return max(writeStatus, p.status)
	}
	if len(p.out) > maxAssigned {
		return sh.Errorf("printf: a value may be at most %d bytes long", maxAssigned)
	}
	// A variable cannot hold a null byte, so the value ends there.
	value, _, _ := bytes.Cut(p.out, []byte{0})
	ok = sh.Set(variable, string(value))
	if !ok {
		return 1
	}
	return p.status
}

// format goes through the format once.
func (p *printer) format(s string) {
	for s != "" && !p.stopped {
		plain := strings.IndexAny(s, `\%`)
		if plain < 0 {
			plain = len(s)
		}
		switch {
		case plain > 0:
			p.out = append(p.out, s[:plain]...)
			s = s[plain:]
		case s[0] == '\\':
			p.checkEscape(s)
			var size int
			p.out, size = p.sh.Locale().Escape(p.out, s, text.Format)
			s = s[size:]
		case strings.HasPrefix(s, "%%"):
			p.out = append(p.out, '%')
			s = s[len("%%"):]
		default:
			s = p.convert(s)
		}
		if len(p.out) > flushSize {
			p.limitMemory()
		}
	}
}

// nextArg consumes an argument. A missing one counts as "".
func (p *printer) nextArg() string {
	if len(p.args) == 0 {
		return ""
	}
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

// warnf prints a message. The whole lines so far are written first, as they are by bash's line buffering.
func (p *printer) warnf(format string, args ...any) {
	if !p.assigns {
		p.flush(bytes.LastIndexByte(p.out, '\n') + 1)
	}
	p.sh.Errorf("printf: "+format, args...)
}

// fatalf prints a message, and ends the output with a failure.
func (p *printer) fatalf(format string, args ...any) {
	p.warnf(format, args...)
	p.status = 1
	p.stopped = true
}

// checkEscape warns if s, which starts with a backslash, is a \x, \u or \U with no digits.
func (p *printer) checkEscape(s string) {
	hasDigit := len(s) > 2 && strings.IndexByte(hexDigits, s[2]) >= 0
	if len(s) < 2 || hasDigit {
		return
	}
	switch s[1] {
	case 'x':
		p.warnf(`missing hex digit for \x`)
	case 'u', 'U':
		p.warnf(`missing unicode digit for \%c`, s[1])
	}
}

// limitMemory writes the output so far. For -v it cannot, and stops once the value is too long.
func (p *printer) limitMemory() {
	if !p.assigns {
		p.flush(len(p.out))
	} else if len(p.out) > maxAssigned {
		p.stopped = true
	}
}

// flush writes the first n bytes of the output.
func (p *printer) flush(n int) {
	if n == 0 {
		return
	}
	status := p.sh.Write("printf", p.out[:n])
	if status != 0 {
		p.status = 1
		p.stopped = true
	}
	p.out = slices.Delete(p.out, 0, n)
	p.written += n
}
