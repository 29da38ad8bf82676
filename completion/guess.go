package completion

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
	"copsh/interp"
	"copsh/interp/compspec"
)

// guess finds the likeliest ending of a line's last word. It has copies of what it needs of the shell.
type guess struct {
	place
	word string // what has been typed of it, unquoted
	dir  workdir.Dir

	// For the name of a command.
	shellNames []string
	pathDirs   []string

	// For an argument.
	choices func() cmdline.Choices // may be nil

	// For a file.
	root     string // the start of the word that the shell expands, such as ~/
	fileDir  string // the directory to look in
	onlyDirs bool
}

// Guess prepares the search for the likeliest way to finish the last word of a line: as a command, one of the choices
// that the plugins know, or a file. The search returns the whole line, or "". It runs no program and none of the user's
// functions, and any goroutine may run it. It is nil if there is nothing to finish.
func Guess(
	sh *interp.Shell, line string, prepareChoices func(words []string) func() cmdline.Choices,
) func(context.Context) string {
	p := locate(line, len(line))
	isComment := strings.HasPrefix(line, "#") || strings.Contains(line, " #")
	if p.typed() == "" || isComment || strings.Contains(line, "\n") {
		return nil
	}
	g := &guess{place: p, word: compspec.Unquote(p.typed()), dir: workdir.Dir(sh.Dir(true))}
	g.root = rootPattern().FindString(p.typed())
	g.fileDir, _ = path.Split(g.word)
	if g.root != "" {
		g.fileDir = expandRoot(sh, g.fileDir)
	}

	inner := p.innermostCommand()
	words := inner.words()
	switch {
	case p.redirected || p.inArray || len(words) == 1 && strings.Contains(g.word, "/"):
		return g.finishFile
	case len(words) == 1:
		aliases := slices.Collect(maps.Keys(sh.Table(interp.Aliases)))
		g.shellNames = slices.Concat(aliases, interp.Keywords(), sh.FunctionNames(), sh.BuiltinNames())
		g.pathDirs = filepath.SplitList(sh.Get("PATH"))
		return g.finishCommand
	}
	g.onlyDirs = slices.Contains(directoryCommands, words[0])
	g.choices = prepareChoices(slices.Concat(inner.assignments, words))
	return g.finishArgument
}

// finishCommand takes the shortest name, which is most often the main program of a family.
func (g *guess) finishCommand(ctx context.Context) string {
	names := slices.DeleteFunc(g.shellNames, func(name string) bool { return !strings.HasPrefix(name, g.word) })
	for _, dir := range g.pathDirs {
		for _, name := range namesStartingWith(ctx, g.dir.Path(dir), g.word) {
			if g.dir.In(dir).IsProgram(name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	shorter := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	return g.lineWith(slices.MinFunc(names, shorter), true)
}

// finishArgument takes the first of the plugins' choices, since they put the likeliest first.
func (g *guess) finishArgument(ctx context.Context) string {
	choices := g.choices()
	if slices.ContainsFunc(choices.List, func(choice cmdline.Choice) bool { return choice.Word == g.word }) {
		return ""
	}
	for _, choice := range choices.List {
		if strings.HasPrefix(choice.Word, g.word) {
			return g.lineWith(choice.Word, true)
		}
	}
	return g.finishFile(ctx)
}

// finishFile takes the first name in order. After a slash it takes one only if there is no other.
func (g *guess) finishFile(ctx context.Context) string {
	typedDir, typedName := path.Split(g.word)
	dir := g.dir.In(g.fileDir)
	names := namesStartingWith(ctx, string(dir), typedName)
	if typedName == "" && len(names) > 1 {
		return ""
	}
	slices.Sort(names)
	for _, name := range names {
		switch {
		case ctx.Err() != nil || name == typedName:
			return ""
		case dir.IsDir(name):
			return g.lineWith(typedDir+name+"/", false)
		case !g.onlyDirs:
			return g.lineWith(typedDir+name, true)
		}
	}
	return ""
}

// lineWith returns the line with its last word finished, or "" unless that only adds to what has been typed.
func (g *guess) lineWith(word string, isWhole bool) string {
	rest, hasRoot := strings.CutPrefix(word, g.root)
	if word == g.word || !hasRoot {
		return ""
	}
	candidate := g.quotedCandidate(rest, rest)
	text := g.root + candidate.Text
	if !strings.HasPrefix(text, g.typed()) {
		return ""
	}
	if isWhole {
		text += strings.TrimSpace(candidate.Ending) // the closing quote
	}
	return g.line[:g.wordStart] + text
}

// namesStartingWith lists some of a directory, leaving out hidden names unless the prefix asks for them. It reads in
// batches, so that a huge directory takes little memory and the next key can cancel it.
func namesStartingWith(ctx context.Context, dir, prefix string) (names []string) {
	const batchSize = 1024
	file, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	for err == nil && ctx.Err() == nil {
		var batch []string
		batch, err = file.Readdirnames(batchSize)
		for _, name := range batch {
			if strings.HasPrefix(name, prefix) && (prefix != "" || name[0] != '.') {
				names = append(names, name)
			}
		}
	}
	return names
}
