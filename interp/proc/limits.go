package proc

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"
)

// limit is a resource limit that a subshell has set. Its programs start under it.
type limit struct {
	resource int
	value    syscall.Rlimit
}

// Limit returns one of p's resource limits.
func (p *Process) Limit(resource int) syscall.Rlimit {
	for _, l := range p.limits {
		if l.resource == resource {
			return l.value
		}
	}
	return realLimit(resource)
}

func realLimit(resource int) syscall.Rlimit {
	if resource == syscall.RLIMIT_NOFILE {
		restoreFileLimit()
	}
	var value syscall.Rlimit
	_ = syscall.Getrlimit(resource, &value) // it only fails for a resource that the system lacks
	return value
}

// SetLimit changes one of p's resource limits.
func (p *Process) SetLimit(resource int, value syscall.Rlimit) error {
	if p.parent == nil {
		return syscall.Setrlimit(resource, &value)
	}
	s := p.ensureStandIn()
	switch {
	case s == nil:
		return errors.New("this subshell has no process of its own")
	case value.Cur > value.Max:
		return syscall.EINVAL
	case value.Max > p.Limit(resource).Max && os.Geteuid() != 0:
		return syscall.EPERM
	}
	if inForce := realLimit(resource); value.Max > inForce.Max {
		// Even root may lack the capability to raise a hard limit. Trying it on the stand-in finds that out.
		inForce.Max = value.Max
		if err := setLimitOf(s.child.pid, resource, inForce); err != nil {
			return err
		}
	}
	others := slices.DeleteFunc(slices.Clone(p.limits), func(l limit) bool { return l.resource == resource })
	others = append(others, limit{resource: resource, value: value})
	p.limits = others
	return nil
}

// restoreFileLimit puts back the limit on open files that the process was started with. Go raises that limit at
// start-up, and only restores it in syscall.Exec. So this calls Exec with a path that is sure to fail.
func restoreFileLimit() { _ = syscall.Exec("", nil, nil) }

// Usage is processor time.
type Usage struct{ User, System time.Duration }

// Usage returns the time that the real process has used, and that of the children which have ended.
func (p *Process) Usage() (own, children Usage) {
	own = usageOf(syscall.RUSAGE_SELF)
	children = usageOf(syscall.RUSAGE_CHILDREN)
	// The kernel only counts the programs of a stand-in once that has ended too.
	p.host.events.Lock()
	defer p.host.events.Unlock()
	for ; p != nil; p = p.parent {
		if p.standIn != nil && p.standIn.child.state != Done {
			children.User += p.standIn.usage.User
			children.System += p.standIn.usage.System
		}
	}
	return own, children
}

func usageOf(who int) Usage {
	var u syscall.Rusage
	_ = syscall.Getrusage(who, &u) // it cannot fail for the process or its children
	return Usage{User: time.Duration(u.Utime.Nano()), System: time.Duration(u.Stime.Nano())}
}
