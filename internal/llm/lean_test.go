//go:build lean

package llm

import "copsh/internal/dev/harness"

var geminiDialect = func() dialect {
	d := chatDialect
	d.path = "/v1beta/openai/chat/completions"
	d.refused, d.refusalWords = harness.Finish("content_filter: PROHIBITED_CONTENT"), "prohibited content"
	d.limited = "[{\n  \"error\": {\n    \"code\": 429,\n    \"message\": \"wait\"\n  }\n}\n]"
	return d
}()

var geminiOddities []oddity
