package harness

import (
	"strings"
	"testing"
)

func TestCommandsThatStopTheMachineAreStubs(t *testing.T) {
	h := NewHome(t)
	for _, name := range machineStoppers {
		// It is run only once it is known to be the stub.
		path := strings.TrimSpace(h.Prepare("command -v " + name))
		if h.Run("", "cat", path).Stdout != stopperStub {
			t.Fatalf("%s is %s, which is not the stub", name, path)
		}
		h.Run("", path, "--help")
		Equal(t, "the log of "+name, h.Read(name+".log"), "--help\n")
	}
}
