// Package lateinit lets a program run before all of its packages have initialised, and initialise the rest when it
// first needs them. Go has no lazy import, but it initialises one package at a time, and other goroutines run
// meanwhile.
//
// copsh uses it so that a start of the shell does not pay for the Gemini SDK. Start with [Pause].
package lateinit

import "sync"

var (
	isPaused bool // set before the program starts, and never again
	resume   = make(chan struct{})
	finished = make(chan struct{})
	once     sync.Once
)

// Pause starts program in a goroutine, and blocks the initialisation of further packages until program calls Wait.
//
// Call it from the init function of a package that imports the program, since Go has then already initialised
// everything that the program imports. The program has to end with os.Exit, and main has to call Finish.
func Pause(program func()) {
	isPaused = true
	go program()
	<-resume
}

// Finish tells Wait that the main function has been reached. It never returns, as that would end the program.
func Finish() {
	close(finished)
	select {}
}

// Wait lets initialisation go on, and returns once every package has initialised.
// In a program that did not call Pause, it returns at once.
func Wait() {
	if !isPaused {
		return
	}
	once.Do(func() { close(resume) })
	<-finished
}
