// Package gemini speaks to Google's Gemini. The usual build streams answers through Google's SDK (stream.go and
// package sdk). A build with the tag lean leaves the SDK out (lean.go). Both list the models in the same way.
//
// Start with [Protocol], and then read stream in stream.go or lean.go.
package gemini

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"copsh/internal/llm/wire"
)

// Protocol is Gemini's API.
var Protocol = wire.Protocol{Stream: stream, List: list}

// SDK streams an answer through generative-ai-go, from a BaseURL that has no version. Package sdk sets it.
// If this package imported that one, the shell could not start until all of the SDK's packages had initialised.
var SDK func(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (tokens int, err error)

// root returns the address without the version. Requests use v1beta, which alone has the -latest models.
func root(e wire.Endpoint) string { return strings.TrimSuffix(e.BaseURL, "/v1beta") }

type page struct {
	Models []struct {
		Name    string
		Methods []string `json:"supportedGenerationMethods"`
	}
	NextPageToken string
}

func list(ctx context.Context, e wire.Endpoint) (models []wire.Model, err error) {
	const pageSize = "pageSize=1000"
	e.BaseURL = root(e)
	header := http.Header{"X-Goog-Api-Key": {e.Key}}
	err = wire.Pages(ctx, e, "/v1beta/models", pageSize, header, func(p page) string {
		for _, m := range p.Models {
			if slices.Contains(m.Methods, "generateContent") {
				models = append(models, wire.Model{ID: strings.TrimPrefix(m.Name, "models/")})
			}
		}
		if p.NextPageToken == "" {
			return ""
		}
		return pageSize + "&pageToken=" + url.QueryEscape(p.NextPageToken)
	})
	return models, err
}
