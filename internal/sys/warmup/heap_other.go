//go:build !linux

package warmup

func prefaultHeap() {}
