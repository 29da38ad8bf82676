package plaintext

import "strings"

// minFenceLength is how many backquotes or tildes make a fence in Markdown.
const minFenceLength = 3

// Fence splits a line that opens or closes a Markdown block of code: "```sh" has the marker "```" and the info "sh".
// For any other line both are "".
func Fence(line string) (marker, info string) {
	line = strings.TrimSpace(line)
	for _, sign := range []string{"`", "~"} {
		rest := strings.TrimLeft(line, sign)
		length := len(line) - len(rest)
		// With more backquotes after it, as in ```ls```, it is code within a sentence.
		if length >= minFenceLength && !strings.Contains(rest, "`") {
			return line[:length], strings.TrimSpace(rest)
		}
	}
	return "", ""
}

// ClosesFence reports whether a line ends the block that a marker has opened. It may be longer than that.
func ClosesFence(line, opening string) bool {
	marker, info := Fence(line)
	return strings.HasPrefix(marker, opening) && info == ""
}
