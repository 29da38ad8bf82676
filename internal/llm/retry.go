package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"copsh/internal/llm/wire"
)

// The limits on trying again. Someone is waiting.
const (
	retries     = 2
	longestWait = 30 * time.Second
	backOff     = 250 * time.Millisecond
)

// attempt is one request. It calls alive whenever the server is heard from, and reports whether any of an answer
// has come, after which it is not repeated.
type attempt func(ctx context.Context, e wire.Endpoint, alive func()) (begun bool, err error)

// try makes an attempt with each key that is over its limit, and again after a pause that is worth making.
func (c *Client) try(ctx context.Context, progress Progress, f attempt) error {
	for round := 0; ; round++ {
		status, err := c.tryKeys(ctx, f)
		wait, worth := pause(status, round)
		if worth {
			progress.waiting(wait)
			select {
			case <-time.After(wait):
				continue
			case <-ctx.Done():
			}
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			return c.explain(err)
		}
		return nil
	}
}

// tryKeys returns the status too if the request may be repeated. Of several limits, that is the one that ends first,
// and its key is then the next.
func (c *Client) tryKeys(ctx context.Context, f attempt) (soonest *wire.StatusError, err error) {
	best := 0
	defer func() { c.keys = append(c.keys[best:], c.keys[:best]...) }()
	for i, key := range c.keys {
		begun, err := c.timed(ctx, key, f)
		status, _ := errors.AsType[*wire.StatusError](err)
		if begun {
			status = nil
		}
		if status == nil || status.Code != http.StatusTooManyRequests {
			best = i
			return status, err
		}
		if soonest == nil || status.Waits && !status.Spent && (!soonest.Waits || soonest.Spent || status.Wait < soonest.Wait) {
			soonest, best = status, i
		}
	}
	return soonest, soonest
}

// timed gives up on a server that stays silent.
func (c *Client) timed(ctx context.Context, key string, f attempt) (begun bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(c.patience, cancel)
	defer silence.Stop()
	e := c.endpoint
	e.Model, e.Key = c.Provider.Model, key
	if begun, err = f(ctx, e, func() { silence.Reset(c.patience) }); err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%s timed out: it was silent for %v; try again, or raise timeout_seconds", c.server(), c.patience)
	}
	return begun, err
}

// pause returns how long to wait before another round. A 429 that names no time may be a cap on spending.
func pause(status *wire.StatusError, round int) (wait time.Duration, worth bool) {
	switch {
	case status == nil || status.Spent || round == retries:
		return 0, false
	case status.Waits:
		return status.Wait, status.Wait <= longestWait
	}
	return backOff << round, status.Code >= http.StatusInternalServerError || status.Code == http.StatusRequestTimeout
}
