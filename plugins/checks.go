package plugins

import (
	"path/filepath"
	"slices"
	"time"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
)

// Result is what one check found.
type Result struct {
	rule.Finding
	Plugin, Check string
	// State changes when one of the plugin's manifests or lockfiles does.
	State string
}

// Checks runs the checks that want accepts, side by side, and returns the results of those that had something
// to check. One that has not ended within some time is left out, though it goes on and may fill a cache.
func (s Set) Checks(c rule.Command, within time.Duration, want func(rule.Plugin, rule.Check) bool) (results []Result) {
	var pending []chan Result
	for _, p := range s {
		for _, check := range p.Checks {
			if want(p, check) {
				result := make(chan Result, 1)
				pending = append(pending, result)
				go run(c, p, check, result)
			}
		}
	}
	deadline := time.Now().Add(within)
	for _, result := range pending {
		if len(result) == 0 {
			select {
			case r := <-result:
				result <- r
			case <-time.After(time.Until(deadline)):
				continue
			}
		}
		if r := <-result; r.Message != "" {
			results = append(results, r)
		}
	}
	return results
}

func run(c rule.Command, p rule.Plugin, check rule.Check, result chan<- Result) {
	r := Result{Plugin: p.Name, Check: check.Name}
	// A fault in a check must not cost the shell.
	defer func() {
		if recover() != nil {
			r.Finding = rule.Fail("the check of "+check.Name+" has crashed", "this is a fault of copsh's")
		}
		result <- r
	}()
	if r.Finding = check.Run(c); r.Failed() {
		for _, path := range Watched(c, p) {
			r.State += path + probe.Stamp(path)
		}
	}
}

// Mattering selects the checks whose problems are worth a warning before a command.
func Mattering(c rule.Command) func(rule.Plugin, rule.Check) bool {
	return func(_ rule.Plugin, check rule.Check) bool {
		return check.Matters != nil && !c.AsksForHelp() && check.Matters(c)
	}
}

// Watched returns the paths of a plugin's manifests and lockfiles in the project that a command runs in.
func Watched(c rule.Command, p rule.Plugin) (paths []string) {
	if dir := c.Dir.Above(p.Watched...); dir != "" {
		for _, name := range p.Watched {
			if c.Dir.IsFile(dir, name) {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

// Found is a project in a directory.
type Found struct {
	Kind    string   `json:"kind"`
	Plugin  string   `json:"plugin"`
	Markers []string `json:"markers"`
}

// Detect returns the projects in a command's directory. If there are none it looks above, but only within
// a repository, and returns the directory where it found them.
func (s Set) Detect(c rule.Command) (dir string, found []Found) {
	top := c.Dir.Above(".git")
	for in := c; ; in = in.In("..") {
		for _, p := range s {
			for _, project := range p.Projects {
				if markers := slices.DeleteFunc(slices.Clone(project.Markers), func(name string) bool { return !in.Dir.IsFile(name) }); len(markers) > 0 {
					found = append(found, Found{project.Kind, p.Name, markers})
				}
			}
		}
		if found != nil {
			return string(in.Dir), found
		}
		if top == "" || string(in.Dir) == top {
			return string(c.Dir), []Found{}
		}
	}
}
