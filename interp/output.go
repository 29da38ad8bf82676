package interp

import (
	"errors"
	"io"
	"syscall"
	"unsafe"

	"copsh/interp/proc"
)

// file returns what one of the shell's descriptors is open on, or nil. The numbers are those that the script sees,
// which need not be those of the process.
func (sh *Shell) file(fd int) *proc.File { return sh.proc.Files.Get(fd) }

// setFile puts a file at one of the shell's descriptors. A nil file closes it.
func (sh *Shell) setFile(fd int, f *proc.File) { sh.proc.Files.Set(fd, f) }

// pipe makes a pipe, or else aborts the command line.
func (sh *Shell) pipe() (reader, writer *proc.File) {
	reader, writer, err := proc.Pipe()
	sh.abortOnError(err)
	return reader, writer
}

// PinStandardFiles keeps the process's first three descriptors as they are, whatever exec does with the shell's.
func (sh *Shell) PinStandardFiles() { sh.proc.Files.PinStandard() }

// Write writes the output of a builtin to stdout, and returns 0. If that fails it reports the error under the builtin's
// name, and returns 1. A closed pipe acts as SIGPIPE would.
func (sh *Shell) Write(builtin string, p []byte) int {
	err := sh.proc.Write(sh.file(1), p)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, syscall.EPIPE):
		sh.handleBrokenPipe()
	case errors.Is(err, syscall.EINTR) && sh.traps.isSet(trapExit) && sh.proc.HasFatalSignal():
		// The EXIT trap has to wait until the redirection is undone, or its own output would block there too.
		return 1
	case errors.Is(err, syscall.EINTR):
		sh.pollInterrupt()
	}
	return sh.Errorf("%s: write error: %s", builtin, ErrorText(err))
}

// Print is Write for a string, which it does not copy.
func (sh *Shell) Print(builtin, s string) int {
	return sh.Write(builtin, unsafe.Slice(unsafe.StringData(s), len(s)))
}

// PrintStderr writes to stderr, and ignores any error, since there is nowhere to report it.
func (sh *Shell) PrintStderr(s string) {
	// A zero Shell, as a fuzz target has, belongs to no process.
	if sh.proc != nil {
		_ = sh.proc.Write(sh.file(2), []byte(s))
	}
}

// Writer returns one of the shell's descriptors as a writer.
func (sh *Shell) Writer(fd int) io.Writer { return fileWriter{process: sh.proc, file: sh.file(fd)} }

type fileWriter struct {
	process *proc.Process
	file    *proc.File
}

func (w fileWriter) Write(p []byte) (int, error) {
	if err := w.process.Write(w.file, p); err != nil {
		return 0, err
	}
	return len(p), nil
}
