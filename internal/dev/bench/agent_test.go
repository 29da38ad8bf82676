package bench_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// BenchmarkAgentOutput times a whole task of the agent, whose one command prints 300,000 lines.
func BenchmarkAgentOutput(b *testing.B) {
	for _, output := range []struct{ name, format string }{
		{name: "numbers", format: "%.0f"},
		{name: "log", format: "tests/test_module.py::test_case_%.0f PASSED in no time at all"},
		{name: "coloured", format: `tests/test_module.py::test_case_%.0f \e[32mPASSED\e[0m in no time at all`},
	} {
		prepare := func(b *testing.B) (*harness.Home, string) {
			h := harness.NewHome(b)
			h.Run("", "bash", "-c", "seq -f $'"+output.format+"' 300000 >lines")
			serveOneCommand(b, h, "cat lines", "300000")
			return h, locate(b, "copsh")
		}
		b.Run(output.name+"/pipe", func(b *testing.B) {
			h, copsh := prepare(b)
			for b.Loop() {
				harness.Contains(b, h.Run("", copsh, "agent", "--yes", "print").Stdout, "FINISHED")
			}
		})
		b.Run(output.name+"/terminal", func(b *testing.B) {
			h, copsh := prepare(b)
			for b.Loop() {
				c := &console{b: b, cmd: h.Command(copsh, "agent", "--yes", "print")}
				var err error
				c.pty, err = h.StartOnPty(c.cmd, 100, 24)
				if err != nil {
					b.Fatal(err)
				}
				c.await("FINISHED")
				_ = c.cmd.Wait()
				c.pty.Close()
			}
		})
	}
}

// BenchmarkAgentSandbox times a task whose one command does nothing, in a project of 10,000 files.
func BenchmarkAgentSandbox(b *testing.B) {
	harness.Need(b, "bwrap")
	for _, flag := range []string{"--yes", "--sandbox"} {
		b.Run(flag, func(b *testing.B) {
			h, copsh := harness.NewHome(b), locate(b, "copsh")
			h.Prepare("for d in $(seq 100); do mkdir -p app/$d; (cd app/$d; touch $(seq -f %g.py 100)); done")
			serveOneCommand(b, h, "true", "$ true")
			for b.Loop() {
				r := h.Run("", "sh", "-c", `cd app && exec "$0" agent "$1" nothing`, copsh, flag)
				harness.Contains(b, r.Stdout, "FINISHED")
			}
		})
	}
}

// serveOneCommand gives a home a model that runs a command, and ends once it has been sent a part of the output.
func serveOneCommand(b *testing.B, h *harness.Home, command, output string) {
	h.Serve(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		text := harness.Request{Body: string(body)}.Text()
		reply := map[string]string{"action": "run", "command": command}
		if strings.Contains(text, command+" → exit status 0") {
			harness.Contains(b, text, output)
			reply = map[string]string{"action": "done", "message": "FINISHED"}
		} else if strings.Contains(text, "is still running, after") {
			reply = map[string]string{"action": "wait"}
		}
		encoded, _ := json.Marshal(reply)
		harness.Answer(w, string(encoded))
	})
}
