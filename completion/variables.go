package completion

import (
	"slices"
	"strings"

	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

// The variables with these names, or with names that start in these ways, hold no secret.
const (
	harmlessNames = "BROWSER COLORTERM COLUMNS DISPLAY EDITOR EUID HOSTNAME HOSTTYPE LANG LANGUAGE LINENO LINES " +
		"LOGNAME MACHTYPE OSTYPE PAGER PATH PPID SECONDS SHELLOPTS SHLVL TERM TZ UID USER VISUAL"
	harmlessPrefixes = "BASHOPTS BASHPID BASH_VERS HIST LC_ XDG_"
)

// describeVariable returns a variable's value if that is harmless. Any other may be a secret under an ordinary name,
// which must not come onto the screen unasked, so it waits for [Candidate.Detail].
func describeVariable(sh *interp.Shell, name string) string {
	value, isShown := valueToShow(sh, name)
	switch {
	case slices.Contains(sh.VariableNames("n"), name):
		return "reference"
	case slices.Contains(sh.VariableNames("aA"), name):
		return "array"
	case !isShown:
		return "(hidden)"
	case isHarmless(sh, name):
		return value
	case slices.Contains(sh.VariableNames("x"), name):
		return "exported variable"
	}
	return "variable"
}

// valueToShow returns a variable's value, and reports false if that is known to be a secret.
func valueToShow(sh *interp.Shell, name string) (string, bool) {
	value := peek(sh, name)
	if secret.IsSecretName(name) || secretsOf(sh).Mask(value) != value {
		return "", false
	}
	return sh.AbbreviateHome(value), true
}

// isHarmless reports whether a variable is a well-known one, or holds the path of a file.
func isHarmless(sh *interp.Shell, name string) bool {
	startsName := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	if cmdline.IsAmong(harmlessNames, name) || slices.ContainsFunc(strings.Fields(harmlessPrefixes), startsName) {
		return true
	}
	value := peek(sh, name)
	return strings.HasPrefix(value, "/") && sh.UnaryTest('e', value)
}

// peek returns a variable's value without changing anything: reading $RANDOM would move a seeded sequence on.
func peek(sh *interp.Shell, name string) string {
	if name == "RANDOM" {
		return ""
	}
	return sh.Get(name)
}

// secretsOf returns a masker that knows the secrets in the shell's variables, and the shapes of credentials.
func secretsOf(sh *interp.Shell) *secret.Masker {
	var masker secret.Masker
	for _, name := range sh.StoredVariableNames() {
		if secret.IsSecretName(name) {
			masker.AddVariable(name, sh.Get(name))
		}
	}
	return &masker
}
