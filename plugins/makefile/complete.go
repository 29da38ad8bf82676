package makefile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/workdir"
	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/flags"
)

func completions() complete.Table {
	const makeOptions = "-C --directory -f --file --makefile -I --include-dir -o --old-file -W --what-if --eval"
	return complete.Table{
		{On: "make gmake", Option: makeOptions},
		{On: "make gmake", After: "...", Offer: complete.UntilMatch(offerTargets, complete.Files)},
		{On: "just", Option: "-f --justfile -d --working-directory"},
		{On: "just", Option: "-s --show", Offer: offerRecipes},
		{On: "just", After: "...", Offer: complete.UntilMatch(offerRecipes, complete.Files)},
		{On: "task", Option: "-t --taskfile -d --dir"},
		{On: "task", After: "...", Offer: offerTasks},
	}
}

func offerTargets(p complete.Place) (list complete.List) {
	dir := p.Dir
	for _, named := range flags.Values(p.Command, "-C", "--directory") {
		dir = dir.In(named)
	}
	names := flags.Values(p.Command, "-f", "--file", "--makefile")
	if names == nil {
		names = []string{dir.FirstOf(makefileNames()...)}
	}
	for _, found := range readTargets(dir, names...) {
		list = append(list, complete.Names(found.description(), found.name)...)
	}
	return list
}

// nearestFile returns the text of the first of some files in the nearest directory upwards that has any.
func nearestFile(start workdir.Dir, names ...string) string {
	dir := start.In(start.Above(names...))
	return dir.Read(dir.FirstOf(names...))
}

// offerRecipes finds the public recipes of a justfile, with the comment above each, or else its first line.
func offerRecipes(p complete.Place) (list complete.List) {
	text := p.Dir.Read(flags.Value(p.Command, "-f", "--justfile"))
	if text == "" {
		text = nearestFile(p.Dir, "justfile", "Justfile", ".justfile", "JUSTFILE")
	}
	lines := strings.Split(text, "\n")
	comment, isPrivate := "", false
	for i, line := range lines {
		if strings.HasPrefix(line, "#") {
			comment = strings.Trim(line, "# \r")
			continue
		}
		if strings.HasPrefix(line, "[") {
			isPrivate = isPrivate || strings.Contains(line, "private")
			comment = cmp.Or(plaintext.FirstMatch(`doc[(:] ?["'](.*?)["']`, line), comment)
			continue
		}
		if name := recipeName(line); name != "" && !isPrivate {
			body := "recipe"
			if i+1 < len(lines) && rule.Indentation(lines[i+1]) != "" {
				body = strings.TrimLeft(lines[i+1], " \t@")
			}
			list = append(list, complete.Names(cmp.Or(comment, body), name)...)
		}
		comment, isPrivate = "", false
	}
	return list
}

// recipeName returns the name of the public recipe that a line of a justfile starts, or "".
func recipeName(line string) string {
	head, rest, hasColon := strings.Cut(strings.TrimPrefix(line, "@"), ":")
	name, _, _ := strings.Cut(head, " ")
	isStatement := strings.HasPrefix(rest, "=") || slices.Contains([]string{"import", "mod"}, name)
	if !hasColon || isStatement || rule.NameAt(name) == "" || strings.HasPrefix(name, "_") {
		return ""
	}
	return name
}

// offerTasks finds the tasks of a Taskfile, with their descriptions.
func offerTasks(p complete.Place) (list complete.List) {
	dir := p.Dir.In(flags.Value(p.Command, "-d", "--dir"))
	text := dir.Read(flags.Value(p.Command, "-t", "--taskfile"))
	if text == "" {
		text = nearestFile(dir, "Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml")
	}
	var file struct{ Tasks map[string]any }
	if yaml.Unmarshal([]byte(text), &file) != nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(file.Tasks)) {
		// A task is a command, a list of commands, or a table.
		command, _ := file.Tasks[name].(string)
		table, _ := file.Tasks[name].(map[string]any)
		description, _ := table["desc"].(string)
		if table["internal"] != true {
			list = append(list, complete.Names(cmp.Or(description, command, "task"), name)...)
		}
	}
	return list
}
