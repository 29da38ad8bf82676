package capture

import (
	"math"
	"strings"
	"testing"
)

func TestDarwinsAddressIsAFileThatFitsASocket(t *testing.T) {
	const maxPath = 103 // sun_path, less its NUL
	// Darwin's dev_t is signed, so a large one arrives with all of its high bits set.
	name := address("darwin", math.MaxInt32, math.MaxUint64, math.MaxUint64)
	if !strings.HasPrefix(name, "/") || len(name) > maxPath {
		t.Errorf("got %q", name)
	}
}
