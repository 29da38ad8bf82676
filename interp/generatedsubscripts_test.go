package interp_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/interp/text"
)

// hostileKey returns a key that would run a command, or change, if it were expanded a second time.
func (g generator) hostileKey() string {
	var key string
	for range 1 + g.IntN(3) {
		key += g.pick("$(echo ran >&3)", "`echo ran >&3`", "<(echo ran >&3)", "$x", "${x}", "$((x=9))", "x",
			"'", `"`, `\`, "]", "[", "a[0]", "@", "*", " ", "~", "=", "1", "-", "é", "\n", "#", "(", "!")
	}
	return key
}

// safeUse returns a command in which bash expands the key $k just once, whatever it holds.
func (g generator) safeUse() string {
	array := g.pick("m", "m", "ref")
	e := array + "[" + g.pick("$k", `"$k"`, "${k}", "${u-$k}", `$(printf %s "$k"; echo .)`, "${keys[0]}") + "]"
	quoted := array + `["$k"]`
	return g.pick(
		e+"=5", e+"+=5", `echo "${`+e+`}"`, "echo ${#"+e+"}", "echo ${"+e+":=5}", "echo ${"+e+"+set}",
		"(( "+e+"++ ))", "(( "+e+" += 2, "+e+" *= 3 ))", "echo $(( "+e+" + 1 ))", "echo $(( $op "+e+" ))",
		"for (( "+e+" = 0; "+e+" < 2; "+e+"++ )); do :; done", "echo ${digits:"+e+":1}",
		"[[ -v "+e+" ]]", "[[ "+e+" -eq 7 ]]", "[[ 1+"+e+" -gt 7 ]]", "unset "+quoted, "unset -v "+quoted,
		array+"+=([$k]=5)", array+`=("$k" 5)`, "declare -A m=([$k]=5)",
	)
}

// deferredUse returns a command that is given the text m[$k], which it expands itself.
func (g generator) deferredUse() string {
	return g.pick(`unset 'm[$k]'`, `test -v 'm[$k]'`, `read 'm[$k]' <<<5`, `printf -v 'm[$k]' 5`, `let 'm[$k] += 2'`,
		`declare 'm[$k]=5'`, `declare -n r='m[$k]'; r=5`, `r='m[$k]'; echo "${!r}"`, `r='m[$k]'; echo $((r))`)
}

// onceUse returns a command that is given the key itself, which assoc_expand_once keeps from being expanded.
func (g generator) onceUse() string {
	return "shopt -s assoc_expand_once; " + g.pick(`read m["$k"] <<<5`, `printf -v m["$k"] 5`, `unset m["$k"]`)
}

// indexUse returns a command that takes the key for an index. It is seldom a valid one, but must not run.
func (g generator) indexUse() string {
	return g.pick("(( a[$k]++ ))", "(( a[$k + 0]++ ))", "echo $(( a[$k] ))", "[[ -v a[$k] ]]", "[[ a[$k] -eq 1 ]]")
}

func (g generator) subscriptCommand() string {
	use := g.pick(g.safeUse(), g.safeUse(), g.safeUse(), g.deferredUse(), g.onceUse(), g.indexUse())
	setup := "k=" + text.SingleQuote(g.hostileKey()) + `; keys=("$k"); ` + g.pick("m[$k]=7", "m[other]=7")
	return "(" + setup + "; " + use + `; echo "status $? x=$x"; declare -p m a) 2>/dev/null`
}

func TestGeneratedSubscriptsExpandAsInBash(t *testing.T) {
	const setup = "exec 3>&1; declare -A m; declare -n ref=m; a=(1 2); x=1 op='1 +' digits=0123456789\n"
	const separator = "----\n"
	bash := judge(t)
	for seed := range seedCount() {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			g := generator{rand.New(rand.NewPCG(uint64(seed), 1))}
			commands := make([]string, commandCount(150))
			for i := range commands {
				commands[i] = g.subscriptCommand()
			}
			run := func(shell string) []string {
				r := harness.NewHome(t).Run(setup+strings.Join(commands, "\necho "+separator), shell)
				return strings.Split(r.Stdout, separator)
			}
			got, want := run(harness.Copsh), run(bash)
			if len(got) != len(commands) || len(want) != len(commands) {
				t.Fatalf("of %d commands copsh reached %d, and bash %d", len(commands), len(got), len(want))
			}
			for i, command := range commands {
				harness.Equal(t, command, got[i], want[i])
			}
		})
	}
}
