package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// This file finds the values that a masker has been told of, in each form that a program may print them in.

// index finds many values in one pass over a text.
type index struct {
	// byStart has the forms by their first minLength bytes, and short those that have fewer.
	byStart map[string][]knownSecret
	short   []knownSecret
	// isStart saves most look-ups in byStart. Its index is the hash of a start.
	isStart [1 << 14]bool
	// indexed is how many of the masker's values it has.
	indexed int
}

func hashStart(text string) int {
	return (int(text[0])*29791 + int(text[1])*961 + int(text[2])*31 + int(text[3])) % len(index{}.isStart)
}

// update adds the values that are new since the last call.
func (x *index) update(known []knownSecret) {
	for _, s := range known[x.indexed:] {
		x.add(s)
		for _, form := range otherForms(s.value) {
			x.add(knownSecret{value: form})
		}
	}
	x.indexed = len(known)
}

func (x *index) add(s knownSecret) {
	if len(s.value) < minLength {
		x.short = append(x.short, s)
		return
	}
	start := s.value[:minLength]
	x.byStart[start] = append(x.byStart[start], s)
	x.isStart[hashStart(start)] = true
}

func (x *index) find(text string) (found []span) {
	check := func(from int, s knownSecret) {
		to := from + len(s.value)
		isWholeWord := !isIdentifierByte(byteAt(text, from-1)) && !isIdentifierByte(byteAt(text, to))
		if (isWholeWord || len(s.value) >= distinctiveLength) && strings.HasPrefix(text[from:], s.value) {
			found = append(found, span{from: from, to: to, name: s.name, known: true})
		}
	}
	for i := range len(text) {
		for _, s := range x.short {
			check(i, s)
		}
		if i+minLength <= len(text) && x.isStart[hashStart(text[i:])] {
			for _, s := range x.byStart[text[i:i+minLength]] {
				check(i, s)
			}
		}
	}
	return found
}

// otherForms returns a value as it stands in a URL, in JSON, in XML, in the shell's quotes, in hex and in base64.
// Of a value that has several lines, each long line is a form too.
func otherForms(value string) []string {
	inJSON, _ := json.Marshal(value) // a string cannot fail
	escapeQuotes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "\r", `\r`)
	forms := []string{url.QueryEscape(value), url.PathEscape(value), url.User(value).String()}
	if !consistsOf(value, isNameByte) {
		forms = append(forms,
			strings.ReplaceAll(url.QueryEscape(value), "+", "%20"),
			string(inJSON[1:len(inJSON)-1]),
			escapeQuotes.Replace(value),
			strings.ReplaceAll(value, "/", `\/`),
			strings.ReplaceAll(value, "'", `'\''`),
			strings.ReplaceAll(value, "$", `\$`),
			strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(value))
	}
	if len(value) >= distinctiveLength {
		forms = append(forms, hex.EncodeToString([]byte(value)))
		forms = append(forms, base64Forms(value)...)
	}
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) >= 2*minLength && gradeOf(line, false) >= mixed {
			forms = append(forms, line)
		}
	}
	slices.Sort(forms)
	return slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return form == value })
}

// base64Forms returns a value in base64, alone and as a part of a longer text. There it may start at any of the three
// places in a group of bytes, and the characters at its edges depend on its neighbours.
func base64Forms(value string) (forms []string) {
	const group = 3
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		forms = append(forms, encoding.EncodeToString([]byte(value)), encoding.EncodeToString([]byte(value+"\n")))
		for offset := range group {
			encoded := encoding.EncodeToString([]byte(strings.Repeat(" ", offset) + value))
			first := (offset*8 + 5) / 6
			end := (offset + len(value)) * 8 / 6
			forms = append(forms, encoded[first:end])
		}
	}
	return forms
}

// isEncodedLogin recognises user:password in base64.
func isEncodedLogin(text string) bool {
	decoded, err := base64.StdEncoding.DecodeString(text)
	isPrintable := func(b byte) bool { return ' ' <= b && b <= '~' }
	return err == nil && len(decoded) >= distinctiveLength && consistsOf(string(decoded), isPrintable) &&
		slices.Contains(decoded, ':')
}
