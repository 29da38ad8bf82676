package llm

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// dialect is what a provider's server says, by its docs. Each %s takes a JSON string.
type dialect struct {
	path, keyHeader        string
	start, delta           string
	thought                string
	stop, length, midError string
	// limited is a rate limit that comes inside the stream, and refused the end of an answer that is refused for the
	// reason in refusalWords.
	limited, refused, refusalWords string
	// pages holds the list of the models a, b and c, by the query of each page.
	pages map[string]string
	// sends are in each request.
	sends []string
}

func events(lines ...string) string { return "data: " + strings.Join(lines, "\n\ndata: ") + "\n\n" }

var chatDialect = dialect{
	path: "/chat/completions", keyHeader: "Authorization", start: ": PROCESSING\r\n\r\n",
	delta:   events(`{"choices":[{"delta":{"content":%s},"finish_reason":null}]}`),
	thought: events(`{"choices":[{"delta":{"content":null,"reasoning":"hm"}}]}`),
	stop: events(`{"choices":[{"delta":{},"finish_reason":"stop"}]}`,
		`{"choices":[],"usage":{"total_tokens":12}}`, "[DONE]"),
	length:   harness.Finish("length"),
	midError: events(`{"error":{"code":502,"message":"overloaded"}}`),
	limited:  events(`{"error":{"code":429,"message":"wait"},"choices":[{"delta":{},"finish_reason":"error"}]}`),
	refused:  harness.Finish("content_filter"), refusalWords: "content filter",
	pages: map[string]string{
		"":        `{"data":[{"id":"a"},{"id":"b"}],"has_more":true,"last_id":"b"}`,
		"after=b": `{"data":[{"id":"c"}]}`,
	},
}

var responsesDialect = dialect{
	path: "/responses", keyHeader: "Authorization",
	start:    "event: response.created\n" + events(`{"type":"response.created","response":{"error":null}}`),
	delta:    events(`{"type":"response.output_text.delta","delta":%s}`),
	thought:  events(`{"type":"response.reasoning_summary_text.delta","delta":"hm"}`),
	stop:     events(`{"type":"response.completed","response":{"status":"completed","usage":{"total_tokens":12}}}`),
	length:   events(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`),
	midError: events(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"overloaded"}}}`),
	limited:  events(`{"type":"error","code":"rate_limit_exceeded","message":"wait","param":null}`),
	refused: events(`{"type":"response.refusal.delta","delta":"I cannot "}`,
		`{"type":"response.refusal.delta","delta":"help."}`, `{"type":"response.completed","response":{}}`),
	refusalWords: "I cannot help",
	pages:        chatDialect.pages, sends: []string{`"store":false`},
}

const acpChunk = `{"jsonrpc":"2.0","method":"session/update","params":{"update":{"sessionUpdate":"agent_%s_chunk",` +
	`"content":{"type":"text","text":%s}}}}` + "\n"

func dialects() map[string]dialect {
	openRouter, groq, gemini := chatDialect, chatDialect, geminiDialect
	openRouter.pages = map[string]string{
		"": `{"data":[{"id":"a"},{"id":"b"}],` +
			`"links":{"next":"https://elsewhere.invalid/api/v1/models?offset=2"}}`,
		"offset=2": `{"data":[{"id":"c"}],"links":{"next":null}}`,
	}
	groq.midError = events(`{"choices":[],"x_groq":{"error":"overloaded"}}`)
	groq.stop = events(`{"choices":[{"delta":{},"finish_reason":"stop"}],`+
		`"x_groq":{"usage":{"total_tokens":12}}}`, "[DONE]")
	const generates = `"supportedGenerationMethods":["generateContent"]`
	gemini.pages = map[string]string{
		"pageSize=1000": `{"models":[{"name":"models/a",` + generates + `},{"name":"models/embedder"}],` +
			`"nextPageToken":"n+"}`,
		"pageSize=1000&pageToken=n%2B": `{"models":[{"name":"models/b",` + generates + `},` +
			`{"name":"models/c",` + generates + `}]}`,
	}
	ending := func(reason string) string {
		return events(`{"type":"message_delta","delta":{"stop_reason":"`+reason+`"},"usage":{"output_tokens":2}}`,
			`{"type":"message_stop"}`)
	}
	return map[string]dialect{
		"gemini": gemini, "openrouter": openRouter, "groq": groq, Compatible: chatDialect,
		"openai": responsesDialect, "xai": responsesDialect,
		"anthropic": {
			path: "/messages", keyHeader: "X-Api-Key",
			start: events(`{"type":"message_start","message":{"usage":{"input_tokens":10,"output_tokens":1}}}`,
				`{"type":"ping"}`),
			delta: "event: content_block_delta\n" +
				events(`{"type":"content_block_delta","delta":{"type":"text_delta","text":%s}}`),
			thought: events(`{"type":"content_block_delta","delta":{"type":"thinking_delta","thinking":"hm"}}`),
			stop:    ending("end_turn"), length: ending("max_tokens"),
			midError: "event: error\n" +
				events(`{"type":"error","error":{"type":"overloaded_error","message":"overloaded"}}`),
			limited: events(`{"type":"error","error":{"type":"rate_limit_error","message":"wait"}}`),
			refused: events(`{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":`+
				`{"type":"refusal","category":"cyber","explanation":"It could do harm."}}}`, `{"type":"message_stop"}`),
			refusalWords: "It could do harm. (category: cyber)",
			pages: map[string]string{
				"limit=1000":            `{"data":[{"id":"a"},{"id":"b"}],"has_more":true,"last_id":"b"}`,
				"limit=1000&after_id=b": `{"data":[{"id":"c"}],"has_more":false,"last_id":"c"}`,
			},
			sends: []string{`"max_tokens":`, `"system":"Be brief."`},
		},
		Ollama: {
			path: "/api/chat", keyHeader: "Authorization",
			delta:   `{"message":{"role":"assistant","content":%s},"done":false}` + "\n",
			thought: `{"message":{"role":"assistant","content":"","thinking":"hm"},"done":false}` + "\n",
			stop:    `{"done":true,"done_reason":"stop","prompt_eval_count":10,"eval_count":2}` + "\n",
			length:  `{"done":true,"done_reason":"length"}` + "\n", midError: `{"error":"overloaded"}` + "\n",
			limited: `{"error":"429 Too Many Requests"}` + "\n",
			refused: `{"done":true,"done_reason":"content_filter"}` + "\n", refusalWords: "content filter",
			pages: map[string]string{"": `{"models":[{"name":"a"},{"name":"b"},{"name":"c"}]}`},
			sends: []string{`"num_ctx":8192`, `"truncate":false`},
		},
		Copilot: {
			path: "/session/prompt", keyHeader: "Authorization",
			start: fmt.Sprintf(acpChunk, "message", `"Info: Disabled tools: bash"`),
			delta: fmt.Sprintf(acpChunk, "message", "%s"), thought: fmt.Sprintf(acpChunk, "thought", `"hm"`),
			stop:   `{"id":3,"result":{"stopReason":"end_turn"}}` + "\n",
			length: `{"id":3,"result":{"stopReason":"max_tokens"}}` + "\n",
			limited: fmt.Sprintf(acpChunk, "message", `"Error: too many requests"`) +
				`{"id":3,"result":{"stopReason":"end_turn"}}` + "\n",
			refused: `{"id":3,"result":{"stopReason":"refusal"}}` + "\n", refusalWords: "no reason",
			midError: fmt.Sprintf(acpChunk, "message", `"Error: overloaded"`) +
				`{"id":3,"result":{"stopReason":"end_turn"}}` + "\n",
		},
	}
}

func (d dialect) says(text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf(d.delta, quoted)
}

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "copilot" {
		actAsCopilot()
		return
	}
	os.Exit(m.Run())
}

// actAsCopilot is the scripted ACP process. It asks for a tool and a file, and if it is refused both, it passes the
// prompt to the test's server and says whatever that sends.
func actAsCopilot() {
	entries, _ := os.ReadDir(".")
	if !slices.Contains(os.Args, "--available-tools=none") || os.Getenv("COPILOT_ALLOW_ALL") != "" || len(entries) > 0 {
		fmt.Fprintln(os.Stderr, "the tools are on")
		return
	}
	in := bufio.NewReader(os.Stdin)
	read := func() string { line, _ := in.ReadString('\n'); return line }
	read()
	fmt.Println("not JSON\n" + `{"id":1,"result":{"protocolVersion":1}}`)
	read()
	fmt.Println(`{"id":2,"result":{"sessionId":"s","configOptions":[{"category":"mode","options":[{"value":"plan"}]},` +
		`{"category":"model","options":[{"value":"a"},{"value":"b"},{"value":"c"}]}]}}`)
	prompt := read()
	fmt.Println(`{"id":3,"method":"session/request_permission",` +
		`"params":{"options":[{"optionId":"yes","kind":"allow_once"}]}}`)
	fmt.Println(`{"id":"x","method":"fs/read_text_file","params":{"path":"/etc/passwd"}}`)
	if !strings.Contains(read(), `"cancelled"`) || !strings.Contains(read(), `"error"`) {
		return
	}
	req, _ := http.NewRequest(http.MethodPost, os.Getenv("SCRIPT")+"/session/prompt",
		strings.NewReader(prompt+strings.Join(os.Args, " ")))
	req.Header.Set("Authorization", os.Getenv("COPILOT_GITHUB_TOKEN"))
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	resp, err := (&http.Client{CheckRedirect: noRedirect}).Do(req)
	if err != nil {
		return
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(resp.Body)
		message, _ := json.Marshal("HTTP " + resp.Status + " " + string(body))
		fmt.Printf(`{"id":3,"error":{"code":-32603,"message":%s}}`+"\n", message)
	}
	_, _ = io.Copy(os.Stdout, resp.Body)
}
