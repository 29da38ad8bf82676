package workdir

import "strings"

// AbbreviateHome writes the home directory at the start of a path as ~, as bash's prompt does.
func AbbreviateHome(path, home string) string {
	rest, inHome := strings.CutPrefix(path, home)
	if inHome && len(home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
