package tools

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

func checkTool() Tool {
	return Tool{
		Name:  "check",
		Title: "Check a command without running it",
		Description: "Says, without running it, why a bash command line would probably fail in a directory " +
			"(`warnings`, each with a hint) and what it would destroy (`risks`). `kind` says whether the text reads " +
			"as a command or as a question. Empty lists mean that nothing was found, not that the line is safe.",
		parameters: []parameter{
			{name: "command", kind: "string", required: true, description: "The command line, in bash's language."},
			{name: "dir", kind: "string", description: "The directory in which it would run. If left out, the " +
				"server's working directory."},
		},
		run: taking(check),
	}
}

func fixTool() Tool {
	return Tool{
		Name:  "fix",
		Title: "Find fixes for a failed command",
		Description: "Gives the `cause` of a failed command and `fixes` for it, from copsh's offline rules and its " +
			"memory of what has worked. Each fix is a command line, with its reason and its risks. Nothing is run. " +
			"Pass `command`, `status` and `output` for a failure that you have seen yourself, or an `id` from the " +
			"`history` tool for one of the user's. With no arguments it takes the user's last finished command.",
		parameters: []parameter{
			{name: "command", kind: "string", description: "The command line that failed."},
			{name: "status", kind: "integer", description: "Its exit status: 1 if left out."},
			{name: "output", kind: "string", description: "What it printed, stderr included."},
			{name: "dir", kind: "string", description: "The directory in which it ran. If left out, the server's " +
				"working directory, or for one of the user's lines its own."},
			{name: "id", kind: "string", description: "In place of command, status and output: the id of a line " +
				"of the user's, as `history` gives it."},
		},
		run: taking(fix),
	}
}

type checkArguments struct {
	Command string `json:"command"`
	Dir     string `json:"dir"`
}

func check(v *view, arguments checkArguments) (any, error) {
	if err := validateCommand(arguments.Command); err != nil {
		return nil, err
	}
	dir, err := v.env.existingDir(arguments.Dir)
	if err != nil {
		return nil, err
	}
	return v.maskJSON(v.env.Advisor.Check(dir, arguments.Command), dir)
}

type fixArguments struct {
	Command string `json:"command"`
	Status  *int   `json:"status"`
	Output  string `json:"output"`
	Dir     string `json:"dir"`
	ID      string `json:"id"`
}

func fix(v *view, failure fixArguments) (any, error) {
	isDescribed := failure.Command != "" || failure.Status != nil || failure.Output != ""
	if isDescribed && failure.ID != "" {
		return nil, errors.New("give either id, or command with its status and output")
	}
	if !isDescribed {
		var err error
		failure, err = v.usersFailure(failure.ID, failure.Dir)
		if err != nil {
			return nil, err
		}
	}
	if err := validateCommand(failure.Command); err != nil {
		return nil, err
	}
	status := *cmp.Or(failure.Status, new(1))
	if status < 0 {
		return nil, errors.New("status must be 0 or more")
	}
	dir, err := v.env.existingDir(failure.Dir)
	if err != nil {
		return nil, err
	}
	output := plaintext.FromOutput([]byte(failure.Output))
	return v.maskJSON(v.env.Advisor.Fix(dir, failure.Command, status, output), dir)
}

// usersFailure returns a line that a running shell holds, as the arguments of fix.
func (v *view) usersFailure(id, dir string) (fixArguments, error) {
	h, err := v.choose(id)
	if err != nil {
		return fixArguments{}, err
	}
	if !heldRecord(h).hasFailed() {
		return fixArguments{}, fmt.Errorf("the line %s has not failed; history lists those that have", h.id())
	}
	output, err := v.outputOf(h)
	return fixArguments{Command: h.Text, Status: &h.Status, Output: output, Dir: cmp.Or(dir, h.Dir)}, err
}

func validateCommand(command string) error {
	switch {
	case strings.TrimSpace(command) == "":
		return errors.New(`command is needed, as in {"command": "npm test"}`)
	case len(command) > cmdline.MaxLineBytes:
		return errors.New("the command is longer than 64 KiB")
	}
	return nil
}

// maskJSON returns a copy of a value in which each string is masked. To mask the encoded text would miss a secret that
// has a quote or a backslash in it.
func (v *view) maskJSON(value any, dir string) (any, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var tree any
	if err := json.Unmarshal(encoded, &tree); err != nil {
		return nil, err
	}
	var texts []unmasked
	tree = replaceStrings(tree, func(text string) any {
		texts = append(texts, unmasked{text: &text, dir: dir})
		return &text
	})
	return tree, v.mask(texts)
}

// replaceStrings replaces each string in decoded JSON, other than the keys.
func replaceStrings(tree any, replace func(string) any) any {
	switch node := tree.(type) {
	case string:
		return replace(node)
	case []any:
		for i, child := range node {
			node[i] = replaceStrings(child, replace)
		}
	case map[string]any:
		for key, child := range node {
			node[key] = replaceStrings(child, replace)
		}
	}
	return tree
}
