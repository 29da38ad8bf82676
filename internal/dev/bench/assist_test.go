package bench_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// BenchmarkWarnings times a line whose program does nothing, in a Node project of 200 dependencies with a lockfile of
// 1 MB: with no checks and no memory, with checks, with both, and with both where node is too slow to tell its version.
func BenchmarkWarnings(b *testing.B) {
	harness.Need(b, "node", "git")
	for _, setup := range []struct {
		name       string
		env        []string
		isNodeSlow bool
	}{
		{name: "neither", env: []string{"COPSH_PLUGINS=files", "COPSH_USE_CACHE=false"}},
		{name: "checks", env: []string{"COPSH_USE_CACHE=false"}},
		{name: "both"},
		{name: "slow", isNodeSlow: true},
	} {
		b.Run(setup.name, func(b *testing.B) {
			each(b, []string{"copsh"}, func(b *testing.B, h *harness.Home, shell string) {
				writeNodeProject(h)
				h.Stub("npm", "echo DONE")
				if setup.isNodeSlow {
					h.Stub("node", "sleep 0.2")
				}
				h.Setenv(setup.env...)
				h.Setenv("PS1=" + prompt + " ")
				c := open(b, h, shell)
				defer c.close()
				for b.Loop() {
					c.run("npm run dev")
				}
			})
		})
	}
}

func writeNodeProject(h *harness.Home) {
	var dependencies []string
	for i := range 200 {
		dependencies = append(dependencies, fmt.Sprintf(`"part%d": "^1.0.0"`, i))
		h.Write(fmt.Sprintf("node_modules/part%d/package.json", i), `{"version": "1.2.0"}`)
	}
	const manifest = `{"engines": {"node": ">=8"}, "scripts": {"dev": "vite"}, "dependencies": {%s}}`
	h.Write("package.json", fmt.Sprintf(manifest, strings.Join(dependencies, ",")))
	h.Write("package-lock.json", strings.Repeat(" ", 1<<20))
	h.Write("node_modules/.package-lock.json", "")
	h.Prepare("git init -q")
}

// BenchmarkFix times a process that finds the fix for a mistyped git subcommand. thefuck runs the command again for
// its output, and copsh is given that.
func BenchmarkFix(b *testing.B) {
	harness.Need(b, "git")
	each(b, []string{"thefuck", "copsh"}, func(b *testing.B, h *harness.Home, program string) {
		output := h.Run("", "git", "brnch").Stderr
		args := []string{"fix", "--status", "1", "--command", "git brnch"}
		if filepath.Base(program) == "thefuck" {
			args = []string{"--yes", "git", "brnch"}
		}
		h.Setenv("TF_SHELL=bash")
		for b.Loop() {
			harness.Contains(b, h.Run(output, program, args...).Stdout, "git branch")
		}
	})
}
