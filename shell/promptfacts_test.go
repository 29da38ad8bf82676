package shell_test

import (
	"regexp"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// forkedShop makes a repository in which the branches main and cart have each changed the file price.
const forkedShop = `git init -q -b main shop; cd shop; echo 1 >price; echo 1 >other; git add .; git commit -qm first
	git switch -qc cart; echo 10 >price; git commit -qam ten; git switch -q main; echo 20 >price; git commit -qam twenty
`

func startWithDefaultPrompt(h *harness.Home) *harness.Terminal {
	h.Setenv("COPSH_ASSIST=false")
	return h.Start("/bin/sh", "-c", "unset PS1; exec copsh")
}

// expectPrompt types a line, and waits until the last row is a prompt that matches a pattern before its $.
func expectPrompt(term *harness.Terminal, line, pattern string) {
	term.Type(line + "\r")
	lastRow := regexp.MustCompile(`\n` + pattern + ` [#$]\n$`)
	term.Until(pattern, func() bool { return lastRow.MatchString(term.Screen()) })
}

func TestTheDefaultPromptFollowsARepository(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Stub("helper", "")
	h.Prepare(forkedShop + "git branch -qu cart")
	term := startWithDefaultPrompt(h)
	for _, c := range []struct{ line, prompt string }{
		{"cd shop", `main ↑1↓1`},
		{"git branch --unset-upstream; echo 2 >other; : >new", `main \*\?`},
		{"git add other; rm new", `main \+`},
		{"git reset -q --hard; git merge cart", `main merge conflict ✗1`},
		{"git merge --abort; git rebase cart", `main rebase 1/1 conflict ✗1`},
		{"git rebase --abort; git cherry-pick cart; git add price", `main cherry-pick \+`},
		{"git cherry-pick --abort; git bisect start", `main bisect`},
		{"git bisect reset; git config core.fsmonitor helper; git config filter.x.clean helper", `main`},
		{"echo '* filter=x' >.gitattributes; touch price", `main \?`},
	} {
		expectPrompt(term, c.line, "~/shop "+c.prompt)
	}
	expectPrompt(term, "cd", "~")
	harness.Equal(t, "the repository's helper ran", h.Exists("helper.log"), false)
}

func TestTheDefaultPromptShowsEnvironmentsJobsAndHost(t *testing.T) {
	term := startWithDefaultPrompt(newHome(t))
	for _, c := range []struct{ line, prompt string }{
		{`VIRTUAL_ENV=$'/a/$(exit)\e[2J\nb'`, `~ \(\$\(exit\) b\)`},
		{`VIRTUAL_ENV=/a/env _OLD_VIRTUAL_PS1=$PS1 PS1="[mine] $PS1"`, `\[mine\] ~`},
		{"PS1=$_OLD_VIRTUAL_PS1 VIRTUAL_ENV= CONDA_DEFAULT_ENV=base CONDA_SHLVL=1", `~`},
		{"CONDA_DEFAULT_ENV=ml DIRENV_DIR=-/a", `~ \(ml\)`},
		{"unset CONDA_DEFAULT_ENV", `~ \(direnv\)`},
		{"unset DIRENV_DIR; sleep 600 & sleep 600 &", `~ 2 jobs`},
		{"SSH_CONNECTION='a 1 b 22'", `~ 2 jobs \S+@\S+`},
		{`PS1='\j \h:${COPSH_PROMPT:+ with}${COPSH_PROMPT# } $ '`, `2 \S+:`},
		{"! :", `2 \S+: with✗1`},
	} {
		expectPrompt(term, c.line, c.prompt)
	}
}

func TestAClosedPipeAndAStoppedJobAreNoFailures(t *testing.T) {
	term := startWithDefaultPrompt(newHome(t))
	expectPrompt(term, "cd /usr; sh -c 'kill -PIPE $$'", `/usr`)
	expectPrompt(term, "cd; sh -c 'kill -TSTP $$'", `~ 1 job`)
	expectPrompt(term, "sh -c 'kill -TERM $$'", `~ 1 job ✗143`)
}

func TestTheDefaultPromptFitsANarrowWindow(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Prepare("git init -q -b feature/商店の長い長い長い名前 some/long/way/to/shop; : >some/long/way/to/shop/new")
	term := startWithDefaultPrompt(h)
	expectPrompt(term, "cd some/*/*/*/shop; VIRTUAL_ENV=/env", `~/some/long/way/to/shop feature/\S+名前 \? \(env\)`)
	term.Resize(40, 24)
	expectPrompt(term, "! :", `…/shop feature/商… \? ✗1`)
}

// The repository has so many files that the prompt is drawn before they have been compared.
func TestALateStatusKeepsTheLineAndRunsNothingAgain(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Prepare(`git init -q -b main shop; cd shop; seq 3000 | xargs touch; git add .; git commit -qm all; echo >999`)
	h.Setenv(`PS1=$(echo ps1 >>~/ran)above\n\w${COPSH_PROMPT} > `, "PROMPT_COMMAND=echo hook >>~/ran")
	term := h.Start(harness.Copsh)
	term.Expect("~ >")
	term.Type("cd shop\recho typed")
	term.Expect("~ > cd shop\nabove\n~/shop main * > echo typed\n")
	harness.Equal(t, "what ran", h.Read("ran"), strings.Repeat("hook\nps1\n", 2))
	term.Type(` "${COPSH_PROMPT//[^a-z*]}"` + "\r")
	term.Expect("\ntyped mmainmm*m\n")
}
