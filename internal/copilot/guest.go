package copilot

import (
	"strings"

	"copsh/internal/copilot/transcript"
	"copsh/internal/secret"
)

// This file has what the core adds for copsh output and copsh mcp.

// AddSecretsTo tells a transcript the secrets that the shell has now.
func (c *Copilot) AddSecretsTo(t *transcript.Transcript) { t.LearnSecrets(c.secrets().masker) }

// MaskerIn returns a new masker for the secrets of the shell, and of the .env files of some directory. It reads
// those again, since a server may run for days.
func (c *Copilot) MaskerIn(dir string) *secret.Masker {
	c.session.Reload()
	return c.secretsIn(dir).masker
}

// LastFailureIsPrivate reports whether an explanation would show a private line.
func (s *Session) LastFailureIsPrivate() bool { return s.lastFailure != nil && s.lastFailure.private }

// ForGuest returns a copilot that checks and diagnoses lines for someone other than the user, as if the shell were in
// some directory. It stores nothing. The caller has to call done.
func (c *Copilot) ForGuest(dir string) (guest *Copilot, done func()) {
	session := NewSession(c.session.allPlugins)
	session.readOnly = true
	session.SilenceStoreErrors()
	// To open the memory would make a store where there is none.
	session.memory.givenUp = !c.hasStore()
	shell := guestShell{Shell: c.shell, dir: dir, masker: c.MaskerIn(dir)}
	return New(session, shell, c.user), session.Close
}

// guestShell is a shell in another directory, whose variables have no secrets in them. A check expands variables and
// quotes the result, and masking would not recognise a piece such as ${TOKEN:0:8} there.
type guestShell struct {
	Shell
	dir    string
	masker *secret.Masker
}

func (g guestShell) Dir() string { return g.dir }

func (g guestShell) Variable(name string) (value string, isSet bool) {
	value, isSet = g.Shell.Variable(name)
	return g.shownValue(name, value), isSet
}

func (g guestShell) Environ() []string {
	var environ []string
	for _, entry := range g.Shell.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		environ = append(environ, name+"="+g.shownValue(name, value))
	}
	return environ
}

func (g guestShell) shownValue(name, value string) string {
	switch name {
	case "PWD":
		return g.dir
	case "PATH", "HOME":
		// No check works without these, though a word of a .env file may happen to be in them.
		return value
	}
	return g.masker.Mask(value)
}
