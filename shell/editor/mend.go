package editor

import (
	"fmt"
	"io"
	"strings"
	_ "unsafe" // for go:linkname

	"github.com/rivo/uniseg"
)

// libraryInput is where the library reads keys. It offers no way to set that, and left to itself it reads past
// Enter, which steals a command's input, and deadlocks on a stray report of the cursor's position.
//
//go:linkname libraryInput github.com/reeflective/readline/internal/core.Stdin
var libraryInput io.ReadCloser

// mend works around the faults of reeflective/readline v1.3.0.
func (e *Editor) mend() {
	libraryInput = e.UI.Keys
	for name, value := range map[string]bool{
		// The probe hangs on a terminal that does not answer, and costs a round trip for each key.
		"cursor-position-probe": false,
		// Without these a character such as é is dropped.
		"convert-meta": false, "input-meta": true, "output-meta": true,
		// Without this pasted lines run.
		"enable-bracketed-paste": true,
	} {
		_ = e.rl.Config.Set(name, value) // it never fails
	}
	insert := e.rl.Keymap.Commands()["self-insert"]
	e.rl.Keymap.Register(map[string]func(){"self-insert": func() {
		// The library moves the cursor by the character's width.
		if key := e.rl.Keys.Caller(); len(key) > 0 && key[0] > 0x7f && uniseg.StringWidth(string(key[0])) != 1 {
			e.rl.Cursor().InsertAt(key[0])
		} else {
			insert()
		}
	}})
	// An unknown key such as F5 would insert its last character.
	e.bind("\x1b[", "skip-csi-sequence")
	e.rl.Hint.SetProvider(e.beforeDrawing)
}

func (e *Editor) bind(key, action string) {
	for _, keymap := range []string{"emacs", "vi-insert"} {
		_ = e.rl.Config.Bind(keymap, key, action, false) // it never fails
	}
}

// beforeDrawing gives no hint. It is the one hook that runs after the prompt and before the line is drawn.
func (e *Editor) beforeDrawing(line []rune, _ int) []rune {
	if e.UI.Prefill != "" {
		line, e.UI.Prefill = []rune(e.UI.Prefill), ""
		e.rl.Line().Set(line...)
		e.rl.Cursor().Set(len(line))
	}
	// Without the probe the library takes a row below the input for granted, and on the bottom row would
	// erase the output above. Scrolling first makes that room.
	rows := 0
	for text := range strings.SplitSeq(string(line), "\n") {
		rows += (uniseg.StringWidth(text)+e.rl.Prompt.LastUsed())/e.UI.Keys.Width() + 1
	}
	fmt.Printf("%s\x1b[%dA", strings.Repeat("\x1bD", rows), rows)
	return nil
}
