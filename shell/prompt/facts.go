package prompt

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"copsh/internal/plaintext"
	"copsh/internal/sys/gitdir"
	"copsh/interp/proc"
)

// slowLine is how long a line has to take for the prompt to say so.
const slowLine = 2 * time.Second

// fact is one thing that the prompt says.
type fact struct {
	text, colour string
	kind         factKind
}

// factKind says what a fact is about. In a narrow window the kinds give way in this order.
type factKind int

const (
	timeFact factKind = iota
	distanceFact
	environmentFact
	jobsFact
	hostFact
	branchFact
	changesFact
	conflictFact
	operationFact
	statusFact
)

// factsOfLine returns the facts about the line that has just run.
func (p *Prompt) factsOfLine() (facts []fact) {
	if p.took >= slowLine {
		facts = append(facts, fact{text: p.took.Round(time.Second).String(), colour: faint, kind: timeFact})
	}
	if p.ran && isFailure(p.sh.Status()) {
		facts = append(facts, fact{text: "✗" + strconv.Itoa(p.sh.Status()), colour: red, kind: statusFact})
	}
	return facts
}

// isFailure reports whether a status is worth showing. Leaving a pager early and Ctrl-Z are no failures.
func isFailure(status int) bool {
	switch status {
	case 0, proc.SignalStatus(syscall.SIGPIPE), proc.SignalStatus(syscall.SIGTSTP):
		return false
	}
	return true
}

// factsOfRepository returns facts such as "cart rebase 2/5 conflict +*? ↑1↓2". Some of them may have no text.
func factsOfRepository(s gitdir.Status) []fact {
	operation := s.Operation.Name
	branch := cmp.Or(s.Branch, s.Commit)
	if operation == "rebase" {
		branch = cmp.Or(s.Operation.Subject, branch)
	}
	if s.Operation.Step > 0 && s.Operation.Steps > 0 {
		operation += fmt.Sprintf(" %d/%d", s.Operation.Step, s.Operation.Steps)
	}
	changes := textIf(s.HasStaged, "+") + textIf(s.HasUnstaged, "*") + textIf(s.HasUntracked, "?")
	distance := textIf(s.Ahead > 0, "↑"+strconv.Itoa(s.Ahead)) + textIf(s.Behind > 0, "↓"+strconv.Itoa(s.Behind))
	return []fact{
		{text: oneRow(branch), colour: magenta, kind: branchFact},
		{text: operation, colour: yellow, kind: operationFact},
		{text: textIf(s.IsBisecting, "bisect"), colour: yellow, kind: operationFact},
		{text: textIf(s.HasConflicts, "conflict"), colour: red, kind: conflictFact},
		{text: changes, colour: yellow, kind: changesFact},
		{text: distance, colour: cyan, kind: distanceFact},
	}
}

func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// oneRow makes a name fit to print in a prompt.
func oneRow(name string) string {
	name = plaintext.Safe(strings.ToValidUTF8(name, "\uFFFD"))
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(name)
}

// factsOfJobs returns the number of jobs, unless there are none or a PS1 shows it by itself.
func (p *Prompt) factsOfJobs(ps1 string) []fact {
	count := len(p.sh.Jobs())
	if count == 0 || strings.Contains(ps1, `\j`) {
		return nil
	}
	return []fact{{text: strconv.Itoa(count) + " job" + textIf(count > 1, "s"), colour: cyan, kind: jobsFact}}
}

// factsOfShell returns the environments and the host, but none that a PS1 shows by itself.
func (p *Prompt) factsOfShell(ps1 string) (facts []fact) {
	for _, name := range p.environments(ps1) {
		facts = append(facts, fact{text: "(" + oneRow(name) + ")", colour: faint, kind: environmentFact})
	}
	isRemote := cmp.Or(p.sh.Get("SSH_CONNECTION"), p.sh.Get("SSH_CLIENT"), p.sh.Get("SSH_TTY")) != ""
	if isRemote && !strings.Contains(ps1, `\h`) && !strings.Contains(ps1, `\H`) {
		facts = append(facts, fact{text: p.expand(`\u@\h`, ""), colour: yellow, kind: hostFact})
	}
	return facts
}

// environments returns the names of the active environments that a PS1 does not show. Their activate scripts put
// them in PS1 unless they are told not to.
func (p *Prompt) environments(ps1 string) (names []string) {
	get := p.sh.Get
	isAnyActive := false
	// signs are texts by which a PS1 is seen to show the environment.
	add := func(isActive bool, name string, signs ...string) {
		isAnyActive = isAnyActive || isActive
		isShown := func(sign string) bool { return sign != "" && strings.Contains(ps1, sign) }
		if isActive && !isShown("("+name+")") && !slices.ContainsFunc(signs, isShown) {
			names = append(names, name)
		}
	}

	venv := cmp.Or(strings.Trim(get("VIRTUAL_ENV_PROMPT"), "() "), filepath.Base(get("VIRTUAL_ENV")))
	ownPrefix, _ := strings.CutSuffix(ps1, get("_OLD_VIRTUAL_PS1"))
	add(get("VIRTUAL_ENV") != "", venv, "VIRTUAL_ENV", textIf(ownPrefix != ps1, ownPrefix))

	// Unless it is told not to, conda activates base in every shell.
	conda := get("CONDA_DEFAULT_ENV")
	isAutomatic := conda == "base" && cmp.Or(get("CONDA_SHLVL"), "1") == "1"
	add(conda != "" && !isAutomatic, filepath.Base(conda), "CONDA_", get("CONDA_PROMPT_MODIFIER"), get("PIXI_PROMPT"))

	add(get("IN_NIX_SHELL") != "", "nix", "IN_NIX_SHELL", "nix-shell", "(nix:")
	add(get("GUIX_ENVIRONMENT") != "", "guix", "GUIX_ENVIRONMENT", "[env]")
	// If direnv has entered one of the others, that says more.
	add(get("DIRENV_DIR") != "" && !isAnyActive, "direnv", "DIRENV_")
	return names
}
