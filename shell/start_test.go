package shell_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// TestExecutable tests what main.go and package start add, which the shell of the other tests does not have.
func TestExecutable(t *testing.T) {
	harness.Slow(t)
	t.Parallel()
	copsh := filepath.Join(filepath.Dir(harness.Copsh), "built")
	output, err := exec.Command("go", "build", "-ldflags=-s", "-o", copsh, "copsh").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	t.Run("the Gemini SDK loads on first use", func(t *testing.T) {
		const answer = `[{"candidates":[{"content":{"parts":[{"text":"Use ls."}]},"finishReason":"STOP"}]}]`
		sdk := []string{"init google.golang.org/grpc @", "init github.com/google/generative-ai-go/genai @"}
		h := newHome(t)
		server := harness.NewServer(t, func(w http.ResponseWriter, _ *http.Request) { harness.Send(w, answer) })
		h.Setenv("GODEBUG=inittrace=1", "COPSH_PROVIDER=gemini", "GEMINI_API_KEY=made-up", "COPSH_BASE_URL="+server.URL)

		plain := h.Run("", copsh, "-c", "exit 3")
		harness.Equal(t, "status", plain.Status, 3)
		harness.Contains(t, plain.Stderr, "init net/http @")
		harness.Lacks(t, plain.Stderr, sdk...)

		asked := h.Run("", copsh, "-c", "copsh ask first; copsh ask second; exit 4")
		harness.Equal(t, "status", asked.Status, 4)
		harness.Equal(t, "answers", asked.Stdout, "Use ls.\nUse ls.\n")
		harness.Contains(t, asked.Stderr, sdk...)
	})

	t.Run("warmup comes before the costly packages", func(t *testing.T) {
		h := newHome(t)
		h.Setenv("GODEBUG=inittrace=1")
		_, after, _ := strings.Cut(h.Run("", copsh, "-c", "true").Stderr, "init copsh/internal/sys/warmup @")
		harness.Contains(t, after, "init os @", "init go.yaml.in/yaml/v3 @", "init modernc.org/libc @")
	})

	t.Run("no cgroup file stays open", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux has cgroups")
		}
		descriptors := newHome(t).Run("", copsh, "-c", `/bin/sh -c 'ls -l /proc/$PPID/fd/'; true`).Stdout
		harness.Contains(t, descriptors, " 0 -> ")
		harness.Lacks(t, descriptors, "cgroup")
	})
}
