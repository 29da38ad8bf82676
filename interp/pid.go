package interp

import "strconv"

// processID returns $BASHPID.
func (sh *Shell) processID() int {
	if sh.preparingStage != nil {
		// In `/bin/echo $BASHPID &` the pid is that of the program itself, which has not been started yet.
		panic(unwindNeedsFork)
	}
	return sh.proc.ID()
}

// lastJobPid returns the pid of the last command that was started in the background, or 0.
func (sh *Shell) lastJobPid() int {
	if sh.lastJob != nil {
		return sh.lastJob.Pid()
	}
	return sh.lastPid
}

// lastJobParam returns $!, and whether it is set.
func (sh *Shell) lastJobParam() (string, bool) {
	pid := sh.lastJobPid()
	if pid == 0 {
		return "", false
	}
	return strconv.Itoa(pid), true
}
