package completion

import (
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
)

// A stock specification is one that came with a package, and that the user has merely loaded. copsh may go beyond what
// it offers. It never does for one that the user has written.
var (
	// stockFolders are parts of the paths from which the completion functions of packages come.
	stockFolders = []string{"bash-completion", "bash_completion", "git-completion"}
	// usersFolders are those among them where users put their own.
	usersFolders = []string{"/.local/share/bash-completion/", "/.bash_completion"}
)

func isStock(sh *interp.Shell, spec compspec.Spec) bool {
	definedIn := sh.FunctionFile(spec.Value('F'))
	isPart := func(part string) bool { return strings.Contains(definedIn, part) }
	return slices.ContainsFunc(stockFolders, isPart) && !slices.ContainsFunc(usersFolders, isPart)
}

func hasStockSpec(sh *interp.Shell, command string) bool {
	name, _ := findSpec(sh, command)
	spec, _ := compspec.Load(sh, interp.Completions, name)
	return isStock(sh, spec)
}

// withoutCode quotes a word that would run a command if it stood in the line as it is. git's completion does not quote
// the names of branches, and one of those may be `$(reboot)`. quote is the one that is open before the word, or 0.
func withoutCode(word string, quote byte) string {
	if !strings.ContainsAny(word, "`;|&<>") && !strings.Contains(word, "$(") {
		return word
	}
	name := strings.TrimRight(word, " ")
	spaces := word[len(name):]
	quoted := place{quote: quote}.quotedCandidate(compspec.Unquote(name), "").Text
	return strings.TrimPrefix(quoted, string(quote)) + spaces
}
