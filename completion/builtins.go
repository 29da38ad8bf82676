package completion

import (
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/interp/compspec"
)

// variableBuiltins take the names of variables.
var variableBuiltins = []string{"declare", "export", "local", "readonly", "typeset", "unset"}

// builtinsAction returns the action of compgen that lists what a builtin takes as this argument, or "".
func (a argument) builtinsAction() string {
	name, previous := a.words[0], a.words[len(a.words)-2]
	switch {
	case strings.HasPrefix(a.typed(), "-") || strings.Contains(a.typed(), "="):
		return ""
	case slices.Contains(variableBuiltins, name) && a.command.Has("-f", "-F"):
		return "function"
	case slices.Contains(variableBuiltins, name):
		return "variable"
	case name == "alias" || name == "unalias":
		return "alias"
	case name == "set" && (previous == "-o" || previous == "+o"), name == "shopt" && a.command.Has("-o"):
		return "setopt"
	case name == "shopt":
		return "shopt"
	case name == "help":
		return "helptopic"
	case name == "kill" && previous == "-s", name == "trap" && len(a.words) > 2 && previous != "--":
		return "signal"
	}
	return ""
}

// completeBuiltinsOperand completes an argument of a builtin such as unset, which names something of the shell's.
func (a argument) completeBuiltinsOperand() Result {
	action := a.builtinsAction()
	if action == "" {
		return Result{}
	}
	var choices []cmdline.Choice
	for _, name := range sortedSet(compspec.ListAction(a.Shell, action, "")) {
		choices = append(choices, cmdline.Choice{Word: name})
	}
	return a.described(matchChoices(a.Shell, a.place, a.place.wordStart, choices))
}

// kindOfOperands returns what the candidates for the argument name, where the command tells that.
func (a argument) kindOfOperands() nameKind {
	inner, isWrapper := a.place.innerCommand()
	switch action := a.builtinsAction(); {
	case isWrapper && inner.isCommandName(), action == "alias", action == "helptopic":
		return commandName
	case action == "variable":
		return variableName
	case action == "shopt" || action == "setopt":
		return optionName
	case a.command.Is("kill") && action != "signal" && !strings.HasPrefix(a.typed(), "-"):
		return processID
	case a.command.Is("man", "whatis") && !strings.HasPrefix(a.typed(), "-"):
		return pageName
	}
	return otherName
}
