package interp

import (
	"errors"
	"slices"
	"strings"
	"syscall"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// RunString runs the argument of -c. Its last command may replace the process.
func (sh *Shell) RunString(source string) {
	sh.define("BASH_EXECUTION_STRING", vars.Text(source), 0)
	lines, left := parse.LinesOf(source), len(strings.TrimRight(source, " \t\n"))
	sh.atEnd = func() bool { return left <= 0 && !sh.interactive }
	sh.top(func() {
		sh.readAndRun(func() string {
			line := lines()
			left -= len(line)
			return line
		}, 1, script)
	})
}

// RunInput runs the commands on stdin, and leaves to them what follows each.
func (sh *Shell) RunInput() {
	sh.top(func() {
		sh.readAndRun(func() string {
			line, err := sh.Input(0).ReadUntil(nil, '\n')
			if err == nil {
				line = append(line, '\n')
			}
			return strings.ReplaceAll(string(line), "\x00", "")
		}, 1, script)
	})
}

// RunScript runs a script file, which is looked for in $PATH if it is not here.
func (sh *Shell) RunScript(path, shellName string) {
	if sh.fileKind(path) == 0 && sh.SearchPath(path) != "" {
		path = sh.SearchPath(path)
	}
	source, err := sh.readSource(path)
	if isBinaryError(err) || errors.Is(err, syscall.EISDIR) {
		// Bash has opened these, and has taken their name by then.
		shellName = path
	}
	if err != nil {
		sh.PrintStderr(shellName + ": " + path + ": " + ErrorText(err) + "\n")
		sh.status = 126
		if errors.Is(err, syscall.ENOENT) {
			sh.status = 127
		}
		return
	}
	sh.top(func() {
		sh.pushFrame(frame{Name: "main", File: path}, sh.params)
		sh.readAndRun(parse.LinesOf(source), 1, script)
	})
}

// RunStartupFile runs a file such as ~/.bashrc, and reports whether it exists.
func (sh *Shell) RunStartupFile(path string) bool {
	if sh.ended || sh.fileKind(path) == 0 {
		return false
	}
	sh.RunHookFunc(func() { sh.sourceFile("", path, nil) })
	return true
}

// RunHook runs commands on the shell's own behalf, such as $PROMPT_COMMAND. $? stays as it was.
func (sh *Shell) RunHook(source string) {
	defer sh.KeepStatus()()
	sh.RunHookFunc(func() { sh.readAndRun(parse.LinesOf(source), 1, nested) })
}

// KeepStatus returns a function that puts back what the last command left: $?, $PIPESTATUS and $_.
func (sh *Shell) KeepStatus() (restore func()) {
	status, pipeStatus, lastArg := sh.status, slices.Clone(sh.pipeStatus), sh.lastArg
	return func() {
		if !sh.ended {
			sh.status, sh.pipeStatus, sh.lastArg = status, pipeStatus, lastArg
		}
	}
}

// RunLogoutFile runs a file after exit has ended a login shell. The status stays that of exit.
func (sh *Shell) RunLogoutFile(path string) {
	status := sh.status
	sh.ended = false
	sh.RunStartupFile(path)
	sh.status, sh.ended = status, true
}

func eval(sh *Shell, args []string) int {
	_, operands, ok := sh.Flags(args, "")
	if !ok {
		return 2
	}
	if !sh.evalSource(strings.Join(operands, " ")) {
		return sh.sourceFailure(sh.status)
	}
	return sh.status
}

// Eval runs commands from inside a builtin, and returns their status.
func (sh *Shell) Eval(source string) int {
	sh.evalSource(source)
	return sh.status
}

// evalSource reports false if the commands have a syntax error.
func (sh *Shell) evalSource(source string) bool {
	command := sh.command
	sh.evals++
	parsed := sh.readAndRun(parse.LinesOf(source), sh.line, evaluated)
	sh.evals--
	sh.command = command
	return parsed
}

// Call runs a function from inside a builtin, and returns its status. args starts with its name.
func (sh *Shell) Call(args []string) int {
	if f := sh.functions.entries[args[0]]; f != nil {
		return sh.call(f, args)
	}
	return sh.Errorf("%s: function not found", args[0])
}
