package proc

import (
	"slices"
	"strings"
)

// hasNews reports whether a job that is not in the foreground has ended or stopped since it was last shown.
// The caller holds the lock.
func (j *Job) hasNews() bool {
	state := j.state()
	return j.Kind == Background && state != Running && state != j.reported
}

// hasNews reports whether there is a job for Notices to show. The caller holds the lock.
func (t *JobTable) hasNews() bool { return slices.ContainsFunc(t.jobs, (*Job).hasNews) }

// Notices returns the lines for the jobs that have ended or stopped since they were last shown.
func (t *JobTable) Notices(style ListStyle) string {
	var notices strings.Builder
	for _, j := range t.List() {
		j.owner.host.events.Lock()
		hasNews := j.hasNews()
		j.owner.host.events.Unlock()
		if !hasNews {
			continue
		}
		line := t.Describe(j, style)
		if j.Grouped {
			notices.WriteString(line)
		}
	}
	return notices.String()
}

// OnJobChange sets a function that is called when a program of a job ends, stops or continues. It is called on another
// goroutine, and must neither block nor use the process.
func (p *Process) OnJobChange(changed func()) {
	p.host.events.announce(func() { p.host.onJobChange = changed })
}

// jobChanged calls the function of OnJobChange. The caller holds the lock.
func (h *host) jobChanged() {
	if h.onJobChange != nil {
		h.onJobChange()
	}
}
