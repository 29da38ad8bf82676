// Package warmup makes the initialisation of other packages cheaper, most of whose time goes to page faults.
// A program imports it for its effect, and would behave the same without it.
//
// It has to initialise before those packages. Among the packages whose imports are ready, Go initialises first the one
// whose path sorts first, so this one imports next to nothing. TestExecutable in package shell checks the order.
package warmup

func init() {
	GrowStack()
	prefaultHeap()
}

// GrowStack gives the calling goroutine a stack of 32 KiB in one step. Left alone, a stack doubles in the midst of deep
// calls, and each time the runtime pages in the tables of every function that is on it.
//
//go:noinline
func GrowStack() {
	var frame [20 << 10]byte
	use(frame[:])
}

// use keeps the compiler from doing away with a variable.
//
//go:noinline
func use([]byte) {}
