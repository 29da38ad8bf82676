package makefile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// The limits on reading a makefile with all that it includes.
const (
	maxMakefiles  = 100     // with the patterns that are tried
	maxTextBytes  = 4 << 20 // with what variables expand to
	maxWildcards  = 2       // in one pattern
	maxExpansions = 100     // in one line
	maxValueBytes = 16 << 10
)

// target is a name that make can be given, with what the makefile says about it.
type target struct {
	name string
	// help follows ## on the rule's line, and comment stands above it. recipe is only its first line.
	help, comment, recipe, prerequisites string
}

func (t *target) description() string {
	if t.prerequisites != "" {
		return cmp.Or(t.help, t.comment, t.recipe, "makes "+t.prerequisites)
	}
	return cmp.Or(t.help, t.comment, t.recipe, "target")
}

// reader collects the targets of makefiles. It knows variables that have plain values, and no function but wildcard in
// an include. It reads both branches of a conditional.
type reader struct {
	dir       workdir.Dir
	paths     []string // of the files and the patterns that have been tried
	bytesRead int
	variables map[string]string

	targets []*target
	byName  map[string]*target
	// current are the targets of the rule that is being read, and comment is the first line of the comment above.
	current []*target
	comment string
	phony   []string
}

// readTargets returns the targets of some makefiles, in their order. It leaves out patterns, names that only make
// could work out, and special targets such as .PHONY.
func readTargets(dir workdir.Dir, names ...string) []*target {
	r := reader{dir: dir, byName: map[string]*target{}, variables: map[string]string{"CURDIR": string(dir)}}
	for _, name := range names {
		r.read(name)
	}
	// A pattern may be the only rule for a phony target.
	r.add(r.phony)
	return r.targets
}

// read reads a makefile, or those that a pattern matches.
func (r *reader) read(name string) {
	path := r.dir.Path(name)
	if len(r.paths) == maxMakefiles || r.bytesRead > maxTextBytes || slices.Contains(r.paths, path) {
		return
	}
	r.paths = append(r.paths, path)
	wildcards := strings.Count(name, "*") + strings.Count(name, "?") + strings.Count(name, "[")
	if wildcards > 0 && wildcards <= maxWildcards && !r.dir.Exists(path) {
		matches, _ := filepath.Glob(path) // a bad pattern includes nothing
		for _, match := range matches {
			r.read(match)
		}
		return
	}
	text := r.dir.Read(path)
	text = text[:min(len(text), maxTextBytes)]
	r.bytesRead += len(text)

	openDefines := 0
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		keyword, _ := cutKeyword(line)
		switch {
		case line[0] == '\t':
			r.readRecipe(line)
		case keyword == "define":
			openDefines++
			r.current = nil
		case keyword == "endef":
			openDefines = max(openDefines-1, 0)
		case openDefines == 0:
			r.readLine(strings.TrimSpace(line))
		}
	}
}

// cutKeyword returns the first word of a line and the rest, without any export or override before them.
func cutKeyword(line string) (keyword, rest string) {
	line = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "override "), "export ")
	end := strings.IndexAny(line, " \t")
	if end < 0 {
		return line, ""
	}
	return line[:end], strings.TrimSpace(line[end:])
}

// readRecipe gives the current targets the first line of their recipe.
func (r *reader) readRecipe(line string) {
	command := strings.TrimLeft(strings.TrimSpace(line), "@-+# ")
	if command == "" {
		return
	}
	for _, t := range r.current {
		t.recipe = cmp.Or(t.recipe, command)
	}
	r.current = nil
}

// readLine reads a line that is no part of a recipe.
func (r *reader) readLine(line string) {
	code, remark, _ := strings.Cut(line, "#")
	keyword, rest := cutKeyword(code)
	switch {
	case line == "":
		r.comment = ""
		return
	case code == "":
		// A line such as "##@ Building" is the heading of a group.
		if !strings.HasPrefix(remark, "#@") {
			r.comment = cmp.Or(r.comment, strings.Trim(remark, "#-=* \t"))
		}
		return
	case strings.HasPrefix(code, ".PHONY"):
		// This often stands between a comment and its rule.
		_, names, _ := strings.Cut(code, ":")
		r.phony = append(r.phony, strings.Fields(r.expand(names))...)
		return
	case cmdline.IsAmong("ifeq ifneq ifdef ifndef else endif vpath", keyword):
	case cmdline.IsAmong("include -include sinclude", keyword):
		r.include(rest)
	default:
		r.readStatement(keyword+" "+rest, remark)
	}
	r.comment = ""
}

func (r *reader) include(names string) {
	if inner, isCall := strings.CutPrefix(names, "$(wildcard "); isCall {
		names = strings.TrimSuffix(inner, ")")
	}
	for pattern := range strings.FieldsSeq(r.expand(names)) {
		r.comment = ""
		r.read(pattern)
	}
}

// readStatement reads an assignment or a rule, with the text after its #.
func (r *reader) readStatement(code, remark string) {
	r.current = nil
	at := indexOutsideReferences(code, ":=")
	if at < 0 {
		return
	}
	left, right := code[:at], strings.TrimLeft(code[at:], ":")
	if value, isAssignment := strings.CutPrefix(right, "="); isAssignment {
		r.assign(strings.TrimSpace(left), strings.TrimSpace(value))
		return
	}
	prerequisites, recipe, _ := strings.Cut(right, ";")
	// A line such as "test: MODE = debug" sets a variable for a target.
	if strings.Contains(prerequisites, "=") {
		prerequisites, recipe = "", ""
	}
	r.current = r.add(strings.Fields(r.expand(left)))
	for _, t := range r.current {
		t.prerequisites = cmp.Or(t.prerequisites, strings.TrimSpace(prerequisites))
		t.comment = cmp.Or(t.comment, r.comment)
		if help, isHelp := strings.CutPrefix(remark, "#"); isHelp {
			t.help = strings.Trim(help, "# \t")
		} else {
			t.comment = cmp.Or(t.comment, strings.TrimSpace(remark))
		}
	}
	r.readRecipe(recipe)
}

// add returns the targets of some names, which it makes if they are new.
func (r *reader) add(names []string) (targets []*target) {
	for _, name := range names {
		if strings.ContainsAny(name, "%$*\\&\"") || strings.HasPrefix(name, ".") {
			continue
		}
		if r.byName[name] == nil {
			r.byName[name] = &target{name: name}
			r.targets = append(r.targets, r.byName[name])
		}
		targets = append(targets, r.byName[name])
	}
	return targets
}
