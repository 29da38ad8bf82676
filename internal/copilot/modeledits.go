package copilot

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/answer"
	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/context/source"
	"copsh/internal/copilot/edit"
	"copsh/internal/llm"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
)

// This file turns the diffs in a model's answer into edits, and sends one that does not fit back to the model.

// proposal is what can be offered of a model's answer.
type proposal struct {
	// text is the answer. If the model was asked a second time, it is both answers.
	text  string
	edits []*edit.Edit
}

// editSite is where the diffs of an answer are to be placed.
type editSite struct {
	here cmdline.Command
	// isForFailure is set for an explanation. A diff there is always meant to change something.
	isForFailure bool
}

// propose places the diffs of an answer. If they do not fit, askAgain is given the reason, once, and returns the
// model's next answer.
func (m *ModelSession) propose(text string, site editSite, askAgain func(reason string) (string, error)) proposal {
	c := m.copilot
	if !c.user.Presence().SeesAnswers {
		return proposal{text: text}
	}
	edits, err := m.editsIn(text, site.here)
	if err != nil && mayBeMended(err, site) {
		c.note("The diff does not fit: " + err.Error() + ". Asking once more.")
		var second string
		second, err = askAgain(modelcontext.DiffDoesNotFit(err.Error(), m.linesAround(err, site.here)))
		if err != nil {
			c.reportModelError(err)
			return proposal{text: text}
		}
		text = second + "\n\n" + text
		edits, err = m.editsIn(second, site.here)
	}
	if err != nil {
		c.note("The diff is not offered: " + err.Error() + ".")
	}
	return proposal{text: text, edits: edits}
}

// proposeAfter is propose for the answer to a request that stands alone.
func (m *ModelSession) proposeAfter(request llm.Request, text string, site editSite) proposal {
	return m.propose(text, site, func(reason string) (string, error) {
		request.Messages = append(slices.Clone(request.Messages),
			llm.Message{Role: llm.Assistant, Content: text},
			llm.Message{Role: llm.User, Content: reason},
		)
		reply, err := m.ask(request, showAsItComes)
		return reply.Text, err
	})
}

// mayBeMended reports whether another diff might do where one has failed with some error.
func mayBeMended(err error, site editSite) bool {
	if _, isRefused := errors.AsType[*edit.RefusedError](err); isRefused {
		return false
	}
	// In an answer to a question, such a diff may only show what has been done.
	isDone := errors.Is(err, edit.ErrAlreadyApplied) || errors.Is(err, edit.ErrNoChange)
	return site.isForFailure || !isDone
}

// editsIn returns one edit for all the diffs of an answer. If they change the same lines they are alternatives, and
// each is an edit by itself.
func (m *ModelSession) editsIn(text string, here cmdline.Command) ([]*edit.Edit, error) {
	diffs, err := answer.Diffs(text)
	if len(diffs) == 0 {
		return nil, err
	}
	project := edit.ProjectAt(here)
	project.FindStandIn = m.secrets.masker.FindStandIn
	// No checkpoint is saved of a file that holds secrets.
	project.IsOffLimits = secret.IsCredentialsFile
	whole, err := project.Patch(diffs...)
	if err == nil {
		return []*edit.Edit{whole}, nil
	}
	if !errors.Is(err, edit.ErrOverlap) {
		return nil, err
	}
	var alternatives []*edit.Edit
	for _, diff := range diffs {
		alternative, err := project.Patch(diff)
		if err != nil {
			return nil, err
		}
		alternatives = append(alternatives, alternative)
	}
	return alternatives, nil
}

// linesAround returns the real lines where a diff has failed to fit, if they may be sent without asking, or "".
func (m *ModelSession) linesAround(err error, here cmdline.Command) string {
	misfit, isMisfit := errors.AsType[*edit.MisfitError](err)
	if !isMisfit || !m.settings.IncludeProjectContext || m.sharing() != config.ShareAlways {
		return ""
	}
	place := fmt.Sprintf("%s:%d:", misfit.Path, misfit.Line)
	return strings.TrimSpace(source.NamedLines(here, place, edit.ProjectAt(here).Root, m.mask))
}
