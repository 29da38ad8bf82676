package mcp_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"copsh/internal/dev/harness"
	"copsh/shell"
)

func TestMain(m *testing.M) { harness.Main(m, shell.Main) }

// newHome returns a scratch home, and lets the test run beside others.
func newHome(t *testing.T) *harness.Home {
	t.Parallel()
	h := harness.NewHome(t)
	h.Setenv("HISTCONTROL=ignorespace")
	return h
}

// client is the official SDK's client of a `copsh mcp`.
type client struct {
	*sdk.ClientSession
	t *testing.T
}

// serverCommand starts the server as an editor does, with next to no variables.
func serverCommand(h *harness.Home, program string, variables ...string) *exec.Cmd {
	cmd := h.Command(program, "mcp")
	cmd.Env = variables
	for _, entry := range h.Env {
		if name, _, _ := strings.Cut(entry, "="); name == "HOME" || name == "PATH" || name == "GORACE" {
			cmd.Env = append(cmd.Env, entry)
		}
	}
	return cmd
}

func connect(t *testing.T, h *harness.Home, variables ...string) client {
	return connectTo(t, serverCommand(h, harness.Copsh, variables...), "")
}

func connectTo(t *testing.T, server *exec.Cmd, version string) client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(
		t.Context(), &sdk.CommandTransport{Command: server}, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not end well: %v", err)
		}
	})
	return client{ClientSession: session, t: t}
}

type args = map[string]any

func (c client) try(tool string, arguments args) (text string, isError bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.t.Fatalf("%s %v: %v", tool, arguments, err)
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

// call returns the text of a result that has to be no error.
func (c client) call(tool string, arguments args) string {
	c.t.Helper()
	text, isError := c.try(tool, arguments)
	if isError {
		c.t.Fatalf("%s %v: %s", tool, arguments, text)
	}
	return text
}

// refuses checks that a call is an error with some text in it.
func (c client) refuses(tool string, arguments args, reason string) {
	c.t.Helper()
	text, isError := c.try(tool, arguments)
	if !isError || !strings.Contains(text, reason) {
		c.t.Errorf("%s %v gave %q, want an error with %q", tool, arguments, text, reason)
	}
}

// line has the fields of a line of history, and of the result of output.
type line struct {
	Line, Dir, ID, Started string
	Status                 *int
	Running                bool
	Shell                  int `json:"shell_pid"`

	From, To    int
	Total       int `json:"total_lines"`
	Output      string
	AlsoRunning []line `json:"also_running"`
}

func (c client) decode(text string, into any) {
	c.t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		c.t.Fatalf("%v in %s", err, text)
	}
}

func (c client) output(arguments args) (result line) {
	c.t.Helper()
	c.decode(c.call("output", arguments), &result)
	return result
}

func (c client) history(arguments args) []line {
	c.t.Helper()
	var result struct{ Lines []line }
	c.decode(c.call("history", arguments), &result)
	return result.Lines
}

// texts returns the lines that history lists, with a semicolon between them.
func (c client) texts(arguments args) string {
	c.t.Helper()
	var texts []string
	for _, l := range c.history(arguments) {
		texts = append(texts, l.Line)
	}
	return strings.Join(texts, "; ")
}

// latestOutput returns the output of the line that started last, which may be running.
func (c client) latestOutput() string {
	c.t.Helper()
	return c.output(args{"id": c.history(nil)[0].ID}).Output
}

// everything returns all that history and output give.
func (c client) everything() string {
	c.t.Helper()
	all := c.call("history", args{"limit": 500})
	for _, l := range c.history(args{"limit": 500}) {
		if l.ID != "" {
			all += c.call("output", args{"id": l.ID})
		}
	}
	usual, _ := c.try("output", nil)
	return all + usual
}
