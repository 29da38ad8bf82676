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

// withAdvice returns an error for the user: it says what to do next, and any key that the server has quoted is masked.
func (c *Client) withAdvice(err error) error { return errors.New(c.Masker.Mask(c.describe(err))) }

func (c *Client) describe(err error) string {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		advice := "check the network, and base_url in the settings"
		if c.Provider.Name == Ollama {
			advice = "start it with ollama serve, or check base_url in the settings"
		}
		return fmt.Sprintf("cannot reach %s: %v; %s", c.server(), network.Err, advice)
	}
	if status, ok := errors.AsType[*wire.StatusError](err); ok {
		return fmt.Sprintf("%s answered %s; %s", c.server(), withoutFullStop(status), c.adviceFor(status))
	}
	_, fromServer := errors.AsType[wire.Problem](err)
	if fromServer || errors.Is(err, wire.ErrCutOff) {
		return withoutFullStop(err) + "; ask again, or choose another model with copsh model"
	}
	return err.Error()
}

func withoutFullStop(err error) string { return strings.TrimRight(err.Error(), ". \n") }

// adviceFor says what to do about an HTTP status.
func (c *Client) adviceFor(status *wire.StatusError) string {
	checkKey := "check the API key, or save another with copsh auth " + c.Provider.Name
	if c.Provider.Name == Copilot {
		checkKey = "run copilot login"
	}
	code := status.Code
	switch {
	case status.OutOfCredit || code == http.StatusPaymentRequired:
		return "the account is out of credit; add some, or choose another provider with copsh model"
	case status.HasRetryAfter && status.RetryAfter >= time.Second:
		return "try again in " + status.RetryAfter.Round(time.Second).String()
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return checkKey
	case code == http.StatusBadRequest:
		// xAI and Gemini also answer a wrong key with this status.
		return checkKey + ", and check the model with copsh model"
	case code == http.StatusNotFound:
		return "choose from the models on offer with copsh model, and check base_url"
	case code >= http.StatusMultipleChoices && code < http.StatusBadRequest: // a redirect
		return "check base_url in the settings"
	case code == http.StatusRequestEntityTooLarge:
		return "send less"
	}
	return "try again later"
}
