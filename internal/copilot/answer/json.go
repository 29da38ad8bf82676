package answer

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"copsh/internal/plaintext"
)

// The keys under which models put the parts of an explanation, when they answer in JSON.
var (
	errorKeys   = []string{"error"}
	causeKeys   = []string{"cause", "reason", "why", "explanation"}
	fixKeys     = []string{"fix", "fixes", "solution"}
	commandKeys = []string{"command", "commands", "cmd"}
)

// maxFalseStarts limits the braces that open no object, since each may cost a pass over the rest of the answer.
const maxFalseStarts = 32

// Objects returns the JSON objects that stand in an answer, among its prose or in a block.
func Objects(answer string) []json.RawMessage {
	var objects []json.RawMessage
	falseStarts := 0
	for falseStarts < maxFalseStarts {
		at := strings.IndexByte(answer, '{')
		if at < 0 {
			break
		}
		var object json.RawMessage
		if err := json.NewDecoder(strings.NewReader(answer[at:])).Decode(&object); err != nil {
			answer = answer[at+1:]
			falseStarts++
			continue
		}
		objects = append(objects, object)
		answer = answer[at+len(object):]
	}
	return objects
}

// soleObject returns the object that is the substance of an answer, or nil. It starts the answer, or fills its only
// block, or starts a line after some prose. An object in a sentence or in a block of another language is only an
// example.
func soleObject(answer string) map[string]any {
	blocks := Blocks(answer)
	if len(blocks) == 1 && (blocks[0].Language == "json" || blocks[0].Language == "") {
		answer = blocks[0].Code
	}
	if object := leadingObject(answer); object != nil {
		return object
	}
	at := strings.Index(answer, "\n{")
	if at < 0 || len(Blocks(answer)) > 0 {
		return nil
	}
	return leadingObject(answer[at:])
}

// leadingObject returns the object that a text starts with, or nil.
func leadingObject(text string) map[string]any {
	var object map[string]any
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&object); err != nil {
		return nil
	}
	return object
}

// stringsUnder returns the strings that some keys have in decoded JSON, at any depth. A key may be in any case, and
// may have one string or a list of them.
func stringsUnder(value any, keys []string) []string {
	var found []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, stringsUnder(item, keys)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if slices.Contains(keys, strings.ToLower(key)) {
				found = append(found, asStrings(value[key])...)
			}
			found = append(found, stringsUnder(value[key], keys)...)
		}
	}
	return found
}

// asStrings returns a string alone, or the strings in a list.
func asStrings(value any) []string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var texts []string
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Prose returns an answer as Markdown. One in JSON is rewritten under the headings Error, Cause and Fix, with a block
// for each command. Any other stays as it is.
func Prose(answer string) string {
	object := soleObject(answer)
	var parts []string
	addPart := func(heading string, keys []string) {
		if texts := stringsUnder(object, keys); len(texts) > 0 {
			parts = append(parts, "**"+heading+":** "+strings.Join(texts, "\n"))
		}
	}
	addPart("Error", errorKeys)
	addPart("Cause", causeKeys)
	addPart("Fix", fixKeys)
	if len(parts) == 0 {
		return answer
	}
	for _, command := range stringsUnder(object, commandKeys) {
		parts = append(parts, "```sh\n"+command+"\n```")
	}
	return strings.Join(parts, "\n")
}

// Cause returns the line of an explanation that says why, without its heading and its full stop, or "".
func Cause(answer string) string {
	// Matches the text after "Cause:", "2. **Cause:**" or a line "## Cause".
	const causeLine = `(?im)^[#*\s\d.-]*Cause[:*\s]+([^\n]{1,200})`
	return strings.TrimRight(plaintext.FirstMatch(causeLine, Prose(answer)), " .*")
}
