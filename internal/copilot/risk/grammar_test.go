package risk

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"

	"copsh/internal/dev/harness"
)

// In each of these lines bash runs CMD. The shell has to rewrite the line to parse it, or parses a part of it late.
var (
	followedLines = []string{
		"! ! CMD", "! ! ! CMD", "!; CMD", "time ! CMD", "time -- CMD", "!(CMD)", "true &\\\n& CMD",
		"a[1]=2 CMD", "a=(1 2) CMD", "eval x=(a $(CMD))", "declare -A a=([b c]=$(CMD))", "declare -A a=([$(CMD) c]=d)",
		"declare -A a; a[b $(CMD)]=c", "export a-b=$(CMD)", "let 1 + $(CMD)", "let i=1+1; CMD", ">/dev/null if $(CMD)",
		"function f ( CMD ); f", "f() { :; } && CMD", "set a; for i\n{ CMD; }", "for 'i' in a; do :; done; CMD",
		"((CMD) )", "echo $((CMD) | cat)", "echo $((1 2 $(CMD)))", "((1 2 `CMD`))", "echo $[1 2 $(CMD)]",
		"for ((a b $(CMD); ; )); do break; done", "a=(b); echo ${a[1 2 $(CMD)]}", "a=b; echo ${a:1 2 $(CMD)}",
		"a=b; echo ${a~$(CMD)}", "echo `! ! CMD`", "echo \"`echo \\`! ! CMD\\``\"", "echo `CMD\nif`",
		"shopt -s extglob\necho @(a|$(CMD))", "[[ a == @(b')'|$(CMD)) ]]", "[[ a =~ (\"b\" $(CMD)) ]]",
		"cat <<A\n$(! ! CMD)\nA", "cat <<$A\n`CMD`\n$A", "cat <<A\n$(CMD)", "a=$(cat <<A\n$(CMD)\nA)",
		"sh <<A\nCMD\nA", "bash <<-'A'\n\t! ! CMD\n\tA", "bash -c '! ! CMD'", "eval '! ! CMD'", "echo \xff; CMD",
		"coproc sh <<A\nCMD\nA\nwait", "coproc echo a=$(CMD); wait",
	}
	uncheckedLines = []string{
		"cat ${a:-<(CMD)}", "cat <<A\n$(CMD) $(\nA", "echo $(('$(CMD)'))", "a['$(CMD)']=b", "echo \"${a:-'$(CMD)'}\"",
		"coproc a=1 CMD; wait", "coproc CMD | cat; wait", "cat <<A\n$(!(CMD))\nA",
	}
)

func TestNoCommandHidesInAnOddConstruct(t *testing.T) {
	harness.Need(t, "bash")
	h := harness.NewHome(t)
	env := Env{Dir: h.Dir, Env: expand.ListEnviron("HOME=" + h.Dir)}
	for _, line := range slices.Concat(followedLines, uncheckedLines) {
		// Bash only gets a harmless command, to show that the line does run it.
		h.Write("ran", "")
		h.Run("", "bash", "-c", strings.ReplaceAll(line, "CMD", "echo yes >ran"))
		harness.Equal(t, "bash runs the command in "+line, h.Read("ran"), "yes\n")

		want := Catastrophe
		if slices.Contains(uncheckedLines, line) {
			want = Unchecked
		}
		risks := Of(strings.ReplaceAll(line, "CMD", "rm -rf ~"), env)
		if !slices.ContainsFunc(risks, func(r Risk) bool { return r.Kind == want }) {
			t.Errorf("%q has the risks %q", line, risks.Strings())
		}
	}
}

func TestAnOddConstructIsNoRiskByItself(t *testing.T) {
	h := harness.NewHome(t)
	env := Env{Dir: h.Dir, Env: expand.ListEnviron("HOME=" + h.Dir)}
	for _, line := range []string{
		"! ! true", "time ! ls", "let i=1+1 j++", "function f ( ls )", "((ls) )", "for 'a[' in b; do ls; done",
		"cat <<'A'\n$(rm -rf ~)\nA", "cat <<A\n\\$(rm -rf ~)\nA", "echo `echo '$(rm -rf ~)'`",
	} {
		harness.Equal(t, line, strings.Join(Of(line, env).Strings(), "; "), "")
	}
}
