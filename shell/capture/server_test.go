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

func TestRecorderGivesTheEndSinceAMark(t *testing.T) {
	var r recorder
	r.add([]byte("before"))
	mark := r.total
	r.add([]byte("after"))
	if got := string(r.since(mark)); got != "after" {
		t.Errorf("got %q", got)
	}
	for range 10 {
		r.add([]byte(strings.Repeat("x", len(r.chunk))))
	}
	r.add([]byte("end"))
	if got := string(r.since(mark)); got != strings.Repeat("x", maxOutput-len("end"))+"end" {
		t.Errorf("got %d bytes", len(got))
	}
}
