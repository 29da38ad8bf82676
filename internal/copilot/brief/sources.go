package brief

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/copilot/excerpt"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/secret"
)

// The limits on the source that is sent.
const (
	mostPlaces  = 3
	linesAround = 4
	widestLine  = 200
	largestFile = 1 << 20
)

// places matches a file and a line as compilers, Python, shells and tsc name them.
const places = `File "([^"\n]+)", line (\d+)|([\w./@+~-]+)(?::|: line |\()(\d+)`

// sources returns the lines around the places that an error names. Anything can print a path, so only the project's
// own files count, with links followed, and never one that holds secrets.
func sources(f rule.Failure, project string, mask excerpt.Mask) string {
	top, err := filepath.EvalSymlinks(project)
	if err != nil {
		return ""
	}
	var text strings.Builder
	var seen []string
	const mostNamed = 200
	for _, m := range regexp.MustCompile(places).FindAllStringSubmatch(f.Output[max(len(f.Output)-latestOutput, 0):], mostNamed) {
		// Node names a module by its URL.
		named := strings.Replace(cmp.Or(m[1], m[3]), "///", "/", 1)
		number, _ := strconv.Atoi(cmp.Or(m[2], m[4]))
		path := inside(top, f.Dir.Path(named))
		if path == "" {
			path = inside(top, f.In(project).Dir.Path(named))
		}
		if place := path + ":" + strconv.Itoa(number); path != "" && !secret.InFile(filepath.Base(named)) && !slices.Contains(seen, place) {
			if lines := around(f.Dir.Read(top, path), number, mask); lines != "" {
				fmt.Fprintf(&text, "\n%s, around line %d:\n%s", plaintext.Safe(path), number, lines)
				seen = append(seen, place)
			}
		}
		if len(seen) == mostPlaces {
			break
		}
	}
	return text.String()
}

// inside returns a file's path from the top of a project, or "" if it is not to be sent.
func inside(top, path string) string {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Rel(top, path)
	}
	// What is hidden at the top is outside, or is no source: in a home directory, it is the user's set-up.
	hidden := strings.HasPrefix(path, ".") && !strings.HasPrefix(path, ".github/")
	foreign := strings.Contains(path, "node_modules/") || strings.Contains(path, "site-packages/")
	if err != nil || hidden || foreign || secret.InFile(path) || top == "/" {
		return ""
	}
	return path
}

func around(content string, number int, mask excerpt.Mask) string {
	// The numbers have to stay right, so lines are masked one by one. That would miss a private key.
	if len(content) > largestFile || strings.Contains(content, "\x00") || strings.Contains(content, "PRIVATE KEY-----") {
		return ""
	}
	text, lines := "", strings.Split(strings.TrimRight(content, "\n"), "\n")
	for n := max(number-linesAround, 1); number <= len(lines) && n <= min(number+linesAround, len(lines)); n++ {
		line := []rune(mask(plaintext.Safe(lines[n-1])))
		text += fmt.Sprintf("%4d  %s\n", n, string(line[:min(len(line), widestLine)]))
	}
	return text
}
