package shell_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the project's packages from the top down. A name stands for a package and those below it, unless one of
// those has a row of its own. A package may import its own row and those of later lines.
var layers = [][]string{
	{"."},
	{"shell"},
	{"shell/agentshell"},
	{"shell/host"},
	{"shell/prompt"},
	{"shell/editor", "shell/history", "shell/capture"},
	{"builtins", "completion", "plugins"},
	{"interp", "internal/copilot", "internal/term"},
	{"internal/llm"},
	{"internal/config", "internal/secret", "internal/store", "internal/dev"},
	{"internal/sys", "interp/history"},
	{"interp/parse"},
	{"interp/text", "internal/plaintext"},
}

// forbidden are the imports that point down, and yet would break a promise.
var forbidden = []struct{ from, to, reason string }{
	{"plugins", "interp", "a rule only reads"},
	{"plugins", "internal/term", "a rule prints nothing"},
	{"plugins", "internal/llm", "a rule works offline"},
	{"interp", "internal/llm", "the language knows nothing of models"},
	{"interp", "internal/config", "a script reads no settings"},
	{"completion", "internal/copilot", "completion needs only the shell"},
}

// rowOf returns the name in layers that stands for a package, and its line.
func rowOf(pkg string) (name string, line int) {
	for name = pkg; ; name = path.Dir(name) {
		line = slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
		if line >= 0 {
			return name, line
		}
	}
}

// importFault returns what is wrong with an import between two of the project's packages, or "".
func importFault(from, to string) string {
	fromName, fromLine := rowOf(from)
	toName, toLine := rowOf(to)
	isProtocol := strings.HasPrefix(to, "internal/llm/")
	// Package start has to name the Gemini SDK, to put off its initialisation.
	if isProtocol && fromName != "internal/llm" && from != "shell/start" {
		return "a request could skip masking"
	}
	if toName == fromName {
		return ""
	}
	if toLine <= fromLine {
		return "imports have to point down"
	}
	if toName == "internal/dev" {
		return "that is only for tests"
	}
	for _, rule := range forbidden {
		if rule.from == fromName && rule.to == toName {
			return rule.reason
		}
	}
	return ""
}

// sourceFile is a Go file of the project.
type sourceFile struct {
	path   string
	syntax *ast.File
}

func (f sourceFile) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

func parseProject(t *testing.T, positions *token.FileSet) (files []sourceFile) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasPrefix(name, ".") {
			return err
		}
		syntax, err := parser.ParseFile(positions, "../"+name, nil, parser.ParseComments|parser.SkipObjectResolution)
		files = append(files, sourceFile{path: name, syntax: syntax})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestImportsPointDown(t *testing.T) {
	for _, file := range parseProject(t, token.NewFileSet()) {
		if file.isTest() {
			continue
		}
		from := path.Dir(file.path)
		if name, _ := rowOf(from); name == "." && from != "." {
			t.Errorf("%s is in no layer", file.path)
		}
		for _, spec := range file.syntax.Imports {
			to, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "copsh/")
			if !isOurs {
				continue
			}
			if fault := importFault(from, to); fault != "" {
				t.Errorf("%s imports %s: %s", file.path, to, fault)
			}
		}
	}
}

// The header of an if or a switch may declare what it tests. Any other statement there is easy to overlook.
func TestNoActionHidesInAHeader(t *testing.T) {
	positions := token.NewFileSet()
	for _, file := range parseProject(t, positions) {
		for node := range ast.Preorder(file.syntax) {
			header := headerOf(node)
			assignment, isAssignment := header.(*ast.AssignStmt)
			declares := isAssignment && assignment.Tok == token.DEFINE
			if header != nil && !declares {
				t.Errorf("%s: put this statement on a line of its own", positions.Position(header.Pos()))
			}
		}
	}
}

// headerOf returns the statement that stands before the condition of an if or a switch, or nil.
func headerOf(node ast.Node) ast.Stmt {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init
	case *ast.SwitchStmt:
		return node.Init
	case *ast.TypeSwitchStmt:
		return node.Init
	}
	return nil
}
