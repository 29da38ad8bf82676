// Package wire holds what the protocols of all providers have in common.
package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Endpoint is a model at a provider.
type Endpoint struct{ BaseURL, Model, Key string }

// Request is one question.
type Request struct{ System, User string }

// Stream sends a request, and passes on each piece of the answer as it comes.
// It returns nil only if the model finished its answer in the normal way.
type Stream func(ctx context.Context, e Endpoint, r Request, emit func(text string)) error

// ErrCutOff is an answer that stopped before its end.
var ErrCutOff = errors.New("the answer was cut off")

// StatusError is an answer with an HTTP status other than 200.
type StatusError struct {
	Code    int
	Message string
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
	var body struct{ Error Problem }
	// Gemini's streaming method puts even an error in an array. A body that is not JSON says nothing more.
	_ = json.Unmarshal([]byte(strings.Trim(string(content), "[] \r\n")), &body)
	return &StatusError{resp.StatusCode, string(body.Error)}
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

// Client follows no redirect, which would take the key and the question to a host that nobody chose.
func Client(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}
