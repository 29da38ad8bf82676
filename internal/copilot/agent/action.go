package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"copsh/internal/copilot/answer"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/interp/parse"
)

// action is a model's reply, such as {"action":"run","command":"make"}. The instructions that describe each kind to
// the model are in package context.
type action struct {
	Action string
	// Note may come with any action. The model sees it again at later steps.
	Note string

	// actionSpecs says which of these each kind of action has. A pointer tells a missing text from an empty one.
	Command string
	Path    string
	Old     string
	New     *string
	Text    *string
	Keys    []string
	From    int
	Lines   int
	Query   string
	Message string

	// Outside asks that the command of a run action be run outside the sandbox.
	Outside bool

	source string // the JSON, as the model wrote it
}

// The values of action.Action.
const (
	actionRun      = "run"
	actionRead     = "read"
	actionEdit     = "edit"
	actionWrite    = "write"
	actionType     = "type"
	actionKeys     = "keys"
	actionWait     = "wait"
	actionOutput   = "output"
	actionSearch   = "search"
	actionPassword = "password"
	actionAsk      = "ask"
	actionDone     = "done"
	actionError    = "error"
)

// maxTypedBytes is a little under the longest line that a terminal takes on Linux, which is 4095 bytes.
const maxTypedBytes = 4000

const maxPathBytes = 4096

// parseAction finds the action in a reply, which may have other text around it. The error is worded for the model.
func parseAction(reply string) (action, error) {
	var objects []json.RawMessage
	for _, object := range answer.Objects(reply) {
		var named struct{ Action any }
		if err := json.Unmarshal(object, &named); err == nil && named.Action != nil {
			objects = append(objects, object)
		}
	}
	if len(objects) != 1 {
		return action{}, fmt.Errorf(`it has %d JSON objects with an "action", and needs exactly one`, len(objects))
	}

	var a action
	err := json.Unmarshal(objects[0], &a)
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return action{}, fmt.Errorf("%q cannot be a JSON %s", strings.ToLower(wrongType.Field), wrongType.Value)
	}
	a.Action = strings.ToLower(strings.TrimSpace(a.Action))
	a.Command = strings.TrimSpace(a.Command)
	a.source = string(objects[0])
	if a.Action == actionType && a.Text != nil {
		*a.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(*a.Text)
	}
	return a, a.validate()
}

func (a action) validate() error {
	i := slices.IndexFunc(actionSpecs, func(spec actionSpec) bool { return spec.name == a.Action })
	if i < 0 {
		return fmt.Errorf("there is no action %.40q", a.Action)
	}
	for _, member := range actionSpecs[i].required {
		if a.lacks(member) {
			return fmt.Errorf("the action %q needs %q", a.Action, member)
		}
	}
	switch a.Action {
	case actionRead, actionEdit, actionWrite:
		if len(a.Path) > maxPathBytes || hasControlCharacters(a.Path) || strings.Contains(a.Path, "\n") {
			return errors.New("the path is too long, or has control characters")
		}
		if a.From < 0 || a.Lines < 0 {
			return errors.New(`"from" and "lines" cannot be negative`)
		}
	case actionRun:
		if len(a.Command) > cmdline.MaxLineBytes || hasControlCharacters(a.Command) {
			return errors.New("the command is too long, or has control characters")
		}
		if parse.Tree(a.Command) == nil {
			return errors.New("the command is not valid bash")
		}
	case actionType:
		if len(*a.Text) > maxTypedBytes || hasControlCharacters(*a.Text) {
			return errors.New(`the text is too long, or has control characters; press keys with "keys"`)
		}
	case actionKeys:
		_, err := keystrokes(a.Keys)
		return err
	}
	return nil
}

// lacks reports whether an action is missing a member that it cannot do without. A job can end with no message.
func (a action) lacks(member string) bool {
	isMissing := map[string]bool{
		"command": a.Command == "",
		"path":    a.Path == "",
		"old":     a.Old == "",
		"new":     a.New == nil,
		"text":    a.Text == nil,
		"keys":    len(a.Keys) == 0,
		"lines":   a.Lines <= 0,
		"query":   strings.TrimSpace(a.Query) == "",
		"message": a.Action == actionAsk && strings.TrimSpace(a.Message) == "",
	}
	return isMissing[member]
}

// newText returns the text that an edit or a write action would put in its file, or "" for any other.
func (a action) newText() string {
	switch a.Action {
	case actionEdit:
		return *a.New
	case actionWrite:
		return *a.Text
	}
	return ""
}

// hasControlCharacters does not count newlines and tabs.
func hasControlCharacters(text string) bool { return plaintext.Safe(text) != text }

// String describes an action for the user and for later steps.
func (a action) String() string {
	switch a.Action {
	case actionRun:
		return "run " + a.Command
	case actionRead, actionEdit, actionWrite:
		return a.Action + " " + a.Path
	case actionType:
		return fmt.Sprintf("type %q", *a.Text)
	case actionKeys:
		return "keys " + strings.Join(a.Keys, " ")
	case actionOutput:
		return fmt.Sprintf("output %d", a.Lines)
	case actionSearch, actionAsk:
		return fmt.Sprintf("%s %q", a.Action, cmp.Or(a.Query, a.Message))
	}
	return a.Action
}
