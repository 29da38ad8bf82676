package source

import (
	"path/filepath"
	"slices"
	"strings"
)

// maxBlockLines is how far the start or the end of a block is looked for.
const maxBlockLines = 600

// file is a text file that may be sent.
type file struct {
	absolute, path string // the second is from the project's root
	text           string
	lines          []string
	language       *language // may be nil

	// These are nil until they are needed.
	blanked           []string
	imports           []*imported
	visible, searched []*file
	words             map[string]bool
}

func newFile(absolute, path, text string) *file {
	text = strings.TrimRight(text, "\n")
	lines := strings.Split(text, "\n")
	return &file{absolute: absolute, path: path, text: text, lines: lines, language: languageOf(path)}
}

func (f *file) dir() string { return filepath.Dir(f.absolute) }

func stemOf(path string) string {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return stem
}

// mentions reports whether a file or its name has a word, whatever its case, and with or without underscores.
func (f *file) mentions(word string) bool {
	simplify := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	if f.words == nil {
		f.words = wordsIn(simplify(f.text[:min(len(f.text), maxImportBytes)]))
		f.words[simplify(strings.TrimSuffix(strings.TrimPrefix(stemOf(f.path), "test"), "test"))] = true
	}
	return f.words[simplify(strings.ReplaceAll(word, "-", ""))]
}

// code returns a line without its comments and strings.
func (f *file) code(line int) string {
	if f.blanked == nil {
		f.blanked = strings.Split(f.language.blank(f.text), "\n")
	}
	if len(f.blanked[line-1]) > maxLineBytes {
		return ""
	}
	return strings.TrimRight(f.blanked[line-1], " \t")
}

func (f *file) codeOf(lines span) string {
	var text strings.Builder
	for n := lines.from; n <= lines.to; n++ {
		text.WriteString(f.code(n) + "\n")
	}
	return text.String()
}

// A block is a definition or a test, with the comments and annotations just above it.
type block struct {
	span
	header int    // the line that has its name
	name   string // "" for a test that is a call, such as it("adds", ...)
	isType bool
}

var (
	typeLine = lazily(`^[^(=]*\b(?:class|struct|enum|interface|record|trait|type|module|object)\s`)
	// testCall matches the start of a test in JavaScript, Ruby or GoogleTest.
	testCall = lazily(`^\s*(?:await\s+)?(?:t\.)?(?:test|it|specify|TEST\w*|before\w*)(?:\.\w+)*(?:\s*[(\x60]|\s+["'])`)
	// testMark matches the attribute or the annotation of a test.
	testMark = lazily(`#\[(?:\w+::)*(?:rs)?test\b|@\w*Test\b`)
	// testPath matches the usual names of the files and directories of tests.
	testPath = lazily(`(?:^|/)(?:tests?|__tests__|specs?)/|(?:^|[/_.-])(?:(?:unit)?tests?|spec)[_.-][^/]*$|` +
		`(?:Tests?|Spec|IT)\.\w+$|(?:^|/)Test[A-Z][^/]*$`)
)

// isTest reports whether a function is part of a test. It may be the zero block, for code outside any function.
func (f *file) isTest(function block) bool {
	if f.language == nil {
		return false
	}
	if testPath().MatchString(f.path) {
		return true
	}
	return function.header > 0 && testMark().MatchString(f.codeOf(span{from: function.from, to: function.header}))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// blockAt returns the block whose header is on a line. It goes on while a bracket is open or lines are indented more.
func (f *file) blockAt(header int, name string) block {
	b := block{span: span{from: header, to: header}, header: header, name: name}
	b.isType = typeLine().MatchString(f.code(header))
	indent := indentOf(f.code(header))
	depth := 0
	for n := header; n <= min(len(f.lines), header+maxBlockLines); n++ {
		line := f.code(n)
		text := strings.TrimSpace(line)
		if text == "" {
			continue
		}
		isContinued := indentOf(line) > indent || text[0] == '{' || text == "where" || text == "end"
		if n > header && depth <= 0 && !isContinued {
			break
		}
		b.to = n
		depth += countOf(line, "([{") - countOf(line, ")]}")
		if n > header && depth <= 0 && indentOf(line) <= indent && (text[0] == '}' || text == "end") {
			break
		}
	}
	const maxLinesAbove = 4
	for b.from > max(header-maxLinesAbove, 1) {
		above := strings.TrimSpace(f.lines[b.from-2])
		if !hasAnyPrefix(above, "@", "#[", f.language.comment, "/*", "*", "template") {
			break
		}
		b.from--
	}
	return b
}

func countOf(text, chars string) (n int) {
	for i := range len(chars) {
		n += strings.Count(text, chars[i:i+1])
	}
	return n
}

// enclosing returns the line itself, and then the lines above it that are each indented less than the last.
func (f *file) enclosing(line int) []int {
	lines := []int{line}
	indent := indentOf(f.lines[line-1])
	// A closing bracket belongs to the block that is indented as much as itself.
	if hasAnyPrefix(strings.TrimSpace(f.lines[line-1]), "}", ")") {
		indent++
	}
	for n := line - 1; n >= max(line-maxBlockLines, 1) && indent > 0; n-- {
		code := f.code(n)
		// A line such as ") {" or "{" only goes on from a header above it.
		text := strings.TrimSpace(code)
		if text == "" || indentOf(code) >= indent || hasAnyPrefix(text, ")", "{", "#") {
			continue
		}
		indent = indentOf(code)
		lines = append(lines, n)
	}
	return lines
}

// functionAt returns the test that a line is in, or else the outermost function.
func (f *file) functionAt(line int) (function block, ok bool) {
	if f.language == nil {
		return block{}, false
	}
	for _, header := range f.enclosing(line) {
		name := f.language.definedName(f.code(header))
		isTestCall := f.language.name != "python" && testCall().MatchString(f.code(header))
		if name == "" && !isTestCall {
			continue
		}
		// A variable that is set on this one line is no function.
		isVariable := header == line && !isTestCall && !strings.ContainsAny(f.code(header), "{:")
		if b := f.blockAt(header, name); b.has(line) && !b.isType && !isVariable {
			function, ok = b, true
			if isTestCall {
				break
			}
		}
	}
	return function, ok
}

// blocksNamed returns the definitions of a name.
func (f *file) blocksNamed(name string) (blocks []block) {
	const maxLinesTried = 50
	if f.language == nil {
		return nil
	}
	for _, n := range f.linesThatMayDefine(name, maxLinesTried) {
		// The line is tried by itself first, since most files then need not be blanked.
		line := strings.TrimRight(f.language.blank(f.lines[n-1]), " \t")
		isImport := strings.Contains(line, "require(") || strings.Contains(line, "import(")
		if !isImport && f.language.definedName(line) == name && strings.Contains(f.code(n), name) {
			blocks = append(blocks, f.blockAt(n, name))
		}
	}
	return blocks
}

// linesThatMayDefine is a quick search for lines that have a name as a whole word, and not in an expression.
func (f *file) linesThatMayDefine(name string, limit int) (lines []int) {
	line := 1
	for start := 0; len(lines) < limit; {
		skipped := strings.Index(f.text[start:], name)
		if skipped < 0 {
			break
		}
		at := start + skipped
		line += strings.Count(f.text[start:at], "\n")
		start = at + len(name)
		if len(f.lines[line-1]) > maxHeaderBytes || slices.Contains(lines, line) {
			continue
		}
		before := f.text[strings.LastIndexByte(f.text[:at], '\n')+1 : at]
		isWord := (before == "" || !isNameByte(f.text[at-1])) && (start == len(f.text) || !isNameByte(f.text[start]))
		isMember := strings.HasSuffix(before, ".") && indentOf(before) > 0 && !strings.Contains(before, "def ")
		isArgument := countOf(before, "(") != countOf(before, ")")
		isValue := indentOf(before) > 0 && strings.Contains(before, "=")
		if isWord && !isMember && !isArgument && !isValue {
			lines = append(lines, line)
		}
	}
	return lines
}

func isNameByte(b byte) bool {
	return b == '_' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// ownerLine matches the type in a Go method's header, in "int Cart::total(", and in the start of a class or an impl.
var ownerLine = lazily(`^func\s*\((?:\w+\s+)?\*?(\w+)|(\w+)(?:::|\.prototype\.)~?\w+\s*[(=]|` +
	`\b(?:class|struct|enum|interface|record|trait|module|object|const|impl(?:<.*?>)?(?:\s.*\sfor)?)\s+(\w+)`)

// ownerOf returns the name of the type that a block is a method of, or "".
func (f *file) ownerOf(b block) string {
	for _, line := range first(f.enclosing(b.header), 2) {
		groups := ownerLine().FindStringSubmatch(f.code(line))
		if groups == nil {
			continue
		}
		if line == b.header {
			groups[3] = ""
		}
		if owner := strings.Join(groups[1:], ""); owner != "" {
			return owner
		}
	}
	return ""
}
