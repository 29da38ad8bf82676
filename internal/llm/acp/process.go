package acp

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"copsh/internal/llm/wire"
	"copsh/internal/sys"
)

const (
	maxMessageBytes = 4 << 20
	maxStderrBytes  = 300
)

// process is the running CLI. It speaks JSON-RPC on its standard input and output, with one message on each line.
type process struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Scanner
	stderr headWriter
	lastID int
}

// headWriter keeps the first maxStderrBytes of what is written to it.
type headWriter struct{ text []byte }

func (w *headWriter) Write(p []byte) (int, error) {
	room := maxStderrBytes - len(w.text)
	w.text = append(w.text, p[:min(len(p), room)]...)
	return len(p), nil
}

// start runs the CLI in a new, empty directory.
func start(ctx context.Context, e wire.Endpoint, args []string) (*process, error) {
	if e.Program == "" {
		return nil, errors.New("the copilot program is not on PATH; " +
			"install it with npm install -g @github/copilot, and run copilot login")
	}
	dir, err := os.MkdirTemp("", "copsh-copilot")
	if err != nil {
		return nil, err
	}
	cmd := sys.CommandContext(ctx, e.Program, args...)
	p := &process{cmd: cmd}
	cmd.Dir = dir
	cmd.Env = environ(e)
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = time.Second
	// npm's launcher starts the real program as its child, so the whole process group has to be killed.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return sys.SignalGroup(cmd.Process.Pid, syscall.SIGKILL) }
	if err := p.startWithPipes(); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return p, nil
}

func environ(e wire.Endpoint) []string {
	// With this variable the CLI would not ask before it uses a tool.
	allowsAll := func(entry string) bool { return strings.HasPrefix(entry, "COPILOT_ALLOW_ALL=") }
	env := slices.DeleteFunc(slices.Clone(e.Environ), allowsAll)
	if e.Key != "" {
		env = append(env, "COPILOT_GITHUB_TOKEN="+e.Key)
	}
	return env
}

func (p *process) startWithPipes() error {
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	p.in = in
	p.out = bufio.NewScanner(out)
	p.out.Buffer(nil, maxMessageBytes)
	return p.cmd.Start()
}

// stop kills the CLI and removes its directory. A second call does nothing.
func (p *process) stop() {
	if p.cmd.ProcessState != nil {
		return
	}
	// The answer or its error is already known, so these errors would add nothing.
	_ = p.cmd.Cancel()
	_ = p.cmd.Wait()
	_ = os.RemoveAll(p.cmd.Dir)
}

// message is a request, a notification or a response of JSON-RPC.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// The error codes of JSON-RPC and of ACP.
const (
	noSuchMethod = -32601
	notLoggedIn  = -32000
)

// send writes a message. If the process has gone, the next read finds that out.
func (p *process) send(m message) {
	m.Version = "2.0"
	_ = json.NewEncoder(p.in).Encode(m)
}

// call makes a request, and decodes its result. Until that comes, it passes the CLI's notifications to update, which
// may be nil, and refuses whatever the CLI asks for.
func (p *process) call(method string, params, result any, update func(params json.RawMessage)) error {
	p.lastID++
	id := strconv.Itoa(p.lastID)
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	p.send(message{ID: json.RawMessage(id), Method: method, Params: encoded})
	for p.out.Scan() {
		var m message
		if err := json.Unmarshal(p.out.Bytes(), &m); err != nil {
			continue // the CLI has printed something that is no message
		}
		switch {
		case m.Method == "session/request_permission":
			p.send(message{ID: m.ID, Result: json.RawMessage(`{"outcome":{"outcome":"cancelled"}}`)})
		case m.Method != "" && m.ID != nil:
			p.send(message{ID: m.ID, Error: &rpcError{Code: noSuchMethod, Message: "this client has no tools"}})
		case m.Method == "session/update" && update != nil:
			update(m.Params)
		case string(m.ID) == id:
			if m.Error != nil {
				return errorFromText(m.Error.Code, m.Error.Message)
			}
			return json.Unmarshal(m.Result, result)
		}
	}
	p.stop() // which waits for the rest of stderr
	if len(p.stderr.text) > 0 {
		return fmt.Errorf("%w: copilot ended with: %s", wire.ErrCutOff, strings.TrimSpace(string(p.stderr.text)))
	}
	return wire.ErrCutOff
}

// statusPattern matches the HTTP statuses that matter, as in "HTTP 429 Too Many Requests".
const statusPattern = `\b(?:40[1-4]|429|5\d\d)\b`

// errorFromText makes a [wire.StatusError] of the CLI's error message if that shows which HTTP status is behind it,
// so that the client retries and advises as it does for other providers. The code is that of JSON-RPC, or 0.
func errorFromText(code int, text string) error {
	status, err := strconv.Atoi(regexp.MustCompile(statusPattern).FindString(text))
	if err == nil {
		return &wire.StatusError{Code: status, Message: text}
	}
	lower := strings.ToLower(text)
	if strings.Contains(lower, "rate limit") {
		return &wire.StatusError{Code: http.StatusTooManyRequests, Message: text}
	}
	if code == notLoggedIn && strings.Contains(lower, "auth") {
		return &wire.StatusError{Code: http.StatusUnauthorized, Message: text}
	}
	return wire.NewReport(cmp.Or(text, "copilot failed"), nil).Err()
}
