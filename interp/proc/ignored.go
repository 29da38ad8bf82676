package proc

import (
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"
)

// IgnoredVariable is how one copsh tells another that it starts which signals are inherited as ignored. The new one
// cannot find that out: Go's runtime replaces most handlers before main runs, and does not reveal the old ones.
const IgnoredVariable = "COPSH_IGNORED_SIGNALS"

const (
	// reportedByGo are the signals for which signal.Ignored tells whether they were inherited as ignored.
	reportedByGo = interruptSignal | 1<<(syscall.SIGHUP-1)
	// untouchedByGo are those that the runtime leaves as it has found them.
	untouchedByGo = Stopping | 1<<(syscall.SIGCONT-1)
)

// ignoreHandler is SIG_IGN.
const ignoreHandler = 1

// ignoredAtStart returns the signals that the parent of the real process has left ignored, as far as is known.
func ignoredAtStart() SignalSet {
	var set SignalSet
	if told, given := os.LookupEnv(IgnoredVariable); given {
		mask, _ := strconv.ParseUint(told, 16, 64)
		set = SignalSet(mask) & (1<<LastSignal - 1)
		_ = os.Unsetenv(IgnoredVariable) // it only fails for a name that is empty
	}
	for sig := range reportedByGo.All() {
		set = set.with(sig, signal.Ignored(sig))
	}
	for sig := range untouchedByGo.All() {
		set = set.with(sig, currentHandler(sig) == ignoreHandler)
	}
	return set
}

// environment returns the environment for an exec of path. It adds IgnoredVariable if path is copsh itself, and some
// signal is ignored that the new copsh could not detect.
func (p *Program) environment(path string) []string {
	if p.ignored&^(reportedByGo|untouchedByGo) == 0 || !p.isSelf(path) {
		return p.Env
	}
	return append(slices.Clip(p.Env), IgnoredVariable+"="+strconv.FormatUint(uint64(p.ignored), 16))
}

func (p *Program) isSelf(path string) bool {
	if path == SelfPath() {
		return true
	}
	program, err := os.Stat(p.Located())
	if err != nil {
		return false
	}
	self, err := os.Stat(SelfPath())
	return err == nil && os.SameFile(program, self)
}
