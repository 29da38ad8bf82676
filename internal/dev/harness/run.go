package harness

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"copsh/internal/sys"
)

// Result is what a program printed, and its exit status.
type Result struct {
	Stdout, Stderr string
	Status         int
}

func (r Result) String() string {
	return fmt.Sprintf("status %d, stdout:\n%sstderr:\n%s", r.Status, r.Stdout, r.Stderr)
}

// Command returns a command that runs in the home, as its user, with no controlling terminal.
// A program that is not given by a path is looked for in the home's PATH, but not in ~/.stubs.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), h.Timeout)
	h.t.Cleanup(cancel)
	cmd := sys.CommandContext(ctx, program, args...)
	if path := findProgram(program, h.path); path != "" {
		cmd.Path = path
		cmd.Err = nil
	}
	cmd.Dir = h.Dir
	cmd.Env = h.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: h.user}
	cmd.WaitDelay = defaultTimeout
	return cmd
}

// Run runs a program to its end. It goes on reading until the program's background children have closed the output
// too. If a signal kills the program, the status is 128 plus the signal's number, as in a shell.
func (h *Home) Run(stdin, program string, args ...string) Result {
	h.t.Helper()
	inReader, inWriter := h.Pipe()
	outReader, outWriter := h.Pipe()
	errReader, errWriter := h.Pipe()
	defer closeAll(inWriter, outReader, errReader)

	cmd := h.Command(program, args...)
	cmd.Stdin = inReader
	cmd.Stdout = outWriter
	cmd.Stderr = errWriter
	err := cmd.Start()
	closeAll(inReader, outWriter, errWriter)
	if err != nil {
		h.t.Fatal(err)
	}
	go func() {
		_, _ = io.WriteString(inWriter, stdin) // a program need not read its input
		_ = inWriter.Close()
	}()
	stdout := readInBackground(outReader)
	stderr := readInBackground(errReader)

	err = cmd.Wait()
	if cmd.ProcessState == nil {
		h.t.Fatal(err)
	}
	deadline := time.Now().Add(defaultTimeout)
	_ = outReader.SetReadDeadline(deadline)
	_ = errReader.SetReadDeadline(deadline)
	return Result{Stdout: <-stdout, Stderr: <-stderr, Status: statusOf(cmd)}
}

// Pipe returns a pipe that belongs to the home's user, whose programs can therefore open it as /dev/stdout.
func (h *Home) Pipe() (reader, writer *os.File) {
	h.t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		h.t.Fatal(err)
	}
	h.ownStream(reader)
	return reader, writer
}

func readInBackground(r io.Reader) <-chan string {
	text := make(chan string, 1)
	go func() {
		content, _ := io.ReadAll(r) // at the deadline, what has come so far is the result
		text <- string(content)
	}()
	return text
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func statusOf(cmd *exec.Cmd) int {
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

// Prepare runs a set-up script with /bin/sh and returns its output. The test ends at once if the script fails.
func (h *Home) Prepare(script string) string {
	h.t.Helper()
	r := h.Run("", "/bin/sh", "-ec", script)
	if r.Status != 0 {
		h.t.Fatalf("%s: %v", script, r)
	}
	return r.Stdout
}
