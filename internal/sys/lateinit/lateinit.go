// Package lateinit lets a program run before all of its packages have initialised, and initialise the rest when it
// first needs them. Go has no lazy import, but it initialises one package at a time, and other goroutines run
// meanwhile.
package lateinit

import "sync"

var (
	isPaused bool // set before the program starts, and never again
	resume   = make(chan struct{})
	finished = make(chan struct{})
	once     sync.Once
)

// Pause starts a program in a goroutine, and holds initialisation until that calls Wait. It is for the init function of
// a package that imports the program: the language then ensures that all which the program imports is ready.
// The program has to end with os.Exit, and the main function has to call Finish.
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

// Wait returns once every package has initialised. In a program that did not call Pause, it returns at once.
func Wait() {
	if !isPaused {
		return
	}
	once.Do(func() { close(resume) })
	<-finished
}
