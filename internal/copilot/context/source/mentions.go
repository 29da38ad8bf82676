package source

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"copsh/internal/plaintext"
)

const maxMentions = 200

// A mention is a line's number in an output, and what says which file it is in.
type mention struct {
	// lead is the text before the number, which ends with a path. Where that starts is not known, since it may have
	// spaces in it.
	lead string
	line int
	// dirs are those that make had entered, the innermost last.
	dirs []string
	// jvmClass is a name such as com.acme.Cart, and goPackage an import path. Each may be "".
	jvmClass, goPackage string
	// isMinor is set for a warning, a note, and make's word that a recipe has failed.
	isMinor bool
}

func lazily(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	// lineNumber matches a line's number with what joins it to a path:
	//
	//	main.go:12             most tools       Cart.java:[12,5]    Maven
	//	"app.py", line 12      Python, YAML     index.ts(12,5)      tsc, PHP
	//	build.sh: line 12      bash             build.sh: 12:       dash
	//	a.php on line 12       PHP, Perl        Cart.kt: (12, 5)    Kotlin
	lineNumber = lazily(`(?::\[?|", line |: line | (?:on )?line |(?:: )?\()(\d+)|: (\d+):`)

	// jvmFrame matches "at app//com.acme.Cart$Line.total(Cart.java:12)". JUnit's console leaves out the "at".
	jvmFrame = lazily(`([^\s/(]+)\.[^\s./(]+\(([^\s():]+\.(?:java|kt|scala|groovy)):(\d+)\)`)
	// surefireLine matches Maven's summary of a test: "[ERROR]   CartTest.total:12 expected: <3>".
	surefireLine = lazily(`^\[ERROR\] +(?:\w+>)?([A-Z]\w*)(?:\.\w+|\$\w+)+:(\d+)`)
	// eslintLine matches "  12:5  error  ...", which stands below a line with the path.
	eslintLine = lazily(`^ +(\d+):\d+ +(?:error|warning) `)
	// directoryLine matches what make and ninja say of a change of directory.
	directoryLine = lazily("(Entering|Leaving) directory [`'‘](.+)['’]$")
	// goPackageLine matches "FAIL\texample.com/shop/cart\t0.01s", which comes after that package's failures.
	goPackageLine = lazily(`^FAIL\s+(\S+)\s`)
	minorLine     = lazily(`(?i)\b(?:warning|note)\b[:\]]|  warning  |included from|\*\*\* \[|\w+Warning:`)
)

// outputReader goes through an output line by line.
type outputReader struct {
	mentions []mention
	dirs     []string
	heading  string // the latest line that was not indented
	// traceStart is where the mentions of the current trace start, and causeAt is where the next of a cause goes.
	traceStart, causeAt int
	isInCause           bool
}

// mentionsIn returns the mentions of an output, the most telling first.
func mentionsIn(output string) []mention {
	lines := strings.Split(strings.ReplaceAll(output, "\r\n", "\n"), "\n")
	r := outputReader{dirs: dirsAtStart(lines)}
	for _, line := range lines {
		if len(r.mentions) < maxMentions {
			r.read(line)
		}
	}
	var major, minor []mention
	for _, m := range r.mentions {
		if m.isMinor {
			minor = append(minor, m)
		} else {
			major = append(major, m)
		}
	}
	return append(major, minor...)
}

// dirsAtStart returns the directories that make leaves, but that it had entered before the output was cut.
func dirsAtStart(lines []string) (dirs []string) {
	for _, line := range slices.Backward(lines) {
		dirs = followDirectory(dirs, line, "Leaving")
	}
	return dirs
}

// followDirectory returns a stack of directories after a line, which adds one if it has the given verb.
func followDirectory(dirs []string, line, verb string) []string {
	if !strings.Contains(line, "ing directory") {
		return dirs
	}
	match := directoryLine().FindStringSubmatch(line)
	if match == nil {
		return dirs
	}
	if match[1] == verb {
		return append(slices.Clip(dirs), match[2])
	}
	return slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return dir == match[2] })
}

func (r *outputReader) read(line string) {
	r.dirs = followDirectory(r.dirs, line, "Entering")
	text := strings.TrimSpace(line)
	switch {
	case hasAnyPrefix(text, "Traceback (", "___", "===", "Exception in thread"):
		r.traceStart, r.isInCause = len(r.mentions), false
	case strings.HasPrefix(text, "Caused by:"):
		r.causeAt, r.isInCause = r.traceStart, true
	case strings.HasPrefix(line, "FAIL"):
		r.assignGoPackage(line)
	}
	if line != "" && line[0] != ' ' && line[0] != '\t' {
		r.heading = line
	}
	if !strings.ContainsAny(line, "123456789") {
		return
	}
	// Rust gives a place on the line below its "warning: ".
	isMinor := minorLine().MatchString(line) || strings.HasPrefix(text, "-->") && !strings.HasPrefix(r.heading, "error")
	if match := jvmFrame().FindStringSubmatch(line); match != nil {
		r.add(mention{lead: match[2], jvmClass: match[1]}, match[3])
	} else if match := surefireLine().FindStringSubmatch(line); match != nil && !strings.Contains(match[0], ".java:") {
		r.add(mention{lead: match[1] + ".java"}, match[2])
	} else if match := eslintLine().FindStringSubmatch(line); match != nil {
		r.add(mention{lead: r.heading, isMinor: isMinor}, match[1])
	} else {
		for _, at := range lineNumber().FindAllStringIndex(line, maxMentions) {
			number := strings.TrimFunc(line[at[0]:at[1]], func(r rune) bool { return r < '0' || r > '9' })
			r.add(mention{lead: line[:at[0]], isMinor: isMinor}, number)
		}
	}
}

func (r *outputReader) add(m mention, number string) {
	// A column follows a line's number, and the minutes follow the hour.
	word := m.lead[strings.LastIndexAny(m.lead, " :")+1:]
	if strings.Trim(word, "0123456789[(T-.") == "" {
		return
	}
	// Node names a module by its URL.
	if at := strings.LastIndex(m.lead, "file://"); at >= 0 && !strings.Contains(m.lead[at+len("file:"):], ":") {
		m.lead = m.lead[at+len("file://"):]
		if decoded, err := url.PathUnescape(m.lead); err == nil {
			m.lead = decoded
		}
	}
	m.line, _ = strconv.Atoi(number)
	m.dirs = r.dirs
	at := len(r.mentions)
	switch {
	case strings.HasSuffix(m.lead, ".py") && (strings.Contains(m.lead, `File "`) || r.isInPytest()):
		// Python prints the innermost frame last.
		at = r.traceStart
	case r.isInCause && m.jvmClass != "":
		at = r.causeAt
		r.causeAt++
	}
	r.mentions = slices.Insert(r.mentions, at, m)
}

// isInPytest reports whether the current line is one of pytest's, such as "cart.py:12: in total". A linter's has a
// column or a message there.
func (r *outputReader) isInPytest() bool { return pytestFrame().MatchString(r.heading) }

var pytestFrame = lazily(`\.py:\d+:(?: in \S+| [\w.]+| )?$`)

func (r *outputReader) assignGoPackage(line string) {
	match := goPackageLine().FindStringSubmatch(line)
	for i := len(r.mentions) - 1; match != nil && i >= 0 && r.mentions[i].goPackage == ""; i-- {
		r.mentions[i].goPackage = match[1]
	}
}

// testsNamedIn returns the starts of the tests that an output says have failed. A test that expected a panic, or that
// panicked elsewhere, has no line of its own there.
func (p *project) testsNamedIn(output string, places []place) (tests []place) {
	const (
		// These match pytest's "FAILED test_cart.py::TestCart::test_total", go's "--- FAIL: TestTotal", and cargo's
		// "Running tests/cart.rs (...)" and "---- tests::adds stdout ----".
		filePattern = `(?m)^(?:FAILED |ERROR | +Running (?:unittests )?)(.+?\.(?:py|rs))(?:::| \()`
		namePattern = `(?m)^(?:(?:FAILED|ERROR) .+?\.py::(?:\w+::)*|--- FAIL: |---- (?:\w+::)*)` + name
	)
	if !strings.Contains(output, "FAIL") {
		return nil
	}
	var files []*file
	for _, at := range places {
		files = appendNew(files, at.file)
	}
	for _, path := range first(plaintext.AllMatches(filePattern, output), maxPlaces) {
		files = appendNew(files, p.locate(mention{lead: path}))
	}
	for _, name := range first(plaintext.AllMatches(namePattern, output), maxTests) {
		for _, f := range files {
			if found := f.blocksNamed(name); len(found) == 1 && f.isTest(found[0]) {
				tests = append(tests, place{file: f, line: found[0].header})
				break
			}
		}
	}
	return tests
}

// appendNew adds the files that are not nil, and not in the list yet.
func appendNew(list []*file, files ...*file) []*file {
	for _, f := range files {
		if f != nil && !slices.Contains(list, f) {
			list = append(list, f)
		}
	}
	return list
}
