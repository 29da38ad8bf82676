package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Report is an error as a server puts it in JSON: a text, or an object with a message. The zero value means that there
// is no error.
type Report struct {
	message string
	fields  reportFields
}

// reportFields has the members that the providers give to an error.
type reportFields struct {
	Message string
	// Each of these three may be an HTTP status, a name such as "rate_limit_error", or null.
	Code, Type, Status any
	// Details are Gemini's.
	Details []struct {
		RetryDelay string
		Violations []struct{ QuotaID string }
	}
	// Metadata is OpenRouter's. Raw is the error of the provider behind it, and Reasons are those of its moderation.
	Metadata struct {
		Raw      json.RawMessage
		Provider string `json:"provider_name"`
		Reasons  []string
	}
}

// NewReport returns a report with a message and a code, which may be a status, a name or nil.
func NewReport(message string, code any) Report {
	return Report{message: message, fields: reportFields{Code: code}}
}

// UnmarshalJSON implements [json.Unmarshaler]. An error without a message is kept as its JSON.
func (r *Report) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &r.message); err == nil {
		return nil
	}
	_ = json.Unmarshal(data, &r.fields) // a member of another type than is expected stays empty
	r.message = cmp.Or(r.fields.Message, string(data))
	return nil
}

// reportIn returns the report in the body of a failed response. That is its member "error", or else the body itself.
func reportIn(body []byte) Report {
	// Gemini's streaming method puts even an error in an array.
	body = bytes.Trim(body, "[] \r\n")
	var members struct{ Error, Detail Report }
	var whole reportFields
	// A body that is not JSON adds nothing to the status.
	_ = json.Unmarshal(body, &members)
	_ = json.Unmarshal(body, &whole)
	// Where "error" is only a name such as "Bad Request", the message stands beside it.
	if whole.Message != "" && members.Error.fields.Message == "" {
		return Report{message: whole.Message, fields: whole}
	}
	if members.Error.message != "" {
		return members.Error
	}
	return members.Detail
}

// text returns the message, with what OpenRouter adds to it. Its own is often just "Provider returned error".
func (r Report) text() string {
	metadata := r.fields.Metadata
	text := r.message
	if upstream := upstreamMessage(metadata.Raw); upstream != "" {
		text += " (" + cmp.Or(metadata.Provider, "upstream") + ": " + upstream + ")"
	}
	if len(metadata.Reasons) > 0 {
		text += " (" + strings.Join(metadata.Reasons, ", ") + ")"
	}
	return text
}

// upstreamMessage returns the message in OpenRouter's metadata.raw, which is a text, JSON, or a text that holds JSON.
func upstreamMessage(raw json.RawMessage) string {
	var text string
	if err := json.Unmarshal(raw, &text); err != nil {
		text = string(raw)
	}
	return cmp.Or(reportIn([]byte(text)).message, text)
}

// mentions reports whether the message, or a name that the error goes by, has one of some phrases. Case is ignored,
// and an underscore or a hyphen counts as a space.
func (r Report) mentions(phrases ...string) bool {
	words := strings.ToLower(fmt.Sprintln(r.text(), r.fields.Code, r.fields.Type, r.fields.Status))
	words = strings.NewReplacer("_", " ", "-", " ").Replace(words)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, phrase) })
}

// cause returns what is behind an error, where the status alone does not tell.
func (r Report) cause() Cause {
	switch {
	case r.mentions("insufficient quota", "credit balance is too low", "api usage limits"):
		return OutOfCredit
	case r.isOverDailyQuota():
		return DailyQuota
	case len(r.fields.Metadata.Reasons) > 0,
		r.mentions("content filter", "content policy", "invalid prompt", "moderation", "guardrail"):
		return Filtered
	case r.mentions("context length", "context window", "context size", "prompt is too long", "input token count"),
		r.mentions("maximum prompt length", "maximum model length", "request too large"):
		return TooLong
	case r.mentions("api key", "apikey", "authorization", "authentication"):
		return BadKey
	}
	return 0
}

// isOverDailyQuota recognises Gemini's quotas, such as GenerateRequestsPerDayPerProjectPerModel, and OpenRouter's.
func (r Report) isOverDailyQuota() bool {
	for _, detail := range r.fields.Details {
		for _, violation := range detail.Violations {
			if strings.Contains(violation.QuotaID, "PerDay") {
				return true
			}
		}
	}
	return strings.Contains(r.message, "free-models-per-day")
}

// delay returns how long the report asks the client to wait. Gemini has a member for that, and others write
// "Please try again in 1.5s."
func (r Report) delay() (delay time.Duration, given bool) {
	for _, detail := range r.fields.Details {
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil {
			return delay, true
		}
	}
	_, rest, _ := strings.Cut(r.message, "try again in ")
	word, _, _ := strings.Cut(rest, " ")
	delay, err := time.ParseDuration(strings.TrimSuffix(word, "."))
	return delay, err == nil
}

// status returns the HTTP status that an error inside a stream stands for, or 0 if that is not known.
func (r Report) status() int {
	const lastStatus = 599
	for _, member := range []any{r.fields.Code, r.fields.Status} {
		code, err := strconv.Atoi(fmt.Sprint(member))
		if err == nil && code >= http.StatusBadRequest && code <= lastStatus {
			return code
		}
	}
	switch {
	case r.mentions("rate limit", "too many requests", "resource exhausted", "insufficient quota", "slow down"):
		return http.StatusTooManyRequests
	case r.mentions("overloaded", "over capacity", "server busy", "service unavailable", "temporarily unavailable"):
		return http.StatusServiceUnavailable
	case r.mentions("server error"), r.fields.Type == "api_error":
		return http.StatusInternalServerError
	case r.cause() == TooLong:
		return http.StatusBadRequest
	}
	return 0
}

// Err returns the error for a report that came after status 200, or nil for the zero report. That is a [*StatusError]
// if the report stands for a status, as an overload does, and otherwise a [Problem].
func (r Report) Err() error {
	if r.message == "" {
		return nil
	}
	code := r.status()
	if code == 0 {
		return Problem(r.text())
	}
	err := r.withStatus(code, nil)
	err.InStream = true
	return err
}

// Problem is a server's error that stands for no HTTP status.
type Problem string

func (p Problem) Error() string { return string(p) }
