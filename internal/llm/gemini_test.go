//go:build !lean

package llm

import (
	"strings"
	"testing"

	"copsh/internal/harness"
)

func TestGemini(t *testing.T) {
	chunk := func(parts, finish string) string {
		return `{"candidates":[{"content":{"role":"model","parts":[` + parts + `]}` + finish + `}],"modelVersion":"small"}`
	}
	half, stop := chunk(`{"text":"rm -rf "}`, ""), `,"finishReason":"STOP"`
	for _, e := range []exchange{
		{body: "[" + chunk(`{"text":"a"}`, "") + ",\r\n" + chunk(`{"text":"b"}`, stop) + "]", pieces: "a|b|"},
		{body: "[" + chunk(`{"text":"hm","thought":true},{"text":"a"}`, "") + "," + chunk(`{"thoughtSignature":"c2ln"}`, stop) + "]", pieces: "a|"},
		{body: "[" + chunk(`{"text":"a"}`, `,"finishReason":1`) + "]", pieces: "a|"},
		{body: "[" + half, error: "cut off"},
		{body: "[" + half + "]", error: "cut off"},
		{body: "[" + half + "," + chunk(`{"text":"b"}`, `,"finishReason":"MAX_TOKENS"`) + "]", error: "MaxTokens"},
		{body: "[" + half + `,{"error":{"code":500,"message":"overloaded"}}]`, error: "overloaded"},
		{body: `[{"promptFeedback":{"blockReason":"SAFETY"}}]`, error: "blocked"},
		{body: "<html>", error: "not one of Gemini's"},
		{status: 400, body: `[{"error":{"code":400,"message":"API key not valid."}}]`, error: "API key not valid; check the API key"},
		{status: 503, error: "try again later"},
		{status: 307, error: "base_url"},
	} {
		request := e.check(t, "gemini")
		path, _, _ := strings.Cut(request.URL, "?")
		harness.Equal(t, "path", path, "/v1beta/models/small:streamGenerateContent")
		harness.Equal(t, "key", request.Header.Get("x-goog-api-key"), key)
	}
}
