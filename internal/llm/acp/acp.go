// Package acp reaches GitHub Copilot through its CLI, which speaks the Agent Client Protocol. That CLI is an agent
// with a shell of its own, so it starts with no tools, in an empty directory, and is refused whatever it asks for.
//
// Start at stream. process.go starts the CLI and speaks JSON-RPC with it.
package acp

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"copsh/internal/llm/wire"
)

// Protocol starts Copilot's CLI for each request.
var Protocol = wire.Protocol{Stream: stream, List: list}

// flags turn off everything but the model. An empty list of tools would leave all of them on, so it names one that
// does not exist.
var flags = []string{
	"--acp", "--stdio", "--available-tools=none", "--disable-builtin-mcps", "--no-custom-instructions",
	"--no-auto-update",
}

// session is the answer to session/new. The protocol has had two ways to list models.
type session struct {
	ID     string `json:"sessionId"`
	Models struct {
		AvailableModels []struct{ ModelID string }
	}
	ConfigOptions []struct {
		Category string
		Options  []struct{ Value string }
	}
}

// openSession starts the CLI and a session in it. Unless there is an error, the caller has to stop the process.
func openSession(ctx context.Context, e wire.Endpoint) (*process, session, error) {
	args := slices.Clone(flags)
	if e.Model != "" {
		args = append(args, "--model="+e.Model)
	}
	p, err := start(ctx, e, args)
	if err != nil {
		return nil, session{}, err
	}
	s, err := handshake(p)
	if err != nil {
		p.stop()
		return nil, session{}, err
	}
	return p, s, nil
}

func handshake(p *process) (session, error) {
	var ignored any
	err := p.call("initialize", map[string]any{"protocolVersion": 1, "clientCapabilities": struct{}{}}, &ignored, nil)
	if err != nil {
		return session{}, err
	}
	var s session
	err = p.call("session/new", map[string]any{"cwd": p.cmd.Dir, "mcpServers": []any{}}, &s, nil)
	return s, err
}

func list(ctx context.Context, e wire.Endpoint) ([]wire.Model, error) {
	e.Model = ""
	p, s, err := openSession(ctx, e)
	if err != nil {
		return nil, err
	}
	defer p.stop()
	var models []wire.Model
	for _, m := range s.Models.AvailableModels {
		models = append(models, wire.Model{ID: m.ModelID})
	}
	for _, setting := range s.ConfigOptions {
		if setting.Category == "model" && models == nil {
			for _, option := range setting.Options {
				models = append(models, wire.Model{ID: option.Value})
			}
		}
	}
	return models, nil
}

// transcript makes one prompt of a conversation, since a session takes neither instructions nor earlier turns.
// It starts with a role, and so never with one of the CLI's slash commands.
func transcript(r wire.Request) string {
	var text strings.Builder
	for _, m := range r.All() {
		text.WriteString("<" + m.Role + ">\n" + m.Content + "\n</" + m.Role + ">\n")
	}
	return text.String() + "Write the assistant's next turn, and nothing else."
}

func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (int, error) {
	p, s, err := openSession(ctx, e)
	if err != nil {
		return 0, err
	}
	defer p.stop()
	params := map[string]any{
		"sessionId": s.ID,
		"prompt":    []map[string]string{{"type": "text", "text": transcript(r)}},
	}
	var result struct{ StopReason string }
	reader := &answerReader{emit: emit}
	if err := p.call("session/prompt", params, &result, reader.update); err != nil {
		return 0, err
	}
	if reader.heldError != "" {
		return 0, errorFromText(0, strings.TrimPrefix(reader.heldError, errorPrefix))
	}
	if reader.restarted {
		return 0, wire.ErrCutOff
	}
	return 0, wire.Finish(result.StopReason, "")
}

// The CLI puts its own notices and errors among the model's words, each as one chunk, and then ends the turn normally.
const (
	noticePrefix = "Info: "
	errorPrefix  = "Error: "
)

// answerReader separates the model's words from the CLI's.
type answerReader struct {
	emit func(string)
	// heldError is a chunk that looks like an error. If more text follows, it was the model's after all.
	heldError string
	begun     bool // some of the answer has been passed on
	restarted bool // the CLI has since asked the model again, so that the text is a mix of two answers
}

// update reads the parameters of a session/update notification.
func (a *answerReader) update(params json.RawMessage) {
	var p struct {
		Update struct {
			SessionUpdate string
			Content       struct{ Text string }
		}
	}
	_ = json.Unmarshal(params, &p) // other kinds of update have other contents
	text := p.Update.Content.Text
	switch {
	case p.Update.SessionUpdate != "agent_message_chunk":
		a.emit("")
	case strings.HasPrefix(text, noticePrefix) && text != noticePrefix:
		if a.begun && strings.Contains(text, "Retrying") {
			a.restarted = true
		}
	case strings.HasPrefix(text, errorPrefix) && !strings.Contains(text, "Cause"):
		// With "Cause" it is the model's explanation of a failure, which starts with the same word.
		a.emit(a.heldError)
		a.heldError = text
	default:
		a.emit(a.heldError + text)
		a.heldError = ""
		a.begun = true
	}
}
