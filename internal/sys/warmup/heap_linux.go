package warmup

import (
	"syscall"
	"unsafe"
)

const (
	// populateWrite is MADV_POPULATE_WRITE, which maps pages as a write would, and changes no byte of them.
	populateWrite = 23
	// startHeap is about what a start of the shell adds to the heap. More only makes the exit slower.
	startHeap = 512 << 10
	// markerSize is just over 32 KiB, above which the runtime gives an object pages of its own.
	markerSize = 33 << 10
)

// marker shows where the unused part of the heap begins, since that is where the runtime puts so large an object.
var marker *[markerSize]byte

// prefaultHeap has another thread map the heap's next pages in one call, to save this thread a page fault on each.
func prefaultHeap() {
	marker = new([markerSize]byte)
	pageSize := uintptr(syscall.Getpagesize())
	start := uintptr(unsafe.Pointer(marker)) &^ (pageSize - 1)
	go func() {
		// This fails before Linux 5.14, and stops where the runtime has mapped no more. The pages then fault as usual.
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, startHeap, populateWrite)
	}()
}
