package llm

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"copsh/internal/llm/wire"
)

// maxQuotedChars is how much of a server's message is shown. OpenRouter may pass on a whole page.
const maxQuotedChars = 700

const (
	askAgain = "ask again, or choose another model with copsh model"
	reword   = "reword the request, or choose another model with copsh model"
)

// withAdvice returns an error for the user: it says what to do next, and any key that the server has quoted is masked.
func (c *Client) withAdvice(err error) error {
	what, advice := c.describe(err)
	what = strings.Join(strings.Fields(c.Masker.Mask(what)), " ")
	if chars := []rune(what); len(chars) > maxQuotedChars {
		what = string(chars[:maxQuotedChars]) + "…"
	}
	if advice != "" {
		what = strings.TrimRight(what, ". ") + "; " + advice
	}
	status, _ := errors.AsType[*wire.StatusError](err)
	if status != nil && (status.Cause == wire.TooLong || status.Code == http.StatusRequestEntityTooLarge) {
		return tooLongError(what)
	}
	return errors.New(what)
}

// tooLongError matches [ErrTooLong], and has the provider's own words.
type tooLongError string

func (e tooLongError) Error() string { return string(e) }

func (tooLongError) Unwrap() error { return ErrTooLong }

// describe says what went wrong, and what to do about it if that is known.
func (c *Client) describe(err error) (what, advice string) {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		advice = "check the network, and base_url in the settings"
		if c.Provider.Name == Ollama {
			advice = "start it with ollama serve, or check OLLAMA_HOST and base_url in the settings"
		}
		return fmt.Sprintf("cannot reach %s: %v", c.server(), network.Err), advice
	}
	if status, ok := errors.AsType[*wire.StatusError](err); ok {
		if status.InStream {
			return status.Error(), c.adviceFor(status)
		}
		return c.server() + " answered " + status.Error(), c.adviceFor(status)
	}
	if _, refused := errors.AsType[wire.Refusal](err); refused {
		return err.Error(), reword
	}
	_, fromServer := errors.AsType[wire.Problem](err)
	if fromServer || errors.Is(err, wire.ErrCutOff) {
		return err.Error(), askAgain
	}
	return err.Error(), ""
}

// adviceFor says what to do about an HTTP status.
func (c *Client) adviceFor(status *wire.StatusError) string {
	code := status.Code
	switch {
	case status.Cause == wire.DailyQuota:
		return "the day's quota is used up; try again tomorrow, or choose another model with copsh model"
	case status.HasRetryAfter && status.RetryAfter >= time.Second:
		return "try again in " + status.RetryAfter.Round(time.Second).String()
	case status.Cause == wire.OutOfCredit || code == http.StatusPaymentRequired:
		return "the account is out of credit or at its spending limit; " +
			"see its billing page, or choose another provider with copsh model"
	case code == http.StatusUnauthorized:
		return c.adviceOnKey()
	case code == http.StatusBadRequest || code == http.StatusForbidden || code == http.StatusUnprocessableEntity:
		return c.adviceOnRejection(status)
	case code == http.StatusNotFound:
		return "choose from the models on offer with copsh model, and check base_url"
	case code >= http.StatusMultipleChoices && code < http.StatusBadRequest: // a redirect
		return "check base_url in the settings"
	case code == http.StatusRequestEntityTooLarge:
		return "send less"
	case status.InStream:
		return askAgain
	}
	return "try again later"
}

// adviceOnRejection is for the statuses that have many causes. xAI and Gemini answer even a wrong key with 400.
func (c *Client) adviceOnRejection(status *wire.StatusError) string {
	switch {
	case status.Cause == wire.Filtered:
		return reword
	case status.Cause == wire.TooLong:
		return "send less, or choose a model with a larger context with copsh model"
	case status.Cause == wire.BadKey || status.Code == http.StatusForbidden:
		return c.adviceOnKey()
	}
	return "check the model's name, or choose another with copsh model"
}

func (c *Client) adviceOnKey() string {
	if c.Provider.Name == Copilot {
		return "run copilot login"
	}
	return "check the API key, or save another with copsh auth " + c.Provider.Name
}
