package interp

// dispatch runs a simple command whose words are expanded: a function, a builtin or a program, in that order.
// In POSIX mode a special builtin comes before a function.
//
// While a job's command is only being prepared, in the hope that it names a program, anything else panics with
// unwindNeedsFork, and is then run in a real subshell.
func (sh *Shell) dispatch(c *simpleCommand, args []string) int {
	f := sh.functions.entries[args[0]]
	if f == nil || sh.opts[optPosix] && IsSpecialBuiltin(args[0]) {
		return sh.runCommand(c, args)
	}
	if sh.preparingStage != nil {
		panic(unwindNeedsFork)
	}
	if c.redirects != nil {
		sh.proc.Files.Publish()
	}
	return sh.callFunction(f, args)
}

// runCommand is dispatch without the functions.
func (sh *Shell) runCommand(c *simpleCommand, args []string) int {
	if sh.reportReady != nil && args[0] != "trap" {
		sh.reportReady()
		sh.reportReady = nil
	}
	builtin := sh.builtin(args[0])
	if builtin == nil {
		return sh.runProgram(c, args)
	}
	if sh.preparingStage != nil {
		panic(unwindNeedsFork)
	}
	sh.observe(args)
	return builtin(sh, args)
}
