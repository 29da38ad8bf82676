package copilot

import (
	"os"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/failures"
	"copsh/internal/store"
)

// memoryHandle is the memory of failures, which is opened at its first use.
type memoryHandle struct {
	memory *failures.Memory
	// givenUp is set after an error that will not go away.
	givenUp bool
	// quiet is set if the user needs no warning of an error, or no further one.
	quiet bool
}

func (h *memoryHandle) close() {
	if h.memory != nil {
		_ = h.memory.Close() // each change has been committed
	}
}

// SilenceStoreErrors is for a shell that keeps a history. That is in the same file as the memory of failures, and
// warns of the same trouble.
func (s *Session) SilenceStoreErrors() { s.memory.quiet = true }

// withMemory calls use with the memory. Help goes on without it: a busy store is passed over, and any other error
// costs one warning.
func (c *Copilot) withMemory(use func(*failures.Memory) error) {
	handle := &c.session.memory
	if handle.givenUp {
		return
	}
	var err error
	if handle.memory == nil {
		handle.memory, err = failures.Open(config.StateDir(c.get))
	}
	if err == nil {
		err = use(handle.memory)
	}
	if err == nil || store.IsBusy(err) {
		return
	}
	// A full disk may be emptied, so that is worth another try.
	handle.givenUp = !store.IsTemporary(err)
	if !handle.quiet {
		handle.quiet = true
		c.warn("copsh: "+err.Error(), "failures are not being remembered")
	}
}

// hasStore lets code that only reads avoid making a store where there is none.
func (c *Copilot) hasStore() bool {
	_, err := os.Stat(store.Path(config.StateDir(c.get)))
	return err == nil
}

// isNeverCorrected reports whether the user has asked that a command's name be left as it is typed.
func (c *Copilot) isNeverCorrected(name string) bool {
	if !c.hasStore() {
		return false
	}
	var names string
	c.withMemory(func(m *failures.Memory) (err error) {
		names, err = m.NeverCorrected()
		return err
	})
	return slices.Contains(strings.Fields(names), name)
}

// storedFailures returns the failures of all shells, the latest first.
func (c *Copilot) storedFailures() (stored []store.Failure) {
	if c.hasStore() {
		c.withMemory(func(m *failures.Memory) (err error) {
			stored, err = m.Failures("")
			return err
		})
	}
	return stored
}

// Remembered is what the memory holds.
type Remembered struct {
	// Failures has the latest first.
	Failures []store.Failure
	// NeverCorrected are the names that are left as they are typed, separated by spaces.
	NeverCorrected string
}

// Remembered returns what the memory holds. Unlike the help, it reports any error.
func (c *Copilot) Remembered() (Remembered, error) {
	var all Remembered
	err := c.withNewConnection(func(m *failures.Memory) (err error) {
		all.Failures, err = m.Failures("")
		if err != nil {
			return err
		}
		all.NeverCorrected, err = m.NeverCorrected()
		return err
	})
	return all, err
}

// Forget empties the memory.
func (c *Copilot) Forget() error { return c.withNewConnection((*failures.Memory).Forget) }

// withNewConnection opens the memory for one use, if there is a store. Unlike withMemory, it returns any error.
func (c *Copilot) withNewConnection(use func(*failures.Memory) error) error {
	if !c.hasStore() {
		return nil
	}
	memory, err := failures.Open(config.StateDir(c.get))
	if err != nil {
		return err
	}
	defer memory.Close()
	return use(memory)
}
