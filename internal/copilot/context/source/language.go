package source

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// language is the little that has to be known of one to find its definitions.
type language struct {
	name       string
	extensions []string
	// comment starts a comment that ends with its line. If it is "//", there are /* comments */ too.
	comment string
	// longQuotes are those of strings that may have several lines.
	longQuotes []string
	// definition matches a line that starts one, once its comments and strings are blanked. A group has the name.
	definition func() *regexp.Regexp
	// hasModules says that a call such as json.loads() is of a method, unless json is a module of the project's.
	hasModules bool
}

// Parts of the patterns for definitions.
const (
	nameChar = `[\w$\x{80}-\x{10FFFF}]`
	name     = `(` + nameChar + `+)`

	// typedFunction matches "static List<Item> items(" and "int Cart::total(", but no prototype or statement.
	typedFunction = `^\s*(?:[\w@<>\[\],.?*&:~]+[\s*&]+)+(?:\w+::)*` + name + `\s*\((?:[^;]*$|[^;]*\{)`
	// bareFunction matches a constructor, a method in JavaScript, and a C function whose type is on the line above.
	bareFunction = `^\s*(?:\w+::)*` + name + `\s*(?:<[^()]*>)?\((?:[^()]|\([^()]*\))*\)\s*(?::[^;=]+|throws [^;]+)?\{`

	jsModifiers = `^\s*(?:(?:export|default|public|private|protected|static|async|override|readonly|get|set)\s+)*[*#]?`
	jsFunction  = `(?:async\s*)?(?:function\b|(?:\([^()]*\)[^=]*|\w+\s*)=>)`
)

var languages = sync.OnceValue(func() []*language {
	anyOf := func(patterns ...string) func() *regexp.Regexp { return lazily(strings.Join(patterns, "|")) }
	return []*language{
		{
			name: "python", extensions: []string{".py"}, comment: "#", longQuotes: []string{`"""`, `'''`},
			definition: anyOf(`^\s*(?:async\s+)?(?:def|class)\s+`+name, `^`+name+`\s*(?::[^=]+)?=[^=]`),
			hasModules: true,
		},
		{
			name: "go", extensions: []string{".go"}, comment: "//", longQuotes: []string{"`"},
			definition: anyOf(`^func\s*(?:\([^)]*\)\s*)?`+name, `^(?:type|var|const)\s+`+name),
			hasModules: true,
		},
		{
			name: "javascript", extensions: []string{".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts"},
			comment: "//", longQuotes: []string{"`"},
			definition: anyOf(
				jsModifiers+`(?:function\b[\s*]*|(?:abstract\s+)?class\s+)`+name,
				`^(?:export\s+)?(?:const|let|var)\s+`+name,
				`^(?:module\.)?exports\.`+name+`\s*=`,
				`^(?:module\.exports\s*=\s*(?:function|class)\s+|\w+\.prototype\.)`+name,
				`^export\s+(default)\s`, `^module\.(exports)\s*=\s*`+jsFunction,
				jsModifiers+name+`\s*[:=]\s*`+jsFunction,
				jsModifiers+strings.TrimPrefix(bareFunction, `^\s*`),
				`^\s*(?:(?:public|private|protected|static|async)\s+)+`+name+`\($`,
			),
			hasModules: true,
		},
		{
			name: "rust", extensions: []string{".rs"}, comment: "//", longQuotes: []string{`"`},
			definition: anyOf(`\b(?:(?:const\s+)?fn|struct|enum|const|static|macro_rules!)\s+` + name),
		},
		{
			name: "c", extensions: []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp"}, comment: "//",
			definition: anyOf(`^\s*(?:typedef\s+)?(?:class|struct|enum)\s+`+name+`[^;(=]*(?:\{|$)`,
				`^#\s*define\s+`+name,
				typedFunction, bareFunction, `^(?:\w+::)*`+name+`\s*\([^;]*$`),
		},
		{
			name: "jvm", extensions: []string{".java", ".kt"}, comment: "//", longQuotes: []string{`"""`},
			definition: anyOf(`\b(?:class|interface|enum|record|object)\s+`+name,
				`\bfun\s+(?:<[^>]*>\s*)?(?:\w+\.)?`+name,
				`\b(?:static\s+final\s+\S+|const\s+val)\s+`+name+`\s*=`, typedFunction, bareFunction),
		},
		{
			name: "ruby", extensions: []string{".rb"}, comment: "#",
			definition: anyOf(`^\s*(?:def\s+(?:self\.)?|class\s+|module\s+)` + name),
		},
		{
			name: "php", extensions: []string{".php"}, comment: "//",
			definition: anyOf(`\b(?:function|class|trait)\s+&?` + name),
		},
	}
})

// languageOf returns nil for a file whose definitions cannot be found.
func languageOf(path string) *language {
	extension := strings.ToLower(filepath.Ext(path))
	for _, l := range languages() {
		if slices.Contains(l.extensions, extension) {
			return l
		}
	}
	return nil
}

// isCommonMethod reports whether a method is far more likely to be that of a string, a list or a map than a project's.
func isCommonMethod(name string) bool {
	const names = " add append clear clone close contains copy count decode encode equals error extend filter find " +
		"format get index insert isempty items iter join keys len length lower map new next pop push put read " +
		"remove replace set size sort split string strip tostring unwrap update upper values write "
	return strings.Contains(names, " "+strings.ToLower(name)+" ")
}

// isKeyword reports whether a word starts a statement that could be taken for a call or a definition.
func isKeyword(word string) bool {
	switch word {
	case "if", "else", "elif", "for", "while", "switch", "match", "when", "case", "catch", "try", "do",
		"with", "return", "throw", "raise", "assert", "await", "yield", "function", "func",
		"sizeof", "synchronized", "super", "in", "not":
		return true
	}
	return false
}

// maxHeaderBytes is the length past which a line is not taken for the start of a definition.
const maxHeaderBytes = 400

// definedName returns the name whose definition starts on a line of blanked code, or "".
func (l *language) definedName(line string) string {
	word, _, _ := strings.Cut(strings.TrimLeft(line, " \t}"), " ")
	if len(line) > maxHeaderBytes || word == "new" || word != "function" && word != "func" && isKeyword(word) {
		return ""
	}
	groups := l.definition().FindStringSubmatch(line)
	for i, group := range groups {
		if i > 0 && group != "" && !isKeyword(group) {
			return group
		}
	}
	return ""
}

// blank returns source code with spaces in place of its comments, and of its strings after their first quote.
func (l *language) blank(text string) string {
	code := []byte(text)
	for i := 0; i < len(text); i++ {
		if char := text[i]; char != l.comment[0] && char != '"' && char != '\'' && char != '`' {
			continue
		}
		length, isString := l.literalAt(text[i:])
		for at := i; at < i+length; at++ {
			if code[at] != '\n' && (at > i || !isString) {
				code[at] = ' '
			}
		}
		i += max(length-1, 0)
	}
	return string(code)
}

// literalAt returns the length of the comment or the string at the start of a text, or 0.
func (l *language) literalAt(text string) (length int, isString bool) {
	through := func(start int, end string) int {
		if at := strings.Index(text[start:], end); at >= 0 {
			return start + at + len(end)
		}
		return len(text)
	}
	switch {
	case strings.HasPrefix(text, l.comment):
		return through(0, "\n"), false
	case strings.HasPrefix(text, "/*"):
		return through(len("/*"), "*/"), false
	case text[0] == '/':
		return 0, false
	case l.name == "go" && text[0] == '`':
		return through(1, "`"), true
	case l.name == "rust" && text[0] == '\'' && len(text) > 2 && text[1] != '\\' && text[2] != '\'':
		return 0, false // a lifetime
	}
	quote, isLong := text[:1], false
	for _, long := range l.longQuotes {
		if strings.HasPrefix(text, long) {
			quote, isLong = long, true
		}
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote), true
		case text[i] == '\n' && !isLong:
			return i, true
		}
	}
	return len(text), true
}
