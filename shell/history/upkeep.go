package history

import (
	"context"
	"runtime/debug"
	"time"

	"copsh/internal/store"
)

// upkeep does the store's slow work in the background: the rest of bash's file, and the index.
type upkeep struct {
	requests chan struct{}
	cancel   context.CancelFunc
	done     chan struct{}
}

func startUpkeep(s *store.Store) *upkeep {
	ctx, cancel := context.WithCancel(context.Background())
	u := &upkeep{requests: make(chan struct{}, 1), cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(u.done)
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-u.requests:
				maintain(ctx, s)
			}
		}
	}()
	return u
}

func maintain(ctx context.Context, s *store.Store) {
	// The prompt or the command that the request came with goes first.
	const headStart = 50 * time.Millisecond
	pause(ctx, headStart)
	didMuch, err := s.Maintain(ctx)
	if didMuch && ctx.Err() == nil {
		debug.FreeOSMemory()
	}
	if err != nil {
		// A failure only makes searches slower, so it is not reported. It may last, as a full disk does.
		pause(ctx, time.Minute)
	}
}

func pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// request has the upkeep look for work soon.
func (u *upkeep) request() {
	select {
	case u.requests <- struct{}{}:
	default:
	}
}

// stop ends the upkeep. It does not wait long, since the store survives the end of the process at any point.
func (u *upkeep) stop() {
	const timeout = 200 * time.Millisecond
	u.cancel()
	select {
	case <-u.done:
	case <-time.After(timeout):
	}
}

// hurryImport gives the import of bash's file a moment more as the shell ends, since bash may shorten that file before
// the next copsh starts. The next one goes on where this stops.
func hurryImport(s *store.Store) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.FinishImport(ctx)
}
