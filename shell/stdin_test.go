package shell_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys"
)

func TestSubcommandsWithNothingOnStdin(t *testing.T) {
	h := newHome(t)
	model := h.Model("Fine.")
	const fix = "copsh fix --status 127 --command 'gti status'"
	h.Stub("git", "")
	for _, shell := range []string{"sh", harness.Copsh} {
		for _, stdin := range []string{"<&-", "0>/dev/null", "0>>file", "0>&2", "</dev/null"} {
			run := func(line string) harness.Result { return h.Run("", shell, "-c", line+" "+stdin) }
			harness.Equal(t, "ask "+stdin, run("copsh ask why"), harness.Result{Stdout: "Fine.\n"})
			harness.Equal(t, "chat "+stdin, run("copsh chat"), harness.Result{})
			harness.Contains(t, run(fix).Stdout, "git status")
			harness.Contains(t, run("copsh auth groq").Stderr, "no key was given")
		}
	}
	asked := len(model.Requests())
	for _, line := range []string{"copsh ask why", "copsh chat", fix, "copsh auth groq"} {
		result := h.Run("", "sh", "-c", line+" </")
		harness.Contains(t, result.Stderr, "s a directory")
		harness.Equal(t, "the status of "+line, result.Status, 1)
	}
	harness.Equal(t, "requests", len(model.Requests()), asked)
}

func TestAskUnderNohupAndInTheBackground(t *testing.T) {
	harness.Need(t, "nohup")
	h := newHome(t)
	h.Model("Fine.\n```sh\ntouch ran\n```")
	term := h.Shell()
	term.Run("nohup copsh ask hi")
	harness.Contains(t, h.Read("nohup.out"), "Fine.")
	for _, line := range []string{"copsh ask hi", "env copsh ask hi"} {
		harness.Contains(t, term.Run(line+" & wait $!; echo status $?"), "Fine.", "status 0")
	}
	harness.Equal(t, "it ran", h.Exists("ran"), false)
}

// waitingCommand is a subcommand whose stdin stays open.
type waitingCommand struct {
	*exec.Cmd
	stdout, stderr io.Reader
}

func startWith(t *testing.T, h *harness.Home, stdin *os.File, args ...string) waitingCommand {
	t.Helper()
	cmd := h.Command(harness.Copsh, args...)
	cmd.Stdin = stdin
	stdout, _ := cmd.StdoutPipe()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return waitingCommand{Cmd: cmd, stdout: stdout, stderr: stderr}
}

func (c waitingCommand) notice() string {
	line, _ := bufio.NewReader(c.stderr).ReadString('\n')
	return line
}

func (c waitingCommand) finish() (stdout string) {
	out, _ := io.ReadAll(c.stdout)
	_ = c.Wait() // the caller looks at ProcessState
	return string(out)
}

func socketPair(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	// Another test's process must not inherit an end, and keep it open.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "reader"), os.NewFile(uintptr(fds[1]), "writer")
}

func TestAskSaysThatItWaitsAndLosesNothing(t *testing.T) {
	for _, kind := range []string{"pipe", "socket", "non-blocking pipe", "pipe that has begun"} {
		t.Run(kind, func(t *testing.T) {
			h := newHome(t)
			model := h.Model("Fine.")
			reader, writer := h.Pipe()
			if kind == "socket" {
				reader, writer = socketPair(t)
			}
			defer reader.Close()
			early, notice := "", "waiting for input on stdin; if there is none, add </dev/null"
			if kind == "pipe that has begun" {
				early, notice = "early, ", "waiting for the input on stdin to end"
			}
			_, _ = writer.WriteString(early)
			descriptor := int(reader.Fd())
			ask := startWith(t, h, reader, "ask", "why")
			harness.Equal(t, "the error", syscall.SetNonblock(descriptor, kind == "non-blocking pipe"), nil)

			harness.Contains(t, ask.notice(), notice)
			harness.Equal(t, "requests before the input", len(model.Requests()), 0)
			_, _ = writer.WriteString("late")
			writer.Close()
			harness.Equal(t, "the answer", ask.finish(), "Fine.\n")
			harness.Contains(t, model.Sent(1), early+"late")
		})
	}
}

func TestEachSubcommandSaysWhatItWaitsFor(t *testing.T) {
	for notice, args := range map[string][]string{
		"input":                {"ask", "why"},
		"the failure's output": {"fix", "--status", "1", "--command", "make"},
		"the key":              {"auth", "groq"},
		"a message":            {"chat"},
	} {
		t.Run(args[0], func(t *testing.T) {
			h := newHome(t)
			model := h.Model("Fine.")
			reader, writer := h.Pipe()
			defer reader.Close()
			defer writer.Close()
			command := startWith(t, h, reader, args...)
			harness.Contains(t, command.notice(), "waiting for "+notice+" on stdin; ")
			harness.Equal(t, "the error", sys.SignalProcess(command.Process, syscall.SIGINT), nil)
			command.finish()
			harness.Equal(t, "the end", command.ProcessState.String(), "signal: interrupt")
			harness.Equal(t, "requests", len(model.Requests()), 0)
		})
	}
}

func TestCtrlCEndsAWaitForInputAtThePrompt(t *testing.T) {
	for _, line := range []string{"sleep 600 | copsh ask why", "copsh ask why <>fifo", "copsh chat <>fifo"} {
		t.Run(line, func(t *testing.T) {
			h := newHome(t)
			model := h.Model("Fine.")
			h.Prepare("mkfifo fifo")
			term := h.Shell()
			term.Type(line + "; touch next\r")
			term.Expect("waiting for")
			term.Type("\x03")
			term.Prompt()
			term.Check("echo $?", "130\n")
			harness.Equal(t, "the line went on", h.Exists("next"), false)
			harness.Equal(t, "requests", len(model.Requests()), 0)
		})
	}
}

// Ctrl-C kills the writer of a pipe too. The shell is stopped meanwhile, so that it meets both at the same moment.
func TestInputThatCtrlCHasCutShortIsNotActedOn(t *testing.T) {
	harness.Need(t, "ps")
	for _, reader := range []string{"read x", "mapfile x", "source /dev/stdin", "copsh ask why", "copsh chat"} {
		t.Run(reader, func(t *testing.T) {
			h := newHome(t)
			model := h.Model("Fine.")
			input, writer := h.Pipe()
			defer input.Close()
			defer writer.Close()
			script := "trap : EXIT; read -t 2.5 x; echo ready >&2; " + reader + "; echo >next"
			command := startWith(t, h, input, "-c", script)
			harness.Equal(t, "the first line", command.notice(), "ready\n")
			_, _ = writer.WriteString("echo >half")

			harness.Equal(t, "the error", sys.SignalProcess(command.Process, syscall.SIGSTOP), nil)
			h.Prepare(fmt.Sprintf("until ps -o stat= -p %d | grep -q T; do :; done", command.Process.Pid))
			harness.Equal(t, "the error", sys.SignalProcess(command.Process, syscall.SIGINT), nil)
			writer.Close()
			harness.Equal(t, "the error", sys.SignalProcess(command.Process, syscall.SIGCONT), nil)

			command.finish()
			harness.Equal(t, "the end", command.ProcessState.String(), "signal: interrupt")
			harness.Equal(t, "it went on", h.Exists("next") || h.Exists("half"), false)
			harness.Equal(t, "requests", len(model.Requests()), 0)
		})
	}
}

func TestCtrlCDuringAnAnswerEndsAScript(t *testing.T) {
	for _, command := range []string{"copsh ask why", "copsh chat <<<why"} {
		t.Run(command, func(t *testing.T) {
			h := newHome(t)
			asked := make(chan struct{}, 2)
			h.Serve(func(_ http.ResponseWriter, request *http.Request) {
				asked <- struct{}{}
				<-request.Context().Done()
			})
			term := h.Start(harness.Copsh, "-c", "for file in a b; do "+command+"; done; touch next")
			term.Until("the request", func() bool { return len(asked) > 0 })
			term.Type("\x03")
			harness.Equal(t, "the status", term.Wait(), 130)
			harness.Equal(t, "requests", len(asked), 1)
			harness.Equal(t, "it went on", h.Exists("next"), false)
		})
	}
}
