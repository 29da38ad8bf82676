package bench_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

// library returns functions in the shape of nvm's: one { } block of 5,000 lines, whose functions call each other
// through $( ) and pipelines. lib_main calls a third of them, and prints v117.
func library() string {
	const (
		functions = 120
		branches  = 38
	)
	var text strings.Builder
	text.WriteString("{\n")
	text.WriteString(`lib_echo() { command printf "%s\n" "$*"; }` + "\n")
	text.WriteString(`lib_grep() { command grep "$@"; }` + "\n")
	for function := range functions {
		fmt.Fprintf(&text, "lib_%d() {\n", function)
		for branch := range branches {
			fmt.Fprintf(&text, `  if [ "${1-}" = never%d ]; then `, branch)
			fmt.Fprintf(&text, `lib_echo "branch %d of ${FUNCNAME}" >&2; return %[1]d; fi`+"\n", branch)
		}
		fmt.Fprintf(&text, "  lib_echo \"v%d\" | lib_grep v\n}\n", function)
	}
	fmt.Fprintf(&text, "lib_main() { local f; for ((f = 0; f < %d; f += 3)); ", functions)
	text.WriteString(`do last=$("lib_$f"); done; echo "$last"; }` + "\n}\n")
	return text.String()
}

// workload is a line whose cost is measured.
type workload struct {
	name        string
	definitions string // sourced first, and not counted
	line        string
	prints      string // a text in its output, which is not in the line itself
	rounds      int    // how often the line does what is measured
	isTyped     bool
}

// repeated returns a workload that runs a command many times. The command has to leave $i in $x, or in the file x.
func repeated(name, command string, rounds int) workload {
	return workload{
		name:        name,
		definitions: `f() { echo "$i"; }; g() { cat; }`,
		line:        fmt.Sprintf(`for ((i = 1; i <= %d; i++)); do %s; done; echo "got ${x-$(<x)}."`, rounds, command),
		prints:      fmt.Sprintf("got %d.", rounds),
		rounds:      rounds,
	}
}

func typed(w workload) workload {
	w.name += "-typed"
	w.isTyped = true
	return w
}

// BenchmarkSubshells measures the ways into a subshell beside bash's. Each turn starts two new shells, of which only
// one runs the line, and takes the difference.
func BenchmarkSubshells(b *testing.B) {
	call := workload{name: "library", definitions: library(), line: "lib_main", prints: "v117", rounds: 1}
	job := workload{name: "library-job", definitions: library(), line: "lib_main & wait", prints: "v117", rounds: 1}
	for _, w := range []workload{
		call, typed(call), job, typed(job),
		repeated("substitution", `x=$(echo "$i")`, 3000),
		repeated("job", `f >x & wait`, 100),
		repeated("programs", `( env true; env echo "$i" ) >x`, 100),
		typed(repeated("pipeline", `f | g >x`, 100)),
	} {
		b.Run(w.name, func(b *testing.B) {
			h := harness.NewHome(b)
			h.Setenv("PS1=" + prompt + " ")
			h.Write("definitions", w.definitions)
			run := runScript
			if w.isTyped {
				run = runTyped
				open(b, h, locate(b, "copsh")).close() // Only the first start makes the store.
			}
			compare(b, "copsh", 1, func(shell string) cost {
				without := run(b, h, shell, `echo "no"thing`, "nothing")
				with := run(b, h, shell, w.line, w.prints)
				rounds := time.Duration(w.rounds)
				return cost{wall: (with.wall - without.wall) / rounds, cpu: (with.cpu - without.cpu) / rounds}
			})
		})
	}
}

// runScript returns the cost of a script that sources the definitions and runs a line.
func runScript(b *testing.B, h *harness.Home, shell, line, prints string) cost {
	h.Write("script", ". ./definitions\n"+line+"\n")
	cmd := h.Command(shell, "script")
	started := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil || string(output) != prints+"\n" {
		b.Fatalf("%s: %v: %s", shell, err, output)
	}
	return costOf(started, cmd.ProcessState)
}

// runTyped returns the cost of a session on a terminal that sources the definitions and runs a line.
// Its wall time is only that from Enter to the next prompt.
func runTyped(b *testing.B, h *harness.Home, shell, line, prints string) cost {
	c := open(b, h, shell)
	c.run(`. ./definitions; echo "DO"NE`)
	c.press(line + " #ø")
	c.await("ø")
	started := time.Now()
	c.press("\r")
	c.await(prints)
	c.await(prompt)
	wall := time.Since(started)
	c.close()
	session := costOf(started, c.cmd.ProcessState)
	session.wall = wall
	return session
}
