package copsh

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"time"

	"copsh/internal/plaintext"
	"copsh/internal/sys"
	"copsh/interp"
)

// StartupFile is one that a shell has read, with the time of all that it ran.
type StartupFile struct {
	Path string
	Took time.Duration
}

const startupEnd = "start-up files read: "

func (c *Copilot) printStartup(sh *interp.Shell) int {
	text := ""
	for _, f := range c.Startup {
		text += fmt.Sprintf("%v\t%s\n", f.Took.Round(time.Microsecond), f.Path)
	}
	return sh.Print("copsh", fmt.Sprintf("%s%s%d\n", text, startupEnd, len(c.Startup)))
}

// tryStarting starts another copsh with some flags and no terminal. It returns the files that this read and what
// they complained of, and an error if it never came to where its prompt would be.
func (c *Copilot) tryStarting(sh *interp.Shell, flags string) (files []StartupFile, complaints string, err error) {
	const patience = 30 * time.Second
	self, err := os.Executable()
	if err != nil {
		return nil, "", err
	}
	var stdout, stderr bytes.Buffer
	err = c.interruptible(sh, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		cmd := sys.CommandContext(ctx, self, flags, "echo; builtin copsh doctor --startup")
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = "/", sh.Environ(), &stdout, &stderr
		// A start-up file may leave a daemon that holds the output.
		cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
		cmd.Cancel = func() error { return sys.SignalGroup(cmd.Process.Pid, syscall.SIGKILL) }
		switch err := cmd.Run(); {
		case strings.Contains(stdout.String(), "\n"+startupEnd):
			return nil
		case ctx.Err() != nil:
			return fmt.Errorf("copsh %s has not got through the start-up files after %v", flags, patience)
		case cmd.ProcessState == nil:
			return err
		}
		return fmt.Errorf("copsh %s ended in the start-up files (%v): one runs exit or exec", flags, cmd.ProcessState)
	})
	for _, m := range regexp.MustCompile(`(?m)^([\d.]+[a-zµ][\w.µ]*)\t(.+)$`).FindAllStringSubmatch(stdout.String(), -1) {
		if took, err := time.ParseDuration(m[1]); err == nil {
			files = append(files, StartupFile{m[2], took})
		}
	}
	const mostLines = 10
	lines := plaintext.AllMatches(`(?m)^(.+)$`, secretsOf(sh).Mask(stderr.String()))
	return files, strings.Join(lines[:min(len(lines), mostLines)], "\n"), err
}
