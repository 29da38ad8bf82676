package interp

import (
	"os/signal"
	"syscall"
)

// ReleaseSignal takes a signal back from a library that has asked for it and never lets go.
func ReleaseSignal(sig syscall.Signal) {
	signals.mu.Lock()
	defer signals.mu.Unlock()
	if signal.Reset(sig); signals.current[sig] != byDefault {
		dispose(sig, signals.current[sig])
	}
}
