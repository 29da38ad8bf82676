// Package chatcompletions speaks the Chat Completions protocol, which most model servers offer.
// Start at [Stream].
package chatcompletions

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"copsh/internal/llm/wire"
)

// Protocol is Chat Completions.
var Protocol = wire.Protocol{Stream: Stream, List: List}

type usage struct {
	Total int `json:"total_tokens"`
}

// event is one chunk of the answer. Groq reports its errors and its usage in a member of its own.
type event struct {
	Choices []struct {
		Delta struct {
			Content content
			Refusal string
		}
		FinishReason string `json:"finish_reason"`
		Error        wire.Report
	}
	Usage usage
	Groq  struct {
		Error wire.Report
		Usage usage
	} `json:"x_groq"`
}

// content is the text in a chunk. Most servers send a string, and Mistral's reasoning models a list of parts.
type content string

// UnmarshalJSON implements [json.Unmarshaler]. It leaves out the parts that are not the answer, such as "thinking".
func (c *content) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct {
		Type string
		Text any
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	var answer strings.Builder
	for _, part := range parts {
		if text, ok := part.Text.(string); ok && part.Type == "text" {
			answer.WriteString(text)
		}
	}
	*c = content(answer.String())
	return nil
}

// Stream sends a request, as [wire.Protocol] describes.
func Stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (tokens int, err error) {
	request := struct {
		Model    string          `json:"model,omitempty"`
		Messages []wire.Message  `json:"messages"`
		Stream   bool            `json:"stream"`
		Cache    json.RawMessage `json:"cache_control,omitempty"`
	}{Model: e.Model, Messages: r.All(), Stream: true, Cache: r.CacheControl()}
	finishReason := ""
	var refusal wire.RefusalText
	err = wire.Events(ctx, e, "/chat/completions", e.Bearer(), request, func(ev *event) error {
		if ev == nil {
			return refusal.EndStream(finishReason)
		}
		if err := ev.Groq.Error.Err(); err != nil {
			return err
		}
		if len(ev.Choices) > 0 {
			choice := ev.Choices[0]
			if err := choice.Error.Err(); err != nil {
				return err
			}
			emit(string(choice.Delta.Content))
			refusal.Add(choice.Delta.Refusal)
			finishReason = cmp.Or(choice.FinishReason, finishReason)
		}
		tokens = cmp.Or(ev.Usage.Total, ev.Groq.Usage.Total, tokens)
		return nil
	})
	return tokens, err
}

// page is a part of the list of models. OpenRouter links to the next, and others name the last ID.
type page struct {
	Data []struct {
		ID      string
		Pricing struct{ Prompt, Completion any }
	}
	Links   struct{ Next string }
	HasMore bool   `json:"has_more"`
	LastID  string `json:"last_id"`
}

// isZero reports whether a price, which OpenRouter gives as a string such as "0.0", is zero.
func isZero(price any) bool {
	text, _ := price.(string)
	n, err := strconv.ParseFloat(text, 64)
	return err == nil && n == 0
}

// List returns the server's models. Only the query of a link to the next page is used, so that the key is never sent
// to another host.
func List(ctx context.Context, e wire.Endpoint) (models []wire.Model, err error) {
	err = wire.Pages(ctx, e, "/models", "", e.Bearer(), func(p page) string {
		for _, m := range p.Data {
			costsNothing := isZero(m.Pricing.Prompt) && isZero(m.Pricing.Completion)
			free := costsNothing || strings.HasSuffix(m.ID, ":free")
			models = append(models, wire.Model{ID: m.ID, Free: free})
		}
		if p.HasMore && p.LastID != "" {
			return "after=" + url.QueryEscape(p.LastID)
		}
		_, query, _ := strings.Cut(p.Links.Next, "?")
		return query
	})
	return models, err
}
