package copsh

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/chat"
	"copsh/internal/llm"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

const chatHelp = `/read FILE        attach a file to your next message
/context          attach the project's tree and its key files
/rule [RULE]      add a rule: a persona, a file, a URL or an alias; alone, list them
/model [NAME]     change the model, for this chat
/clear            start again, with the default persona
/help
/exit             or Ctrl-D
`

// chatting is a running copsh chat.
type chatting struct {
	*link
	talk  *chat.Conversation
	rules chat.Rules
	typed []string
}

func (c *Copilot) chat(sh *interp.Shell, args []string) int {
	var named []string
	flags := newFlags(sh, "chat")
	flags.Func("rule", "", func(rule string) error { named = append(named, rule); return nil })
	if _, ok := parseAnywhere(flags, args, 0); !ok {
		return misuse
	}
	l, err := c.connect(sh)
	if err != nil {
		return complain(sh, err)
	}
	s := &chatting{link: l, rules: chat.Rules{Dir: config.Dir(sh.Get), Here: here(sh), Env: sh.Get}}
	err = s.clear()
	for i := 0; i < len(named) && err == nil; i++ {
		err = s.addRule(named[i])
	}
	if err != nil {
		return complain(sh, err)
	}
	return s.loop()
}

// loop returns 1 if lines that nobody watches have met an error.
func (s *chatting) loop() (status int) {
	if !isPiped(s.sh) {
		s.c.UI(s.sh).Note(strings.TrimPrefix(s.Provider.Model+" at ", " at ") + s.Host() + " · /help lists the commands, and Ctrl-D leaves")
	}
	for {
		line, err := s.c.editLine(s.sh, "chat> ", "", s.typed)
		switch line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); {
		case errors.Is(err, context.Canceled) || err == nil && line == "":
			continue
		case err != nil || slices.Contains([]string{"/exit", "/quit", "exit", "quit"}, strings.ToLower(line)):
			return status
		}
		s.typed = append(s.typed, line)
		if failed := complain(s.sh, s.handle(line)); failed == interrupted && isPiped(s.sh) {
			return failed
		} else if isPiped(s.sh) {
			status = max(status, failed)
		}
	}
}

func (s *chatting) handle(line string) error {
	name, argument, _ := strings.Cut(line, " ")
	switch argument = strings.TrimSpace(argument); strings.ToLower(name) {
	case "/read":
		return s.readFile(argument)
	case "/context":
		return s.addContext()
	case "/rule", "/rules":
		return s.addRule(argument)
	case "/model":
		return s.changeModel(strings.Fields(argument))
	case "/clear":
		s.c.UI(s.sh).Note("The conversation is cleared.")
		return s.clear()
	case "/help":
		s.sh.Print("copsh", chatHelp)
		return nil
	}
	// A message may start with a path.
	if name[0] == '/' && strings.Count(name, "/") == 1 && !s.sh.UnaryTest('e', name) {
		return fmt.Errorf("there is no %s; /help lists the commands", name)
	}
	return s.say(line)
}

func (s *chatting) clear() error {
	persona, err := s.rules.Default()
	s.talk = &chat.Conversation{Budget: s.settings.ChatTokenBudget}
	s.talk.Add(persona)
	return err
}

// path reads a name as it would be typed at the prompt, but expands nothing except a tilde.
func (s *chatting) path(name string) string {
	if words := cmdline.Words(name); len(words) == 1 && !s.sh.UnaryTest('e', name) {
		name = words[0]
	}
	return s.sh.ExpandTilde(name)
}

func (s *chatting) addRule(name string) error {
	u := s.c.UI(s.sh)
	if name == "" {
		known, err := s.rules.Names()
		u.Note("In force: " + strings.Join(s.talk.RuleNames(), ", ") + "\nKnown: " + strings.Join(known, ", "))
		return err
	}
	return s.c.interruptible(s.sh, func(ctx context.Context) error {
		rule, err := s.rules.Find(ctx, s.path(name))
		if err == nil {
			s.talk.Add(rule)
			u.Note("Rules: " + strings.Join(s.talk.RuleNames(), ", "))
		}
		return err
	})
}

func (s *chatting) readFile(name string) error {
	path := s.path(name)
	switch {
	case name == "":
		return errors.New("usage: /read FILE")
	case s.sh.UnaryTest('e', path) && !s.sh.UnaryTest('f', path):
		return fmt.Errorf("%s is not a regular file; /context attaches a directory's tree", path)
	}
	file, err := os.Open(s.sh.Path(path))
	if err != nil {
		return fmt.Errorf("%s: %s", path, interp.ErrorText(err))
	}
	defer file.Close()
	// A file of settings elsewhere has secrets that the shell does not know.
	if base := filepath.Base(path); secret.InFile(base) && strings.Contains(base, ".env") {
		values, _ := config.ReadDotEnv(file.Name()) // the shapes of secrets are still masked
		for name, value := range values {
			s.Setting(name, value, false)
		}
	}
	text, err := s.attach(path, file, s.talk.Room())
	if err == nil {
		err = s.include(path, text)
	}
	return err
}

func (s *chatting) addContext() error {
	return s.include("the project", s.builder().Project(here(s.sh), s.talk.Room()))
}

func (s *chatting) include(name, text string) error {
	tokens, err := s.talk.Attach(name, text)
	if err == nil {
		s.c.UI(s.sh).Note(fmt.Sprintf("Attached to your next message: %s, about %d tokens.", name, tokens))
	}
	return err
}

func (s *chatting) changeModel(names []string) error {
	if len(names) > 2 {
		return errors.New("usage: /model [PROVIDER] [MODEL]")
	}
	settings, chosen, err := s.c.pickModel(s.sh, s.settings, names, false)
	if !chosen {
		return err
	}
	l, err := s.c.linkTo(s.sh, settings)
	if errors.Is(err, llm.ErrNoKey) {
		return fmt.Errorf("%w; run copsh auth %s", err, settings.Provider)
	} else if err != nil {
		return err
	}
	s.Inherit(l.Masker)
	l.Masker, l.secrets, s.link = s.Masker, s.secrets, l
	s.c.UI(s.sh).Note("Now " + s.Provider.Model + " at " + s.Host() + ".")
	return nil
}

func (s *chatting) say(message string) error {
	if len(message) > maxQuestion {
		return fmt.Errorf("the message is longer than %d KiB; put it in a file, and /read that", maxQuestion>>10)
	}
	u := s.c.UI(s.sh)
	request, dropped := s.talk.Request(s.Mask(message))
	if unseen := s.talk.Unseen(s.Host()); unseen != "" {
		if err := s.agree(unseen); err != nil {
			s.talk.Withdraw()
			return err
		}
	}
	answer, err := s.consult(request, false)
	if err != nil {
		return err
	}
	s.talk.Record(request, answer.Text, s.Host())
	count := fmt.Sprintf("%d tokens", answer.Tokens)
	if answer.Tokens == 0 {
		count = fmt.Sprintf("about %d tokens", s.talk.Tokens())
	}
	if count += fmt.Sprintf(" of a budget of %d", s.talk.Budget); dropped > 0 {
		count += fmt.Sprintf(" · the oldest turns were dropped (%d)", dropped)
	}
	u.Note(count)
	s.offerBlocks(answer.Text)
	return nil
}
