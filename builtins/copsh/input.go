package copsh

import (
	"errors"
	"io"

	"copsh/internal/plaintext"
	"copsh/interp"
)

// maxInput is the limit on input that is read whole.
const maxInput = 16 << 20

// isPiped reports whether stdin is open, and is not a terminal.
func (env Env) isPiped() bool { return !env.Shell.UnaryTest('t', "0") && env.Shell.Input(0).Fd() >= 0 }

// readPiped returns what is on stdin as plain text, or "" if that is a terminal.
func (env Env) readPiped() (string, error) {
	if !env.isPiped() {
		return "", nil
	}
	content, err := io.ReadAll(io.LimitReader(env.Shell.Input(0), maxInput+1))
	if err != nil {
		return "", errors.New("cannot read the input: " + interp.ErrorText(err))
	}
	if len(content) > maxInput {
		return "", errors.New("the input is longer than 16 MiB; pass it through tail first")
	}
	return plaintext.FromOutput(content), nil
}

// editLine reads a line of stdin, with the editor where that is possible.
func (env Env) editLine(prompt, initial string, earlier []string) (string, error) {
	if !env.isPiped() {
		line, err := env.Editor.EditLine(env.Shell, prompt, initial, earlier)
		if !errors.Is(err, errors.ErrUnsupported) {
			return line, err
		}
		env.Shell.PrintStderr(prompt)
	}
	line, err := env.Shell.Input(0).ReadUntil(nil, '\n')
	if errors.Is(err, io.EOF) && len(line) > 0 {
		err = nil
	}
	return string(line), err
}
