package gradle

import (
	_ "embed" // for subcommands.txt
	"strings"

	"copsh/plugins/internal/complete"
)

//go:embed subcommands.txt
var describedSubcommands string

func completions() complete.Table {
	tasks := complete.UntilMatch(complete.All(offerOwnTasks, offerCommonTasks, offerSubprojects), complete.Files)
	return complete.Table{
		{Option: "-p --project-dir --tests --args --console --warning-mode --max-workers"},
		{Option: "-x --exclude-task", Offer: tasks},
		{After: "...", Offer: tasks},
	}
}

// typedProject returns the start of a task's path, such as :libs:core: for :libs:core:bu, or "".
func typedProject(p complete.Place) string { return p.Typed[:strings.LastIndexByte(p.Typed, ':')+1] }

// offerOwnTasks finds the tasks that the scripts declare. Without a path, a task runs in each project that has it.
func offerOwnTasks(p complete.Place) (list complete.List) {
	b := findBuild(p.Command)
	projects := b.projects()
	if typedProject(p) != "" {
		projects = []string{typedProject(p)}
	}
	for _, project := range projects {
		description := "task of the root project"
		if dir := dirOf(project); dir != "." {
			description = "task declared in " + dir + "/"
		}
		list = append(list, complete.Names(description, b.tasksOf(project)...)...)
	}
	return complete.Prefixed(typedProject(p), list)
}

func offerCommonTasks(p complete.Place) complete.List {
	return complete.Prefixed(typedProject(p), complete.Subcommands(describedSubcommands)(p))
}

func offerSubprojects(p complete.Place) (list complete.List) {
	for _, project := range findBuild(p.Command).subprojects() {
		name := project + ":"
		if p.Typed != "" && !strings.HasPrefix(p.Typed, ":") {
			name = name[1:]
		}
		if name != p.Typed {
			list = append(list, complete.Names("subproject", name)...)
		}
	}
	return list
}
