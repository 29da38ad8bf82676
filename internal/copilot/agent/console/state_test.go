package console

import (
	"bufio"
	"os/exec"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys"
	"copsh/internal/sys/pty"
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

// Keys for a nested copsh are commands, and must not pass for answers to the program that its relay shows.
func TestANamesakesRelayIsTheForeground(t *testing.T) {
	harness.Need(t, "/proc/self/environ")
	namesake := "env -i " + sys.NamesakeVariable + "=sleep /bin/sh -c 'echo started; read line'; :"
	relay := exec.Command("/bin/sh", "-mc", namesake)
	master, err := pty.Start(relay, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(master).ReadString('\n')
	c := &Console{master: int(master.Fd())}
	running := c.foreground()
	if len(running) != 1 || running[0].pid != relay.Process.Pid {
		t.Errorf("got %+v, want only process %d", running, relay.Process.Pid)
	}
	_ = master.Close()
	_ = relay.Wait()
}
