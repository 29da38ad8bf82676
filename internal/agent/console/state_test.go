package console

import (
	"testing"

	"github.com/creack/pty"
)

func TestTerminalWithoutAShellHasNoForeground(t *testing.T) {
	master, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer terminal.Close()
	c := &Console{master: int(master.Fd())}
	if running := c.foreground(); len(running) > 0 {
		t.Errorf("taken for the foreground: %+v", running)
	}
}
