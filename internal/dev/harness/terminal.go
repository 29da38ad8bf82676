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

	"copsh/internal/sys"
	"copsh/internal/sys/pty"
)

// PS1 is the environment entry for the prompt that a Terminal waits for. The prompts are numbered (ready1>, ready2>),
// so that an old one on the screen is never taken for a new one.
const PS1 = `PS1=ready$((++prompts))> `

// The size of a new terminal.
const (
	defaultColumns = 100
	defaultRows    = 24
)

// pollInterval is how often Until looks at the screen.
const pollInterval = 2 * time.Millisecond

// promptPattern matches a prompt such as "ready12> ", and captures its number.
var promptPattern = regexp.MustCompile(`ready(\d+)> ?`)

// Terminal is a program on a pty, with an emulated screen. Tests wait for what it shows, never for a time.
type Terminal struct {
	Cmd *exec.Cmd
	Pty *os.File

	t          testing.TB
	ended      chan struct{} // closed when the program has ended and all its output has been read
	timeout    time.Duration // how long any one wait may last before the test fails
	lastPrompt int           // the number of the last prompt that was waited for
	answeredAt int           // the offset in Screen of the last menu's Cancel, so that no menu is answered twice

	mu     sync.Mutex // guards screen and raw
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
	master, err := h.StartOnPty(cmd, defaultColumns, defaultRows)
	if err != nil {
		h.t.Fatal(err)
	}
	term := &Terminal{
		Cmd:     cmd,
		Pty:     master,
		t:       h.t,
		ended:   make(chan struct{}),
		timeout: h.Timeout / 3,
		screen:  vt.NewEmulator(defaultColumns, defaultRows),
	}
	// Like a real terminal, the emulator answers queries such as "where is the cursor?".
	go func() { _, _ = io.Copy(master, term.screen) }()
	go func() {
		_, _ = io.Copy(screenWriter{term: term}, master)
		_ = cmd.Wait()
		close(term.ended)
	}()
	h.t.Cleanup(func() {
		term.hangUp()
		_ = master.Close()
	})
	return term
}

// StartOnPty starts a Command on a new terminal, which belongs to the home's user as it would after a login.
// It returns the terminal's other end.
func (h *Home) StartOnPty(cmd *exec.Cmd, columns, rows int) (*os.File, error) {
	master, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer tty.Close()
	h.ownStream(tty)
	pty.Attach(cmd, tty)
	err = pty.SetSize(master, columns, rows)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, master.Close())
	}
	return master, nil
}

// screenWriter passes a program's output to the emulated screen.
type screenWriter struct{ term *Terminal }

func (w screenWriter) Write(p []byte) (int, error) {
	w.term.mu.Lock()
	defer w.term.mu.Unlock()
	w.term.raw.Write(p)
	return w.term.screen.Write(p)
}

// Wait waits for the program to end, and returns its status.
func (t *Terminal) Wait() int {
	t.t.Helper()
	select {
	case <-t.ended:
	case <-time.After(t.timeout):
		t.t.Fatalf("the program has not ended; the screen:\n%s", t.Screen())
	}
	return statusOf(t.Cmd)
}

// hangUp sends SIGHUP until the program has ended, since on rare occasions an interactive bash outlives the first.
func (t *Terminal) hangUp() {
	t.t.Helper()
	const resendInterval = 5 * time.Second
	t.Until("the program to end", func() bool {
		_ = t.Signal(syscall.SIGHUP)
		select {
		case <-t.ended:
			return true
		case <-time.After(resendInterval):
			return false
		}
	})
}

// Signal sends a signal to the program.
func (t *Terminal) Signal(sig syscall.Signal) error {
	return sys.SignalProcess(t.Cmd.Process, sig)
}

// Ended reports whether the program has ended.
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
	if err := pty.SetSize(t.Pty, columns, rows); err != nil {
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

// Screen returns the text of the scrollback followed by that of the screen, without trailing blanks.
// While a full-screen program is running, it returns only what that program has drawn.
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
	start := strings.Index(screen, "ready"+strconv.Itoa(t.lastPrompt)+">")
	if start < 0 {
		return screen
	}
	return screen[start:]
}

// Until waits until a condition is true. If the wait times out, the test fails with what and the screen.
func (t *Terminal) Until(what string, condition func() bool) {
	t.t.Helper()
	start := time.Now()
	for !condition() {
		if time.Since(start) > t.timeout {
			t.t.Fatalf("timed out waiting for %s; the screen:\n%s", what, t.Screen())
		}
		time.Sleep(pollInterval)
	}
}

// Expect waits until Recent holds each text.
func (t *Terminal) Expect(texts ...string) {
	t.t.Helper()
	for _, text := range texts {
		t.Until(strconv.Quote(text), func() bool { return strings.Contains(t.Recent(), text) })
	}
}

// Prompt waits for the next prompt, and returns what was shown after the row of the previous one.
func (t *Terminal) Prompt() string {
	t.t.Helper()
	var shown string
	var number int
	t.Until("a prompt", func() bool {
		shown, number = cutAtPrompt(t.Recent(), t.lastPrompt)
		return number > 0
	})
	if t.lastPrompt > 0 {
		// The first row has the previous prompt and the line that was typed at it.
		_, shown, _ = strings.Cut(shown, "\n")
	}
	t.lastPrompt = number
	return shown
}

// HasNewPrompt reports whether Prompt would return without waiting.
func (t *Terminal) HasNewPrompt() bool {
	_, number := cutAtPrompt(t.Recent(), t.lastPrompt)
	return number > 0
}

// cutAtPrompt finds the first prompt whose number is greater than last. It returns the text before that prompt and its
// number, which is 0 if there is no such prompt yet.
func cutAtPrompt(screen string, last int) (before string, number int) {
	for _, match := range promptPattern.FindAllStringSubmatchIndex(screen, -1) {
		number, _ := strconv.Atoi(screen[match[2]:match[3]])
		if number > last {
			return screen[:match[0]], number
		}
	}
	return "", 0
}

// Run types a line that fits on one row, and returns what is shown before the next prompt.
func (t *Terminal) Run(line string) string {
	t.t.Helper()
	t.Type(line + "\r")
	return t.Prompt()
}

// offerBeforePrompt returns the line of offers that the next prompt follows, or "" if there is none yet.
func (t *Terminal) offerBeforePrompt() string {
	shown, number := cutAtPrompt(t.Recent(), t.lastPrompt)
	start := strings.LastIndex(shown, "✗ exit ")
	if number == 0 || start < 0 || strings.Contains(shown[start:], "  Cancel\n") {
		return ""
	}
	// The line may have wrapped, even at a space.
	return strings.NewReplacer("\n", "", " ", "").Replace(shown[start:])
}

// Choose waits for a new menu that has an item starting with the given text, and chooses that item.
// A line of offers counts as a menu, and Recent then starts at the prompt after it.
func (t *Terminal) Choose(item string) {
	t.t.Helper()
	// This matches a row such as "  1  git push", if the screen ends with "  3  Cancel" at most 12 rows below it.
	entry := regexp.MustCompile(`(?m)^  (\d)  ` + regexp.QuoteMeta(item) + `.*\n(?:.*\n){0,12}?  \d  Cancel\n\z`)
	offer := regexp.MustCompile(`(?i)(\d)to` + regexp.QuoteMeta(strings.ReplaceAll(item, " ", "")))
	var found []string
	t.Until("the menu with "+strconv.Quote(item), func() bool {
		found = offer.FindStringSubmatch(t.offerBeforePrompt())
		if found != nil {
			t.Prompt()
			return true
		}
		screen := t.Screen()
		if len(screen) < t.answeredAt {
			return false
		}
		found = entry.FindStringSubmatch(screen[t.answeredAt:])
		return found != nil
	})
	t.answeredAt = len(t.Screen()) - len("Cancel\n")
	digit := found[1]
	t.Type(digit + "\r")
}

// Dismiss waits for a new menu, leaves it with Enter, and returns what is shown before the next prompt.
// A line of offers needs no key.
func (t *Terminal) Dismiss() string {
	t.t.Helper()
	const lastItem = "  Cancel\n"
	hasMenu := false
	t.Until("a menu", func() bool {
		screen := t.Screen()
		hasMenu = strings.HasSuffix(screen, lastItem) && len(screen) > t.answeredAt+len(lastItem)
		return hasMenu || t.offerBeforePrompt() != ""
	})
	if hasMenu {
		t.Type("\r")
	}
	return t.Prompt()
}

// Check runs a line, and fails the test unless it shows exactly some output.
func (t *Terminal) Check(line, output string) {
	t.t.Helper()
	Equal(t.t, line, t.Run(line), output)
}
