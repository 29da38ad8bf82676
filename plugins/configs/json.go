package configs

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/edit"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

const byteOrderMark = "\ufeff"

func mendJSON(f rule.Failure) []rule.Patch {
	isRefused := f.Prints("EJSONPARSE", "in JSON at position", "not valid JSON", "contain valid JSON",
		"JSONDecodeError", "JSON::ParserError", "parse error: ", "Invalid package config", "Expecting property name",
		"' delimiter: line", "Expecting value: line", "Illegal trailing comma", "Unexpected UTF-8 BOM")
	if !isRefused {
		return nil
	}
	var usual []string
	if f.Prints("EJSONPARSE") {
		usual = []string{"package.json"}
	}
	for _, source := range suspects(f, "json", usual...) {
		if f.Prints("BOM", byteOrderMark) && strings.HasPrefix(f.Dir.Head(source.Path), byteOrderMark) {
			return removeByteOrderMark(source)
		}
		if allowsComments(source.Path) && !f.Is("jq") {
			continue
		}
		line := reportedFault(f.Output, source)
		if line == 0 {
			continue
		}
		mender := jsonMender{source: source}
		mender.mend()
		if json.Valid([]byte(source.Changed(mender.changes))) {
			way := rule.NewWay(strings.Join(mender.whys, ", "), mender.changes...)
			return rule.Patches(source.Remedy(line, "this is not valid JSON", way))
		}
	}
	return nil
}

func removeByteOrderMark(source *rule.Source) []rule.Patch {
	// One further on would be removed too.
	if strings.Contains(source.Text(), byteOrderMark) {
		return nil
	}
	return []rule.Patch{{
		Cause: source.Name + " starts with a byte order mark", Why: "remove it",
		Replacements: []edit.Replacement{{Path: source.Path, Old: byteOrderMark}},
	}}
}

// allowsComments reports whether a file is one whose own tool accepts comments and trailing commas.
func allowsComments(path string) bool {
	return rule.HasAny(filepath.Base(path), "tsconfig", "jsconfig", "devcontainer", "eslintrc") ||
		strings.Contains(path, "/.vscode/")
}

// reportedFault returns the line of a file's first fault, if that is what the output is about, or 0.
func reportedFault(output string, source *rule.Source) int {
	var fault *json.SyntaxError
	var value json.RawMessage
	if !errors.As(json.Unmarshal([]byte(source.Text()), &value), &fault) || fault.Offset == 0 {
		return 0
	}
	at := int(fault.Offset) - 1
	line := source.LineAt(at)
	if position := plaintext.FirstMatch(`in JSON at position (\d+)`, output); position != "" {
		if source.LineAt(rule.Skip(source.Text(), rule.Number(position), rule.UTF16)) != line {
			return 0
		}
		return line
	}
	// For some faults V8 gives no place, but quotes the text from there on.
	if token := plaintext.FirstMatch(`Unexpected token ['"](.)['"]`, output); token != "" {
		if !strings.HasPrefix(source.From(at), token) {
			return 0
		}
		return line
	}
	// Some parsers point at the token before the fault, and jq at the end of the one after it.
	previous := source.LineAt(max(0, len(strings.TrimSpace(source.Text()[:at]))-1))
	if namesLine(output, previous, line+1) || strings.Contains(output, "Invalid package config") {
		return line
	}
	return 0
}

// jsonMender gathers the changes that turn what JavaScript or Python would accept into JSON.
type jsonMender struct {
	source  *rule.Source
	changes []rule.Change
	whys    []string
}

type token struct {
	text     string
	from, to int
}

func (t token) isComment() bool { return strings.HasPrefix(t.text, "/") && len(t.text) > 1 }

func (t token) isOneOf(punctuation string) bool {
	return len(t.text) == 1 && strings.Contains(punctuation, t.text)
}

func (m *jsonMender) add(why string, from, to int, text string) {
	m.changes = append(m.changes, m.source.Replace(from, to, text))
	if !slices.Contains(m.whys, why) {
		m.whys = append(m.whys, why)
	}
}

// mend goes through the tokens in order, so that the changes are in order too.
func (m *jsonMender) mend() {
	var tokens []token
	pattern := regexp.MustCompile(rule.CLiterals + `|“[^“”"\n]*”|[\w$.+-]+|\S`)
	for _, span := range pattern.FindAllStringIndex(m.source.Text(), -1) {
		text := strings.TrimRight(m.source.Text()[span[0]:span[1]], "\r")
		tokens = append(tokens, token{text: text, from: span[0], to: span[0] + len(text)})
	}
	for i, t := range tokens {
		next, afterNext := nextTwo(tokens[i+1:])
		switch {
		case t.isComment():
			m.removeComment(t)
		case t.isOneOf(",") && next.isOneOf(",]}"):
			m.add("remove the extra comma", t.from, t.to, "")
		case !t.isOneOf("{[,:"):
			m.mendValue(t, next.isOneOf(":"))
			startsItem := next.text != "" && !next.isOneOf("}],:")
			// On one line, two values may as well be one string with quotes in it.
			isApart := startsItem && (afterNext.isOneOf(":") || strings.Contains(m.source.Text()[t.to:next.from], "\n"))
			if isApart {
				m.add("add the missing comma", t.to, t.to, ",")
			}
		}
	}
}

// nextTwo returns the first two tokens that are not comments. One that is not there is empty.
func nextTwo(tokens []token) (first, second token) {
	for _, t := range tokens {
		if t.isComment() {
			continue
		}
		if first.text != "" {
			return first, t
		}
		first = t
	}
	return first, token{}
}

// removeComment takes the space before a comment with it, and the whole line if there is nothing else on that.
func (m *jsonMender) removeComment(t token) {
	first, last := m.source.LineAt(t.from), m.source.LineAt(t.to-1)
	from := len(strings.TrimRight(m.source.Text()[:t.from], " \t"))
	to := t.to
	if from == m.source.Start(first) && to == m.source.End(last) {
		to = m.source.Start(last + 1)
	}
	m.add("remove comments", from, to, "")
}

func (m *jsonMender) mendValue(t token, isKey bool) {
	constants := map[string]string{"True": "true", "False": "false", "None": "null"}
	switch {
	case len(t.text) > 1 && t.text[0] == '\'':
		inside := strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace(t.text[1 : len(t.text)-1])
		m.add("use double quotes", t.from, t.to, `"`+inside+`"`)
	case strings.HasPrefix(t.text, "“") && strings.HasSuffix(t.text, "”"):
		m.add("use plain quotes", t.from, t.to, `"`+strings.Trim(t.text, "“”")+`"`)
	case isKey && rule.NameAt(t.text) != "":
		m.add("quote the key", t.from, t.to, `"`+t.text+`"`)
	case constants[t.text] != "":
		m.add("write "+constants[t.text]+" for "+t.text, t.from, t.to, constants[t.text])
	}
}
