package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"copsh/internal/copilot/answer"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/interp/parse"
)

// action is a model's reply.
type action struct {
	Action, Command, Query, Message, Note string

	Text  *string
	Keys  []string
	Lines int
}

// actions are their names, each with the member that it needs and that one's schema.
var actions = [][3]string{
	{"run", "command", textSchema}, {"type", "text", textSchema}, {"keys", "keys", `{"type":"array","items":` + textSchema + `}`},
	{"wait"}, {"output", "lines", `{"type":"integer"}`}, {"search", "query", textSchema}, {"password"},
	{"ask", "message", textSchema}, {"done", "message", textSchema}, {"error", "message", textSchema},
}

const textSchema = `{"type":"string"}`

// schema describes the replies whose actions make sense, for a server that can hold a model to it.
func schema(allowed string) json.RawMessage {
	var choices []string
	for _, a := range actions {
		member, required := "", ""
		if a[1] != "" {
			member, required = fmt.Sprintf(`%q:%s,`, a[1], a[2]), fmt.Sprintf(`,%q`, a[1])
		}
		if slices.Contains(strings.Fields(allowed), a[0]) {
			choices = append(choices, fmt.Sprintf(`{"type":"object","properties":{"action":{"const":%q},%s"note":%s},"required":["action"%s]}`,
				a[0], member, textSchema, required))
		}
	}
	return json.RawMessage(`{"anyOf":[` + strings.Join(choices, ",") + `]}`)
}

// longestText is what a terminal can take in one line.
const longestText = 4000

// parseAction reads a reply. The error is worded for the model.
func parseAction(text string) (a action, err error) {
	objects := slices.DeleteFunc(answer.Objects(text), func(object json.RawMessage) bool {
		var named struct{ Action any }
		return json.Unmarshal(object, &named) != nil || named.Action == nil
	})
	if len(objects) != 1 {
		return a, fmt.Errorf(`it has %d JSON objects with an "action", and needs exactly one`, len(objects))
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(objects[0], &a)); ok {
		return a, fmt.Errorf("%q cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	a.Action, a.Command = strings.ToLower(strings.TrimSpace(a.Action)), strings.TrimSpace(a.Command)
	if a.Text != nil {
		*a.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(*a.Text)
	}
	return a, a.check()
}

func (a action) check() error {
	i := slices.IndexFunc(actions, func(known [3]string) bool { return known[0] == a.Action })
	given := map[string]bool{
		"": true, "command": a.Command != "", "text": a.Text != nil, "keys": len(a.Keys) > 0, "lines": a.Lines > 0,
		"query": strings.TrimSpace(a.Query) != "", "message": strings.TrimSpace(a.Message) != "" || a.Action != "ask",
	}
	switch {
	case i < 0:
		return fmt.Errorf("there is no action %.40q", a.Action)
	case !given[actions[i][1]]:
		return fmt.Errorf("the action %q needs %q", a.Action, actions[i][1])
	case a.Action == "run" && (len(a.Command) > cmdline.MaxLineBytes || plaintext.Safe(a.Command) != a.Command):
		return errors.New("the command is too long, or has control characters")
	case a.Action == "run" && parse.Tree(a.Command) == nil:
		return errors.New("the command is not valid bash")
	case a.Action == "type" && (len(*a.Text) > longestText || plaintext.Safe(*a.Text) != *a.Text):
		return errors.New(`the text is too long, or has control characters; press keys with "keys"`)
	case a.Action == "keys":
		_, err := keystrokes(a.Keys)
		return err
	}
	return nil
}

// String describes an action for the user and for later steps.
func (a action) String() string {
	switch a.Action {
	case "run":
		return "run " + a.Command
	case "type":
		return fmt.Sprintf("type %q", *a.Text)
	case "keys":
		return "keys " + strings.Join(a.Keys, " ")
	case "output":
		return fmt.Sprintf("output %d", a.Lines)
	case "search", "ask":
		return fmt.Sprintf("%s %q", a.Action, cmp.Or(a.Query, a.Message))
	}
	return a.Action
}

const namedKeys = "Enter Tab Escape Space Backspace Delete Up Down Left Right Home End PageUp PageDown"

// keystrokes returns what a terminal sends for some keys.
func keystrokes(names []string) (string, error) {
	const most = 200
	sequences := []string{
		"\r", "\t", "\x1b", " ", "\x7f", "\x1b[3~", "\x1b[A", "\x1b[B", "\x1b[D", "\x1b[C", "\x1b[H", "\x1b[F", "\x1b[5~", "\x1b[6~",
	}
	spellings := strings.NewReplacer("ctrl-", "c-", "ctrl+", "c-", "^", "c-", "return", "enter", "escape", "esc", "bspace", "backspace")
	if len(names) > most {
		return "", fmt.Errorf("there are more than %d keys", most)
	}
	keys := ""
	for _, name := range names {
		spelt := spellings.Replace(strings.ToLower(name))
		named := slices.IndexFunc(strings.Fields(namedKeys), func(key string) bool { return spellings.Replace(strings.ToLower(key)) == spelt })
		switch r, size := utf8.DecodeRuneInString(name); {
		case size == len(name) && size > 0 && unicode.IsPrint(r):
			keys += name
		case named >= 0:
			keys += sequences[named]
		case len(spelt) == 3 && strings.HasPrefix(spelt, "c-") && (unicode.IsLower(rune(spelt[2])) || strings.ContainsAny(spelt, `[\]`)):
			keys += string(spelt[2] & 0x1f)
		default:
			return "", fmt.Errorf("there is no key %.20q; use one character, C-c and the like, or %s", name, namedKeys)
		}
	}
	return keys, nil
}
