// Package answer reads what a model has written: its blocks of code, its JSON, and the commands in both.
// Small models keep to no format, so it takes what it can be sure of and leaves the rest.
//
// Start at [Commands], which picks out the lines that may be offered to the user.
package answer

import (
	"slices"
	"strings"

	"copsh/internal/plaintext"
)

// Block is a Markdown block of code that has both its fences.
type Block struct {
	// Info is what follows the opening fence, and Language the first word of that, in lower case.
	Info, Language string
	Code           string
}

var shellLanguages = []string{"sh", "bash", "shell", "zsh", "console", "shell-session", "terminal"}

// IsShell reports whether a block says that it holds commands.
func (b Block) IsShell() bool { return slices.Contains(shellLanguages, b.Language) }

// Blocks returns the blocks of an answer. One that is not closed is left out, since the answer may have been cut off
// in the middle of a command.
func Blocks(answer string) []Block {
	blocks, _ := readBlocks(answer)
	return blocks
}

// readBlocks returns the blocks that are closed, and then any that is not, or nil.
func readBlocks(answer string) (blocks []Block, unclosed *Block) {
	var marker, info string // of the block that is open; the marker is "" outside a block
	var indent string       // of its opening line, which is removed from its code
	var code strings.Builder
	current := func() Block { return Block{Info: info, Language: languageOf(info), Code: code.String()} }
	for line := range strings.Lines(answer) {
		line = strings.TrimRight(line, "\r\n")
		// The diff of a Markdown file may have a fence as an unchanged line.
		isUnchangedLine := strings.HasPrefix(line, indent+" `") && current().IsDiff()
		switch {
		case marker == "":
			marker, info = openingFence(line)
			indent = strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
			code.Reset()
		case plaintext.ClosesFence(line, marker) && !isUnchangedLine:
			blocks = append(blocks, current())
			marker = ""
		default:
			code.WriteString(strings.TrimPrefix(line, indent) + "\n")
		}
	}
	if marker != "" {
		unclosed = new(current())
	}
	return blocks, unclosed
}

// openingFence is like [plaintext.Fence], but also accepts a fence at the end of a sentence, as in "Fix: ```sh",
// which small models write. If several words follow such a fence, it is only a part of the sentence.
func openingFence(line string) (marker, info string) {
	at := strings.Index(line, "```")
	if at < 0 {
		return plaintext.Fence(line)
	}
	marker, info = plaintext.Fence(line[at:])
	followsProse := strings.TrimSpace(line[:at]) != ""
	if followsProse && strings.Contains(info, " ") {
		return "", ""
	}
	return marker, info
}

// languageOf returns "python" for "Python", "python app.py" and "python:app.py".
func languageOf(info string) string {
	if end := strings.IndexAny(info, " :"); end >= 0 {
		info = info[:end]
	}
	return strings.ToLower(info)
}
