package copilot

import (
	"context"
	"errors"
	"strings"
	"time"

	"copsh/internal/config"
	"copsh/internal/copilot/answer"
	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/internal/llm"
)

// maxExplanation is how many bytes of an answer are kept with each of its fixes.
const maxExplanation = 4000

// ModelSession is the way to one model, with the settings and the secrets that were in force when it was made.
type ModelSession struct {
	copilot  *Copilot
	client   *llm.Client
	secrets  secrets
	settings config.Settings
	// masked counts the secrets that have been masked in the next request.
	masked int
}

// Connect prepares to ask the model that the settings name, and sends nothing yet. If there is no API key, it offers
// to set a model up.
func (c *Copilot) Connect() (*ModelSession, error) {
	settings, err := c.strictSettings()
	if err != nil {
		return nil, err
	}
	model, err := c.connectTo(settings)
	if !errors.Is(err, llm.ErrNoKey) {
		return model, err
	}

	provider, _ := llm.Chosen(settings, config.Keys{Env: c.get}) // only a known provider can lack a key
	instructions := "No API key: run copsh auth, or export " + provider.Variable + "=<key> (from " + provider.KeyPage +
		")\nOr use a local model: run copsh model, or edit " + c.abbreviate(config.Path(c.get))
	c.user.Notify(Notice{Kind: Instructions, Text: instructions})
	if c.user.Choose(nil, "Set up a model now (copsh auth)") == Dismissed {
		return nil, ErrDeclined
	}
	if err := c.SetUpModel(settings.Provider); err != nil {
		return nil, err
	}
	return c.Connect()
}

func (c *Copilot) connectTo(settings config.Settings) (*ModelSession, error) {
	model := &ModelSession{copilot: c, secrets: c.secrets(), settings: settings}
	if model.secrets.dotEnvErr != nil {
		c.warn(model.secrets.dotEnvErr.Error(), "a secret in that line may not be masked")
	}
	// A locked keyring may wait for its password.
	err := c.cancellable(func(ctx context.Context) (err error) {
		model.client, err = llm.New(ctx, settings, model.secrets.keys, c.Command(), model.secrets.masker)
		if err != nil {
			return err
		}
		return model.client.Locate(ctx)
	})
	if err != nil {
		return nil, err
	}
	return model, nil
}

// switchSecrets makes the session mask with other secrets. It goes on hiding those that it had, such as its API key.
func (m *ModelSession) switchSecrets(s secrets) {
	s.masker.Inherit(m.secrets.masker)
	m.secrets = s
	m.client.Masker = s.masker
}

func (m *ModelSession) mask(text string) string { return m.secrets.masker.Mask(text) }

// countMasked takes note of what has been masked so far as a part of the next request.
func (m *ModelSession) countMasked() { m.masked += m.secrets.masker.TakeCount() }

func (m *ModelSession) contextBuilder() modelcontext.Builder {
	return modelcontext.Builder{
		Masker:         m.secrets.masker,
		Plugins:        m.copilot.loadSettings().plugins,
		IncludeProject: m.settings.IncludeProjectContext,
	}
}

// answerStyle says how an answer that starts with a brace is shown.
type answerStyle int

const (
	showAsItComes answerStyle = iota
	// holdJSON is for explanations, which small models give as JSON. One is held back, and then shown as prose.
	holdJSON
)

// ask sends a request, shows the answer as it comes, and returns it if it was whole.
func (m *ModelSession) ask(request llm.Request, style answerStyle) (llm.Answer, error) {
	request = m.client.Masked(request)
	m.countMasked()
	if m.masked > 0 {
		m.copilot.note("Secrets were masked.")
	}
	m.masked = 0

	var reply llm.Answer
	err := m.copilot.user.Wait("Asking "+m.client.Host()+"…", func(ctx context.Context, progress Progress) error {
		isFirst, isHeld := true, false
		show := func(piece string) {
			if isFirst {
				isFirst = false
				isHeld = style == holdJSON && strings.HasPrefix(piece, "{")
			}
			if !isHeld {
				progress.Print(piece)
			}
		}
		var err error
		reply, err = m.client.Ask(ctx, request, llm.Progress{Text: show, Waiting: m.reportPause(progress)})
		if isHeld && err == nil {
			progress.Print(answer.Prose(reply.Text))
		}
		return err
	})
	return reply, err
}

// reportPause returns a function that tells the user of a pause before another try.
func (m *ModelSession) reportPause(progress Progress) func(time.Duration) {
	return func(pause time.Duration) {
		shown := max(pause.Round(time.Second), time.Second)
		progress.SetActivity(m.client.Host() + " is busy; trying again in " + shown.String() + "…")
	}
}

// fixesIn returns the edits and then the commands of an answer. If there is a failure, each ends by running that again.
// They still have to be vetted.
func (m *ModelSession) fixesIn(proposed proposal, failure rule.Failure) []rule.Fix {
	text := proposed.text
	start := text[:min(len(text), maxExplanation)]
	explanation := strings.ToValidUTF8(answer.Prose(start), "")
	masker := m.secrets.masker

	var fixes []rule.Fix
	for _, change := range proposed.edits {
		fixes = append(fixes, repair.WithEdit(failure, change))
	}
	for _, command := range answer.Commands(text, m.copilot.isCommandWord) {
		restored, ok := masker.Restore(command)
		if !ok {
			standIn := masker.FindStandIn(command)
			m.copilot.note("A command is not offered, since it has " + standIn + " where the secret belongs.")
			continue
		}
		fixes = append(fixes, rule.Fix{Command: repair.WithRetry(failure, restored)})
	}
	for i := range fixes {
		fixes[i].Why = answer.Cause(explanation)
		fixes[i].Source = rule.FromModel
		fixes[i].Explanation = explanation
	}
	return fixes
}
