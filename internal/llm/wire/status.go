package wire

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// maxErrorBytes is how much is read of an error.
const maxErrorBytes = 1 << 16

// Cause is what is behind an error, where one status may have several. It is 0 if the server does not tell.
type Cause int

// The causes.
const (
	OutOfCredit Cause = iota + 1 // or at its limit on spending
	DailyQuota
	Filtered // a content filter has stopped the request
	TooLong  // the request does not fit in the model's context
	BadKey
)

// StatusError is an answer with an HTTP status other than 200, or an error inside a stream that stands for one.
type StatusError struct {
	Code    int
	Message string
	Cause   Cause
	// RetryAfter is how long the server asks the client to wait, if HasRetryAfter is set.
	RetryAfter    time.Duration
	HasRetryAfter bool
	// InStream is set if the real status was 200.
	InStream bool
}

func (e *StatusError) Error() string {
	if e.InStream {
		return e.Message
	}
	return fmt.Sprintf("HTTP %d: %s", e.Code, cmp.Or(e.Message, http.StatusText(e.Code)))
}

// IsUsedUp reports whether the key has no credit or quota left, so that a short wait will not help.
func (e *StatusError) IsUsedUp() bool { return e.Cause == OutOfCredit || e.Cause == DailyQuota }

// Check returns nil for a successful response. It turns any other into a [*StatusError], and closes its body.
func Check(resp *http.Response) error {
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status alone will do
	return reportIn(body).withStatus(resp.StatusCode, resp.Header)
}

// withStatus returns the error for a report that came with a status and a header, which may be nil.
func (r Report) withStatus(code int, header http.Header) *StatusError {
	e := &StatusError{Code: code, Message: r.text(), Cause: r.cause()}
	// Gemini asks for a wait of some seconds even when the quota is used up for the day.
	if e.IsUsedUp() {
		return e
	}
	e.RetryAfter, e.HasRetryAfter = delayInHeader(header)
	if !e.HasRetryAfter {
		e.RetryAfter, e.HasRetryAfter = r.delay()
	}
	return e
}

// delayInHeader reads Retry-After-Ms, or else Retry-After, which holds seconds or a date.
func delayInHeader(header http.Header) (delay time.Duration, given bool) {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return secondsToDuration(ms / 1000), true
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return secondsToDuration(seconds), true
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	if err != nil {
		return 0, false
	}
	return max(time.Until(date), 0), true
}

func secondsToDuration(seconds float64) time.Duration {
	const maxSeconds = 1e6 // so that a Duration can hold it
	return time.Duration(min(seconds, maxSeconds) * float64(time.Second))
}
