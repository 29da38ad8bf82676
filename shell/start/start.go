//go:build !lean

// Package start runs the shell without waiting for the Gemini SDK, whose packages take longer to initialise than bash
// takes to run.
//
// Among the packages whose imports are initialised, Go goes on with the one whose path sorts first. So package early,
// under copsh/, comes before google.golang.org/grpc and all that imports it. Its init function starts the shell, and
// pauses the remaining initialisation until the first request to Gemini. Only speed depends on that order, and
// TestExecutable in package shell checks it.
//
// Start with early/early.go, and then read package lateinit.
package start

import (
	_ "copsh/internal/llm/gemini/sdk" // Nothing that the shell imports may import this.
	"copsh/internal/sys/lateinit"
	_ "copsh/shell/start/early" // Its initialiser runs the shell.
)

// Main serves as the main function, and never returns. The shell is already running, and will end the process.
func Main() { lateinit.Finish() }
