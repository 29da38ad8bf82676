package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"copsh/internal/llm/wire"
)

// The limits on trying again are low, since the user is waiting at the prompt.
const (
	maxRetries   = 2
	maxPause     = 30 * time.Second
	firstBackoff = 250 * time.Millisecond
)

// attempt makes one request. It calls resetTimeout whenever the server is heard from. It reports whether some of
// the answer has come, in which case the user has seen that and the request is not repeated.
type attempt func(ctx context.Context, e wire.Endpoint, resetTimeout func()) (begun bool, err error)

// withRetries makes an attempt, and repeats it after a pause while the server is busy. The error is ready to show.
func (c *Client) withRetries(ctx context.Context, progress Progress, send attempt) error {
	for retries := 0; ; retries++ {
		status, err := c.withEachKey(ctx, send)
		pause, shouldRetry := retryPause(status, retries)
		if shouldRetry {
			progress.waiting(pause)
			select {
			case <-time.After(pause):
				continue
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return c.withAdvice(err)
		}
		return nil
	}
}

// withEachKey makes an attempt with one key after another, until one is not over its rate limit. That key is then
// the first for the next request. If all are over their limits, the one whose limit ends soonest takes its place.
// The status is that of the error if the request may be repeated, and otherwise nil.
func (c *Client) withEachKey(ctx context.Context, send attempt) (*wire.StatusError, error) {
	var soonest *wire.StatusError
	soonestKey := 0
	for i, key := range c.keys {
		begun, err := c.withTimeout(ctx, key, send)
		status, _ := errors.AsType[*wire.StatusError](err)
		if begun {
			status = nil
		}
		if status == nil || status.Code != http.StatusTooManyRequests {
			c.rotateKeys(i)
			return status, err
		}
		if soonest == nil || endsSooner(status, soonest) {
			soonest = status
			soonestKey = i
		}
	}
	c.rotateKeys(soonestKey)
	return soonest, soonest
}

func (c *Client) rotateKeys(first int) { c.keys = slices.Concat(c.keys[first:], c.keys[:first]) }

// endsSooner reports whether one rate limit is known to end before another.
func endsSooner(a, b *wire.StatusError) bool {
	if a.IsUsedUp() != b.IsUsedUp() {
		return b.IsUsedUp()
	}
	return a.HasRetryAfter && (!b.HasRetryAfter || a.RetryAfter < b.RetryAfter)
}

// withTimeout makes an attempt with a key, and cancels it if the server stays silent for too long.
// A long answer may take any time, as long as it keeps coming.
func (c *Client) withTimeout(ctx context.Context, key string, send attempt) (begun bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	timer := time.AfterFunc(c.timeout, cancel)
	defer timer.Stop()
	endpoint := c.endpoint
	endpoint.Model = c.Provider.Model
	endpoint.Key = key
	begun, err = send(ctx, endpoint, func() { timer.Reset(c.timeout) })
	if err != nil && ctx.Err() != nil {
		const format = "%s timed out: it was silent for %v; try again, or raise timeout_seconds"
		return begun, fmt.Errorf(format, c.server(), c.timeout)
	}
	return begun, err
}

// retryPause reports whether a status is worth another try, and how long to wait first.
// A 429 that names no time is not, since it may be a cap on spending. Inside a stream it is, for there it has no
// header to name a time in.
func retryPause(status *wire.StatusError, retries int) (pause time.Duration, shouldRetry bool) {
	if status == nil || status.IsUsedUp() || retries == maxRetries {
		return 0, false
	}
	if status.HasRetryAfter {
		return status.RetryAfter, status.RetryAfter <= maxPause
	}
	isTemporary := status.Code >= http.StatusInternalServerError || status.Code == http.StatusRequestTimeout
	isLimitInStream := status.InStream && status.Code == http.StatusTooManyRequests
	return firstBackoff << retries, isTemporary || isLimitInStream
}
