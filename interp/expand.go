package interp

import (
	"copsh/interp/parse"
	"copsh/interp/vars"
)

func (w *word) expand(b *wordBuilder) {
	for _, p := range w.parts {
		p.expand(b)
	}
}

// fields appends the fields of a word: expanded, split, and matched against file names.
func (w *word) fields(sh *Shell, fields []string) []string {
	// A word such as -l or "$x" needs no builder, unless x is a nameref, which may stand for a whole array.
	if w.isOneField && (w.variable == nil || !sh.vars.Get(w.variable).Is(vars.Nameref)) {
		return append(fields, w.scalar.value(sh))
	}
	if w.braces != nil && sh.opts[optBraceexpand] {
		return w.braces.fields(sh, fields)
	}
	b := sh.newBuilder(toFields)
	b.fields = fields
	w.expand(b)
	b.endField()
	b.release()
	return b.fields
}

// text expands a word into one string, without splitting or globbing.
func (w *word) text(sh *Shell) string {
	if w.scalar != nil {
		return w.scalar.value(sh)
	}
	return w.render(sh, toText)
}

// render expands a word into one string, in any mode but toFields.
func (w *word) render(sh *Shell, mode expandMode) string {
	b := sh.newBuilder(mode)
	w.expand(b)
	b.release()
	return string(b.buf)
}

var documentCache cache[string, *word]

// Expand expands text as if it stood in double quotes.
func (sh *Shell) Expand(source string) string {
	depth := sh.depth
	sh.increaseDepth()
	sh.pollInterrupt()
	defer func() { sh.depth = depth }()
	w := documentCache.get(source, func() *word { return compileText(parse.Document, source, sh.line, inQuotes) })
	return w.text(sh)
}

// ExpandWords splits text at $IFS and expands each word without globbing, as compgen -W does.
// It reports false if an expansion failed.
func (sh *Shell) ExpandWords(source string) (fields []string, ok bool) {
	noglob := sh.opts[optNoglob]
	defer func() { sh.opts[optNoglob] = noglob }()
	sh.opts[optNoglob] = true
	ok = sh.Attempt(func() {
		for _, w := range parse.Words(source, sh.ifs.chars) {
			fields = sh.expandSourceWord(w, fields)
		}
	})
	return fields, ok
}

// Attempt runs f. If an error would have aborted the command line, it reports false instead.
// An exit or a Ctrl-C is not stopped.
func (sh *Shell) Attempt(f func()) bool {
	how := sh.catch(f)
	if how != unwindNone && how != unwindAbort {
		panic(how)
	}
	return how == unwindNone
}
