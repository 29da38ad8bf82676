package copsh

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"copsh/internal/copilot"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

const chatHelp = `/read FILE        attach a file to your next message; @FILE in a message does so too
/context          attach the project's tree and its key files
/rule [RULE]      add a rule: a persona, a file, a URL or an alias; alone, list them
/model [NAME]     change the model, for this chat
/clear            start again, with the default persona
/help
/exit             or Ctrl-D
`

var exitWords = []string{"/exit", "/quit", "exit", "quit"}

// chatPrompt reads the lines of a running copsh chat.
type chatPrompt struct {
	env  Env
	chat *copilot.Chat
	// typed holds the earlier lines, for the Up key.
	typed []string
}

func chat(env Env, args []string) int {
	var rules []string
	flags := env.newFlags("chat")
	flags.Func("rule", "", func(name string) error {
		rules = append(rules, name)
		return nil
	})
	if _, ok := parseAnywhere(flags, args, 0); !ok {
		return statusMisuse
	}

	conversation, err := env.Copilot.StartChat()
	if err != nil {
		return env.reportOrInterrupt(err)
	}
	prompt := &chatPrompt{env: env, chat: conversation}
	for _, name := range rules {
		if err := prompt.addRule(name); err != nil {
			return env.reportError(err)
		}
	}
	return prompt.loop()
}

// loop reads and handles lines until the input ends. An error only makes the status 1 if the lines are piped in, since
// nobody may be watching then.
func (p *chatPrompt) loop() (status int) {
	isPiped := p.env.isPiped()
	if !isPiped {
		p.greet()
	}
	for !p.env.Shell.Ended() {
		line, err := p.env.readMessage("chat> ", p.typed)
		line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if errors.Is(err, context.Canceled) || (err == nil && line == "") {
			continue
		}
		if errors.Is(err, io.EOF) || slices.Contains(exitWords, strings.ToLower(line)) {
			return status
		}
		if err != nil {
			return p.env.reportError(err)
		}

		p.typed = append(p.typed, line)
		lineStatus := p.env.reportError(p.handle(line))
		if isPiped && lineStatus == statusInterrupted {
			p.env.interruptCaller()
			return lineStatus
		}
		if isPiped && lineStatus != 0 {
			status = lineStatus
		}
	}
	// A command from the menu has ended the shell.
	return p.env.Shell.Status()
}

func (p *chatPrompt) greet() {
	model, host := p.chat.Model()
	partner := host
	if model != "" {
		partner = model + " at " + host
	}
	p.env.ui().Note(partner + " · /help lists the commands, and Ctrl-D leaves")
}

func (p *chatPrompt) handle(line string) error {
	command, argument, _ := strings.Cut(line, " ")
	argument = strings.TrimSpace(argument)
	switch strings.ToLower(command) {
	case "/read":
		return p.attachFile(argument)
	case "/context":
		return p.attachProject()
	case "/rule", "/rules":
		return p.addRule(argument)
	case "/model":
		return p.changeModel(strings.Fields(argument))
	case "/clear":
		p.env.ui().Note("The conversation is cleared.")
		return p.chat.Clear()
	case "/help":
		p.env.print(chatHelp)
		return nil
	}
	// A message may start with a path, such as /etc/hosts or /tmp.
	looksLikeCommand := strings.HasPrefix(command, "/") && strings.Count(command, "/") == 1
	if looksLikeCommand && !p.env.Shell.UnaryTest('e', command) {
		return fmt.Errorf("there is no %s; /help lists the commands", command)
	}
	return p.say(line)
}

// expandPath removes a name's quotes as the prompt would, but expands nothing except a tilde.
func (p *chatPrompt) expandPath(name string) string {
	sh := p.env.Shell
	if words := cmdline.Words(name); len(words) == 1 && !sh.UnaryTest('e', name) {
		name = words[0]
	}
	return sh.ExpandTilde(name)
}

// addRule puts a rule in force, or for "" lists the rules.
func (p *chatPrompt) addRule(name string) error {
	if name == "" {
		known, err := p.chat.KnownRules()
		inForce := strings.Join(p.chat.RulesInForce(), ", ")
		p.env.ui().Note("In force: " + inForce + "\nKnown: " + strings.Join(known, ", "))
		return err
	}
	if err := p.chat.AddRule(p.expandPath(name)); err != nil {
		return err
	}
	p.env.ui().Note("Rules: " + strings.Join(p.chat.RulesInForce(), ", "))
	return nil
}

func (p *chatPrompt) attachFile(name string) error {
	if name == "" {
		return errors.New("usage: /read FILE")
	}
	sh := p.env.Shell
	path := p.expandPath(name)
	if sh.UnaryTest('e', path) && !sh.UnaryTest('f', path) {
		return fmt.Errorf("%s is not a regular file; /context attaches a directory's tree", path)
	}
	file, err := os.Open(sh.Path(path))
	if err != nil {
		return fmt.Errorf("%s: %s", path, interp.ErrorText(err))
	}
	defer file.Close()

	tokens, err := p.chat.AttachFile(path, file.Name(), file)
	if err != nil {
		return err
	}
	p.noteAttached(path, tokens)
	return nil
}

func (p *chatPrompt) attachProject() error {
	tokens, err := p.chat.AttachProject()
	if err != nil {
		return err
	}
	p.noteAttached("the project", tokens)
	return nil
}

func (p *chatPrompt) noteAttached(name string, tokens int) {
	p.env.ui().Note(fmt.Sprintf("Attached to your next message: %s, about %d tokens.", name, tokens))
}

func (p *chatPrompt) changeModel(names []string) error {
	if len(names) > 2 {
		return errors.New("usage: /model [PROVIDER] [MODEL]")
	}
	choice, err := p.chat.ChangeModel(copilot.ModelRequest{Names: names, CanPick: p.env.canPick()})
	if err != nil {
		return err
	}
	printModels(p.env, choice)
	if choice.IsChosen {
		model, host := p.chat.Model()
		p.env.ui().Note("Now " + model + " at " + host + ".")
	}
	return nil
}

func (p *chatPrompt) say(message string) error {
	reply, err := p.chat.Say(message)
	if err != nil {
		return err
	}
	size := fmt.Sprintf("%d tokens of a budget of %d", reply.Tokens, reply.Budget)
	if reply.IsEstimate {
		size = "about " + size
	}
	if reply.DroppedTurns > 0 {
		size += fmt.Sprintf(" · the oldest turns were dropped (%d)", reply.DroppedTurns)
	}
	p.env.ui().Note(size)
	p.offerBlocks(reply)
	return nil
}
