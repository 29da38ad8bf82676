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
	sh.defineGlobal("BASH_EXECUTION_STRING", vars.Text(source), 0)
	lines := parse.LinesOf(source)
	unread := len(strings.TrimRight(source, " \t\n"))
	nextLine := func() string {
		line := lines()
		unread -= len(line)
		return line
	}
	sh.atEndOfInput = func() bool { return unread <= 0 && !sh.interactive }
	sh.runTopLevel(func() { sh.readAndRun(nextLine, 1, fromScript) })
}

// RunInput runs the commands on stdin. It never reads ahead, so that a command such as read gets the next line.
func (sh *Shell) RunInput() {
	nextLine := func() string {
		line, err := sh.Input(0).ReadUntil(nil, '\n')
		if err == nil {
			line = append(line, '\n')
		}
		return strings.ReplaceAll(string(line), "\x00", "")
	}
	sh.runTopLevel(func() { sh.readAndRun(nextLine, 1, fromScript) })
}

// RunScript runs a script file, which is looked for in $PATH if it is not in the current directory.
// shellName starts the message if the file cannot be read.
func (sh *Shell) RunScript(path, shellName string) {
	if sh.fileKind(path) == 0 && sh.SearchPath(path) != "" {
		path = sh.SearchPath(path)
	}
	source, err := sh.readSource(path)
	if isBinaryError(err) || errors.Is(err, syscall.EISDIR) {
		// Bash can open these, and by then it calls itself by the script's name.
		shellName = path
	}
	if err != nil {
		sh.PrintStderr(shellName + ": " + path + ": " + ErrorText(err) + "\n")
		sh.status = statusCannotExecute
		if errors.Is(err, syscall.ENOENT) {
			sh.status = statusNotFound
		}
		return
	}
	sh.runTopLevel(func() {
		sh.pushFrame(frame{name: "main", file: path}, sh.params)
		sh.readAndRun(parse.LinesOf(source), 1, fromScript)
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
	restoreStatus := sh.SaveStatus()
	defer restoreStatus()
	sh.RunHookFunc(func() { sh.readAndRun(parse.LinesOf(source), 1, fromSource) })
}

// SaveStatus returns a function that puts back what the last command left: $?, $PIPESTATUS and $_.
// That does nothing if the shell has exited meanwhile.
func (sh *Shell) SaveStatus() (restore func()) {
	status := sh.status
	pipeStatus := slices.Clone(sh.pipeStatus)
	lastArg := sh.lastArg
	return func() {
		if sh.ended {
			return
		}
		sh.status = status
		sh.pipeStatus = pipeStatus
		sh.lastArg = lastArg
	}
}

// RunLogoutFile runs a file after exit has ended a login shell. The status stays that of exit.
func (sh *Shell) RunLogoutFile(path string) {
	status := sh.status
	sh.ended = false
	sh.RunStartupFile(path)
	sh.status = status
	sh.ended = true
}

// eval is the builtin that joins its arguments and runs them as commands.
func eval(sh *Shell, args []string) int {
	_, operands, ok := sh.ParseFlags(args, "")
	if !ok {
		return 2
	}
	parsed := sh.evalSource(strings.Join(operands, " "))
	if !parsed {
		return sh.sourceError(sh.status)
	}
	return sh.status
}

// Eval runs commands from inside a builtin, and returns their status.
func (sh *Shell) Eval(source string) int {
	sh.evalSource(source)
	return sh.status
}

// evalSource runs commands as eval does. It returns false if they have a syntax error.
func (sh *Shell) evalSource(source string) bool {
	if sh.isConfined() {
		endText := sh.startText(source, "")
		defer endText()
	}
	command := sh.currentCommand
	sh.traceLevel++
	parsed := sh.readAndRun(parse.LinesOf(source), sh.line, fromEval)
	sh.traceLevel--
	sh.currentCommand = command
	return parsed
}

// Call runs a function from inside a builtin, and returns its status. args starts with its name.
func (sh *Shell) Call(args []string) int {
	if f := sh.functions.entries[args[0]]; f != nil {
		return sh.callFunction(f, args)
	}
	return sh.Errorf("%s: function not found", args[0])
}
