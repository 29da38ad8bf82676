package term

import (
	"strings"
	"unicode"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
)

// sendsLines reports whether the terminal edits a line itself and sends it whole, as an editor's shell window does.
// Such a terminal cannot send one key, so every question takes a line there.
func (u *UI) sendsLines() bool { return u.Keys != nil && (!u.Keys.Redraws || u.Keys.NoEditor) }

// beginLineQuestion is beginQuestion for a terminal that sends lines. The terminal goes on editing and echoing, and
// Ctrl-C ends the line in place of sending a signal.
func (u *UI) beginLineQuestion() (restore func(), err error) {
	fd := u.Keys.fd()
	saved, err := sys.TerminalModes(fd)
	if err != nil {
		return nil, err
	}
	u.Keys.hold(string(sys.TakeKeys(fd)))

	modes := saved
	if wasRaw := modes.Lflag&unix.ICANON == 0; wasRaw {
		modes.Lflag |= unix.ICANON | unix.ECHO
		modes.Iflag |= unix.ICRNL
		modes.Oflag |= unix.OPOST
	}
	modes.Lflag &^= unix.ISIG
	modes.Cc[unix.VEOL] = KeyCtrlC[0]
	return func() { _ = sys.SetTerminalModes(fd, saved) }, sys.SetTerminalModes(fd, modes)
}

// readAnswerLine reads the rest of a line that starts with some text, and leaves the cursor on a new row unless
// Ctrl-C has ended it. end is [KeyEnter], or else the key that has no part in a plain line.
func (u *UI) readAnswerLine(start string) (text, end string) {
	u.print(start)
	if u.sendsLines() {
		text, end = u.readSentLine()
		return start + text, end
	}
	text = start
	for {
		key := u.Keys.readAnswer()
		if !isTextKey(key) {
			u.print(echoOfEnd(key))
			return text, key
		}
		before := text
		text = editText(text, key)
		u.echoEdit(before, text)
	}
}

func echoOfEnd(key string) string {
	if key == KeyCtrlC {
		return "^C"
	}
	return "\r\n"
}

// readSentLine reads a line that the terminal has edited and echoed. Ctrl-D or a terminal that has gone ends it too.
func (u *UI) readSentLine() (text, end string) {
	var line strings.Builder
	for {
		b, err := u.Keys.readByte()
		switch {
		case err != nil:
			u.print("\n")
			return line.String(), KeyCtrlD
		case b == KeyCtrlC[0]:
			return line.String(), KeyCtrlC
		case b == '\n':
			return strings.TrimSuffix(line.String(), "\r"), KeyEnter
		}
		line.WriteByte(b)
	}
}

// readSentPassword is readSentLine with the terminal's echo off. The question has to restore the modes.
func (u *UI) readSentPassword(prompt string) (text, end string) {
	if modes, err := sys.TerminalModes(u.Keys.fd()); err == nil {
		modes.Lflag &^= unix.ECHO
		_ = sys.SetTerminalModes(u.Keys.fd(), modes)
	}
	u.print(prompt)
	defer u.print("\n")
	return u.readSentLine()
}

// unfinishedLine returns the last of the held keys, which start a line that was being typed, if that is plain text.
func (k *Keyboard) unfinishedLine() string {
	held := string(k.held)
	start := strings.LastIndexAny(held, KeyEnter+KeyNewline) + 1
	if strings.ContainsFunc(held[start:], unicode.IsControl) {
		return ""
	}
	return held[start:]
}

// TakeHeldLine removes the first of the held lines, for a caller that reads lines without the editor. It reports false
// if no whole line of plain text is held. The keyboard may be nil.
func (k *Keyboard) TakeHeldLine() (line string, ok bool) {
	if k == nil {
		return "", false
	}
	held := string(k.held)
	end := strings.IndexAny(held, KeyEnter+KeyNewline)
	// A paste starts with an escape, and none of its lines may run until the user has pressed Enter.
	if end < 0 || strings.Contains(held[:end], KeyEscape) {
		return "", false
	}
	k.held = k.held[end+1:]
	return held[:end], true
}
