package wire

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// ErrCutOff means that an answer stopped before its end.
var ErrCutOff = errors.New("the answer was cut off")

// Refusal means that the model, or a filter in front of it, will not answer.
type Refusal struct {
	// Reason is in words, and is "" if the provider gives none.
	Reason string
}

func (r Refusal) Error() string {
	if r.Reason == "" {
		return "the model refused to answer, and gave no reason"
	}
	return "the model refused to answer: " + r.Reason
}

// Finish judges the reason that a model gives for stopping, and returns nil if the answer is whole. It serves every
// protocol, since a gateway may pass on the reason of the protocol behind it. The explanation is the provider's own
// for a refusal, or "".
func Finish(reason, explanation string) error {
	name := strings.ToLower(reason)
	switch name {
	// Together says eos, and Hugging Face's server eos_token or stop_sequence.
	case "stop", "end_turn", "completed", "eos", "eos_token", "stop_sequence":
		return nil
	case "":
		return ErrCutOff
	case "refusal":
		return Refusal{Reason: explanation}
	case "insufficient_system_resource": // from DeepSeek
		return &StatusError{Code: http.StatusServiceUnavailable, Message: "the model is overloaded", InStream: true}
	}
	// Gemini's Chat Completions endpoint names the filter too, as in "content_filter: RECITATION".
	if filter, isFiltered := strings.CutPrefix(name, "content_filter"); isFiltered {
		return Blocked(strings.Trim(filter, ": "), explanation)
	}
	if filterWords(name) != "" {
		return Blocked(name, explanation)
	}
	return fmt.Errorf("%w (finish reason: %s)", ErrCutOff, reason)
}

// Blocked returns the refusal for a request or an answer that a filter has stopped. The filter's name and the
// provider's explanation may each be "".
func Blocked(filter, explanation string) Refusal {
	reason := cmp.Or(filterWords(strings.ToLower(filter)), "the provider's content filter blocked it")
	if explanation != "" {
		reason += " (" + explanation + ")"
	}
	return Refusal{Reason: reason}
}

// filterWords says what one of Gemini's filters stops, or returns "" for another name.
func filterWords(name string) string {
	switch name {
	case "safety", "image_safety":
		return "the provider's safety filter blocked it"
	case "recitation":
		return "it was blocked as a recitation of published text"
	case "language":
		return "it was blocked, since its language is not supported"
	case "blocklist":
		return "it was blocked for a term on the provider's blocklist"
	case "prohibited_content":
		return "it was blocked as prohibited content"
	case "spii":
		return "it was blocked, since it may hold sensitive personal information"
	}
	return ""
}

// EndStream is [Finish] for the last event of a stream. After a normal end it returns [ErrDone].
func EndStream(reason, explanation string) error {
	if err := Finish(reason, explanation); err != nil {
		return err
	}
	return ErrDone
}

// RefusalText collects a refusal that a model words by itself, and streams in place of an answer.
type RefusalText struct{ text strings.Builder }

// Add takes the next piece.
func (r *RefusalText) Add(piece string) {
	if r.text.Len() < maxErrorBytes {
		r.text.WriteString(piece)
	}
}

// EndStream is like the function [EndStream], but a model that has refused may still report a normal end.
func (r *RefusalText) EndStream(reason string) error {
	if r.text.Len() > 0 {
		return Refusal{Reason: r.text.String()}
	}
	return EndStream(reason, "")
}
