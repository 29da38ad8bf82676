package copsh

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"copsh/internal/plaintext"
	"copsh/interp"
)

const (
	// maxInput is the limit on input that is read whole.
	maxInput = 16 << 20
	// silenceBeforeNotice is how long stdin may be silent before the user is told that it is being waited for.
	silenceBeforeNotice = 2 * time.Second
)

// What each subcommand says while nothing comes on stdin. ssh, CI and editors leave it open with nothing to send.
const (
	waitingForInput   = "waiting for input on stdin; if there is none, add </dev/null"
	waitingForOutput  = "waiting for the failure's output on stdin; if there is none, add </dev/null"
	waitingForKey     = "waiting for the key on stdin; to type it, run this on a terminal, as with ssh -t"
	waitingForMessage = "waiting for a message on stdin; to type one, run this on a terminal, as with ssh -t"
	waitingForEnd     = "waiting for the input on stdin to end; if it never does, pass it through head or timeout"
)

// isPiped reports whether stdin is anything but a terminal.
func (env Env) isPiped() bool { return !env.Shell.UnaryTest('t', "0") }

// canReadStdin is false if stdin is closed, or is open only for writing, as nohup leaves it.
func (env Env) canReadStdin() bool {
	flags, err := unix.FcntlInt(uintptr(env.Shell.Input(0).Fd()), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_ACCMODE != unix.O_WRONLY
}

// hasInput reports whether stdin is something to read to its end, such as a pipe or a file.
func (env Env) hasInput() bool { return env.isPiped() && env.canReadStdin() }

// stdinReader reads stdin for as long as that takes, since a slow program may be writing it. After a silence it says
// once that it is waiting. Ctrl-C ends the wait as it ends the builtin read.
type stdinReader struct {
	sh     *interp.Shell
	input  *interp.Input
	notice string // "" once it has been shown
}

func (env Env) newStdinReader(notice string) *stdinReader {
	return &stdinReader{sh: env.Shell, input: env.Shell.Input(0), notice: notice}
}

// Read implements [io.Reader].
func (r *stdinReader) Read(p []byte) (n int, err error) {
	err = r.withNotice(func() (err error) {
		n, err = r.input.Read(p)
		return err
	})
	if r.notice != "" {
		r.notice = waitingForEnd
	}
	return n, err
}

// readLine reads no further than a newline, and leaves the rest for the next call.
func (r *stdinReader) readLine() (line []byte, err error) {
	err = r.withNotice(func() (err error) {
		line, err = r.input.ReadUntil(line, '\n')
		return err
	})
	return line, err
}

// withNotice makes a read. If that takes long, it shows the notice and makes the read again, with no deadline.
func (r *stdinReader) withNotice(read func() error) error {
	if r.notice == "" {
		return read()
	}
	r.input.Deadline = time.Now().Add(silenceBeforeNotice)
	err := read()
	r.input.Deadline = time.Time{}
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	printError(r.sh, r.notice)
	r.notice = ""
	return read()
}

// readPiped returns what is on stdin as plain text, or "" if that is a terminal or cannot be read from.
func (env Env) readPiped(notice string) (string, error) {
	if !env.hasInput() {
		return "", nil
	}
	content, err := io.ReadAll(io.LimitReader(env.newStdinReader(notice), maxInput+1))
	if err != nil {
		return "", readError(err)
	}
	if len(content) > maxInput {
		return "", errors.New("the input is longer than 16 MiB; pass it through tail first")
	}
	return plaintext.FromOutput(content), nil
}

func readError(err error) error { return errors.New("cannot read the input: " + interp.ErrorText(err)) }

// editLine reads a line of stdin, with the editor where that is possible. At the end of the input it returns [io.EOF].
func (env Env) editLine(prompt, initial string, earlier []string) (string, error) {
	if !env.hasInput() {
		line, err := env.Editor.EditLine(env.Shell, prompt, initial, earlier)
		if !errors.Is(err, errors.ErrUnsupported) {
			return line, err
		}
		env.Shell.PrintStderr(prompt)
	}
	return env.readLine("")
}

// readMessage reads the next message of a chat.
func (env Env) readMessage(prompt string, earlier []string) (string, error) {
	switch {
	case !env.isPiped():
		return env.editLine(prompt, "", earlier)
	case len(earlier) == 0:
		return env.readLine(waitingForMessage)
	}
	// A program that has sent one message may take its time over the next.
	return env.readLine("")
}

// readLine reads a line of stdin. The notice is for a silence, and may be "".
func (env Env) readLine(notice string) (string, error) {
	if !env.canReadStdin() {
		return "", io.EOF
	}
	line, err := env.newStdinReader(notice).readLine()
	switch {
	case err == nil, errors.Is(err, io.EOF) && len(line) > 0:
		return string(line), nil
	case errors.Is(err, io.EOF):
		return "", io.EOF
	}
	return "", readError(err)
}
