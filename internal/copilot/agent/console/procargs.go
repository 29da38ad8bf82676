package console

import (
	"encoding/binary"
	"strings"
)

// parseProcArgs returns the arguments in Darwin's kern.procargs2. That has their count, the program's path, NULs for
// padding, and then the arguments and the environment, each ended by a NUL. An argument may be empty.
func parseProcArgs(raw []byte) []string {
	const countSize = 4
	if len(raw) < countSize {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(raw))
	_, afterPath, _ := strings.Cut(string(raw[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(afterPath, "\x00"), "\x00")
	// The last is what follows the last NUL.
	return words[:min(count, len(words)-1)]
}
