package interp_test

import (
	"strings"
	"testing"

	"copsh/internal/harness"
)

func TestRunawaysMeetALimit(t *testing.T) {
	t.Parallel()
	nest := func(open, inside, end string) string {
		return strings.Repeat(open, 100_000) + inside + strings.Repeat(end, 100_000)
	}
	for name, c := range map[string]struct{ script, message string }{
		"functions":       {"f() { f; }; f", "maximum nesting level exceeded (10000)"},
		"eval":            {`e='eval "$e"'; eval "$e"`, "maximum nesting level exceeded"},
		"source":          {"echo '. ./f' >f; . ./f", "maximum nesting level exceeded"},
		"substitutions":   {"f() { x=$(f); }; f", "maximum nesting level exceeded"},
		"traps":           {"f() { trap f RETURN; f; }; f", "maximum nesting level exceeded"},
		"arithmetic":      {"x=x; echo $((x))", "recursion level exceeded"},
		"subscripts":      {"x='a[x]'; echo $((x))", "recursion level exceeded"},
		"namerefs":        {"declare -n a=b b=a; a=1", "circular name reference"},
		"prompts":         {`p='${p@P}'; echo ${p@P}`, "maximum nesting level exceeded"},
		"braces":          {"echo " + strings.Repeat("{a,b}", 64), "brace expansion"},
		"ranges":          {"echo {1..9999999999}", "brace expansion"},
		"nested groups":   {nest("{ ", ":", "; }"), "nesting is deeper"},
		"nested operands": {"echo " + nest("${x:-", "a", "}"), "nesting is deeper"},
		"nested sums":     {"x='" + nest("(", "1", ")") + "'; echo $((x))", "nests deeper than 1000"},
		"nested tests":    {"test " + nest(`\( `, "a", ` \)`), "nest"},
		"widths":          {"printf %9999999999s a", "printf"},
		"descriptors":     {"exec 999999>f", "Bad file descriptor"},
	} {
		t.Run(name, func(t *testing.T) {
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
