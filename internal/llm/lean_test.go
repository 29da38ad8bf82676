//go:build lean

package llm

var geminiDialect = func() dialect {
	d := chatDialect
	d.path = "/v1beta/openai/chat/completions"
	return d
}()

var geminiOddities []oddity
