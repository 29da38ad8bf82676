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

	// Each kind of action uses at most one of these.
	Command string
	Text    *string // nil if it is missing; an empty text presses Enter alone
	Keys    []string
	Lines   int
	Query   string
	Message string

	// Outside asks that the command of a run action be run outside the sandbox.
	Outside bool
}

// The values of action.Action.
const (
	actionRun      = "run"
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

// actionSpec describes a kind of action: the JSON member that holds its argument, if any, and that member's schema.
type actionSpec struct {
	name, member, memberSchema string
}

const stringSchema = `{"type":"string"}`

var actionSpecs = []actionSpec{
	{name: actionRun, member: "command", memberSchema: stringSchema},
	{name: actionType, member: "text", memberSchema: stringSchema},
	{name: actionKeys, member: "keys", memberSchema: `{"type":"array","items":` + stringSchema + `}`},
	{name: actionWait},
	{name: actionOutput, member: "lines", memberSchema: `{"type":"integer"}`},
	{name: actionSearch, member: "query", memberSchema: stringSchema},
	{name: actionPassword},
	{name: actionAsk, member: "message", memberSchema: stringSchema},
	{name: actionDone, member: "message", memberSchema: stringSchema},
	{name: actionError, member: "message", memberSchema: stringSchema},
}

// schema returns a JSON schema for the named actions, for a server that can hold a model to one. With a
// sandbox, a run action may ask to go outside it.
func schema(names []string, hasSandbox bool) json.RawMessage {
	var choices []string
	for _, spec := range actionSpecs {
		if slices.Contains(names, spec.name) {
			choices = append(choices, spec.schema(hasSandbox))
		}
	}
	return json.RawMessage(`{"anyOf":[` + strings.Join(choices, ",") + `]}`)
}

func (spec actionSpec) schema(hasSandbox bool) string {
	properties := fmt.Sprintf(`"action":{"const":%q}`, spec.name)
	required := `"action"`
	if spec.member != "" {
		properties += fmt.Sprintf(`,%q:%s`, spec.member, spec.memberSchema)
		required += fmt.Sprintf(`,%q`, spec.member)
	}
	if spec.name == actionRun && hasSandbox {
		properties += `,"outside":{"type":"boolean"}`
	}
	properties += `,"note":` + stringSchema
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, properties, required)
}

// maxTypedBytes is a little under the longest line that a terminal takes on Linux, which is 4095 bytes.
const maxTypedBytes = 4000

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
	if a.Text != nil {
		*a.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(*a.Text)
	}
	return a, a.validate()
}

func (a action) validate() error {
	i := slices.IndexFunc(actionSpecs, func(spec actionSpec) bool { return spec.name == a.Action })
	if i < 0 {
		return fmt.Errorf("there is no action %.40q", a.Action)
	}
	if a.lacksArgument() {
		return fmt.Errorf("the action %q needs %q", a.Action, actionSpecs[i].member)
	}
	switch a.Action {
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

// lacksArgument reports whether an action is missing what it cannot do without. A job can end with no message.
func (a action) lacksArgument() bool {
	switch a.Action {
	case actionRun:
		return a.Command == ""
	case actionType:
		return a.Text == nil
	case actionKeys:
		return len(a.Keys) == 0
	case actionOutput:
		return a.Lines <= 0
	case actionSearch:
		return strings.TrimSpace(a.Query) == ""
	case actionAsk:
		return strings.TrimSpace(a.Message) == ""
	}
	return false
}

// hasControlCharacters does not count newlines and tabs.
func hasControlCharacters(text string) bool { return plaintext.Safe(text) != text }

// String describes an action for the user and for later steps.
func (a action) String() string {
	switch a.Action {
	case actionRun:
		return "run " + a.Command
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
