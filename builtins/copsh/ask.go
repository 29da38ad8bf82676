package copsh

import (
	"strings"

	"copsh/internal/copilot"
)

func ask(env Env, args []string) int {
	question := strings.TrimSpace(strings.Join(args, " "))
	if question == "" {
		return env.misuse("ask")
	}
	model, err := env.Copilot.Connect()
	if err != nil {
		return env.reportOrInterrupt(err)
	}

	var status int
	if env.hasInput() {
		status, err = model.AskAbout(question, env.inputName(), env.newStdinReader(waitingForInput))
	} else {
		status, err = model.Ask(copilot.Question{Text: question})
	}
	if err != nil {
		return env.reportOrInterrupt(err)
	}
	return status
}

// inputName returns the file that stdin is, where the system tells.
func (env Env) inputName() string {
	if path := env.Shell.Process().Files.Get(0).Name(); strings.HasPrefix(path, "/") {
		return env.Shell.AbbreviateHome(path)
	}
	return "the input"
}

// Ask answers a line with ?? in it, or one that was taken for a question. It returns the status of the command that
// the user chose from the answer, or else that of the asking.
func Ask(env Env, question copilot.Question) int {
	if question.Text == "" && question.Feeder == "" {
		return explain(env, nil)
	}
	model, err := env.Copilot.Connect()
	if err != nil {
		status := env.reportError(err)
		if question.Guessed {
			// With no model, the line is what it is to bash: a command that does not exist.
			return statusNotFound
		}
		return status
	}
	status, err := model.Ask(question)
	if err != nil {
		return env.reportOrInterrupt(err)
	}
	return status
}

func explain(env Env, args []string) int {
	if len(args) > 0 {
		return env.misuse("explain")
	}
	status, err := env.Copilot.Explain()
	if err != nil {
		return env.reportOrInterrupt(err)
	}
	return status
}
