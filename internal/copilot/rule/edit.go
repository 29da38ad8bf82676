package rule

import (
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"

	"mvdan.cc/sh/v3/syntax"
)

// mostGuesses is how many candidates for one word are offered.
const mostGuesses = 3

// run is the arguments that a word of the source gave.
type run struct {
	source string
	fields []string
}

// runs returns those of some words, each by its first argument.
func (f Failure) runs(words []*syntax.Word) map[string]run {
	runs, rest := map[string]run{}, f.Args
	for i, word := range slices.Backward(words) {
		fields := f.Fields(word)
		switch at := len(rest) - len(fields); {
		case i == 0 && word.Lit() != "" && len(rest) > 0:
			fields = rest // an alias may have given more
		case at >= 0 && slices.Equal(rest[at:], fields):
		case len(rest) == i+1:
			fields = rest[i:] // only running it would tell, but it can be nothing else
		default:
			return runs
		}
		if rest = rest[:len(rest)-len(fields)]; len(fields) > 0 {
			runs[fields[0]] = run{f.source(word), fields}
		}
	}
	return runs
}

// Changed returns the failure with other arguments in its step. An argument that stays keeps its spelling, and
// a new one is quoted. If the step cannot be found in the line, the result has none, and edits of it give no fix.
func (f Failure) Changed(args ...string) Failure {
	stmt, words := f.Step()
	if stmt == nil || len(args) == 0 {
		f.Line = ""
		return f
	}
	runs := f.runs(words)
	var text []string
	for rest := args; len(rest) > 0; {
		r, known := runs[rest[0]]
		if !known || !slices.Equal(r.fields, rest[:min(len(r.fields), len(rest))]) {
			if r = (run{cmdline.Quote(rest[0]), rest[:1]}); text == nil {
				r.source = cmdline.Join(rest[0])
			}
		}
		text, rest = append(text, r.source), rest[len(r.fields):]
	}
	end := words[len(words)-1].End()
	for _, r := range stmt.Redirs {
		if r.Pos().After(words[0].Pos()) && end.After(r.Pos()) {
			text = append(text, f.source(r))
		}
	}
	f.Line, f.Args = f.Line[:f.Start]+strings.Join(text, " ")+f.Line[end.Offset():], args
	return f
}

// Again returns the line as a fix.
func (f Failure) Again() Lines {
	if f.Line == "" {
		return nil
	}
	return Lines{f.Line}
}

// With returns the line with other arguments in the failed step.
func (f Failure) With(args ...string) Lines { return f.Changed(args...).Again() }

// Splicing is With for the arguments from one index up to another, which give way to some new ones.
func (f Failure) Splicing(from, to int, args ...string) Lines {
	if from < 0 || from > to || to > len(f.Args) {
		return nil
	}
	return f.With(slices.Replace(slices.Clone(f.Args), from, to, args...)...)
}

// Replacing is With for one argument that gives way to some others, or to none.
func (f Failure) Replacing(old string, args ...string) Lines {
	i := slices.Index(f.Args, old)
	return f.Splicing(i, i+1, args...)
}

// Inserting is With for arguments that are added at an index.
func (f Failure) Inserting(at int, args ...string) Lines { return f.Splicing(at, at, args...) }

// Adding is With for arguments that are added at the end.
func (f Failure) Adding(args ...string) Lines { return f.Inserting(len(f.Args), args...) }

// Flagging is With for options that are added after the subcommand.
func (f Failure) Flagging(options ...string) Lines {
	return f.Inserting(max(f.VerbIndex(), 0)+1, options...)
}

// Respelling returns a line for each of the first few candidates, put in place of a word. That is an argument,
// or a part of one that ends at an equals sign, a comma or a colon.
func (f Failure) Respelling(word string, candidates []string) (lines Lines) {
	at, prefix, suffix := slices.Index(f.Args, word), "", ""
	for i := 1; at < 0 && i < len(f.Args); i++ {
		before, after, found := strings.Cut(f.Args[i], word)
		if found && (before == "" || strings.TrimRight(before, "=,:") != before) && (after == "" || strings.TrimLeft(after, "=,:") != after) {
			at, prefix, suffix = i, before, after
		}
	}
	for _, candidate := range candidates[:min(len(candidates), mostGuesses)] {
		lines = append(lines, f.Splicing(at, at+1, prefix+candidate+suffix)...)
	}
	return lines
}

// Correcting is Respelling with those of some words that are near.
func (f Failure) Correcting(word string, known []string) Lines {
	return f.Respelling(word, Nearest(word, known))
}

// Setting returns the line with a variable set for the failed step.
func (f Failure) Setting(name, value string) Lines {
	stmt, _ := f.Step()
	if stmt == nil {
		return nil
	}
	at := stmt.Cmd.Pos().Offset()
	return Lines{f.Line[:at] + name + "=" + cmdline.Quote(value) + " " + f.Line[at:]}
}

// Preceded returns the failure with a command that runs just before its step, or before the pipeline or the loop
// that holds it.
func (f Failure) Preceded(args ...string) Failure {
	link := f.link(true)
	if link == nil {
		f.Line = ""
		return f
	}
	at, first := link.Pos().Offset(), cmdline.Join(args...)+" && "
	f.Line, f.Start = f.Line[:at]+first+f.Line[at:], f.Start+len(first)
	return f
}

// After returns the line that Preceded makes.
func (f Failure) After(args ...string) Lines { return f.Preceded(args...).Again() }

// Then returns the line with a command that runs just after the failed step, if that succeeds.
func (f Failure) Then(args ...string) Lines {
	link := f.link(true)
	if link == nil {
		return nil
	}
	at := int(link.Pos().Offset()) + len(strings.TrimRight(f.source(link), ";& \t"))
	return Lines{f.Line[:at] + " && " + cmdline.Join(args...) + f.Line[at:]}
}

// Inside returns a line for each of the first few directories, which goes there first.
func (f Failure) Inside(dirs []string) (lines Lines) {
	for _, dir := range dirs[:min(len(dirs), mostGuesses)] {
		lines = append(lines, f.After("cd", dir)...)
	}
	return lines
}

// When returns some fixes if a condition holds.
func When(condition bool, lines Lines) Lines {
	if condition {
		return lines
	}
	return nil
}

// Either returns one of two words.
func Either(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}

// Flag returns a rule's Fix that adds options after the subcommand.
func Flag(options ...string) func(Failure) Lines {
	return func(f Failure) Lines { return When(!f.Has(options[0]), f.Flagging(options...)) }
}

// Option returns a rule's Fix that adds options after the program's name.
func Option(options ...string) func(Failure) Lines {
	return func(f Failure) Lines { return When(!f.Has(options[0]), f.Inserting(1, options...)) }
}

// First returns a rule's Fix that runs the same program with other arguments before the step.
func First(args ...string) func(Failure) Lines {
	return func(f Failure) Lines { return f.After(append([]string{f.Args[0]}, args...)...) }
}

// Elsewhere returns a rule's Fix that runs the step in a directory nearby that holds one of some names.
func Elsewhere(names ...string) func(Failure) Lines {
	return func(f Failure) Lines { return f.Inside(f.Dir.Nearby(names...)) }
}
