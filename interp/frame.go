package interp

import (
	"fmt"
	"slices"
	"strconv"

	"copsh/interp/vars"
)

// frame is an entry of the call stack: a running function, sourced file or script.
type frame struct {
	name       string // that of the function, or "source" or "main"
	file       string // where its code comes from
	line       int    // the line that it was called from
	isFunction bool
	args       []string // only kept under extdebug, for $BASH_ARGV
	// statusBeforeReturn is $? when return was called, which is what the RETURN trap sees.
	statusBeforeReturn int
}

// callStack is the running functions and files, the innermost last.
type callStack []frame

// top returns the innermost frame. The stack must not be empty.
func (s callStack) top() *frame { return &s[len(s)-1] }

// currentFile returns the file of the running code, or "" outside any function or file.
func (s callStack) currentFile() string {
	if len(s) == 0 {
		return ""
	}
	return s.top().file
}

// canReturn reports whether a function or a sourced file is running.
func (s callStack) canReturn() bool {
	return slices.ContainsFunc(s, func(f frame) bool { return f.isFunction || f.name == "source" })
}

// RunsUsersCommand reports whether this is an interactive shell, outside any file that it sources. Only then does bash
// apply autocd and cdspell.
func (sh *Shell) RunsUsersCommand() bool {
	inFile := slices.ContainsFunc(sh.frames, func(f frame) bool { return !f.isFunction })
	return sh.Interactive() && !inFile
}

// functionDepth returns how many functions are running.
func (s callStack) functionDepth() int {
	depth := 0
	for _, f := range s {
		if f.isFunction {
			depth++
		}
	}
	return depth
}

// arrayOf returns an array of one field of each frame, the innermost first.
func (s callStack) arrayOf(field func(frame) string) vars.Variable {
	values := make([]string, 0, len(s))
	for _, f := range slices.Backward(s) {
		values = append(values, field(f))
	}
	return vars.List(values)
}

// defaultSourceName returns the name that $BASH_SOURCE gives to commands that come from no file.
func (sh *Shell) defaultSourceName() string {
	if sh.inputFlag == "c" {
		return "environment"
	}
	return "main"
}

func (sh *Shell) pushFrame(f frame, args []string) {
	sh.increaseDepth()
	f.line = sh.line
	if sh.opts[optExtdebug] {
		f.args = slices.Clone(args)
	}
	sh.frames = append(sh.frames, f)
}

func (sh *Shell) popFrame() {
	sh.frames = sh.frames[:len(sh.frames)-1]
	sh.depth--
}

// caller prints where the running function was called from, as "line file". `caller n` goes n frames further out, and
// prints "line function file".
func caller(sh *Shell, args []string) int {
	if sh.handleHelpOption(args) {
		return 2
	}
	top := len(sh.frames) - 1
	if top < 0 {
		return 1
	}
	_, args, ok := sh.ParseFlags(args, "")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		file := "NULL"
		if top > 0 {
			file = sh.frames[top-1].file
		}
		return sh.Print("caller", fmt.Sprintf("%d %s\n", sh.frames[top].line, file))
	}
	n, err := strconv.Atoi(args[0])
	if err != nil {
		sh.Errorf("caller: %s: invalid number", args[0])
		return sh.Usage("caller")
	}
	if n < 0 || n >= top {
		return 1
	}
	above := sh.frames[top-n-1]
	return sh.Print("caller", fmt.Sprintf("%d %s %s\n", sh.frames[top-n].line, above.name, above.file))
}
