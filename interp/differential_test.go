package interp_test

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const generatedSetup = `touch a1 a2 'b c' .h; mkdir d; touch d/e; shopt -s extglob; HOME=/h
e= s=banana w=' two  words ' g='a*' c='x:y::z' q='it'\''s "q" \' u8=héllo n=3 r=s
arr=(one 'b c' '' [7]=a1) none=(); declare -A map=([k]='v w'); set -- p 'q r' ''
show() { printf '<%s>' "$#" "$@"; echo; }
`

// generator makes random words. Those in double quotes are made of fewer things.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) word(depth int, quoted bool) (word string) {
	for range 1 + g.IntN(3) {
		word += g.part(depth, quoted)
	}
	return word
}

func (g generator) part(depth int, quoted bool) string {
	kind := g.IntN(10)
	switch {
	case kind < 2 || depth == 0:
		return g.pick("a", "an", "1", "/", ":", "-", "é", "*", "?", "[ab]", `\*`, `\ `, `\\`, `\$`,
			"${s}", "${w}", "${g}", "${e}")
	case kind == 2 && !quoted:
		return `"` + g.word(depth-1, true) + `"`
	case kind == 3 && depth == wholeWord && g.IntN(2) == 0:
		// Inside an operand these meet a known difference.
		return g.pick(`"$@"`, `"${arr[@]}"`)
	case kind == 3 && !quoted:
		return g.pick(`''`, `""`, `'a b'`, `'*'`, `$'\t'`, `"$*"`)
	case kind == 4:
		return g.pick("$(echo a b)", `$(printf '%s\n\n' "$w")`, "`echo $c`", "$(("+g.arithmetic(2)+"))")
	}
	return g.parameter(depth, quoted)
}

func (g generator) parameter(depth int, quoted bool) string {
	name := g.pick("e", "s", "w", "g", "c", "q", "u8", "unset", "1", "2", "arr[1]", "arr[-1]", "map[k]", "!r")
	if depth == wholeWord && g.IntN(3) == 0 {
		name = g.pick("@", "*", "arr[@]", "arr[*]", "none[@]", "map[@]")
	}
	pattern := g.pick("a", "*a", "a*", "?", "[a-n]", "*", `\*`, `"$g"`, "$g", "+(an)", "' '", "[[:space:]]", "é")
	switch g.IntN(8) {
	case 0:
		return "${" + name + g.pick("-", ":-", "+", ":+") + g.word(depth-1, quoted) + "}"
	case 1:
		return "${" + name + g.pick("#", "##", "%", "%%") + pattern + "}"
	case 2:
		operator := g.pick("/", "//", "/#", "/%")
		return "${" + name + operator + pattern + g.pick("", "/X", "/<&>", `/\&`, "/$w", `/"$q"`) + "}"
	case 3:
		return "${" + name + g.pick(":1", ":1:2", ": -2", ":n:1", ":9") + "}"
	case 4:
		return "${" + name + g.pick("^", "^^", ",,", "@Q", "@U") + "}"
	case 5:
		return "${#" + strings.TrimPrefix(name, "!") + "}"
	}
	return "${" + name + "}"
}

func (g generator) arithmetic(depth int) string {
	if depth == 0 {
		return g.pick("0", "1", "7", "n", "$n", "0x1f", "017", "2#101", "unset", "${#s}", "9223372036854775807")
	}
	operator := g.pick("+", "-", "*", "&", "|", "^", "<", ">=", "==", "&&", "||",
		"/ 3 +", "% 5 -", "<< 2 >>", "? 4 :", ",")
	left := g.pick("", "-", "!", "~") + "(" + g.arithmetic(depth-1) + ")"
	return left + " " + operator + " " + g.arithmetic(depth-1)
}

// wholeWord is the depth of a word that stands in no other.
const wholeWord = 3

func (g generator) command() string {
	word := g.pick("", "", "", "", "~/", "{x,y}", "{1..2}") + g.word(wholeWord, false)
	return g.pick("unset IFS", "unset IFS", "IFS=:", "IFS=': '") + "; show " + word
}

func TestGeneratedWordsExpandAsInBash(t *testing.T) {
	compareGenerated(t, generatedSetup, 500, generator.command)
}
