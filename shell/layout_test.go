package shell_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// mayImport is the layering: what each top-level package, and those below it, may import besides each other.
var mayImport = map[string][]string{
	"main.go":    {"shell"},
	"shell":      {"builtins", "completion", "plugins", "interp", "internal"},
	"builtins":   {"interp", "plugins", "internal"},
	"completion": {"interp"},
	"plugins":    {"internal"},
	"interp":     nil,
	"internal":   nil,
}

func TestImportsPointDown(t *testing.T) {
	err := fs.WalkDir(os.DirFS(".."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || path[0] == '.' {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../"+path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from, _, _ := strings.Cut(path, "/")
		if _, known := mayImport[from]; !known {
			t.Errorf("%s is outside the top-level packages", path)
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "copsh/")
			to, _, _ := strings.Cut(imported, "/")
			isBlank := spec.Name != nil && spec.Name.Name == "_"
			skipsMasking := strings.HasPrefix(imported, "internal/llm/") && !strings.HasPrefix(path, "internal/llm/") &&
				!isBlank
			// Every layer sends its signals through this one.
			if strings.HasPrefix(imported, "internal/sys") || imported == "interp/parse" || imported == "interp/text" {
				continue
			}
			if ours && (to != from && !slices.Contains(mayImport[from], to) || skipsMasking || imported == "internal/dev/harness") {
				t.Errorf("%s imports %s", path, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
