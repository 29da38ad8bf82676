package builtins

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"copsh/interp"
	"copsh/interp/text"
)

// conversion is a directive of printf's format, such as %-5.2s.
type conversion struct {
	flags     string
	width     int
	precision int // negative if there is none
	verb      byte
	long      bool // it has the modifier L
}

func (c conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

// truncate cuts s to the precision, which counts bytes.
func (c conversion) truncate(s string) string {
	if 0 <= c.precision && c.precision < len(s) {
		return s[:c.precision]
	}
	return s
}

// convert prints the conversion that source starts with, and returns what follows it.
func (p *printer) convert(source string) (rest string) {
	c := conversion{precision: -1}
	c.flags, rest = cutLeading(source[1:], "-+ #0'")
	c.width, rest = p.cutSize(rest)
	if c.width < 0 {
		// A negative width, from the argument of *, aligns to the left.
		c.flags += "-"
		c.width = -c.width
	}
	if strings.HasPrefix(rest, ".") {
		c.precision, rest = p.cutSize(rest[1:])
		// Any negative precision, from the argument of *, means none.
		c.precision = max(c.precision, -1)
	}
	modifiers, rest := cutLeading(rest, "hjlLtz")
	c.long = strings.Contains(modifiers, "L")
	if rest == "" {
		p.fatalf("`%s': missing format character", source)
		return ""
	}
	// The width is still negative if it was the smallest integer.
	if c.width > maxWidth || c.width < 0 || c.precision > maxWidth {
		p.fatalf("a field may be at most %d wide", maxWidth)
		return ""
	}
	c.verb = rest[0]
	switch c.verb {
	case 'd', 'i', 'u', 'o', 'x', 'X':
		p.printInteger(c)
	case 'e', 'E', 'f', 'F', 'g', 'G', 'a', 'A':
		p.printFloat(c)
	case 's', 'b', 'c', 'q', 'Q':
		p.printString(c)
	case 'n':
		p.storeCount()
	case '(':
		return p.convertTime(c, source, rest)
	default:
		p.fatalf("`%c': invalid format character", c.verb)
	}
	return rest[1:]
}

// cutSize reads the width or the precision that s starts with. For a * it is the next argument.
func (p *printer) cutSize(s string) (n int, rest string) {
	if rest, ok := strings.CutPrefix(s, "*"); ok {
		return int(p.nextSigned()), rest
	}
	digits, rest := cutLeading(s, decimalDigits)
	n, _ = parseInt(cmp.Or(digits, "0"))
	return n, rest
}

// storeCount serves %n, which assigns the number of bytes that this round of the format has given.
func (p *printer) storeCount() {
	name := p.nextArg()
	if name == "" {
		return
	}
	if !interp.IsName(name) {
		p.fatalf("`%s': not a valid identifier", name)
		return
	}
	p.sh.Set(name, strconv.Itoa(p.written+len(p.out)-p.roundStart))
}

func (p *printer) printString(c conversion) {
	arg := p.nextArg()
	var s string
	switch c.verb {
	case 's':
		s = c.truncate(arg)
	case 'b':
		s = c.truncate(p.unescape(arg))
	case 'c':
		s = string([]byte{firstByte(arg)})
	case 'q':
		s = c.truncate(p.sh.Locale().BackslashQuote(arg))
	case 'Q':
		// Unlike that of %q, the precision applies before the quoting.
		s = p.sh.Locale().BackslashQuote(c.truncate(arg))
	}
	p.pad(c, "", s, false)
}

// unescape decodes the backslash escapes in the argument of %b. A \c in it ends all output.
func (p *printer) unescape(arg string) string {
	for i := 0; i < len(arg); i++ {
		if arg[i] == '\\' {
			p.checkEscape(arg[i:])
			i++
		}
	}
	decoded, stop := p.sh.Locale().Unescape(nil, arg, text.Argument)
	p.stopped = stop
	return string(decoded)
}

// convertTime prints %(layout)T, and returns what follows it. source starts at the percent sign, and s at the
// parenthesis. Without the T, the directive is printed as plain text, after a warning.
func (p *printer) convertTime(c conversion, source, s string) (rest string) {
	end := endOfParentheses(s)
	if rest, ok := strings.CutPrefix(s[end:], "T"); ok {
		p.printTime(c, s[1:end-1])
		return rest
	}
	p.warnf("warning: `%.1s': invalid time format specification", s[end:]+"\x00")
	p.out = append(p.out, '%')
	return source[1:]
}

// endOfParentheses returns the offset after the ) that closes the ( at the start of s, or len(s) if there is none.
func endOfParentheses(s string) int {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(s)
}

// printTime prints the next argument, which is in seconds since 1970, with a layout of strftime.
func (p *printer) printTime(c conversion, layout string) {
	// Bash gives these two values a special meaning.
	const now, shellStart = -1, -2
	seconds := int64(now)
	if len(p.args) > 0 {
		seconds = p.nextSigned()
	}
	var when time.Time
	switch seconds {
	case now:
		when = time.Now()
	case shellStart:
		elapsed, _ := parseInt(p.sh.Get("SECONDS"))
		when = time.Now().Add(-time.Duration(elapsed) * time.Second)
	default:
		when = time.Unix(seconds, 0)
	}
	formatted := text.Strftime(cmp.Or(layout, "%X"), p.sh.LocalTime(when))
	p.pad(c, "", c.truncate(formatted), false)
}

// pad prints a prefix, such as a sign, and a body in the width of a conversion. If zeros is set, the padding is zeros
// between the two.
func (p *printer) pad(c conversion, prefix, body string, zeros bool) {
	padding := max(c.width-len(prefix)-len(body), 0)
	switch {
	case c.has('-'):
		body += strings.Repeat(" ", padding)
	case zeros:
		prefix += strings.Repeat("0", padding)
	default:
		prefix = strings.Repeat(" ", padding) + prefix
	}
	p.out = append(p.out, prefix...)
	p.out = append(p.out, body...)
}
