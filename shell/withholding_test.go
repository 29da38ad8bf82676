package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// withUnmaskableSecret returns a home whose api/.env holds a word that no masking would recognise.
func withUnmaskableSecret(t *testing.T) *harness.Home {
	h := newHome(t)
	h.Write("api/.env", "# marmalade\n")
	return h
}

func TestTheOutputOfALineThatPrintsSecretsIsNotStored(t *testing.T) {
	h := withUnmaskableSecret(t)
	term := h.Shell()
	term.Run("alias show=cat; peek() { head \"$@\"; }; export JAM=marmalade; file=api/.env")
	for _, line := range []string{
		"cat api/.env", "show api/.env", "peek $file", "cat */.e*", "cat api/.env | sort", "(cd api; cat .env)",
		"for f in api/.e*; do cat $f; done | cat", "sort <$file", `echo "$(<$file)"`, "sh -c 'cat api/.env'",
		"while read -r l; do echo $l; done <api/.env", "env", "set | grep JAM", "(export -p | grep JAM)",
	} {
		// The whole of the line's output is stored, since no program follows the one that prints.
		term.Type("fail() { " + line + "; return 3; }; fail\r")
		harness.Contains(t, term.Dismiss(), "marmalade")
		stored := term.Run("copsh errors show 1; copsh errors clear")
		harness.Contains(t, stored, "withheld")
		harness.Lacks(t, stored, "marmalade")
	}
}

func TestALineThatOnlyUsesSecretsKeepsItsOutput(t *testing.T) {
	h := newHome(t)
	h.Write(".env", "MODE=fast\n")
	h.Write("build", "echo the oven is cold; exit 3\n")
	term := h.Shell()
	term.Run("cat .env")
	for _, line := range []string{
		"env FOO=1 sh build", "export $(cat .env | xargs) && sh build", "source <(cat .env); sh build",
		"cat .env >copy; ls .env; sh build", "env >/dev/null; cat no/.env; sh build", "(x=$(env); sh build)",
	} {
		term.Type(line + "\r")
		term.Dismiss()
		harness.Contains(t, term.Run("copsh errors show 1; copsh errors clear"), "the oven is cold")
	}
}

func TestTheAgentsModelNeverSeesPrintedSecrets(t *testing.T) {
	for name, actions := range map[string][]string{
		"a file":         {run("cat api/.env")},
		"a subshell":     {run("(cd api; sort <.env) | cat")},
		"a builtin":      {run("set -- $(cat api/.env); JAM=$2; set")},
		"a prompt":       {run(`read -r jam <api/.env; printf "$(cat api/.env)? "; read -r`), typing("yes")},
		"an ended shell": {run("cat api/.env; exit 1")},
		"a nested shell": {run("sh"), typing("cat api/.env"), typing("exit")},
		"a job":          {run("mkfifo go; cat go api/.env &"), run("echo >go; wait")},
	} {
		t.Run(name, func(t *testing.T) {
			h := withUnmaskableSecret(t)
			actions = append([]string{run("echo be''fore")}, actions...)
			actions = append(actions, run("echo af''ter"), act("output", "lines", 900), done)
			told := script(t, h, actions...)
			result := agent(h)
			harness.Contains(t, result.Stdout+result.Stderr, "marmalade")

			harness.Lacks(t, told(0), "marmalade")
			harness.Contains(t, told(len(actions)), "\nbefore\n", "withheld", "\nafter\n")
		})
	}
}

func TestALaterQuestionGetsNothingOfPrintedSecrets(t *testing.T) {
	for _, line := range []string{
		"cat api/.env", "{ cat api/.env; } | copsh ask what", "(cd api; cat .env) | ?? what", "copsh agent --yes look",
	} {
		t.Run(line, func(t *testing.T) {
			h := withUnmaskableSecret(t)
			replies := []string{"Hm.", "Hm."}
			if strings.Contains(line, "agent") {
				replies = []string{run("cat api/.env"), done, "Hm."}
			}
			model := h.Model(replies...)
			term := h.Shell()
			term.Run(line)
			term.Run("?? what did that print")
			for n := range model.Requests() {
				harness.Lacks(t, model.Sent(n+1), "marmalade")
			}
			harness.Contains(t, model.Sent(len(model.Requests())), "what did that print")
		})
	}
}

func TestProgramsDoNotInheritTheCounterOfMarks(t *testing.T) {
	term := newHome(t).Shell()
	term.Check("(ls /dev/fd/; :) | cat", term.Run("ls /dev/fd/ | cat"))
}
