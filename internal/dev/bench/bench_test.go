// Package bench_test measures copsh beside other shells. Each benchmark builds the real executable.
package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"copsh/internal/dev/harness"
)

// built is the directory that has the executables, once they have been built.
var built string

func TestMain(m *testing.M) {
	status := m.Run()
	_ = os.RemoveAll(built)
	os.Exit(status)
}

// build makes copsh, and copsh-lean without the Gemini SDK, the first time that it is called.
var build = sync.OnceValue(func() (err error) {
	built, err = os.MkdirTemp("", "copsh-bench")
	if err != nil {
		return err
	}
	// The shells may run as another user.
	err = os.Chmod(built, 0o755)
	if err != nil {
		return err
	}
	for name, tags := range map[string]string{"copsh": "", "copsh-lean": "lean"} {
		cmd := exec.Command("go", "build", "-tags", tags, "-o", filepath.Join(built, name), "copsh")
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		output, err := cmd.CombinedOutput()
		if err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
	}
	return nil
})

// locate returns the path of a shell. It builds copsh and copsh-lean, and skips if another is not installed.
func locate(b *testing.B, shell string) string {
	if strings.HasPrefix(shell, "copsh") {
		err := build()
		if err != nil {
			b.Fatal(err)
		}
		return filepath.Join(built, shell)
	}
	harness.Need(b, shell)
	path, err := exec.LookPath(shell)
	if err != nil {
		b.Fatal(err)
	}
	return path
}

// each runs a benchmark for each shell that is installed, and gives it that shell's path.
func each(b *testing.B, shells []string, f func(b *testing.B, h *harness.Home, shell string)) {
	for _, shell := range shells {
		b.Run(shell, func(b *testing.B) { f(b, harness.NewHome(b), locate(b, shell)) })
	}
}

// rounds is how often the loop of each script goes round.
func rounds(script string) int {
	switch script {
	case "programs.sh":
		return 1000
	case "substitution.sh":
		return 3000
	}
	return 200_000
}

// measure times a script, whose output has to be that of bash.
func measure(b *testing.B, h *harness.Home, shell, script string, rounds int) {
	path := filepath.Base(script)
	h.Copy(script, path)
	want := h.Run("", "bash", path, "100")
	harness.Equal(b, script, h.Run("", shell, path, "100"), want)
	for b.Loop() {
		r := h.Run("", shell, path, strconv.Itoa(rounds))
		if r.Status != 0 || r.Stderr != "" {
			b.Fatal(r)
		}
	}
}

func BenchmarkScripts(b *testing.B) {
	scripts, _ := filepath.Glob("testdata/*sh")
	for _, script := range scripts {
		name := filepath.Base(script)
		shells := []string{"bash", "dash", "copsh"}
		if filepath.Ext(name) == ".bash" {
			shells = []string{"bash", "copsh"}
		}
		b.Run(name, func(b *testing.B) {
			each(b, shells, func(b *testing.B, h *harness.Home, shell string) {
				measure(b, h, shell, script, rounds(name))
			})
			b.Run("tenfold", func(b *testing.B) {
				each(b, []string{"copsh"}, func(b *testing.B, h *harness.Home, shell string) {
					measure(b, h, shell, script, 10*rounds(name))
				})
			})
		})
	}
}
