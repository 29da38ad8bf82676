package interp

import (
	"fmt"
	"slices"
	"strconv"

	"copsh/interp/vars"
)

// frame is an entry of the call stack: a running function, sourced file or script.
// Its fields are exported so that package wire can send it to another process.
type frame struct {
	Name     string // that of the function, or "source" or "main"
	File     string // where its code comes from
	Line     int    // the line that it was called from
	Function bool
	Args     []string // only kept under extdebug, for $BASH_ARGV
	// StatusBeforeReturn is $? when return was called, which is what the RETURN trap sees.
	StatusBeforeReturn int
}

// currentFile returns the file of the running code, or "" outside any function or file.
func (sh *Shell) currentFile() string {
	if len(sh.frames) == 0 {
		return ""
	}
	return sh.frames[len(sh.frames)-1].File
}

// topFile returns the name that $BASH_SOURCE gives to commands that come from no file.
func (sh *Shell) topFile() string {
	if sh.source == "c" {
		return "environment"
	}
	return "main"
}

func (sh *Shell) pushFrame(f frame, args []string) {
	sh.descend()
	f.Line = sh.line
	if sh.opts[optExtdebug] {
		f.Args = slices.Clone(args)
	}
	sh.frames = append(sh.frames, f)
}

func (sh *Shell) topFrame() *frame { return &sh.frames[len(sh.frames)-1] }

func (sh *Shell) popFrame() {
	sh.frames = sh.frames[:len(sh.frames)-1]
	sh.depth--
}

// canReturn reports whether a function or a sourced file is running.
func (sh *Shell) canReturn() bool {
	return slices.ContainsFunc(sh.frames, func(f frame) bool { return f.Function || f.Name == "source" })
}

// functionDepth returns how many functions are running.
func (sh *Shell) functionDepth() int {
	depth := 0
	for _, f := range sh.frames {
		if f.Function {
			depth++
		}
	}
	return depth
}

// stack returns an array of one field of each frame, the innermost first.
func (sh *Shell) stack(field func(frame) string) vars.Variable {
	values := make([]string, 0, len(sh.frames))
	for _, f := range slices.Backward(sh.frames) {
		values = append(values, field(f))
	}
	return vars.List(values)
}

// funcname returns $FUNCNAME, which is only set inside a function.
func (sh *Shell) funcname() vars.Variable {
	if sh.functionDepth() == 0 {
		v := vars.List(nil)
		v.Holds = vars.HoldsNothing
		return v
	}
	return sh.stack(func(f frame) string { return f.Name })
}

// argumentCounts returns $BASH_ARGC.
func (sh *Shell) argumentCounts() vars.Variable {
	if !sh.opts[optExtdebug] {
		return vars.List(nil)
	}
	return sh.stack(func(f frame) string { return strconv.Itoa(len(f.Args)) })
}

// argumentStack returns $BASH_ARGV: the arguments of all frames, starting with the last of the innermost.
func (sh *Shell) argumentStack() vars.Variable {
	var args []string
	for _, f := range sh.frames {
		args = append(args, f.Args...)
	}
	slices.Reverse(args)
	return vars.List(args)
}

// caller prints where the running function was called from, as "line file". `caller n` goes n frames further out, and
// prints "line function file".
func caller(sh *Shell, args []string) int {
	if sh.askedForHelp(args) {
		return 2
	}
	top := len(sh.frames) - 1
	if top < 0 {
		return 1
	}
	_, args, ok := sh.Flags(args, "")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		file := "NULL"
		if top > 0 {
			file = sh.frames[top-1].File
		}
		return sh.Print("caller", fmt.Sprintf("%d %s\n", sh.frames[top].Line, file))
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
	return sh.Print("caller", fmt.Sprintf("%d %s %s\n", sh.frames[top-n].Line, above.Name, above.File))
}
