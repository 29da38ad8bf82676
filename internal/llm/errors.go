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

// advice says what to do about a status.
func (c *Client) advice(status *wire.StatusError) string {
	key := "check the API key, or save another with copsh auth " + c.Provider.Name
	if c.Provider.Name == Copilot {
		key = "run copilot login"
	}
	switch code := status.Code; {
	case status.Spent || code == http.StatusPaymentRequired:
		return "the account is out of credit; add some, or choose another provider with copsh model"
	case status.Waits && status.Wait >= time.Second:
		return "try again in " + status.Wait.Round(time.Second).String()
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return key
	case code == http.StatusBadRequest:
		// xAI and Gemini answer a wrong key so.
		return key + ", and check the model with copsh model"
	case code == http.StatusNotFound:
		return "choose from the models on offer with copsh model, and check base_url"
	case code/100 == 3:
		return "check base_url in the settings"
	case code == http.StatusRequestEntityTooLarge:
		return "send less"
	}
	return "try again later"
}

// explain words an error with what to do next, and without a key.
func (c *Client) explain(err error) error {
	text := err.Error()
	if network, ok := errors.AsType[*net.OpError](err); ok {
		hint := "check the network, and base_url in the settings"
		if c.Provider.Name == Ollama {
			hint = "start it with ollama serve, or check base_url in the settings"
		}
		text = fmt.Sprintf("cannot reach %s: %v; %s", c.server(), network.Err, hint)
	} else if status, ok := errors.AsType[*wire.StatusError](err); ok {
		text = fmt.Sprintf("%s answered %s; %s", c.server(), strings.TrimRight(status.Error(), ". \n"), c.advice(status))
	} else if _, ok := errors.AsType[wire.Problem](err); ok || errors.Is(err, wire.ErrCutOff) {
		text = strings.TrimRight(text, ". \n") + "; ask again, or choose another model with copsh model"
	}
	return errors.New(c.Masker.Mask(text))
}
