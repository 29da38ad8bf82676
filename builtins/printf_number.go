package builtins

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	octalDigits   = "01234567"
	decimalDigits = "0123456789"
	hexDigits     = "0123456789abcdefABCDEF"
)

// reportInvalidNumber makes printf fail, although it goes on with as much of the number as it could read.
func (p *printer) reportInvalidNumber(arg string) {
	kind := ""
	if strings.HasPrefix(arg, "0x") {
		kind = "hex "
	} else if len(arg) > 1 && arg[0] == '0' && '0' <= arg[1] && arg[1] <= '9' {
		kind = "octal "
	}
	p.warnf("%s: invalid %snumber", arg, kind)
	p.status = 1
}

// characterCode reads an argument that starts with a quote, which stands for the code of the next character: 'a is 97.
// It returns false for any other argument.
func (p *printer) characterCode(arg string) (uint64, bool) {
	if first := firstByte(arg); first != '\'' && first != '"' {
		return 0, false
	}
	if r, size := utf8.DecodeRuneInString(arg[1:]); size > 1 && p.sh.Locale().UTF8 {
		return uint64(r), true
	}
	return uint64(firstByte(arg[1:])), true
}

func (p *printer) nextSigned() int64 { return int64(p.nextInteger(true)) }

// nextInteger reads the next argument as C's strtoimax or strtoumax does. A negative number is returned in two's
// complement, and one that is out of range as the nearest that is not.
func (p *printer) nextInteger(signed bool) uint64 {
	arg := p.nextArg()
	if n, ok := p.characterCode(arg); ok || arg == "" {
		return n
	}
	s, negative := strings.CutPrefix(strings.TrimLeft(arg, " \t\n"), "-")
	if !negative {
		s = strings.TrimPrefix(s, "+")
	}
	base, digitSet := 10, decimalDigits
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") {
		base, digitSet = 16, hexDigits
		s = s[len("0x"):]
	} else if strings.HasPrefix(s, "0") {
		base, digitSet = 8, octalDigits
	}
	digits, rest := cutLeading(s, digitSet)
	n, err := strconv.ParseUint(digits, base, 64)
	limit := uint64(math.MaxUint64)
	if signed && negative {
		limit = -math.MinInt64
	} else if signed {
		limit = math.MaxInt64
	}
	switch {
	case rest != "" || errors.Is(err, strconv.ErrSyntax):
		p.reportInvalidNumber(arg)
	case err != nil || n > limit:
		p.warnf("warning: %s: Numerical result out of range", arg)
		return limit
	}
	if negative {
		return -n
	}
	return n
}

// sign returns what precedes a signed number.
func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	}
	return ""
}

func (p *printer) printInteger(c conversion) {
	signed := c.verb == 'd' || c.verb == 'i'
	n := p.nextInteger(signed)
	base := 10
	prefix := ""
	switch c.verb {
	case 'd', 'i':
		negative := int64(n) < 0
		prefix = c.sign(negative)
		if negative {
			n = -n
		}
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if c.has('#') && n != 0 {
			prefix = "0" + string(c.verb)
		}
	}
	body := strconv.FormatUint(n, base)
	if c.verb == 'X' {
		body = strings.ToUpper(body)
	}
	// The precision is the least number of digits, so %.0d prints nothing for 0.
	if c.precision == 0 && n == 0 {
		body = ""
	}
	body = strings.Repeat("0", max(c.precision-len(body), 0)) + body
	if c.verb == 'o' && c.has('#') && !strings.HasPrefix(body, "0") {
		body = "0" + body
	}
	p.pad(c, prefix, body, c.has('0') && c.precision < 0)
}

// floatPrefix matches as much of an argument as C's strtod would read.
var floatPrefix = sync.OnceValue(func() *regexp.Regexp {
	const (
		hex     = `0x([0-9a-f]+\.?[0-9a-f]*|\.[0-9a-f]+)(p[-+]?\d{1,4})?`
		decimal = `(\d+\.?\d*|\.\d+)(e[-+]?\d{1,4})?`
	)
	return regexp.MustCompile(`(?i)^[-+]?(` + hex + `|` + decimal + `|inf(inity)?|nan)`)
})

// The bits of the mantissa, and the largest binary exponent, of C's floating-point types.
const (
	doubleBits            = 53
	doubleMaxExponent     = 1024
	longDoubleBits        = 64
	longDoubleMaxExponent = 16384
)

// printFloat works with the precision of the long double that bash uses, so that both round alike.
// In POSIX mode bash uses a double, unless the conversion says L.
func (p *printer) printFloat(c conversion) {
	arg := p.nextArg()
	number := floatPrefix().FindString(strings.TrimSpace(arg))
	if n, ok := p.characterCode(arg); ok {
		number = strconv.FormatUint(n, 10)
	} else if number != strings.TrimLeft(arg, " \t\n") {
		p.reportInvalidNumber(arg)
	}
	number = strings.ToLower(strings.TrimPrefix(number, "+"))
	number, negative := strings.CutPrefix(number, "-")
	bits, maxExponent := uint(longDoubleBits), longDoubleMaxExponent
	if !c.long && p.sh.Option("posix") {
		bits, maxExponent = doubleBits, doubleMaxExponent
	}
	value, _, err := big.ParseFloat(number, 0, bits, big.ToNearestEven)
	if err != nil {
		value = new(big.Float)
	}
	if value.MantExp(nil) > maxExponent {
		p.warnf("warning: %s: Numerical result out of range", arg)
		number = "inf"
	}
	var body string
	finite := false
	switch {
	case strings.HasPrefix(number, "inf"):
		body = "inf"
	case number == "nan":
		body = "nan"
	default:
		body = c.formatFloat(value)
		finite = true
	}
	if unicode.IsUpper(rune(c.verb)) {
		body = strings.ToUpper(body)
	}
	p.pad(c, c.sign(negative), body, c.has('0') && finite)
}

// formatFloat formats a finite number that is not negative, in lower case.
func (c conversion) formatFloat(value *big.Float) string {
	const defaultPrecision = 6
	verb := byte(unicode.ToLower(rune(c.verb)))
	precision := c.precision
	if verb == 'a' {
		return formatHexFloat(value, precision)
	}
	if precision < 0 {
		precision = defaultPrecision
	}
	if !c.has('#') {
		return value.Text(verb, precision)
	}
	// With #, %g keeps its trailing zeros, which Text would drop. So the choice between %e and %f is made here.
	if verb == 'g' {
		verb = 'e'
		precision = max(precision, 1) - 1
		_, exponentText, _ := strings.Cut(value.Text('e', precision), "e")
		exponent, _ := strconv.Atoi(exponentText)
		if -4 <= exponent && exponent <= precision {
			verb = 'f'
			precision -= exponent
		}
	}
	s := value.Text(verb, precision)
	if precision > 0 {
		return s
	}
	// With #, there is a point even if no digits follow it.
	if verb == 'e' {
		return strings.Replace(s, "e", ".e", 1)
	}
	return s + "."
}

// formatHexFloat serves %a. With no precision, it prints as many digits as the value needs.
func formatHexFloat(value *big.Float, precision int) string {
	const bitsPerDigit = 4
	// For x86's long double, the digit before the point holds four bits and not one.
	leadingBits := 1
	if value.Prec() == longDoubleBits && runtime.GOARCH == "amd64" {
		leadingBits = bitsPerDigit
	}
	fractionDigits := precision
	if precision < 0 {
		fractionDigits = longDoubleBits / bitsPerDigit
	}
	digits := strings.Repeat("0", 1+fractionDigits)
	exponent := 0
	if value.Sign() != 0 {
		fractionBits := bitsPerDigit * fractionDigits
		rounded := new(big.Float).SetPrec(uint(leadingBits + fractionBits)).Set(value)
		exponent = rounded.MantExp(nil) - leadingBits
		mantissa, _ := new(big.Float).SetMantExp(rounded, fractionBits-exponent).Int(nil)
		digits = mantissa.Text(16)
	}
	fraction := digits[1:]
	if precision < 0 {
		fraction = strings.TrimRight(fraction, "0")
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	return fmt.Sprintf("0x%s%sp%+d", digits[:1], fraction, exponent)
}
