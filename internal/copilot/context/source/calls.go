package source

import (
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxReferences = 30
	// maxRivals is how many definitions are shown of a name that has several which are equally likely.
	maxRivals = 3
)

// A reference is a use of a name, such as total in cart.total().
type reference struct {
	name string
	// isMember says that a dot or the like comes before it, and qualifier is the word before that, if there is one.
	isMember  bool
	qualifier string
}

// A definition is a block in a file.
type definition struct {
	file *file
	block
}

// nameUse matches a name, with what joins it to the word before it, and the bracket that follows it.
var nameUse = lazily(`(\.|::|->)?` + name + `(!?(?:(?:::)?<[\w\s,<>\[\]]*>)?\(|\s?\{)?`)

// referencesIn returns what a block calls or constructs, and the constants that it uses. Those of one line come first,
// and then those of the lines that lead to it, the nearest first. If the line is 0 they are in order.
func (f *file) referencesIn(b block, line int) (refs []reference) {
	var order []int
	for n := line; n >= b.from; n-- {
		order = append(order, n)
	}
	for n := max(line+1, b.from); n <= b.to; n++ {
		order = append(order, n)
	}
	for _, n := range order {
		code := f.code(n)
		// The parameters of a test in pytest name its fixtures.
		hasFixtures := n == b.header && line > 0 && f.language.name == "python"
		previous, previousEnd := "", -1
		for _, at := range nameUse().FindAllStringSubmatchIndex(code, maxReferences) {
			ref := reference{name: code[at[4]:at[5]], isMember: at[2] >= 0}
			if ref.isMember && previousEnd == at[0] {
				ref.qualifier = previous
			}
			previous, previousEnd = ref.name, at[1]
			isCalled := at[6] >= 0 && (code[at[7]-1] == '(' || ref.isCapitalised())
			// What the failing line reads may be a property, and Ruby needs no brackets to call a method.
			mayBeCalled := ref.isMember && (n == line || f.language.name == "ruby")
			isWanted := (isCalled || ref.isConstant() || mayBeCalled || hasFixtures) && !isKeyword(ref.name)
			isOwnName := n == b.header && ref.name == b.name
			if isWanted && !isOwnName && !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
	}
	// A project's own assertions are seldom where the fault is.
	assertions := slices.DeleteFunc(slices.Clone(refs), func(ref reference) bool { return !ref.isAssertion() })
	refs = append(slices.DeleteFunc(refs, reference.isAssertion), assertions...)
	return first(refs, maxReferences)
}

func (ref reference) isCapitalised() bool { return 'A' <= ref.name[0] && ref.name[0] <= 'Z' }

func (ref reference) isConstant() bool {
	return ref.isCapitalised() && len(ref.name) > 2 && ref.name == strings.ToUpper(ref.name)
}

func (ref reference) isAssertion() bool {
	name, qualifier := strings.ToLower(ref.name), strings.ToLower(ref.qualifier)
	return hasAnyPrefix(name, "assert", "expect", "equal") || hasAnyPrefix(qualifier, "assert", "require", "testutil")
}

// definitionsOf returns the likeliest definitions for a reference that a block makes.
func (p *project) definitionsOf(ref reference, f *file, user block) []definition {
	// In Go, t.Errorf and the like are of package testing.
	if f.language.name == "go" && ref.qualifier == "t" && f.isTest(user) {
		return nil
	}
	m := matcher{reference: ref, from: f, context: f.codeOf(user.span)}
	word := ref.name
	if ref.isMember {
		word = ref.qualifier
	}
	imports := p.importsOf(f)
	at := slices.IndexFunc(imports, func(i *imported) bool { return i.binds[word] != "" })
	if at < 0 {
		return m.best(p.visibleFrom(f), func() []*file { return p.searchedFrom(f) })
	}
	// The name, or what it is a member of, comes from one import. That has no files if it is of a library.
	m.isImported = true
	files := p.withImports(imports[at].files)
	if dir := imports[at].goPackage; dir != "" {
		files = p.goPackage(dir, f)
	}
	if !ref.isMember {
		m.name = imports[at].binds[word]
	}
	found := m.best(files, nil)
	if found == nil && !ref.isMember && f.language.name == "javascript" {
		// The module's main export may have any name here, and none there.
		for _, m.name = range []string{"default", "exports"} {
			found = append(found, m.best(first(files, 1), nil)...)
		}
	}
	return found
}

// matcher judges the definitions that have a reference's name.
type matcher struct {
	reference
	from       *file
	context    string // the code around the reference
	isImported bool
}

// best looks in some files, and then in more if there is a way to get them.
func (m matcher) best(files []*file, more func() []*file) (best []definition) {
	bestScore := 0
	for _, f := range files {
		for _, b := range f.blocksNamed(m.name) {
			score := m.score(f, b)
			if score > bestScore {
				best, bestScore = nil, score
			}
			if score == bestScore && score > 0 {
				best = append(best, definition{file: f, block: b})
			}
		}
	}
	if best == nil && more != nil {
		return m.best(more(), nil)
	}
	return first(best, maxRivals)
}

// score returns 0 for a definition that cannot be the one.
func (m matcher) score(f *file, b block) int {
	owner := f.ownerOf(b)
	isNested := indentOf(f.code(b.header)) > 0
	isMethod := owner != "" || isNested
	if f.language.hasModules {
		isOfModule := m.isImported && !isMethod
		if m.isMember && !isMethod && !isOfModule || !m.isMember && isMethod {
			return 0
		}
	}
	// The capital in Vec::new() or List.of() says that it is a member of that type and of no other.
	isOfType := m.qualifier != "" && 'A' <= m.qualifier[0] && m.qualifier[0] <= 'Z' && m.qualifier != "Self"
	isOfType = isOfType && m.qualifier != strings.ToUpper(m.qualifier) && !m.isImported && f.language.name != "go"
	if isOfType && owner != m.qualifier && stemOf(f.path) != m.qualifier {
		return 0
	}
	score := 1
	for _, name := range []string{owner, stemOf(f.path), filepath.Base(f.dir())} {
		if name != "" && strings.EqualFold(name, m.qualifier) {
			score += 4
		}
	}
	switch {
	case owner == "" && !m.isMember, owner != "" && strings.Contains(m.context, owner):
		score += 2
	case owner != "" && strings.Contains(m.from.text, owner):
		score++
	}
	if score == 1 && m.isMember && !m.isImported && isCommonMethod(m.name) {
		return 0
	}
	return score
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && r != '$' && !isNameByte(byte(r)) })
}

func wordsIn(text string) map[string]bool {
	words := map[string]bool{}
	for _, word := range splitWords(text) {
		words[word] = true
	}
	return words
}
