package copsh

import (
	"strings"

	"copsh/internal/copilot"
	"copsh/internal/llm"
	"copsh/internal/plaintext"
)

func auth(env Env, args []string) int {
	flags := env.newFlags("auth")
	removes := flags.Bool("remove", false, "")
	names, ok := parseAnywhere(flags, args, 1)
	if !ok {
		return statusMisuse
	}
	if len(names) == 0 && !*removes && !env.isPiped() {
		return env.reportError(env.Copilot.SetUpModel(""))
	}

	configured := env.Copilot.Settings().Provider
	name := configured
	if len(names) > 0 {
		name = names[0]
	}
	provider, err := env.Copilot.Provider(name)
	if err != nil {
		return env.reportError(err)
	}
	if *removes {
		return env.reportError(env.Copilot.RemoveKey(provider))
	}
	if err := readKey(env, provider); err != nil {
		return env.reportError(err)
	}
	// With no provider in the settings, the first one that has a key is used.
	if current, _ := env.Copilot.Provider(configured); current != provider {
		env.ui().Note("To use it: copsh model " + provider.Name)
	}
	return 0
}

func readKey(env Env, provider llm.Provider) error {
	if !env.isPiped() {
		return env.Copilot.AskForKey(provider)
	}
	text, err := env.readPiped(waitingForKey)
	if err != nil {
		return err
	}
	return env.Copilot.SaveKey(provider, text)
}

func chooseModel(env Env, args []string) int {
	flags := env.newFlags("model")
	lists := flags.Bool("list", false, "")
	names, ok := parseAnywhere(flags, args, 2)
	if !ok {
		return statusMisuse
	}
	request := copilot.ModelRequest{Names: names, ListOnly: *lists, CanPick: env.canPick()}
	choice, err := env.Copilot.ChooseModel(request)
	printModels(env, choice)
	return env.reportOrInterrupt(err)
}

// canPick reports whether the user is at the terminal with both stdin and stdout.
func (env Env) canPick() bool {
	return NewUser(env.Shell, env.Terminal).Presence().SeesAnswers && !env.isPiped()
}

func printModels(env Env, choice copilot.ModelChoice) {
	if len(choice.Available) > 0 {
		env.print(plaintext.Safe(strings.Join(choice.Available, "\n")) + "\n")
	}
}
