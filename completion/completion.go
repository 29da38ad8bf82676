// Package completion takes a line and a cursor, and gives what the word there could become: from the specification
// that complete has registered for the command, or else from the shell's own names and the files.
package completion

import (
	"maps"
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
)

// Result is the completions of one word.
type Result struct {
	Start      int // where the text that they replace starts in the line
	Candidates []Candidate
}

// Candidate is one completion.
type Candidate struct {
	Text        string // replaces the word up to the cursor, quoted as the word was
	Display     string
	Description string
	Ending      string // follows Text once it is chosen: a closing quote and a space, or nothing
}

// Completer completes the lines of one shell.
type Completer struct {
	Shell *interp.Shell
	// Subcommands describes those of copsh itself, by name.
	Subcommands map[string]string
}

// wrappers are the commands whose first argument is another, as far as copsh knows without a specification.
var wrappers = strings.Fields("sudo doas command builtin exec env nohup nice xargs watch which type")

// Complete returns the completions of the word that ends at a byte offset. It may run the user's functions.
func (c Completer) Complete(line string, cursor int) Result {
	sh, p := c.Shell, locate(line, cursor)
	if r, ok := names(sh, p); ok {
		return r
	}
	if p.redirected || p.word == p.command && isAssignment(p.typed()) {
		return Files(sh, line, cursor)
	}
	for {
		words := strings.FieldsFunc(line[p.command:p.word], func(r rune) bool { return r == ' ' || r == '\t' })
		if len(words) == 0 {
			return commandName(sh, p)
		}
		name := compspec.Unquote(words[0])
		if _, registered := sh.Table(interp.Completions)[name]; !registered && name == "copsh" && len(words) == 1 {
			return described(p, c.Subcommands)
		}
		if r, ok := programmed(sh, p, name); ok {
			return r
		}
		if !slices.Contains(wrappers, name) && !strings.HasPrefix(name, "-") && !isAssignment(name) {
			return p.files(sh, name == "cd" || name == "pushd" || name == "rmdir")
		}
		p.command = p.word - len(strings.TrimLeft(line[p.command+len(words[0]):p.word], " \t"))
	}
}

// names completes what a sign marks as a variable, a user or a job, whatever the command.
func names(sh *interp.Shell, p place) (r Result, ok bool) {
	typed := p.typed()
	i := strings.LastIndexByte(typed, '$')
	switch {
	case i >= 0 && p.quote != '\'' && !strings.HasSuffix(typed[:i], `\`) && interp.IsName("_"+strings.TrimPrefix(typed[i+1:], "{")):
		prefix, braced := strings.CutPrefix(typed[i+1:], "{")
		r.Start = p.cursor - len(prefix)
		for _, name := range compspec.Act(sh, "variable", prefix) {
			candidate := Candidate{Text: name, Display: name}
			if braced {
				candidate.Ending = "}"
			}
			if strings.HasPrefix(sh.Get(name), "/") && sh.IsDir(sh.Get(name)) {
				candidate.Ending += "/"
			}
			r.Candidates = append(r.Candidates, candidate)
		}
	case strings.HasPrefix(typed, "~") && !strings.Contains(typed, "/"):
		r.Start = p.word
		for _, name := range slices.Sorted(slices.Values(compspec.Act(sh, "user", typed[1:]))) {
			r.Candidates = append(r.Candidates, Candidate{"~" + name, "~" + name, sh.ExpandTilde("~" + name), "/"})
		}
	case strings.HasPrefix(typed, "%") || typed == "" && slices.Contains([]string{"fg", "bg", "disown"}, strings.TrimSpace(p.line[min(p.command, p.word):p.word])):
		r.Start = p.word
		for _, j := range sh.Jobs() {
			if spec := j.Spec(); strings.HasPrefix(spec, typed) || strings.HasPrefix("%"+j.Text(), typed) {
				r.Candidates = append(r.Candidates, Candidate{spec, spec, j.Text(), " "})
			}
		}
	}
	return r, len(r.Candidates) > 0
}

func commandName(sh *interp.Shell, p place) Result {
	special := compspec.Initial
	if strings.TrimSpace(p.line) == "" {
		special = compspec.Empty
	}
	if r, ok, _ := generate(sh, p, special); ok {
		return r
	}
	r, word := Result{Start: p.word}, compspec.Unquote(p.typed())
	if word == "" {
		return r
	}
	found := slices.Compact(slices.Sorted(slices.Values(compspec.Act(sh, "command", word))))
	if len(found) == 0 || strings.Contains(word, "/") {
		if len(found) == 0 {
			found = compspec.Act(sh, "directory", word)
		}
		return p.paths(sh, p.word, withoutHidden(found, word))
	}
	builtins := sh.BuiltinNames()
	for _, name := range found {
		candidate := p.quoted(name, name)
		switch alias, isAlias := sh.Table(interp.Aliases)[name]; {
		case isAlias:
			candidate.Description = alias
		case slices.Contains(interp.Keywords(), name):
			candidate.Text, candidate.Description = name, "keyword"
		case sh.HasFunction(name):
			candidate.Description = "function"
		case slices.Contains(builtins, name):
			candidate.Description = "builtin"
		}
		r.Candidates = append(r.Candidates, candidate)
	}
	return r
}

// described completes from names that each have a description.
func described(p place, descriptions map[string]string) Result {
	r := Result{Start: p.word}
	for _, name := range slices.Sorted(maps.Keys(descriptions)) {
		if strings.HasPrefix(name, p.typed()) {
			r.Candidates = append(r.Candidates, Candidate{name, name, descriptions[name], " "})
		}
	}
	return r
}
