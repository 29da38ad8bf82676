package prompt

import (
	"context"
	"slices"
	"sync"
	"time"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
	"copsh/interp"
)

const (
	// briefWait is how long a prompt is held back for a status that is about to come, so that it is drawn only once.
	briefWait = 12 * time.Millisecond
	// plainWait is the same where there is no editor, and so no way to draw a prompt again.
	plainWait = 100 * time.Millisecond
	// drawingTime is how long a slow reading holds back, so that the prompt has the processor while it is drawn.
	drawingTime = 10 * time.Millisecond
	// stopWait is how long a line waits for a reading to end, which only a hung file system keeps it from.
	stopWait = 50 * time.Millisecond
	// maxStuck limits the readings that hang, each of which takes a thread.
	maxStuck = 8
)

// repositoryReader reads the status of the current directory's repository in the background, once for each prompt.
type repositoryReader struct {
	current *reading // nil between prompts
	stuck   []*reading
	// earlier is the last status that was read, from which the next reading starts.
	earlier gitdir.Status
}

// reading is one goroutine's work.
type reading struct {
	dir    string
	cancel func()
	// ready is closed when there is a status to show without waiting further, and ended when the goroutine has ended.
	ready, ended chan struct{}

	mu          sync.Mutex // guards the rest
	status      gitdir.Status
	hasReported bool
}

func (r *reading) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

// start starts a reading, which calls wake whenever it has learnt more.
func (r *repositoryReader) start(sh *interp.Shell, wake func()) {
	r.stop()
	dir := sh.Dir(true)
	r.stuck = slices.DeleteFunc(r.stuck, (*reading).hasEnded)
	isStuckHere := slices.ContainsFunc(r.stuck, func(other *reading) bool { return other.dir == dir })
	if dir == "" || isStuckHere || len(r.stuck) == maxStuck {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.current = &reading{dir: dir, cancel: cancel, ready: make(chan struct{}), ended: make(chan struct{})}
	here := cmdline.Command{Dir: workdir.Dir(dir), Env: slices.Clone(sh.Environ())}
	go r.current.run(ctx, here, r.earlier, wake)
}

func (r *reading) run(ctx context.Context, here cmdline.Command, earlier gitdir.Status, wake func()) {
	becomeReady := sync.OnceFunc(func() { close(r.ready) })
	defer close(r.ended)
	defer becomeReady()
	// A fault that a damaged repository brings out costs the rest of its status, and not the shell.
	defer func() { _ = recover() }()
	gitdir.ReadStatus(ctx, here, earlier, func(status gitdir.Status) {
		r.mu.Lock()
		isFirst := !r.hasReported
		r.status = status
		r.hasReported = true
		r.mu.Unlock()
		if !status.IsWorthWaiting {
			becomeReady()
		}
		wake()
		if isFirst && !status.IsWorthWaiting {
			select {
			case <-ctx.Done():
			case <-time.After(drawingTime):
			}
		}
	})
}

func (r *reading) latest() (status gitdir.Status, hasReported bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status, r.hasReported
}

// awaitBriefly gives the reading a moment, which in most repositories is all that it needs.
func (r *repositoryReader) awaitBriefly(canRedraw bool) {
	if r.current == nil {
		return
	}
	wait := plainWait
	if canRedraw {
		wait = briefWait
	}
	select {
	case <-r.current.ready:
	case <-time.After(wait):
	}
}

// status returns what the present reading has found so far.
func (r *repositoryReader) status() gitdir.Status {
	if r.current == nil {
		return gitdir.Status{}
	}
	status, _ := r.current.latest()
	return status
}

// hasNothing reports whether it is known that there is nothing to show.
func (r *repositoryReader) hasNothing() bool {
	if r.current == nil {
		return true
	}
	status, hasReported := r.current.latest()
	return hasReported && status.Branch == "" && status.Commit == ""
}

// stop ends the reading, and waits until it has closed its files.
func (r *repositoryReader) stop() {
	stopped := r.current
	if stopped == nil {
		return
	}
	r.current = nil
	stopped.cancel()
	select {
	case <-stopped.ended:
	case <-time.After(stopWait):
		r.stuck = append(r.stuck, stopped)
	}
	if status, hasReported := stopped.latest(); hasReported {
		r.earlier = status
	}
}
