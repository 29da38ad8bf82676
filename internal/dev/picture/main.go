// Command picture runs copsh on a terminal, takes a fix that edits code, asks a question and undoes a slip, and prints
// the screen as SVG for the README. The model is a server with one answer. It needs git:
//
//	go run ./internal/dev/picture >docs/run.svg
package main

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"

	"copsh/internal/sys"
	"copsh/internal/sys/pty"
)

// The size of the terminal.
const (
	columns = 92
	rows    = 50
)

// timeout ends a run in which copsh never shows what a step waits for.
const timeout = 3 * time.Minute

// makeProject is a script that makes a small Go project in a git repository. Its program lacks an import.
const makeProject = `git init -q -b main shop; cd shop; go mod init shop
	printf 'package main\n\nfunc main() {\n\ttea, bun := 0.10, 0.20\n\tfmt.Println(tea + bun)\n}\n' >main.go
	git add .; git commit -qm 'Open the shop'`

// step waits until the screen ends with a text, and then types some keys.
type step struct {
	await, keys string
}

var steps = []step{
	{await: "$ ", keys: "go run .\r"},
	{await: "Cancel", keys: "1\r"},
	{await: "$ ", keys: "?? why is that not 0.3\r"},
	{await: "$ ", keys: "git restore .\r"},
	{await: "$ ", keys: "copsh undo\r"},
	{await: "[y/N] ", keys: "y"},
	{await: "$ "},
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	home, err := os.MkdirTemp("", "copsh-picture")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	model := httptest.NewServer(http.HandlerFunc(answer))
	defer model.Close()
	shell, err := prepare(home, model.URL)
	if err != nil {
		return err
	}
	screen, err := play(shell)
	if err != nil {
		return err
	}
	fmt.Print(svg(screen))
	return nil
}

// prepare builds copsh and makes the project in a scratch home. It returns the command that starts copsh there.
func prepare(home, modelURL string) (*exec.Cmd, error) {
	env := []string{
		"HOME=" + home,
		"PATH=" + os.Getenv("PATH"),
		"TERM=xterm-256color",
		"LANG=C.UTF-8",
		"EDITOR=vim",
		"GO_TELEMETRY_CHILD=2", // go then leaves no process behind that writes to the home
		"COPSH_PROVIDER=openai-compatible",
		"COPSH_MODEL=scripted",
		"COPSH_BASE_URL=" + modelURL,
		"GIT_AUTHOR_NAME=Test",
		"GIT_COMMITTER_NAME=Test",
		"EMAIL=test@example.com",
		`PS1=\[\e[1;34m\]\w\[\e[0m\]${COPSH_PROMPT} $ `,
	}
	executable := filepath.Join(home, "copsh")
	build := exec.Command("go", "build", "-o", executable, "copsh")
	setUp := exec.Command("sh", "-ec", makeProject)
	setUp.Dir = home
	setUp.Env = env
	for _, cmd := range []*exec.Cmd{build, setUp} {
		output, err := cmd.CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("%s: %w: %s", cmd.Args[0], err, output)
		}
	}
	shell := exec.Command(executable)
	shell.Dir = filepath.Join(home, "shop")
	shell.Env = env
	return shell, nil
}

// play starts the shell on a terminal, goes through the steps, and returns the screen as they have left it.
func play(shell *exec.Cmd) (*vt.Emulator, error) {
	master, err := pty.Start(shell, columns, rows)
	if err != nil {
		return nil, err
	}
	defer func() {
		_ = master.Close()
		_ = shell.Wait()
	}()
	killer := time.AfterFunc(timeout, func() { _ = sys.SignalProcess(shell.Process, syscall.SIGKILL) })
	defer killer.Stop()

	screen := vt.NewEmulator(columns, rows)
	chunk := make([]byte, 4096)
	lastTypedRow := -1
	for _, step := range steps {
		for !endsWith(screen, step.await, lastTypedRow) {
			n, err := master.Read(chunk)
			_, _ = screen.Write(chunk[:n])
			if err != nil {
				return nil, fmt.Errorf("waited in vain for %q: %w\n%s", step.await, err, screen.String())
			}
		}
		lastTypedRow = screen.CursorPosition().Y
		if _, err := master.WriteString(step.keys); err != nil {
			return nil, err
		}
	}
	return screen, nil
}

// endsWith reports whether the screen ends with a text, and the cursor has moved below a row. The row keeps an old
// prompt from being taken for the next one.
func endsWith(screen *vt.Emulator, text string, row int) bool {
	if screen.CursorPosition().Y <= row {
		return false
	}
	return strings.HasSuffix(strings.TrimSpace(screen.String()), strings.TrimSpace(text))
}
