package pty_test

import (
	"io"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/sys/pty"
)

func TestStartGivesAControllingTerminalOfThatSize(t *testing.T) {
	cmd := exec.Command("/bin/sh", "-c", "stty size </dev/tty")
	master, err := pty.Start(cmd, 91, 17)
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	output, _ := io.ReadAll(master) // on Linux the end is an error
	err = cmd.Wait()
	if err != nil || string(output) != "17 91\r\n" {
		t.Errorf("got %q, %v", output, err)
	}
}

// The collector shrinks a stack that is mostly unused, and so moves it, at whatever point the goroutine has reached.
func TestTheTwoSidesBelongTogetherWhileStacksMove(t *testing.T) {
	go func() {
		for t.Context().Err() == nil {
			runtime.GC()
		}
	}()
	deadline := time.Now().Add(time.Second)
	for round := 0; time.Now().Before(deadline); round++ {
		growStack(5000)
		master, slave, err := pty.Open()
		if err != nil {
			t.Fatal(err)
		}
		columns := 1000 + round%1000
		_ = pty.SetSize(master, columns, 1)
		size, err := unix.IoctlGetWinsize(int(slave.Fd()), unix.TIOCGWINSZ)
		master.Close()
		slave.Close()
		if err != nil || int(size.Col) != columns {
			t.Fatalf("%s is not the master's slave: its size is %v, %v", slave.Name(), size, err)
		}
	}
}

func growStack(depth int) {
	if depth > 0 {
		growStack(depth - 1)
	}
}
