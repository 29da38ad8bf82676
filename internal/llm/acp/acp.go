// Package acp reaches GitHub Copilot through its CLI, which speaks the Agent Client Protocol. That CLI is an agent
// with a shell of its own, so it starts with no tools, in an empty directory, and is refused whatever it asks for.
package acp

import (
	"context"
	"encoding/json"
	"strings"

	"copsh/internal/llm/wire"
)

// Protocol is Copilot's.
var Protocol = wire.Protocol{Stream: stream, List: list}

// flags turn off all but the model. An empty list of tools would leave all of them on, so it names one that
// does not exist.
const flags = "--acp --stdio --available-tools=none --disable-builtin-mcps --no-custom-instructions --no-auto-update"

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

func open(ctx context.Context, e wire.Endpoint) (p *process, s session, err error) {
	args := strings.Fields(flags)
	if e.Model != "" {
		args = append(args, "--model="+e.Model)
	}
	if p, err = start(ctx, e, args); err != nil {
		return nil, s, err
	}
	if err = p.call("initialize", map[string]any{"protocolVersion": 1, "clientCapabilities": struct{}{}}, new(any), nil); err == nil {
		err = p.call("session/new", map[string]any{"cwd": p.cmd.Dir, "mcpServers": []any{}}, &s, nil)
	}
	if err != nil {
		p.end()
	}
	return p, s, err
}

func list(ctx context.Context, e wire.Endpoint) (models []wire.Model, err error) {
	e.Model = ""
	p, s, err := open(ctx, e)
	if err != nil {
		return nil, err
	}
	defer p.end()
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
	p, s, err := open(ctx, e)
	if err != nil {
		return 0, err
	}
	defer p.end()
	var result struct{ StopReason string }
	a := &answer{emit: emit}
	prompt := map[string]any{"sessionId": s.ID, "prompt": []map[string]string{{"type": "text", "text": transcript(r)}}}
	switch err := p.call("session/prompt", prompt, &result, a.update); {
	case err != nil:
		return 0, err
	case a.held != "":
		return 0, failure(0, strings.TrimPrefix(a.held, errorMark))
	case a.restarted:
		return 0, wire.ErrCutOff
	}
	return 0, wire.Finish(result.StopReason, "end_turn")
}

// The CLI puts its own notices and errors among the model's words, each as one chunk, and then ends the turn normally.
const (
	noticeMark = "Info: "
	errorMark  = "Error: "
)

type answer struct {
	emit             func(string)
	held             string // an error, unless more text follows
	begun, restarted bool
}

func (a *answer) update(params json.RawMessage) {
	var p struct {
		Update struct {
			SessionUpdate string
			Content       struct{ Text string }
		}
	}
	_ = json.Unmarshal(params, &p) // the other updates have other contents
	switch text := p.Update.Content.Text; {
	case p.Update.SessionUpdate != "agent_message_chunk":
		a.emit("")
	case strings.HasPrefix(text, noticeMark) && text != noticeMark:
		a.restarted = a.restarted || a.begun && strings.Contains(text, "Retrying")
	case strings.HasPrefix(text, errorMark) && !strings.Contains(text, "Cause"):
		a.emit(a.held)
		a.held = text
	default:
		a.emit(a.held + text)
		a.held, a.begun = "", true
	}
}
