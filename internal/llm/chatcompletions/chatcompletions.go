// Package chatcompletions speaks the Chat Completions protocol, which most model servers offer.
// Start at [Stream].
package chatcompletions

import (
	"cmp"
	"context"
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
		Delta        struct{ Content, Refusal string }
		FinishReason string `json:"finish_reason"`
	}
	Usage usage
	Groq  struct {
		Error wire.Problem
		Usage usage
	} `json:"x_groq"`
}

// Stream sends a request, as [wire.Protocol] describes.
func Stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (tokens int, err error) {
	request := struct {
		Model    string         `json:"model,omitempty"`
		Messages []wire.Message `json:"messages"`
		Stream   bool           `json:"stream"`
	}{Model: e.Model, Messages: r.All(), Stream: true}
	finishReason := ""
	err = wire.Events(ctx, e, "/chat/completions", e.Bearer(), request, func(ev *event) error {
		switch {
		case ev == nil:
			return wire.EndStream(finishReason, "stop")
		case ev.Groq.Error != "":
			return ev.Groq.Error
		case len(ev.Choices) > 0:
			choice := ev.Choices[0]
			emit(choice.Delta.Content + choice.Delta.Refusal)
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
