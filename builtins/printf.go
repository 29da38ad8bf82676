package builtins

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"copsh/interp"
	"copsh/interp/text"
)

// maxWidth bounds a field's width and precision.
const maxWidth = 1 << 28

// Output is written whenever there is a batch of it. What -v assigns has to be held whole, up to maxAssigned.
const (
	batch       = 1 << 16
	maxAssigned = 1 << 29
)

type printer struct {
	sh      *interp.Shell
	args    []string
	out     []byte
	status  int
	stopped bool
	assigns bool
	// written is how much has left out, and roundStart how much there was when the format was last begun.
	written, roundStart int
}

// field is a conversion such as %-5.2s.
type field struct {
	flags            string
	width, precision int // precision is negative if there is none
	verb             byte
	long             bool // it has the modifier L
}

func (f field) has(flag byte) bool { return strings.IndexByte(f.flags, flag) >= 0 }

func printf(sh *interp.Shell, args []string) int {
	flags, args, ok := sh.Flags(args, "v:")
	switch {
	case !ok:
		return misuse
	case len(args) == 0:
		return usage(sh, "printf")
	case flags.Has('v') && !sh.IsReference(flags.Value('v')):
		sh.InvalidName(flags.Value('v'))
		return misuse
	}
	p := &printer{sh: sh, args: args[1:], out: make([]byte, 0, 64), assigns: flags.Has('v')}
	for {
		before := len(p.args)
		p.roundStart = p.written + len(p.out)
		p.format(args[0])
		if p.stopped || len(p.args) == 0 || len(p.args) == before {
			break
		}
	}
	switch {
	case !p.assigns:
		return max(sh.Write("printf", p.out), p.status)
	case len(p.out) > maxAssigned:
		return sh.Errorf("printf: a value may be at most %d bytes long", maxAssigned)
	}
	if value, _, _ := bytes.Cut(p.out, []byte{0}); !sh.Set(flags.Value('v'), string(value)) {
		return 1
	}
	return p.status
}

func (p *printer) next() string {
	if len(p.args) == 0 {
		return ""
	}
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

func (p *printer) stop(format string, args ...any) {
	p.complain(format, args...)
	p.status, p.stopped = 1, true
}

// complain reports a problem after the whole lines so far, where bash's buffering puts it.
func (p *printer) complain(format string, args ...any) {
	if !p.assigns {
		p.flush(bytes.LastIndexByte(p.out, '\n') + 1)
	}
	p.sh.Errorf("printf: "+format, args...)
}

// checkEscape complains if s starts with an escape that lacks its digits.
func (p *printer) checkEscape(s string) {
	switch {
	case len(s) < 2 || len(s) > 2 && strings.IndexByte(hexDigits, s[2]) >= 0:
	case s[1] == 'x':
		p.complain(`missing hex digit for \x`)
	case s[1] == 'u' || s[1] == 'U':
		p.complain(`missing unicode digit for \%c`, s[1])
	}
}

func (p *printer) format(s string) {
	for s != "" && !p.stopped {
		switch i := strings.IndexAny(s, `\%`); {
		case i < 0:
			p.out, s = append(p.out, s...), ""
		case i > 0:
			p.out, s = append(p.out, s[:i]...), s[i:]
		case s[0] == '\\':
			p.checkEscape(s)
			p.out, i = p.sh.Locale().Escape(p.out, s, text.Format)
			s = s[i:]
		case strings.HasPrefix(s, "%%"):
			p.out, s = append(p.out, '%'), s[2:]
		default:
			s = p.convert(s)
		}
		if len(p.out) > batch {
			p.spill()
		}
	}
}

// spill keeps the memory bounded, however many wide fields there are.
func (p *printer) spill() {
	if p.assigns {
		p.stopped = p.stopped || len(p.out) > maxAssigned
		return
	}
	p.flush(len(p.out))
}

// flush writes the first n bytes of the output.
func (p *printer) flush(n int) {
	if n > 0 && p.sh.Write("printf", p.out[:n]) != 0 {
		p.status, p.stopped = 1, true
	}
	p.out, p.written = p.out[:copy(p.out, p.out[n:])], p.written+n
}

// size reads a width or a precision.
func (p *printer) size(s string) (n int, rest string) {
	if rest, ok := strings.CutPrefix(s, "*"); ok {
		return int(int64(p.integer(true))), rest
	}
	rest = strings.TrimLeft(s, "0123456789")
	n, _ = integer(cmp.Or(s[:len(s)-len(rest)], "0"))
	return n, rest
}

// convert prints the conversion that source starts with, and returns what follows it.
func (p *printer) convert(source string) string {
	s := strings.TrimLeft(source[1:], "-+ #0'")
	f := field{flags: source[1 : len(source)-len(s)], precision: -1}
	f.width, s = p.size(s)
	if f.width < 0 {
		f.flags, f.width = f.flags+"-", -f.width
	}
	if strings.HasPrefix(s, ".") {
		f.precision, s = p.size(s[1:])
	}
	modified := s
	s = strings.TrimLeft(s, "hjlLtz")
	f.long = strings.Contains(modified[:len(modified)-len(s)], "L")
	switch {
	case s == "":
		p.stop("`%s': missing format character", source)
		return ""
	case f.width > maxWidth || f.width < 0 || f.precision > maxWidth:
		p.stop("a field may be at most %d wide", maxWidth)
		return ""
	}
	f.verb = s[0]
	switch f.verb {
	case 'd', 'i', 'u', 'o', 'x', 'X':
		p.printInteger(f)
	case 'e', 'E', 'f', 'F', 'g', 'G', 'a', 'A':
		p.printFloat(f)
	case 's', 'b', 'c', 'q', 'Q':
		p.printString(f)
	case 'n':
		p.storeCount()
	case '(':
		return p.convertTime(f, source, s)
	default:
		p.stop("`%c': invalid format character", f.verb)
	}
	return s[1:]
}

// convertTime prints %(layout)T, given its source and the part of that from the parenthesis on.
func (p *printer) convertTime(f field, source, s string) (rest string) {
	end, depth := len(s), 0
	for i := 0; i < end; i++ {
		switch s[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			end = i + 1
		}
	}
	if rest, ok := strings.CutPrefix(s[end:], "T"); ok {
		p.printTime(f, s[1:end-1])
		return rest
	}
	p.complain("warning: `%.1s': invalid time format specification", s[end:]+"\x00")
	p.out = append(p.out, '%')
	return source[1:]
}

// storeCount serves %n, which assigns the number of bytes that this round of the format has given.
func (p *printer) storeCount() {
	switch name := p.next(); {
	case name == "":
	case !interp.IsName(name):
		p.stop("`%s': not a valid identifier", name)
	default:
		p.sh.Set(name, strconv.Itoa(p.written+len(p.out)-p.roundStart))
	}
}

func (p *printer) printString(f field) {
	s := p.next()
	switch f.verb {
	case 'b':
		for i := 0; i < len(s); i++ {
			if s[i] == '\\' {
				p.checkEscape(s[i:])
				i++
			}
		}
		var decoded []byte
		decoded, p.stopped = p.sh.Locale().Unescape(nil, s, text.Argument)
		s = string(decoded)
	case 'c':
		s, f.precision = (s + "\x00")[:1], -1
	case 'q':
		s = p.sh.Locale().Backslashes(s)
	case 'Q':
		s, f.precision = p.sh.Locale().Backslashes(f.cut(s)), -1
	}
	p.pad(f, "", f.cut(s), false)
}

func (f field) cut(s string) string {
	if 0 <= f.precision && f.precision < len(s) {
		return s[:f.precision]
	}
	return s
}

func (p *printer) printTime(f field, layout string) {
	when := time.Now()
	if len(p.args) > 0 {
		switch seconds := int64(p.integer(true)); seconds {
		case -1:
		case -2:
			elapsed, _ := integer(p.sh.Get("SECONDS"))
			when = when.Add(-time.Duration(elapsed) * time.Second)
		default:
			when = time.Unix(seconds, 0)
		}
	}
	p.pad(f, "", f.cut(text.Strftime(cmp.Or(layout, "%X"), p.sh.LocalTime(when))), false)
}

// pad prints a prefix and a body in a field's width, with zeros between them if asked.
func (p *printer) pad(f field, prefix, body string, zeros bool) {
	room := max(f.width-len(prefix)-len(body), 0)
	switch {
	case f.has('-'):
		body += strings.Repeat(" ", room)
	case zeros:
		prefix += strings.Repeat("0", room)
	default:
		prefix = strings.Repeat(" ", room) + prefix
	}
	p.out = append(append(p.out, prefix...), body...)
}
