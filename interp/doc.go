// Package interp runs bash's language: statements, expansions, redirections, traps and jobs, with the builtins that
// are part of the language itself, such as eval, declare and set. It follows bash 5.2, oddities included.
//
// A caller makes a [Shell] with [New], gives it commands with [Shell.RunString], [Shell.RunScript] or
// [Shell.RunTyped], and ends it with [Shell.Close].
//
// # From text to a running command
//
// Take the line
//
//	for f in *.go; do wc -l "$f"; done
//
// It is parsed by mvdan/sh, through package parse. The main loop, readAndRun in read.go, asks for one command line at a
// time and runs it before it reads on, because a line can change how the next is read, by defining an alias for
// example.
//
// The syntax tree is then compiled (compile.go). Each statement becomes a node, which has a single method, run. Each
// word becomes a list of parts, such as literal text, a parameter or a command substitution (word.go). Variable names,
// constant patterns and arithmetic are prepared once, so the body of a loop does not look at its source again.
//
// Words are expanded each time that their command runs (expand.go). Every part appends its text to a wordBuilder,
// which splits it at $IFS and matches it against file names as it arrives. A word such as -l or "$f" is always one
// field, and skips the builder.
//
// The command wc -l "$f" is a simpleCommand (simple.go). It expands its words, applies any redirections and
// assignments, and calls dispatch, which runs a function, a builtin or a program. If the user has typed the line, a
// program first passes a chain of [Handler] functions. That is how the layers above check and correct commands without
// this package knowing of them.
//
// # How a command ends
//
// Three things are kept apart (unwind.go). The exit status is a field of the Shell. break, continue and return set the
// field flow, which every list and loop checks. What leaves everything at once, such as exit, Ctrl-C or an error in an
// expansion, is a panic with a value of the type unwind, which is caught at the end of the command line or of the
// subshell. Code that changes the shell's state around a call therefore puts it back with defer.
//
// # Subshells
//
// Go cannot fork, so a subshell is usually a copy of the Shell inside the same process (fork, in shell.go). The copy is
// cheap, because variables and functions are shared until one side changes them. It has its own descriptors, directory
// and signals, which package proc keeps apart from those of the real process. The copy for ( ) or $( ) runs while its
// parent waits, and the copy for a stage of a pipeline runs on a goroutine (stage.go).
//
// Some subshells have to be real processes, such as a background job, which may outlive the shell. The executable is
// then started again, and is sent the shell's state (handoff.go and [RunSubshellProcess]). analysis.go reads the text
// of a subshell to tell whether it needs that. New state that subshells are to inherit belongs in the struct inherited,
// which both ways copy as a whole.
//
// # What to read first
//
// Read shell.go for the state, and then read.go, compile.go, simple.go and word.go, which follow the path above. Most
// other files cover one feature of the language and are named after it. Variables and their scopes are in package vars,
// and reading and assigning them is in varref.go and store.go.
//
// # Adding a builtin
//
// A builtin is a function of the type [Builtin]. Most belong in package builtins, and need only the exported methods of
// the Shell:
//
//	func hello(sh *interp.Shell, args []string) int {
//		flags, names, ok := sh.ParseFlags(args, "g:")
//		if !ok {
//			return 2
//		}
//		if len(names) == 0 {
//			return sh.Errorf("hello: nobody to greet")
//		}
//		return sh.Print("hello", cmp.Or(flags.Value('g'), "Hello")+", "+names[0]+"\n")
//	}
//
// List it in builtins.All, or in coreBuiltins (builtin.go) if it needs the inside of the interpreter. Give it a topic
// in package manual, for help and for its usage message, and a transcript in testdata/transcripts. A builtin may be
// running in a subshell that shares the process, so it must not use os.Stdout, os.Getenv or a relative path. It uses
// [Shell.Print], [Shell.Input], [Shell.Get] and [Shell.Path] instead.
package interp
