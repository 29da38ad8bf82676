package arith

import "strings"

// digits are those of base 64, in the order of their values.
const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_"

// maxBase is the highest base that base#digits may name.
const maxBase = 64

// digitValue returns the value of a character in a base, or maxBase if it is a digit of no base.
// Up to base 36, a capital has the same value as its small letter.
func digitValue(c byte, base int64) int64 {
	if base <= 36 && 'A' <= c && c <= 'Z' {
		c += 'a' - 'A'
	}
	value := strings.IndexByte(digits, c)
	if value < 0 {
		return maxBase
	}
	return int64(value)
}

// parseNumber reads a constant such as 42, 052, 0x2a or 2#101010, or says what is wrong with it.
// One that is too large wraps around.
func parseNumber(text string) (n int64, problem string) {
	base := int64(10)
	hasBase := text[0] == '0'
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") {
		text = text[len("0x"):]
		base = 16
	} else if hasBase {
		base = 8
	}
	for i := range len(text) {
		if text[i] != '#' {
			digit := digitValue(text[i], base)
			if digit >= base {
				return 0, "value too great for base"
			}
			n = n*base + digit
			continue
		}
		// The digits so far were the base.
		switch {
		case hasBase:
			return 0, "invalid number"
		case n < 2 || n > maxBase:
			return 0, "invalid arithmetic base"
		case i+1 == len(text) || text[i+1] == '#':
			return 0, "invalid integer constant"
		}
		base = n
		hasBase = true
		n = 0
	}
	return n, ""
}

// Decimal returns the value of text that is just a decimal integer, as most variables are.
func Decimal(s string) (n int64, ok bool) {
	sign := int64(1)
	if s != "" && s[0] == '-' {
		s = s[1:]
		sign = -1
	}
	isOctalOrHex := len(s) > 1 && s[0] == '0'
	if s == "" || isOctalOrHex {
		return 0, false
	}
	for i := range len(s) {
		d := s[i] - '0'
		if d > 9 {
			return 0, false
		}
		n = n*10 + int64(d)
	}
	return sign * n, true
}
