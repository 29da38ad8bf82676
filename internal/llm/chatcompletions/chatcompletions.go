// Package chatcompletions speaks the Chat Completions protocol, which most model servers offer.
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

// Stream is the protocol's way to ask.
func Stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (tokens int, err error) {
	request := struct {
		Model    string         `json:"model,omitempty"`
		Messages []wire.Message `json:"messages"`
		Stream   bool           `json:"stream"`
	}{e.Model, r.All(), true}
	finish := ""
	err = wire.Events(ctx, e, "/chat/completions", e.Bearer(), request, func(ev *event) error {
		switch {
		case ev == nil:
			return cmp.Or(wire.Finish(finish, "stop"), wire.ErrDone)
		case ev.Groq.Error != "":
			return ev.Groq.Error
		case len(ev.Choices) > 0:
			emit(ev.Choices[0].Delta.Content + ev.Choices[0].Delta.Refusal)
			finish = cmp.Or(ev.Choices[0].FinishReason, finish)
		}
		tokens = cmp.Or(ev.Usage.Total, ev.Groq.Usage.Total, tokens)
		return nil
	})
	return tokens, err
}

type page struct {
	Data []struct {
		ID      string
		Pricing struct{ Prompt, Completion any }
	}
	Links   struct{ Next string }
	HasMore bool   `json:"has_more"`
	LastID  string `json:"last_id"`
}

func isZero(price any) bool {
	text, _ := price.(string)
	n, err := strconv.ParseFloat(text, 64)
	return err == nil && n == 0
}

// List is the protocol's list of models. Of OpenRouter's link to the next page only the query is used, so that the
// key stays with its host.
func List(ctx context.Context, e wire.Endpoint) (models []wire.Model, err error) {
	err = wire.Pages(ctx, e, "/models", "", e.Bearer(), func(p page) string {
		for _, m := range p.Data {
			free := strings.HasSuffix(m.ID, ":free") || isZero(m.Pricing.Prompt) && isZero(m.Pricing.Completion)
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
