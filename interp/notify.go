package interp

import (
	"fmt"
	"os"
	"strings"
)

// notifiesAtOnce reports whether `set -b` applies, so that the report of a job does not wait for the next prompt.
func (sh *Shell) notifiesAtOnce() bool { return sh.Interactive() && sh.Option("notify") }

// UrgentJobNotices is [Shell.JobNotices] under `set -b`, and otherwise "".
func (sh *Shell) UrgentJobNotices() string {
	if !sh.notifiesAtOnce() {
		return ""
	}
	return sh.JobNotices()
}

// ReportJobsAtOnce prints [Shell.UrgentJobNotices], wherever the running command has sent its own errors.
// As in bash each line ends with a return too, since a program may have made the terminal raw.
func (sh *Shell) ReportJobsAtOnce() {
	if notices := sh.UrgentJobNotices(); notices != "" {
		fmt.Fprint(os.Stderr, strings.ReplaceAll(notices, "\n", "\r\n"))
	}
}
