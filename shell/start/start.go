//go:build !lean

// Package start runs the shell without first paying for all of the Gemini SDK, whose packages take longer to initialise
// than bash takes to run.
//
// Of the packages whose imports are ready, Go initialises first the one whose path sorts first. So package early, under
// copsh/, comes before google.golang.org/grpc and all that imports it. It starts the shell, and holds initialisation
// until the first request to Gemini. Only speed depends on that order; TestExecutable in package shell checks it.
package start

import (
	_ "copsh/internal/llm/gemini/sdk" // Nothing that the shell imports may import this.
	"copsh/internal/sys/lateinit"
	_ "copsh/shell/start/early" // Its initialiser runs the shell.
)

// Main serves as the main function, and never returns. The shell is already running, and will end the process.
func Main() { lateinit.Finish() }
