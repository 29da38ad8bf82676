package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// StatusError is an answer with an HTTP status other than 200.
type StatusError struct {
	Code    int
	Message string
	// RetryAfter is how long the server asks the client to wait, if HasRetryAfter is set.
	RetryAfter    time.Duration
	HasRetryAfter bool
	// OutOfCredit is set if the account has no credit left, so that waiting will not help.
	OutOfCredit bool
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("HTTP %d: %s", e.Code, cmp.Or(e.Message, http.StatusText(e.Code)))
}

// Check returns nil for a successful response. It turns any other into a [*StatusError], and closes its body.
func Check(resp *http.Response) error {
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	defer resp.Body.Close()
	const maxErrorBytes = 1 << 16
	content, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status alone will do
	// Gemini's streaming method puts even an error in an array.
	content = bytes.Trim(content, "[] \r\n")
	var body struct{ Error, Message Problem }
	_ = json.Unmarshal(content, &body) // a body that is not JSON adds nothing to the status
	e := &StatusError{
		Code:        resp.StatusCode,
		Message:     string(cmp.Or(body.Error, body.Message)),
		OutOfCredit: bytes.Contains(content, []byte(`"insufficient_quota"`)),
	}
	e.RetryAfter, e.HasRetryAfter = delayInHeader(resp.Header)
	if !e.HasRetryAfter {
		e.RetryAfter, e.HasRetryAfter = delayInBody(content)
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

// delayInBody reads the delay as Gemini gives it: {"error": {"details": [{"retryDelay": "45s"}]}}.
func delayInBody(content []byte) (delay time.Duration, given bool) {
	var body struct {
		Error struct {
			Details []struct{ RetryDelay string }
		}
	}
	_ = json.Unmarshal(content, &body) // another provider's body has no details
	for _, detail := range body.Error.Details {
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil {
			return delay, true
		}
	}
	return 0, false
}

// Problem is an error that a server reports in JSON, as "error": "text" or as "error": {"message": "text"}.
type Problem string

// UnmarshalJSON implements [json.Unmarshaler]. Anything but those two forms is kept as its JSON.
func (p *Problem) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*string)(p)); err == nil {
		return nil
	}
	var object struct{ Message string }
	_ = json.Unmarshal(data, &object) // the message stays empty
	*p = Problem(cmp.Or(object.Message, string(data)))
	return nil
}

func (p Problem) Error() string { return string(p) }
