package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// actionSpec describes a kind of action by the members of its JSON, besides "action" and "note".
type actionSpec struct {
	name               string
	required, optional []string
}

var actionSpecs = []actionSpec{
	{name: actionRun, required: []string{"command"}},
	{name: actionRead, required: []string{"path"}, optional: []string{"from", "lines"}},
	{name: actionEdit, required: []string{"path", "old", "new"}},
	{name: actionWrite, required: []string{"path", "text"}},
	{name: actionType, required: []string{"text"}},
	{name: actionKeys, required: []string{"keys"}},
	{name: actionWait},
	{name: actionOutput, required: []string{"lines"}},
	{name: actionSearch, required: []string{"query"}},
	{name: actionPassword},
	{name: actionAsk, required: []string{"message"}},
	{name: actionDone, required: []string{"message"}},
	{name: actionError, required: []string{"message"}},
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

// schema is written by hand, since a server has the model give the members in the schema's order.
func (spec actionSpec) schema(hasSandbox bool) string {
	members := slices.Concat(spec.required, spec.optional)
	if spec.name == actionRun && hasSandbox {
		members = append(members, "outside")
	}
	properties := fmt.Sprintf(`"action":{"const":%q}`, spec.name)
	for _, member := range append(members, "note") {
		properties += fmt.Sprintf(`,%q:%s`, member, memberSchema(member))
	}
	required := `"action"`
	for _, member := range spec.required {
		required += fmt.Sprintf(`,%q`, member)
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, properties, required)
}

func memberSchema(member string) string {
	switch member {
	case "from", "lines":
		return `{"type":"integer"}`
	case "outside":
		return `{"type":"boolean"}`
	case "keys":
		return `{"type":"array","items":{"type":"string"}}`
	}
	return `{"type":"string"}`
}
