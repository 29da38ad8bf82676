package copsh

import (
	"os"
	"slices"
	"strings"
	"time"

	"copsh/internal/config"
	"copsh/internal/copilot/failures"
	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/rule"
	"copsh/internal/store"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

// withMemory uses the memory, and opens it if need be. One that is busy is passed over. Any other failure costs
// one warning, and the memory is given up unless it can recover, as on a full disk.
func (c *Copilot) withMemory(sh *interp.Shell, use func(*failures.Memory) error) {
	if c.forgets {
		return
	}
	var err error
	if c.memory == nil {
		c.memory, err = failures.Open(config.StateDir(sh.Get))
	}
	if err == nil {
		err = use(c.memory)
	}
	if err == nil || store.IsBusy(err) {
		return
	}
	c.forgets = !store.IsTemporary(err)
	// An interactive shell has said so for its history, which is in the same file.
	if c.Remember == nil && !c.warnedOfMemory {
		c.warnedOfMemory = true
		c.UI(sh).Warn("copsh: "+err.Error(), "failures are not being remembered")
	}
}

// Close closes what the help has opened.
func (c *Copilot) Close() {
	if c.memory != nil {
		_ = c.memory.Close() // each change has been committed
	}
}

func hasStore(sh *interp.Shell) bool {
	_, err := os.Stat(store.Path(config.StateDir(sh.Get)))
	return err == nil
}

func (c *Copilot) isSpared(sh *interp.Shell, word string) (spared bool) {
	if hasStore(sh) {
		c.withMemory(sh, func(m *failures.Memory) error {
			words, err := m.Spared()
			spared = slices.Contains(strings.Fields(words), word)
			return err
		})
	}
	return spared
}

// Ran is told of each program of a typed line that has started or succeeded.
func (c *Copilot) Ran(sh *interp.Shell, args []string) {
	const most = 4
	if len(c.line.ran) < most {
		c.line.ran = append(c.line.ran, here(sh, args...))
	}
}

// facts gathers how things stand around a command. A version gets the time that the checks have left.
func (c *Copilot) facts(set plugin.Set, command cmdline.Command) failures.Facts {
	const cachedTime = 5 * time.Millisecond
	started := time.Now()
	defer func() { c.line.waited += time.Since(started) }()
	var watched []string
	for _, p := range set {
		watched = append(watched, plugin.Watched(command, p)...)
	}
	version := make(chan string, 1)
	if p := set.Owner(command); p.Version != nil {
		go func() { version <- p.Version(command) }()
	} else {
		version <- ""
	}
	gathered := failures.Gather(command, watched)
	select {
	case gathered.Version = <-version:
	case <-time.After(max(WarningTime-c.line.waited, cachedTime)):
	}
	return gathered
}

// notePasses stores the facts for the programs of a line that have succeeded. Those that only handle files
// depend on none of them.
func (c *Copilot) notePasses(sh *interp.Shell, failed *interp.Step) {
	if len(c.line.ran) == 0 || c.line.private || failed == nil && sh.Status() != 0 {
		return
	}
	settings, set := c.Settings(sh)
	for _, command := range c.line.ran {
		if settings.UseCache && set.Owner(command).Name != "files" && (failed == nil || !slices.Equal(command.Args, failed.Args)) {
			c.withMemory(sh, func(m *failures.Memory) error {
				return m.Passed(string(command.Dir), secretsOf(sh).Mask(cmdline.Join(command.Args...)), c.facts(set, command))
			})
		}
	}
}

// changes returns what has changed since a command last succeeded in its directory.
func (c *Copilot) changes(sh *interp.Shell, f rule.Failure) (changes []string) {
	if settings, set := c.Settings(sh); settings.UseCache && len(f.Args) > 0 && hasStore(sh) {
		c.withMemory(sh, func(m *failures.Memory) (err error) {
			changes, err = m.Changes(string(f.Dir), secretsOf(sh).Mask(cmdline.Join(f.Args...)), func() failures.Facts { return c.facts(set, f.Command) })
			return err
		})
	}
	return changes
}
