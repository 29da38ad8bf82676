package interp_test

import "testing"

// The tree is four levels down, so that no pattern gets out of the scratch home by way of "..".
const globSetup = `mkdir -p 1/2/3/4; cd 1/2/3/4; mkdir -p a/a/b a/.d b/a B .d/a 'x y'
touch f .f a/f a/a/f a/a/b/f.c a/.d/f b/F b/a/.f .d/a/f '[a]' '*' a.c
ln -s a l; ln -s ../b a/l; ln -s none broken; ln -s f lf
shopt -s extglob; star='*' escaped='\*' set='[ab]'
show() { printf '<%s>' "$@"; echo; }
`

func (g generator) namePattern(depth int) string {
	return g.several(2, "", func() string {
		if depth > 0 && g.IntN(4) == 0 {
			alternative := func() string { return g.namePattern(depth - 1) }
			return g.pick("@", "?", "+", "!", "*") + "(" + g.several(2, "|", alternative) + ")"
		}
		return g.pick("a", "b", "f", "l", ".", "?", "[a-f]", "[!a]", "[[:upper:]]", "[.]",
			`\*`, `"a"`, "$set", "$escaped", "?*")
	})
}

func (g generator) globCommand() string {
	path := g.several(4, "/", func() string {
		if g.IntN(3) == 0 {
			return g.namePattern(1)
		}
		return g.pick("**", "**", "*", "*", "a", "a", "b", "l", "f", "none", ".*", "$star")
	})
	options := g.several(3, "; ", func() string {
		return g.pick("shopt -s globstar", "shopt -s globstar", "shopt -s dotglob", "shopt -s nullglob",
			"shopt -s nocaseglob", "shopt -u globskipdots",
			"GLOBIGNORE="+g.pick("f", "'a/*:.*'", "'*/f:[[:upper:]]'", "'*.c'"))
	})
	return "(" + options + "; show " + g.pick("", "", "", "./") + path + g.pick("", "", "", "/") + ")"
}

func TestGeneratedGlobsMatchAsInBash(t *testing.T) {
	compareGenerated(t, globSetup, 200, generator.globCommand)
}

func (g generator) bracket() string {
	member := func() string {
		return g.pick("a", "b", "A", "-", "a-c", "]", "[", "!", "^", `\]`, `\-`, "é",
			"[:alpha:]", "[:digit:]", "[:none:]",
			"[.a.]", "[.hyphen.]", "[.none.]", "[.a.]-c", "+--")
	}
	return "[" + g.pick("", "", "!", "^") + g.several(3, "", member) + "]"
}

func (g generator) textPattern(depth int) string {
	return g.several(3, "", func() string {
		kind := g.IntN(6)
		switch {
		case kind == 0:
			return g.bracket()
		case kind == 1 && depth > 0:
			alternative := func() string { return g.pick("a", "ab", "b", "", "?", "a*", "[ab]") }
			return g.pick("@", "?", "+", "!", "*") + "(" + g.several(2, "|", alternative) + ")"
		}
		return g.pick("a", "b", "?", "-", `\a`, "é")
	}) + g.pick("", "", "*")
}

const matchSetup = `shopt -s extglob
subjects=('' a b A c - ] '[' ! ^ . é 1 aa ab ba a- a] abab aab)
try() { for s in "${subjects[@]}"; do [[ $s == $1 ]] && printf '<%s>' "$s"; done; echo; }
`

func TestGeneratedPatternsMatchAsInBash(t *testing.T) {
	compareGenerated(t, matchSetup, 200, func(g generator) string {
		return "shopt " + g.pick("-u", "-u", "-s") + " nocasematch; try '" + g.textPattern(1) + "'"
	})
}
