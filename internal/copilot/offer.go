package copilot

import (
	"strconv"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/rule"
)

// quietOffer is what can still be done about a failure that has no fix. The prompt does not wait for the choice.
type quietOffer struct {
	loop *repairLoop
	line lineState
	// actions are the choices in their order. Each returns the fix that the user then agrees to run, or nil.
	actions []func() *rule.Fix
}

// UsePrompt says that a prompt follows each line, at which the user can take an offer.
func (s *Session) UsePrompt() { s.hasPrompt = true }

// canOfferQuietly reports whether the prompt comes next. It does not after copsh run, which is inside another line.
func (c *Copilot) canOfferQuietly() bool {
	return c.session.hasPrompt && !c.session.line.running && c.user.Presence().CanAsk
}

// offerQuietly tells of a failure that has no fix in one line, and leaves the model and the editor on offer.
func (l *repairLoop) offerQuietly(d diagnosedFailure, settings config.Settings, changes []string) {
	c := l.copilot
	parts := []string{"✗ exit " + strconv.Itoa(d.failure.Status)}
	if d.diagnosis.Cause != "" {
		parts = append(parts, d.diagnosis.Cause)
	}
	if len(changes) > 0 {
		parts = append(parts, sinceItPassed(changes))
	}

	editor := c.editorOfferFor(d.failure)
	offer := &quietOffer{loop: l, line: c.session.line}
	titles := []string{"ask " + modelTitle(settings, d.secrets)}
	offer.actions = append(offer.actions, func() *rule.Fix { return l.chooseFromModel(nil, editor, true) })
	if editor != nil {
		titles = append(titles, "open "+editor.place)
		offer.actions = append(offer.actions, func() *rule.Fix { return l.editAndOfferRetry(*editor) })
	}
	c.session.offer = offer
	c.user.Offer(strings.Join(parts, " · "), titles)
}

// TakeOffer goes on with the last failure, by the action at an index of those given to [User.Offer].
func (c *Copilot) TakeOffer(index int) {
	offer := c.session.offer
	c.session.offer = nil
	if offer == nil || index >= len(offer.actions) {
		return
	}
	// A hook of the prompt may have run a line of its own since.
	c.session.line = offer.line
	if chosen := offer.actions[index](); chosen != nil {
		offer.loop.run(offer.loop.attempt(*chosen, ""))
	}
}
