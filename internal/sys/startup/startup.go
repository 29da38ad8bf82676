// Package startup finds out how the user's start-up files go, by starting a second copsh that reads them and reports.
// copsh doctor and copsh install use it. Start at [Try].
package startup

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"copsh/internal/sys"
)

const (
	timeout           = 30 * time.Second
	maxComplaintLines = 10
	// endMarker starts the last line of a report. Its absence shows that the shell never got through its files.
	endMarker = "start-up files read: "
)

// File is a start-up file that a shell has read, with the time of all that it ran.
type File struct {
	Path string
	Took time.Duration
}

// Trial is what came of starting a shell.
type Trial struct {
	Files []File
	// Complaints are the first few lines that the files wrote to stderr.
	Complaints string
}

// Format returns the report that copsh doctor --startup prints, and that Try reads.
func Format(files []File) string {
	var text strings.Builder
	for _, file := range files {
		fmt.Fprintf(&text, "%v\t%s\n", file.Took.Round(time.Microsecond), file.Path)
	}
	fmt.Fprintf(&text, "%s%d\n", endMarker, len(files))
	return text.String()
}

// Try starts this executable with no terminal and with some flags, which end in c. It returns an error if that shell
// never came to where its prompt would be. mask hides the secrets in what the files complain of.
func Try(ctx context.Context, flags string, environ []string, mask func(string) string) (Trial, error) {
	self, err := os.Executable()
	if err != nil {
		return Trial{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var stdout, stderr bytes.Buffer
	// The echo ends a line that the files have left open.
	cmd := sys.CommandContext(ctx, self, flags, "echo; builtin copsh doctor --startup")
	cmd.Dir = "/"
	cmd.Env = environ
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return sys.SignalGroup(cmd.Process.Pid, syscall.SIGKILL) }
	// A start-up file may leave a daemon that holds the output open.
	cmd.WaitDelay = time.Second
	err = cmd.Run()

	trial := Trial{Files: parseFiles(stdout.String()), Complaints: firstLines(mask(stderr.String()))}
	switch {
	case strings.Contains(stdout.String(), "\n"+endMarker):
		return trial, nil
	case ctx.Err() != nil:
		return trial, fmt.Errorf("copsh %s has not got through the start-up files after %v", flags, timeout)
	case cmd.ProcessState == nil:
		return trial, err
	}
	const message = "copsh %s ended in the start-up files (%v): one runs exit or exec"
	return trial, fmt.Errorf(message, flags, cmd.ProcessState)
}

// parseFiles picks the lines of a report out of whatever else the start-up files have printed.
func parseFiles(output string) []File {
	var files []File
	for line := range strings.SplitSeq(output, "\n") {
		duration, path, _ := strings.Cut(line, "\t")
		took, err := time.ParseDuration(duration)
		// Go writes every duration with a unit that ends in s, though it also reads a bare 0.
		if err == nil && strings.HasSuffix(duration, "s") && path != "" {
			files = append(files, File{Path: path, Took: took})
		}
	}
	return files
}

// firstLines returns the first few different lines of a text that are not empty.
func firstLines(text string) string {
	var lines []string
	seen := map[string]bool{}
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" && !seen[line] && len(lines) < maxComplaintLines {
			seen[line] = true
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
