package editor

import (
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
	"copsh/internal/term"
	"copsh/shell/editor/keymap"
)

// terminalKeys are the keys to which stty has given a meaning. One that is undefined is "".
type terminalKeys struct{ endOfFile, interrupt, erase, eraseWord, kill, literalNext string }

// readTerminalKeys returns the terminal's keys. Without bind-tty-special-chars only two of them count.
func (e *editor) readTerminalKeys() terminalKeys {
	modes, _ := sys.TerminalModes(syscall.Stdin) // after an error they are all undefined
	key := func(index int) string {
		const undefinedOnLinux, undefinedOnDarwin = 0, 0xff
		if c := modes.Cc[index]; c != undefinedOnLinux && c != undefinedOnDarwin {
			return string([]byte{c})
		}
		return ""
	}
	if !e.keys.On("bind-tty-special-chars") {
		return terminalKeys{endOfFile: key(unix.VEOF), interrupt: key(unix.VINTR)}
	}
	return terminalKeys{
		endOfFile:   key(unix.VEOF),
		interrupt:   key(unix.VINTR),
		erase:       key(unix.VERASE),
		eraseWord:   key(unix.VWERASE),
		kill:        key(unix.VKILL),
		literalNext: key(unix.VLNEXT),
	}
}

// bindIn gives the keys their meanings in a keymap. As in bash, that overrides a function that the user has bound to
// one. A macro, a shell command and a prefix such as Ctrl-X stay.
func (t terminalKeys) bindIn(name string, keys keymap.Keys) {
	// Ctrl-C goes on working beside it.
	if t.interrupt != "" && t.interrupt != term.KeyCtrlC {
		keys[t.interrupt] = keymap.Macro + term.KeyCtrlC
	}
	if name == keymap.ViCommand {
		return
	}
	eraseWord := "unix-word-rubout"
	if name == keymap.ViInsert {
		eraseWord = "vi-unix-word-rubout"
	}
	bind := func(key, function string) {
		isUsers := strings.HasPrefix(keys[key], keymap.Macro) || strings.HasPrefix(keys[key], keymap.Command)
		if key != "" && !isUsers && !isPrefix(key, keys) {
			keys[key] = function
		}
	}
	bind(t.erase, "backward-delete-char")
	bind(t.kill, "unix-line-discard")
	bind(t.literalNext, "quoted-insert")
	bind(t.eraseWord, eraseWord)
}

func isPrefix(key string, keys keymap.Keys) bool {
	for sequence := range keys {
		if sequence != key && strings.HasPrefix(sequence, key) {
			return true
		}
	}
	return false
}

// endsInput reports whether a key means the end of input. Whatever it is bound to, it does on an empty last row.
func (e *editor) endsInput(key string) bool {
	return key == e.terminalKeys.endOfFile && !e.nextArgument.begun && e.rowStart() == e.length()
}
