package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// StatusError is an answer with an HTTP status other than 200.
type StatusError struct {
	Code    int
	Message string
	// Wait is how long the server asks to be left alone, if Waits is set.
	Wait  time.Duration
	Waits bool
	// Spent is set if the account is out of credit, which no wait mends.
	Spent bool
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("HTTP %d: %s", e.Code, cmp.Or(e.Message, http.StatusText(e.Code)))
}

// Check turns a response that is no success into a [*StatusError], and then closes it.
func Check(resp *http.Response) error {
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	defer resp.Body.Close()
	const enough = 1 << 16
	content, _ := io.ReadAll(io.LimitReader(resp.Body, enough))
	// Gemini's streaming method puts even an error in an array. A body that is not JSON says nothing more.
	content = []byte(strings.Trim(string(content), "[] \r\n"))
	var body struct{ Error, Message Problem }
	var details struct {
		Error struct {
			Details []struct{ RetryDelay string }
		}
	}
	_, _ = json.Unmarshal(content, &body), json.Unmarshal(content, &details)
	e := &StatusError{Code: resp.StatusCode, Message: string(cmp.Or(body.Error, body.Message))}
	e.Spent = strings.Contains(string(content), `"insufficient_quota"`)
	e.Wait, e.Waits = retryAfter(resp.Header)
	for _, detail := range details.Error.Details {
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil && !e.Waits {
			e.Wait, e.Waits = delay, true
		}
	}
	return e
}

func retryAfter(header http.Header) (wait time.Duration, given bool) {
	const longest = 1e6 // seconds, so that a Duration can hold it
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms/1000, longest) * float64(time.Second)), true
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longest) * float64(time.Second)), true
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	return max(time.Until(date), 0), err == nil
}

// Problem is the message of an "error" member, which may be an object or a string.
type Problem string

// UnmarshalJSON implements [json.Unmarshaler].
func (p *Problem) UnmarshalJSON(data []byte) error {
	var object struct{ Message string }
	if json.Unmarshal(data, (*string)(p)) != nil {
		_ = json.Unmarshal(data, &object)
		*p = Problem(cmp.Or(object.Message, string(data)))
	}
	return nil
}

func (p Problem) Error() string { return string(p) }
