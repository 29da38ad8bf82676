package keymap

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Decode turns readline's notation, such as \C-x\e[A, into bytes. Meta is Escape and then the key.
// The library's own reader takes it for the eighth bit, and so confuses Meta-i with é.
func Decode(notation string) string {
	var out []byte
	for control := false; notation != ""; {
		c, size := notation[0], 1
		switch {
		case strings.HasPrefix(notation, `\C-`) && len(notation) > 3:
			notation, control = notation[3:], true
			continue
		case strings.HasPrefix(notation, `\M-`):
			notation, out = notation[3:], append(out, '\x1b')
			continue
		case c == '\\' && len(notation) > 1:
			c, size = decodeEscape(notation[1:])
			size++
		}
		if control && c == '?' {
			c = '\x7f'
		} else if control {
			c &= 0x1f
		}
		out, notation, control = append(out, c), notation[size:], false
	}
	return string(out)
}

func decodeEscape(s string) (c byte, size int) {
	for size = min(len(s), 3); size > 0; size-- {
		digits, base := s[:size], 8
		if s[0] == 'x' {
			digits, base = s[1:size], 16
		}
		if n, err := strconv.ParseUint(digits, base, 16); err == nil {
			return byte(n), size
		}
	}
	if i := strings.IndexByte("abdefnrtv", s[0]); i >= 0 {
		return "\a\b\x7f\x1b\f\n\r\t\v"[i], 1
	}
	return s[0], 1
}

var keyNames = map[string]string{
	"del": `\d`, "rubout": `\d`, "esc": `\e`, "escape": `\e`, "lfd": `\n`, "newline": `\n`,
	"ret": `\r`, "return": `\r`, "spc": " ", "space": " ", "tab": `\t`,
}

// decodeName reads a key that is spelt out, such as Control-o or Meta-Rubout. It gives "" for no such key.
func decodeName(name string) string {
	var modifiers string
	for {
		modifier, rest, _ := strings.Cut(name, "-")
		switch modifier = strings.ToLower(modifier); {
		case rest == "" && keyNames[modifier] != "":
			return Decode(modifiers + keyNames[modifier])
		case utf8.RuneCountInString(name) == 1:
			return Decode(modifiers + name)
		case modifier == "c" || modifier == "ctrl" || modifier == "control":
			modifiers += `\C-`
		case modifier == "m" || modifier == "meta":
			modifiers += `\M-`
		default:
			return ""
		}
		name = rest
	}
}

// encode is the reverse of Decode, between double quotes.
func encode(keys string) string {
	var out strings.Builder
	for _, c := range []byte(keys) {
		switch {
		case c == '\x1b':
			out.WriteString(`\e`)
		case c == '\x7f':
			out.WriteString(`\C-?`)
		case c < ' ':
			out.WriteString(`\C-` + strings.ReplaceAll(strings.ToLower(string(rune(c+'@'))), `\`, `\\`))
		case c == '\\' || c == '"':
			fmt.Fprintf(&out, `\%c`, c)
		default:
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}
