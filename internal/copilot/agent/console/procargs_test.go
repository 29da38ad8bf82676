package console

import (
	"encoding/binary"
	"slices"
	"testing"
)

func TestParseProcArgs(t *testing.T) {
	tests := []struct {
		count uint32
		text  string
		want  []string
	}{
		{2, "/bin/zsh\x00\x00\x00\x00-zsh\x00-i\x00HOME=/Users/me\x00", []string{"-zsh", "-i"}},
		{2, "/usr/bin/python3\x00python3\x00\x00HOME=/Users/me\x00", []string{"python3", ""}},
		{3, "/bin/sh\x00sh\x00-", []string{"sh"}},
		{1, "/bin/sh", nil},
	}
	for _, test := range tests {
		raw := append(binary.NativeEndian.AppendUint32(nil, test.count), test.text...)
		if got := parseProcArgs(raw); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
	if got := parseProcArgs(nil); got != nil {
		t.Errorf("a process that has gone: got %q", got)
	}
}
