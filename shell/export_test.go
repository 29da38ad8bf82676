package shell

import (
	"fmt"
	"runtime"

	"copsh/builtins"
	"copsh/interp"
)

// MainWithFault is Main with two more builtins: one panics as a fault of copsh's own would, and one prints
// the number of goroutines and the size of the heap.
func MainWithFault(args, environ []string) int {
	regular := builtins.All()
	regular["go-wrong"] = func(*interp.Shell, []string) int { panic("a fault") }
	regular["go-holds"] = func(sh *interp.Shell, _ []string) int {
		var memory runtime.MemStats
		// The second collection frees what the first has finalised.
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return sh.Print("go-holds", fmt.Sprintln(runtime.NumGoroutine(), memory.HeapAlloc))
	}
	return mainWith(regular, args, environ)
}
