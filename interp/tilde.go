package interp

import (
	"os/user"
	"slices"
	"strconv"
	"strings"

	"copsh/internal/sys/workdir"
)

// tilde is a part of a word such as ~ or ~alice. It holds the text between the tilde and the first slash.
type tilde string

func (t tilde) expand(b *wordBuilder) {
	dir, ok := tildeDirectory(b.sh, string(t))
	if !ok {
		dir = "~" + string(t)
	}
	b.add(dir, ok)
	b.hasField = true
}

// withoutTildes returns a word like w in which each tilde stands for itself, from the part with the index first on.
// If that changes nothing, it returns w.
func withoutTildes(w *word, first int) *word {
	var parts []part
	for i, p := range w.parts {
		if name, ok := p.(tilde); ok && i >= first {
			if parts == nil {
				parts = slices.Clone(w.parts)
			}
			parts[i] = &literal{text: "~" + string(name)}
		}
	}
	if parts == nil {
		return w
	}
	changed := newWord(parts)
	changed.braces = w.braces
	return changed
}

// tildeDirectory returns the directory that ~name stands for, or false if there is none.
func tildeDirectory(sh *Shell, name string) (string, bool) {
	switch name {
	case "":
		if home, set := sh.Lookup("HOME"); set {
			return home, true
		}
		return homeOf(user.Current())
	case "+":
		return sh.Lookup("PWD")
	case "-":
		return sh.Lookup("OLDPWD")
	}
	n, err := strconv.Atoi(name)
	if err != nil {
		return homeOf(user.Lookup(name))
	}

	// A number picks an entry of the directory stack: ~1 counts from its top, and ~-1 from its bottom.
	stack := sh.DirStack()
	if name[0] == '-' {
		n += len(stack) - 1
	}
	if n < 0 || n >= len(stack) {
		return "", false
	}
	if n == 0 {
		return sh.Lookup("PWD")
	}
	return stack[n], true
}

func homeOf(u *user.User, err error) (string, bool) {
	if err != nil {
		return "", false
	}
	return u.HomeDir, true
}

// AbbreviateHome writes the home directory in a path as ~. A $HOME that is empty or / is not abbreviated.
func (sh *Shell) AbbreviateHome(path string) string {
	return workdir.AbbreviateHome(path, sh.Get("HOME"))
}

// ExpandTilde expands the ~ or ~name that a path starts with.
func (sh *Shell) ExpandTilde(path string) string {
	first, _, _ := strings.Cut(path, "/")
	if name, ok := strings.CutPrefix(first, "~"); ok {
		if dir, ok := tildeDirectory(sh, name); ok {
			return dir + path[len(first):]
		}
	}
	return path
}
