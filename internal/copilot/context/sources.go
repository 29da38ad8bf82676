package context

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/secret"
)

// The limits on the source code that is sent with a failure.
const (
	maxLocationsTried = 200
	maxLocationsSent  = 3
	linesAround       = 4 // before the line that is named, and again after it
	maxSourceWidth    = 200
	maxSourceBytes    = 1 << 20
)

// location is a line of a file.
type location struct {
	path string
	line int
}

// locationPattern matches a path and a line's number in the forms that errors give them:
//
//	File "app.py", line 12     Python
//	main.go:12                 most compilers
//	build.sh: line 12          shells
//	index.ts(12                tsc
const locationPattern = `File "([^"\n]+)", line (\d+)|([\w./@+~-]+)(?::|: line |\()(\d+)`

// locationsIn returns the locations that the end of an output names, with their paths as they are written there.
func locationsIn(output string) []location {
	output = lastBytes(output, maxLatestOutput)
	var found []location
	for _, match := range regexp.MustCompile(locationPattern).FindAllStringSubmatch(output, maxLocationsTried) {
		// Node names a module by its URL, and of file:///app/main.js the pattern matches ///app/main.js.
		path := strings.Replace(cmp.Or(match[1], match[3]), "///", "/", 1)
		line, _ := strconv.Atoi(cmp.Or(match[2], match[4]))
		found = append(found, location{path: path, line: line})
	}
	return found
}

// sources returns the lines around the locations that a failure's output names. Any program can print any path, so
// only the project's own files are read, and never one that holds secrets.
func (b Builder) sources(f rule.Failure, projectDir string) string {
	root, err := filepath.EvalSymlinks(projectDir)
	if err != nil {
		return ""
	}
	var text strings.Builder
	var sent []location
	for _, named := range locationsIn(f.Output) {
		// Some tools give paths from the working directory, and others from the project's root.
		path := sendablePath(root, f.Dir.Path(named.path))
		if path == "" {
			path = sendablePath(root, f.Dir.In(projectDir).Path(named.path))
		}
		resolved := location{path: path, line: named.line}
		if path == "" || secret.IsSecretFile(filepath.Base(named.path)) || slices.Contains(sent, resolved) {
			continue
		}
		lines := b.numberedLines(f.Dir.Read(root, path), named.line)
		if lines == "" {
			continue
		}
		fmt.Fprintf(&text, "\n%s, around line %d:\n%s", plaintext.Safe(path), named.line, lines)
		sent = append(sent, resolved)
		if len(sent) == maxLocationsSent {
			break
		}
	}
	return text.String()
}

// sendablePath follows the links in a path, and returns it relative to a project's root. It returns "" if the file
// must not be sent.
func sendablePath(root, path string) string {
	if root == "/" {
		return ""
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return ""
	}
	path, err = filepath.Rel(root, path)
	if err != nil {
		return ""
	}
	// A leading dot is either "../", which leaves the project, or a hidden file such as .bashrc in a home directory.
	isOutsideOrHidden := strings.HasPrefix(path, ".") && !strings.HasPrefix(path, ".github/")
	isDependency := strings.Contains(path, "node_modules/") || strings.Contains(path, "site-packages/")
	if isOutsideOrHidden || isDependency || secret.IsSecretFile(path) {
		return ""
	}
	return path
}

// numberedLines returns the lines of a file around one of them, or "" if it has no such line or is not fit to send.
func (b Builder) numberedLines(content string, line int) string {
	// Lines are masked one by one to keep their numbers right. That would miss a private key, which spans several.
	hasPrivateKey := strings.Contains(content, "PRIVATE KEY-----")
	if len(content) > maxSourceBytes || strings.Contains(content, "\x00") || hasPrivateKey {
		return ""
	}
	lines := strings.Split(strings.TrimRight(content, "\n"), "\n")
	if line > len(lines) {
		return ""
	}
	from := max(line-linesAround, 1)
	to := min(line+linesAround, len(lines))
	var text strings.Builder
	for n := from; n <= to; n++ {
		masked := []rune(b.Masker.Mask(plaintext.Safe(lines[n-1])))
		fmt.Fprintf(&text, "%4d  %s\n", n, string(first(masked, maxSourceWidth)))
	}
	return text.String()
}
