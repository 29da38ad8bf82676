package plaintext

import "strings"

// Fence splits a line that opens or closes a Markdown block of code. The marker is "" for any other.
func Fence(line string) (marker, info string) {
	line = strings.TrimSpace(line)
	for _, sign := range []string{"`", "~"} {
		if info = strings.TrimLeft(line, sign); len(line)-len(info) >= 3 && !strings.Contains(info, "`") {
			return line[:len(line)-len(info)], strings.TrimSpace(info)
		}
	}
	return "", ""
}

// ClosesFence reports whether a line ends the block that a marker has opened.
func ClosesFence(line, opening string) bool {
	marker, info := Fence(line)
	return strings.HasPrefix(marker, opening) && info == ""
}
