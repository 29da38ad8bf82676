// Package answer reads what a model has written: its blocks of code, its JSON, and the commands in both.
// Small models keep to no format, so it takes what it can be sure of and leaves the rest.
package answer

import (
	"encoding/json"
	"strings"

	"copsh/internal/plaintext"
)

// Block is a closed block of code.
type Block struct {
	// Info is what follows the opening fence, and Language the first word of that, in lower case.
	Info, Language string
	Code           string
}

// Blocks returns an answer's closed blocks.
func Blocks(answer string) (blocks []Block) {
	var block Block
	var code strings.Builder
	var opening, indent string
	for line := range strings.Lines(answer) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case opening == "":
			// A small model may open a block at the end of a sentence.
			at := max(strings.Index(line, "```"), 0)
			if opening, block.Info = plaintext.Fence(line[at:]); at > 0 && strings.Contains(block.Info, " ") && strings.TrimSpace(line[:at]) != "" {
				opening = ""
			}
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			code.Reset()
		case plaintext.ClosesFence(line, opening):
			block.Language, _, _ = strings.Cut(strings.ToLower(strings.ReplaceAll(block.Info, ":", " ")), " ")
			block.Code = code.String()
			blocks, opening = append(blocks, block), ""
		default:
			code.WriteString(strings.TrimPrefix(line, indent) + "\n")
		}
	}
	return blocks
}

// Objects returns the JSON objects that stand in an answer, be it among prose or in a block.
func Objects(answer string) (objects []json.RawMessage) {
	// Each brace that opens no object may cost a pass over the rest.
	const mostMisses = 32
	for misses := 0; misses < mostMisses; {
		at := strings.IndexByte(answer, '{')
		if at < 0 {
			break
		}
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(answer[at:])).Decode(&object) != nil {
			answer = answer[at+1:]
			misses++
			continue
		}
		objects, answer = append(objects, object), answer[at+len(object):]
	}
	return objects
}
