package copsh

import (
	"errors"
	"io"

	"copsh/internal/plaintext"
	"copsh/interp"
)

func isPiped(sh *interp.Shell) bool { return !sh.UnaryTest('t', "0") && sh.Input(0).Fd() >= 0 }

// maxInput bounds what is read from a pipe whole.
const maxInput = 16 << 20

// piped returns what is on stdin, unless that is a terminal. It reports input that is too long.
func piped(sh *interp.Shell) (text string, ok bool) {
	if !isPiped(sh) {
		return "", true
	}
	content, err := io.ReadAll(io.LimitReader(sh.Input(0), maxInput+1))
	switch {
	case err != nil:
		sh.PrintStderr("copsh: cannot read the input: " + interp.ErrorText(err) + "\n")
	case len(content) > maxInput:
		sh.PrintStderr("copsh: the input is longer than 16 MiB; pass it through tail first\n")
	default:
		return plaintext.FromOutput(content), true
	}
	return "", false
}

// editLine reads a line of stdin, with the editor if it can.
func (c *Copilot) editLine(sh *interp.Shell, prompt, initial string, earlier []string) (string, error) {
	if !isPiped(sh) {
		if c.Edit != nil {
			if line, err := c.Edit(sh, prompt, initial, earlier); !errors.Is(err, errors.ErrUnsupported) {
				return line, err
			}
		}
		sh.PrintStderr(prompt)
	}
	line, err := sh.Input(0).ReadUntil(nil, '\n')
	if errors.Is(err, io.EOF) && len(line) > 0 {
		err = nil
	}
	return string(line), err
}
