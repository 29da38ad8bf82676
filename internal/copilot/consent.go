package copilot

import (
	"errors"
	"strings"
)

// The choices after a preview, in the order of the menu.
const (
	sendOnce = iota
	sendAlways
	sendForThisTask
)

// needsPreview reports whether the user wants to see text before it leaves this machine.
func (m *ModelSession) needsPreview() bool {
	return !m.client.Local() && m.settings.PreviewBeforeSend && !m.copilot.session.skipsPreviews
}

// agree returns nil if a text may be sent that the user did not write, or did not address to the model.
// taskChoice is for the agent. It is the wording of a third choice, which covers the later steps of its task too.
func (m *ModelSession) agree(text string, taskChoice ...string) error {
	if !m.needsPreview() {
		return nil
	}
	c := m.copilot
	host := m.client.Host()
	if !c.user.Presence().CanAsk {
		return errors.New("nothing was sent to " + host + ", since the preview needs a terminal; " +
			"to send without one, set COPSH_PREVIEW_BEFORE_SEND=false")
	}

	m.preview(text)
	choices := append([]string{"Send", "Always send, with no preview"}, taskChoice...)
	switch c.user.Choose(nil, choices...) {
	case sendOnce:
		return nil
	case sendAlways:
		c.stopPreviews()
		return nil
	case sendForThisTask:
		m.settings.PreviewBeforeSend = false
		return nil
	}
	return ErrDeclined
}

// agreeIfAny is agree for a text that may be empty.
func (m *ModelSession) agreeIfAny(text string) error {
	if text == "" {
		return nil
	}
	return m.agree(text)
}

// preview shows a text as it would be sent.
func (m *ModelSession) preview(text string) {
	title := "to be sent to " + m.client.Host()
	m.copilot.user.Notify(Notice{Kind: Preview, Text: strings.TrimSpace(m.mask(text)), Detail: title})
}

func (c *Copilot) stopPreviews() {
	c.session.skipsPreviews = true
	c.saveConsent("preview_before_send", "false", "true")
}

// saveConsent saves a setting that ends some questions, and names the value that brings them back.
func (c *Copilot) saveConsent(key, value, askingValue string) {
	if err := c.saveSetting(key, value); err != nil {
		c.warn(err.Error(), "this shell alone will not ask again")
		return
	}
	c.note("To be asked again: copsh config set " + key + " " + askingValue)
}
