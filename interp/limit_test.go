package interp_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestRunawaysMeetALimit(t *testing.T) {
	t.Parallel()
	nest := func(open, inside, end string) string {
		return strings.Repeat(open, 100_000) + inside + strings.Repeat(end, 100_000)
	}
	subscripts := strings.Repeat("a[", 2000) + "0" + strings.Repeat("]", 2000)
	aliases := "shopt -s expand_aliases; for i in {1..40}; do alias a$i=\"a$((i+1)); a$((i+1))\"; done\na1"
	for i, c := range []struct{ name, script, message string }{
		{"long sums", "x=x" + strings.Repeat("+1", 100_000) + "; echo $((x))", "recursion level exceeded"},
		{"nested subscripts", "x=" + subscripts + "; echo $((x))", "recursion level exceeded"},
		{"forking prompts", `i=1+1 p='$((i))${p@P}${p@P}'; echo ${p@P}`, "maximum nesting level exceeded (100)"},
		{"long braces", "echo {1..9999999}" + strings.Repeat("x", 5000), "more than 536870912 bytes"},
		{"replacements", `printf -v x %99999s; echo ${x/*/${x// /\&}}`, "more than 536870912 bytes"},
		{"functions", "f() { f; }; f", "maximum nesting level exceeded (10000)"},
		{"eval", `e='eval "$e"'; eval "$e"`, "maximum nesting level exceeded"},
		{"source", "echo '. ./f' >f; . ./f", "maximum nesting level exceeded"},
		{"substitutions", "f() { x=$(f); }; f", "maximum nesting level exceeded"},
		{"traps", "f() { trap f RETURN; f; }; f", "maximum nesting level exceeded"},
		{"arithmetic", "x=x; echo $((x))", "recursion level exceeded"},
		{"subscripts", "x='a[x]'; echo $((x))", "recursion level exceeded"},
		{"namerefs", "declare -n a=b b=a; a=1", "circular name reference"},
		{"prompts", `p='${p@P}'; echo ${p@P}`, "maximum nesting level exceeded"},
		{"braces", "echo " + strings.Repeat("{a,b}", 64), "brace expansion"},
		{"ranges", "echo {1..9999999999}", "brace expansion"},
		{"nested groups", nest("{ ", ":", "; }"), "nesting is deeper"},
		{"nested operands", "echo " + nest("${x:-", "a", "}"), "nesting is deeper"},
		{"nested sums", "x='" + nest("(", "1", ")") + "'; echo $((x))", "nests deeper than 1000"},
		{"nested tests", "test " + nest(`\( `, "a", ` \)`), "nest"},
		{"widths", "printf %9999999999s a", "printf"},
		{"descriptors", "exec 999999>f", "Bad file descriptor"},
		{"repairs", "{\n" + strings.Repeat("echo a b\n", 20_000) + "echo" + strings.Repeat(" [a", 1300) + " )",
			"syntax error"},
		{"aliases", aliases, "more than 1000 rounds of alias"},
	} {
		t.Run(c.name, func(t *testing.T) {
			harness.Sample(t, i, 8)
			r := harness.NewHome(t).Run(c.script, harness.Copsh)
			start := r.Stderr[:min(len(r.Stderr), 2000)]
			harness.Contains(t, start, c.message)
			harness.Lacks(t, start, "goroutine ")
		})
	}
}

func TestTheLastCommandReplacesTheProcess(t *testing.T) {
	t.Parallel()
	for script, replaces := range map[string]bool{
		`echo $$; sh -c 'echo $$'`:              true,
		`echo $$ && sh -c 'echo $$'`:            true,
		`trap : EXIT; echo $$; sh -c 'echo $$'`: false,
		`echo $$; sh -c 'echo $$'; :`:           false,
	} {
		pids := strings.Fields(harness.NewHome(t).Run("", harness.Copsh, "-c", script).Stdout)
		harness.Equal(t, script, pids[0] == pids[1], replaces)
	}
}
