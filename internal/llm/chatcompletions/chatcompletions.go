// Package chatcompletions speaks the Chat Completions protocol, which most model servers offer.
package chatcompletions

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"copsh/internal/llm/wire"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type event struct {
	Error   wire.Problem
	Choices []struct {
		Delta        message
		FinishReason string `json:"finish_reason"`
	}
}

// Stream implements [wire.Stream]. It sends no sampling parameters, which some models refuse.
func Stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) error {
	body, err := json.Marshal(struct {
		Model    string    `json:"model,omitempty"`
		Messages []message `json:"messages"`
		Stream   bool      `json:"stream"`
	}{e.Model, []message{{"system", r.System}, {"user", r.User}}, true})
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.BaseURL+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		req.Header.Set("Authorization", "Bearer "+e.Key)
	}
	resp, err := wire.Client(nil).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if err := wire.Check(resp); err != nil {
		return err
	}
	return readEvents(resp.Body, emit)
}

func readEvents(body io.Reader, emit func(string)) error {
	const longestEvent = 1 << 20
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, longestEvent)
	finish := ""
	for lines.Scan() {
		// An error may come as a bare JSON body, even with status 200.
		data, ok := strings.CutPrefix(lines.Text(), "data:")
		if data = strings.TrimSpace(data); data == "" || !ok && !strings.HasPrefix(data, `{"error"`) {
			continue
		}
		if data == "[DONE]" && finish == "stop" {
			return nil
		} else if data == "[DONE]" {
			return fmt.Errorf("%w (finish reason: %s)", wire.ErrCutOff, cmp.Or(finish, "none"))
		}
		var e event
		if err := json.Unmarshal([]byte(data), &e); err != nil {
			return fmt.Errorf("the server sent an event that is not Chat Completions: %w", err)
		}
		if e.Error != "" {
			return errors.New(string(e.Error))
		}
		if len(e.Choices) > 0 {
			emit(e.Choices[0].Delta.Content)
			finish = cmp.Or(e.Choices[0].FinishReason, finish)
		}
	}
	return wire.ErrCutOff
}
