package keymap

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	escapeByte = '\x1b'
	deleteByte = '\x7f'
)

// Decode turns readline's notation, such as \C-x\e[A, into the bytes that a terminal sends. \M- becomes Esc and then
// the key. Setting the eighth bit instead would confuse Meta-i with é.
func Decode(notation string) string {
	var out []byte
	control := false
	for notation != "" {
		if rest, ok := strings.CutPrefix(notation, `\C-`); ok && rest != "" {
			control = true
			notation = rest
			continue
		}
		if rest, ok := strings.CutPrefix(notation, `\M-`); ok {
			out = append(out, escapeByte)
			notation = rest
			continue
		}
		c := notation[0]
		notation = notation[1:]
		if c == '\\' && notation != "" {
			c, notation = decodeEscape(notation)
		}
		if control {
			c = withControl(c)
			control = false
		}
		out = append(out, c)
	}
	return string(out)
}

// withControl returns the byte that a key gives while Ctrl is held.
func withControl(c byte) byte {
	if c == '?' {
		return deleteByte
	}
	return c & 0x1f
}

// decodeEscape reads what follows a backslash: up to three octal digits, x and up to two hex digits, or a letter.
func decodeEscape(s string) (c byte, rest string) {
	const maxLength = 3
	for length := min(len(s), maxLength); length > 0; length-- {
		digits, isHex := strings.CutPrefix(s[:length], "x")
		base := 8
		if isHex {
			base = 16
		}
		if n, err := strconv.ParseUint(digits, base, 16); err == nil {
			return byte(n), s[length:]
		}
	}
	const (
		letters  = "abdefnrtv"
		meanings = "\a\b\x7f\x1b\f\n\r\t\v"
	)
	if i := strings.IndexByte(letters, s[0]); i >= 0 {
		return meanings[i], s[1:]
	}
	return s[0], s[1:]
}

// namedKey returns the notation of a key that inputrc knows by a name, or "".
func namedKey(name string) string {
	switch strings.ToLower(name) {
	case "del", "rubout":
		return `\d`
	case "esc", "escape":
		return `\e`
	case "lfd", "newline":
		return `\n`
	case "ret", "return":
		return `\r`
	case "spc", "space":
		return " "
	case "tab":
		return `\t`
	}
	return ""
}

// decodeName reads a key that is spelt out, such as Control-o or Meta-Rubout. It returns "" if there is no such key.
func decodeName(name string) string {
	var modifiers string
	for {
		word, rest, _ := strings.Cut(name, "-")
		if rest == "" && namedKey(word) != "" {
			return Decode(modifiers + namedKey(word))
		}
		if utf8.RuneCountInString(name) == 1 {
			return Decode(modifiers + name)
		}
		switch strings.ToLower(word) {
		case "c", "ctrl", "control":
			modifiers += `\C-`
		case "m", "meta":
			modifiers += `\M-`
		default:
			return ""
		}
		name = rest
	}
}

// Encode is the reverse of Decode.
func Encode(keys string) string {
	var out strings.Builder
	for _, c := range []byte(keys) {
		switch {
		case c == escapeByte:
			out.WriteString(`\e`)
		case c == deleteByte:
			out.WriteString(`\C-?`)
		case c < ' ':
			key := strings.ToLower(string(rune(c + '@')))
			out.WriteString(`\C-` + strings.ReplaceAll(key, `\`, `\\`))
		case c == '\\' || c == '"':
			out.WriteByte('\\')
			out.WriteByte(c)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// encodeQuoted is Encode between double quotes, which is how inputrc has a key sequence or a macro.
func encodeQuoted(keys string) string { return `"` + Encode(keys) + `"` }
