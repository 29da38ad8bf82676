//go:build !lean

package llm

import _ "copsh/internal/llm/gemini/sdk"

var geminiDialect = dialect{
	path: "/v1beta/models/small:streamGenerateContent", keyHeader: "X-Goog-Api-Key", start: `[{"modelVersion":"small"}`,
	delta:    ",\r\n" + `{"candidates":[{"content":{"role":"model","parts":[{"text":%s}]}}]}`,
	thought:  `,{"candidates":[{"content":{"parts":[{"text":"hm","thought":true},{"thoughtSignature":"c2ln"}]}}]}`,
	stop:     `,{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"totalTokenCount":12}}]`,
	length:   `,{"candidates":[{"finishReason":2}]}]`,
	midError: `,{"error":{"code":500,"message":"overloaded"}}]`,
	limited:  `,{"error":{"code":429,"message":"wait","status":"RESOURCE_EXHAUSTED"}}]`,
	refused:  `,{"candidates":[{"finishReason":8}]}]`, refusalWords: "prohibited content",
	sends: []string{`"model"`},
}

var geminiOddities = []oddity{
	{"gemini", 200, `[{"promptFeedback":{"blockReason":"SAFETY"}}]`, "safety filter blocked"},
	{"gemini", 200, `[{"promptFeedback":{"blockReason":4}}]`, "prohibited content"},
	{"gemini", 200, `[{"promptFeedback":{"blockReason":99}}]`, "content filter blocked"},
	{"gemini", 200, `[{"candidates":[{"finishReason":4}]}]`, "recitation of published text"},
	{"gemini", 200, `[{"candidates":[{"finishReason":"SPII","finishMessage":"No."}]}]`, "personal information (No.)"},
	{"gemini", 200, `[{"candidates":[{"finishReason":10}]}]`, "cut off (finish reason: MALFORMED_FUNCTION_CALL)"},
	{"gemini", 200, "<html>", "not one of Gemini's"},
	{"gemini", 200, `[{"candidates":[{"content":{"parts":[{"text":"rm -rf "}]}}]}]`, "cut off"},
}
