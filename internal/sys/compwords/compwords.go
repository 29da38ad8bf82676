// Package compwords reads the words that a program's completions would offer, from the text of completions for bash,
// zsh and fish. It never runs a completer, which might run a project's code or contact a server.
//
// Start at [Of], which finds the files. bash.go, zsh.go and fish.go each read one shell's. [BashFiles] says where
// those for bash are installed.
package compwords

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// maxFileBytes is the size above which a file of completions is left unread, since a prompt is waiting.
const maxFileBytes = 512 << 10

// Words are the words of a program's completions.
type Words struct {
	// Options are its options, with their dashes, whichever subcommand they are for.
	Options []string
	// After holds the other words by the option or the subcommand that they follow, or by "" where that is not known.
	After map[string][]string
}

// add takes in a word that follows any of some others. One that is not plainly a name is left out.
func (w *Words) add(word string, after ...string) {
	word = strings.TrimRight(word, "=")
	switch {
	case !isName(strings.TrimLeft(word, "-")) || strings.Trim(word, "0123456789") == "":
	case word[0] == '-':
		w.Options = append(w.Options, word)
	case len(after) == 0:
		w.After[""] = append(w.After[""], word)
	default:
		for _, previous := range after {
			w.After[previous] = append(w.After[previous], word)
		}
	}
}

const (
	alphanumerics  = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	nameCharacters = alphanumerics + "-_:."
)

func isName(word string) bool {
	return word != "" && strings.Contains(alphanumerics, word[:1]) && strings.Trim(word, nameCharacters) == ""
}

// Of returns the words for a command's program. live is the source of the completion that the running shell has for it,
// or "". The user's start-up files and the usual folders of each shell are read as well.
func Of(c cmdline.Command, live string) Words {
	words := Words{After: map[string][]string{}}
	program := filepath.Base(c.Arg(0))
	words.readBash(live)
	if c.HasNamesake() {
		return words
	}
	read := func(path string) string {
		if text := c.Dir.Read(path); len(text) <= maxFileBytes {
			return strings.ReplaceAll(text, "\r\n", "\n")
		}
		return ""
	}
	for _, path := range sharedBashFiles(c) {
		words.readSharedBash(read(path), program)
	}
	folders := foldersOf(c)
	users, systems := BashFiles(c)
	bashFiles := slices.Concat(users, systems)
	if i := slices.IndexFunc(bashFiles, func(path string) bool { return c.Dir.IsFile(path) }); i >= 0 {
		words.readBash(read(bashFiles[i]))
	}
	words.readZsh(read(firstFile(c, folders.zsh, "_"+program)))
	words.readFish(read(firstFile(c, folders.fish, program+".fish")))
	return words
}

// sharedBashFiles returns the files in which a user may define the completions of many programs.
func sharedBashFiles(c cmdline.Command) []string {
	home := c.Getenv("HOME")
	if home == "" {
		return nil
	}
	paths := []string{cmp.Or(c.Getenv("BASH_COMPLETION_USER_FILE"), home+"/.bash_completion")}
	for _, name := range []string{".bashrc", ".bash_profile", ".bash_aliases"} {
		paths = append(paths, filepath.Join(home, name))
	}
	for _, folder := range []string{home + "/.bash_completion.d", home + "/.bashrc.d"} {
		for _, name := range c.Dir.List(folder) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// shellFolders are where zsh and fish look for a file that is named after a program, the user's own first.
type shellFolders struct{ zsh, fish []string }

func foldersOf(c cmdline.Command) shellFolders {
	home := c.Getenv("HOME")
	config := cmp.Or(c.Getenv("XDG_CONFIG_HOME"), home+"/.config")
	f := shellFolders{
		zsh: append(filepath.SplitList(c.Getenv("FPATH")),
			home+"/.zsh/completions", home+"/.zsh/completion", home+"/.zfunc", home+"/.oh-my-zsh/completions"),
		fish: []string{config + "/fish/completions", "/etc/fish/completions"},
	}
	for _, dir := range dataDirs(c, c.Prefixes(c.Arg(0))) {
		f.zsh = append(f.zsh, dir+"/zsh/site-functions", dir+"/zsh/vendor-completions",
			dir+"/zsh/functions/Completion/Unix")
		f.fish = append(f.fish, dir+"/fish/vendor_completions.d", dir+"/fish/completions")
	}
	return f
}

// firstFile returns the first file with one of some names in some folders, or "".
func firstFile(c cmdline.Command, folders []string, names ...string) string {
	for _, folder := range folders {
		i := slices.IndexFunc(names, func(name string) bool { return c.Dir.IsFile(folder, name) })
		if i >= 0 {
			return filepath.Join(folder, names[i])
		}
	}
	return ""
}
