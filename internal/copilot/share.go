package copilot

import (
	"slices"
	"strings"

	"copsh/internal/config"
	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/rule"
)

// This file decides what goes along with a request: the briefing on the user's recent lines and their project, and the
// files that they have named with an @. consent.go has the preview of the request's own text.

// shareRequest is a request to a model, before anything has been added to it.
type shareRequest struct {
	// subject is what the user calls the request itself, as in "Send only my question".
	subject string
	// typed is what the user wrote. It may name files, and it steers the briefing.
	typed string
	// untyped is a part of the request that needs a preview of its own, or "".
	untyped string
	// followsUp is set if the last question and its answer are to be sent again.
	followsUp bool

	// briefingBytes and fileChars are the room for each. With no room there is no briefing.
	briefingBytes, fileChars int
	// reported is the failure that the request is about, if it is an explanation.
	reported *rule.Failure
	// isForAgent is set for a task. The agent describes its directory by itself.
	isForAgent bool
	// instructions are the project's own for an agent. They go only where a briefing may, as its first part.
	instructions modelcontext.Briefing
	// isUnattended is set if the user has chosen not to be asked anything.
	isUnattended bool
}

// shared is what goes along with a request.
type shared struct {
	briefing modelcontext.Briefing
	files    attachedFiles
	// isRefused is set if the user has seen a briefing, and has kept it back.
	isRefused bool
}

func (s shared) text() string {
	if s.briefing.Text == "" {
		return s.files.text()
	}
	return s.briefing.Text + "\n" + s.files.text()
}

// briefingWithin returns the bytes that a briefing may have in a chat or a task with some budget of tokens. At four
// bytes to a token that is a quarter of it. A small budget is all needed for the conversation.
func briefingWithin(budget int) int {
	const minBudget = 1500
	if budget < minBudget {
		return 0
	}
	return min(budget, modelcontext.MaxBriefing)
}

// sharing returns config.ShareAlways, ShareAsk or ShareNever, as it applies to this model.
func (m *ModelSession) sharing() string {
	if m.client.Local() || m.copilot.session.alwaysShares && m.settings.ShareTranscript == config.ShareAsk {
		return config.ShareAlways
	}
	return m.settings.ShareTranscript
}

// mayBrief reports whether a request can have a briefing, if need be after the user has been asked. Nobody is asked
// while the answer goes into a pipe or a file, since that may be a script which has never had to wait for a key.
func (m *ModelSession) mayBrief() bool {
	presence := m.copilot.user.Presence()
	canAsk := m.sharing() == config.ShareAsk && presence.CanAsk && presence.SeesAnswers
	return m.settings.IncludeProjectContext && (canAsk || m.sharing() == config.ShareAlways)
}

// share gathers what may go along with a request, and gets every agreement that the request needs.
func (m *ModelSession) share(r shareRequest) (s shared, err error) {
	c := m.copilot
	mustAsk := m.sharing() == config.ShareAsk
	mentions := c.mentionsIn(r.typed)
	if mustAsk && (r.isUnattended || !c.user.Presence().CanAsk) {
		for _, mention := range mentions {
			c.warn("@"+mention.Name+" is not attached, since nobody can be asked",
				"pipe it in, or set COPSH_SHARE_TRANSCRIPT=always")
		}
		return shared{}, m.agreeIfAny(r.untyped)
	}

	m.learnSecrets()
	m.countMasked()
	s.files, err = m.readMentions(mentions, r.fileChars)
	if err != nil {
		return shared{}, err
	}
	if r.briefingBytes > 0 && m.mayBrief() {
		s.briefing = m.contextBuilder().Brief(c.situation(r), r.briefingBytes)
	}
	if m.mayBrief() {
		s.briefing.Text = r.instructions.Text + s.briefing.Text
		s.briefing.Contents = slices.Concat(r.instructions.Contents, s.briefing.Contents)
	}
	switch {
	case mustAsk && s.text() != "":
		return m.askToShare(s, r)
	case m.sharing() == config.ShareAlways && r.untyped == "":
		return s, nil
	}
	return s, m.agreeIfAny(s.text() + r.untyped)
}

// learnSecrets has the masker hide all that the shell has held while the lines of the transcript ran, and holds now.
func (m *ModelSession) learnSecrets() {
	m.secrets.masker.Inherit(m.copilot.secrets().masker)
	m.secrets.masker.Inherit(m.copilot.session.transcript.Secrets())
}

func (c *Copilot) situation(r shareRequest) modelcontext.Situation {
	situation := modelcontext.Situation{
		Topic:          r.typed,
		Here:           c.Command(),
		Shell:          c.ruleShell(),
		Reported:       r.reported,
		OmitsDirectory: r.isForAgent,
	}
	situation.Lines, situation.LastIsLeftOut = c.shell.SharedLines()
	if r.reported != nil {
		situation.Here = situation.Here.In(string(r.reported.Dir))
	}
	if kept := c.session.lastFailure; kept != nil && !kept.private {
		situation.LastFailure = &kept.failure
	}
	return situation
}

// The choices of askToShare, in the order of the menu.
const (
	shareOnce = iota
	shareAlways
	shareNothing
	shareOnlyFiles
)

// askToShare shows the user all that would be sent besides their own words, and returns the part that they agree to.
func (m *ModelSession) askToShare(s shared, r shareRequest) (shared, error) {
	c := m.copilot
	m.preview(s.text() + r.untyped)
	if r.followsUp {
		c.note("Your last question and its answer would go to this host again too.")
	}
	if r.isForAgent && s.briefing.Text != "" {
		c.note("With this, the agent may also read the project's files, masked. It names each one that it reads.")
	}
	choices := []string{"Send this once", "Always send such context, with no preview", "Send only " + r.subject}
	if len(s.files) > 0 && s.briefing.Text != "" {
		choices = append(choices, "Send "+r.subject+" with "+strings.Join(s.files.names(), ", "))
	}
	switch c.user.Choose(nil, choices...) {
	case shareOnce:
		return s, nil
	case shareAlways:
		c.shareAlways()
		if r.untyped != "" && m.needsPreview() {
			c.stopPreviews()
		}
		return s, nil
	case shareNothing:
		// What was masked in the preview is not sent.
		m.secrets.masker.TakeCount()
		c.note("To stop being asked: copsh config set share_transcript never")
		return shared{isRefused: true}, nil
	case shareOnlyFiles:
		return shared{files: s.files, isRefused: true}, nil
	}
	return shared{}, ErrDeclined
}

func (c *Copilot) shareAlways() {
	c.session.alwaysShares = true
	c.saveConsent("share_transcript", config.ShareAlways, config.ShareAsk)
}

// noteShared tells a user at a terminal what goes along with a request, beginning with some other things.
func (m *ModelSession) noteShared(s shared, others ...string) {
	all := slices.Concat(others, s.files.labels(), s.briefing.Contents)
	if len(all) > 0 && m.copilot.user.Presence().HasTerminal {
		m.copilot.note("Sent along: " + strings.Join(all, ", "))
	}
}
