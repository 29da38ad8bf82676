package arith

import "strings"

const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_"

// digit returns the value of a character in a base, or 64 if it is a digit of no base.
func digit(c byte, base int64) int64 {
	n := int64(strings.IndexByte(digits, c))
	switch {
	case n < 0:
		return 64
	case base <= 36 && 36 <= n && n < 62:
		return n - 26
	}
	return n
}

// number consumes a constant. One that is too large wraps around.
func (c *compiler[S]) number() (n int64) {
	size := len(c.rest) - len(strings.TrimLeft(c.rest, digits+"#"))
	token, base := c.rest[:size], int64(10)
	if prefix, rest, ok := strings.Cut(token, "#"); ok {
		if base, ok = Decimal(prefix); !ok || base < 2 || base > 64 {
			c.fail("invalid arithmetic base")
		}
		if token = rest; token == "" {
			c.fail("invalid integer constant")
		}
	} else if strings.HasPrefix(token, "0x") || strings.HasPrefix(token, "0X") {
		token, base = token[2:], 16
	} else if token[0] == '0' {
		base = 8
	}
	for i := range len(token) {
		d := digit(token[i], base)
		if d >= base {
			c.fail("value too great for base")
		}
		n = n*base + d
	}
	c.skip(size)
	return n
}

// Decimal returns the value of text that is just a decimal integer, as most variables are.
func Decimal(s string) (n int64, ok bool) {
	sign := int64(1)
	if s != "" && s[0] == '-' {
		s, sign = s[1:], -1
	}
	if s == "" || (s[0] == '0' && len(s) > 1) {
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
