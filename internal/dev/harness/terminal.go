package harness

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"copsh/internal/sys"
)

// PS1 is the prompt that a Terminal can wait for. It counts, so that an old one is never taken for a new one.
const PS1 = `PS1=ready$((++prompts))> `

var promptPattern = regexp.MustCompile(`ready(\d+)> ?`)

// Terminal is a program on a pty, with an emulated screen. Tests wait for what it shows, never for a time.
type Terminal struct {
	Cmd *exec.Cmd
	Pty *os.File

	t        testing.TB
	ended    chan struct{}
	patience time.Duration // only ends a test whose screen never shows what it waits for
	prompts  int           // the number of the last prompt that was waited for
	chosen   int           // how long the screen was when a menu was last answered

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
}

// Shell starts an interactive copsh, and waits for its prompt.
func (h *Home) Shell(args ...string) *Terminal {
	h.t.Helper()
	term := h.Start(Copsh, args...)
	term.Prompt()
	return term
}

// Start starts a program on a terminal of 100 columns and 24 rows.
func (h *Home) Start(program string, args ...string) *Terminal {
	h.t.Helper()
	cmd := h.Command(program, args...)
	cmd.Env = append([]string{PS1}, cmd.Env...)
	master, err := h.StartOnPty(cmd, &pty.Winsize{Cols: 100, Rows: 24})
	if err != nil {
		h.t.Fatal(err)
	}
	term := &Terminal{Cmd: cmd, Pty: master, t: h.t, patience: h.Patience / 3, ended: make(chan struct{}), screen: vt.NewEmulator(100, 24)}
	go func() { _, _ = io.Copy(master, term.screen) }()
	go func() {
		_, _ = io.Copy(display{term}, master)
		_ = cmd.Wait()
		close(term.ended)
	}()
	h.t.Cleanup(func() {
		_ = term.Signal(syscall.SIGHUP)
		term.Wait()
		_ = master.Close()
	})
	return term
}

// StartOnPty starts a Command on a new terminal, which belongs to the home's user as it would after a login.
// It returns the terminal's other end.
func (h *Home) StartOnPty(cmd *exec.Cmd, size *pty.Winsize) (*os.File, error) {
	master, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer tty.Close()
	h.ownStream(tty)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr.Setctty = true
	err = pty.Setsize(master, size)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, master.Close())
	}
	return master, nil
}

type display struct{ *Terminal }

func (d display) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.raw.Write(p)
	return d.screen.Write(p)
}

// Wait waits for the program to end, and returns its status.
func (t *Terminal) Wait() int {
	t.t.Helper()
	select {
	case <-t.ended:
	case <-time.After(t.patience):
		t.t.Fatalf("the program has not ended; the screen:\n%s", t.Screen())
	}
	return statusOf(t.Cmd)
}

// Signal sends a signal to the program.
func (t *Terminal) Signal(sig syscall.Signal) error {
	return sys.SignalProcess(t.Cmd.Process, sig)
}

// Ended reports whether the program has.
func (t *Terminal) Ended() bool {
	select {
	case <-t.ended:
		return true
	default:
		return false
	}
}

// Type sends keys.
func (t *Terminal) Type(keys string) {
	t.t.Helper()
	if _, err := t.Pty.WriteString(keys); err != nil {
		t.t.Fatal(err)
	}
}

// Resize changes the size of the window.
func (t *Terminal) Resize(columns, rows int) {
	t.t.Helper()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Resize(columns, rows)
	if err := pty.Setsize(t.Pty, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}); err != nil {
		t.t.Fatal(err)
	}
}

// Raw returns all the bytes that have reached the terminal.
func (t *Terminal) Raw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.raw.String()
}

// Styled returns the screen with its colours, as escapes.
func (t *Terminal) Styled() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Render()
}

// Screen returns the text of the screen, after what has scrolled off it.
func (t *Terminal) Screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	if !t.screen.IsAltScreen() {
		for _, line := range t.screen.Scrollback().Lines() {
			lines = append(lines, line.String())
		}
	}
	lines = append(lines, strings.Split(t.screen.String(), "\n")...)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n"
}

// Recent returns the screen from the last prompt that was waited for.
func (t *Terminal) Recent() string {
	screen := t.Screen()
	return screen[max(strings.Index(screen, "ready"+strconv.Itoa(t.prompts)+">"), 0):]
}

// Until waits for a condition.
func (t *Terminal) Until(what string, condition func() bool) {
	t.t.Helper()
	for start := time.Now(); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > t.patience {
			t.t.Fatalf("waited in vain for %s; the screen:\n%s", what, t.Screen())
		}
	}
}

// Expect waits until Recent holds each text.
func (t *Terminal) Expect(texts ...string) {
	t.t.Helper()
	for _, text := range texts {
		t.Until(strconv.Quote(text), func() bool { return strings.Contains(t.Recent(), text) })
	}
}

// Prompt waits for the next prompt, and returns the rows between the last one's and it.
func (t *Terminal) Prompt() (between string) {
	t.t.Helper()
	t.Until("a prompt", func() bool {
		recent := t.Recent()
		for _, at := range promptPattern.FindAllStringSubmatchIndex(recent, -1) {
			if n, _ := strconv.Atoi(recent[at[2]:at[3]]); n > t.prompts {
				if between = recent[:at[0]]; t.prompts > 0 {
					_, between, _ = strings.Cut(between, "\n")
				}
				t.prompts = n
				return true
			}
		}
		return false
	})
	return between
}

// Run types a line that fits on one row, and returns what is shown before the next prompt.
func (t *Terminal) Run(line string) string {
	t.t.Helper()
	t.Type(line + "\r")
	return t.Prompt()
}

// Choose waits for a new menu with an item that starts so, and chooses that.
func (t *Terminal) Choose(item string) {
	t.t.Helper()
	entry := regexp.MustCompile(`(?m)^  (\d)  ` + regexp.QuoteMeta(item) + `.*\n(?:.*\n){0,12}?  \d  Cancel\n\z`)
	var found []string
	t.Until("the menu with "+strconv.Quote(item), func() bool {
		screen := t.Screen()
		found = entry.FindStringSubmatch(screen[min(t.chosen, len(screen)):])
		return found != nil
	})
	t.chosen = len(t.Screen()) - len("Cancel\n")
	t.Type(found[1] + "\r")
}

// Dismiss waits for a menu, leaves it, and returns what is shown before the next prompt.
func (t *Terminal) Dismiss() string {
	t.t.Helper()
	t.Until("a menu", func() bool {
		return strings.HasSuffix(t.Screen(), "  Cancel\n") && len(t.Screen()) > t.chosen+len("  Cancel\n")
	})
	t.Type("\r")
	return t.Prompt()
}

// Check runs a line, and fails the test unless it shows exactly some output.
func (t *Terminal) Check(line, output string) {
	t.t.Helper()
	Equal(t.t, line, t.Run(line), output)
}
