package sys

import (
	"syscall"
	"testing"

	"copsh/internal/sys/pty"
)

func TestHangupIsToldFromAKey(t *testing.T) {
	for _, goos := range []string{"linux", "darwin"} {
		master, slave, err := pty.Open()
		if err != nil {
			t.Fatal(err)
		}
		fd := int(slave.Fd())
		_, _ = master.WriteString("\x04")
		Ready(fd, false, Forever)
		if hasHungUp(goos, fd) {
			t.Errorf("%s: Ctrl-D is taken for a hangup", goos)
		}
		_ = master.Close()
		if !hasHungUp(goos, fd) {
			t.Errorf("%s: the hangup is missed", goos)
		}
		_ = slave.Close()
	}
}

func TestTakeKeysIncludesTheUnfinishedLine(t *testing.T) {
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer slave.Close()
	fd := int(slave.Fd())
	_, _ = master.WriteString("one\rtw")
	Ready(fd, false, Forever)
	if got := string(TakeKeys(fd)); got != "one\ntw" {
		t.Errorf("got %q", got)
	}
	if modes, _ := TerminalModes(fd); modes.Lflag&syscall.ICANON == 0 {
		t.Error("the terminal's modes were not restored")
	}
}
