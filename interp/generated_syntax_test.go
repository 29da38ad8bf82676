package interp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"copsh/interp/text"
)

// Each script is read by eval in a subshell, so that a syntax error ends no more than that.
const syntaxSetup = `shopt -s expand_aliases; v=value
show() { printf '<%s>' "$@"; echo; }
try() { (eval "$1") </dev/null 2>/dev/null; echo "status $?"; }
`

// tokens returns a random command that prints something and ends, as its words and operators.
func (g generator) tokens(depth int) []string {
	simple := func() []string {
		words := []string{"show", g.pick("a", "w0", "$v", `"$v w1"`, "'a b'", "${v#v}", "$((1+2))", "if", "done")}
		prefix := strings.Fields(g.pick("", "", "", "v=1", "2>&1", "3>> f"))
		return slices.Concat(prefix, words)
	}
	if depth == 0 {
		return simple()
	}
	inner := func() []string { return g.tokens(depth - 1) }
	closed := func() []string { return append(inner(), g.pick(";", "\n")) }
	words := strings.Fields
	switch g.IntN(11) {
	case 0:
		return slices.Concat(words("if"), closed(), words("then"), closed(), words("else"), closed(), words("fi"))
	case 1:
		return slices.Concat(words("for v in a b ; do"), closed(), words("done"))
	case 2:
		return slices.Concat(words("case a in b | a )"), inner(), words(g.pick(";;", ";&")+" c ) : ;; esac"))
	case 3:
		return slices.Concat(words("{"), closed(), words("}"))
	case 4:
		return slices.Concat(words("("), inner(), words(")"))
	case 5:
		return slices.Concat(inner(), words(g.pick("&&", "||", ";")), inner())
	case 6:
		return slices.Concat(words(fmt.Sprintf("f%d ( ) {", depth)), closed(), words(fmt.Sprintf("} ; f%d", depth)))
	case 7:
		return slices.Concat(words("while"), closed(), words("do break ; done"))
	case 8:
		return slices.Concat(words("[[ a == a && -n $v ]] &&"), inner())
	}
	return simple()
}

// padding makes a command so long that the shell guesses at what it would otherwise ask the parser.
func (g generator) padding(script string) string {
	if g.IntN(4) > 0 {
		return text.SingleQuote(script)
	}
	return `"{ : $(printf %5000s)"` + text.SingleQuote("\n"+script+"\n}")
}

// aliasCommand moves runs of a command's tokens into aliases, wherever they stand, and runs what is left.
func (g generator) aliasCommand() string {
	tokens := g.tokens(2)
	// In POSIX mode bash carries an alias's last blank past reserved words, which copsh does not.
	mode, blank := "", " "
	if g.IntN(3) == 0 {
		mode, blank = "set -o posix; ", ""
	}
	var script strings.Builder
	for i := range 1 + g.IntN(4) {
		from := g.IntN(len(tokens))
		to := min(from+g.IntN(5), len(tokens))
		name := fmt.Sprint("w", i)
		value := strings.Join(tokens[from:to], " ") + g.pick("", blank)
		fmt.Fprintf(&script, "alias %s=%s; ", name, text.SingleQuote(value))
		tokens = slices.Replace(tokens, from, to, name)
	}
	return "(" + mode + script.String() + "try " + g.padding(strings.Join(tokens, " ")) + ")"
}

func TestGeneratedAliasesExpandAsInBash(t *testing.T) {
	compareGenerated(t, syntaxSetup, 150, generator.aliasCommand)
}

func TestGeneratedContinuationsAreJoinedAsInBash(t *testing.T) {
	compareGenerated(t, syntaxSetup, 100, func(g generator) string {
		characters := strings.Split(strings.Join(g.tokens(2), " "), "")
		for range 1 + g.IntN(8) {
			characters[g.IntN(len(characters))] += "\\\n"
		}
		return "try " + g.padding(strings.Join(characters, "")+"\n")
	})
}

func TestGeneratedHereDocumentsEndAsInBash(t *testing.T) {
	compareGenerated(t, syntaxSetup, 100, func(g generator) string {
		line := func() string {
			return g.pick("a", "\tb", "$v", `\$v \\ \"`, "'", `"`, ")", "# c", "E ", " E",
				"${v}E", "$(show a)", "a\\\nE", "E\\\nE", "")
		}
		operator := "cat " + g.pick("<<", "<<-", "<< ") + g.pick("E", "E", "'E'", `\E`, `"E"`)
		body := "\n" + g.several(3, "\n", line) + "\nE\n"
		shape := g.pick("%s%s", "%s | (%scat)", "show \"$(%s%s)\"", "if %s; then%sshow a; fi",
			"%s && show 'a\nb'%s", "f() { %s%s}; f",
			"f() { %s%s}; eval \"$(declare -f f)\"; f", "%s # it's%s", "show 'a <<E\n' $((1 <<\n2)); %s%s")
		return "try " + g.padding(fmt.Sprintf(shape, operator, body)+"\nshow end")
	})
}

// A token is dropped or doubled, which mostly makes a syntax error.
func TestGeneratedSyntaxErrorsAreWordedAsInBash(t *testing.T) {
	const setup = `show() { :; }
try() { printf '%s\n' "$1" >s; (. ./s) 2>&1 >/dev/null </dev/null | grep -a 'line.*syntax'; }
`
	compareGenerated(t, setup, 100, func(g generator) string {
		tokens := g.tokens(2)
		// A broken loop may not end. Bash's status after a broken condition is a fault of its own, and of two errors
		// in a function without braces copsh names the later.
		leftOut := func(s string) bool { return s == "while" || s == "[[" || s == "f1" || s == "f2" }
		for slices.ContainsFunc(tokens, leftOut) {
			tokens = g.tokens(2)
		}
		at := g.IntN(len(tokens))
		tokens = slices.Replace(tokens, at, at+1, slices.Repeat(tokens[at:at+1], 2*g.IntN(2))...)
		return "try " + text.SingleQuote(strings.Join(tokens, " "))
	})
}
