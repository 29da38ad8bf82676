// Package fix holds what plugins and the repair loop say to each other: commands, failures, fixes and warnings.
package fix

import (
	"os"
	"path/filepath"
	"slices"
)

// Command is a program with its expanded arguments, and the directory that it runs in.
type Command struct {
	Args []string
	Dir  string
}

// Is reports whether the command runs one of the named programs.
func (c Command) Is(programs ...string) bool {
	return len(c.Args) > 0 && slices.Contains(programs, filepath.Base(c.Args[0]))
}

// Path returns where a path that the command was given leads.
func (c Command) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

// Exists reports whether there is a file at a path.
func (c Command) Exists(path string) bool {
	_, err := os.Stat(c.Path(path))
	return err == nil
}

// Above returns the nearest directory, from the command's upwards, that holds a name, or "".
func (c Command) Above(name string) string {
	for dir := c.Dir; ; dir = filepath.Dir(dir) {
		if c.Exists(filepath.Join(dir, name)) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Failure is a line that ended with an error.
type Failure struct {
	Command    // the step that failed; its Args are nil if that is not known
	Line       string
	Start, End int // where the step stands in Line
	Status     int
	Output     string // the end of what the line printed, as plain text; empty without capture
}

// The sources of a fix.
const (
	FromRule  = "rule"
	FromModel = "model"
)

// Fix is a whole line that, run in place of the failed one, does what was meant.
type Fix struct {
	Command string   `json:"command"`
	Why     string   `json:"why"`
	Source  string   `json:"source"`
	Risks   []string `json:"risks"`
}

// Diagnosis is the cause of a failure, and the fixes for it, the best first.
type Diagnosis struct {
	Cause string `json:"cause"`
	Fixes []Fix  `json:"fixes"`
}

// Rule diagnoses one kind of failure, and returns nil for any other.
type Rule func(f Failure) *Diagnosis

// Because returns a diagnosis whose fixes are the lines that are not empty.
func Because(cause, why string, lines ...string) *Diagnosis {
	d := &Diagnosis{Cause: cause}
	for _, line := range lines {
		if line != "" {
			d.Fixes = append(d.Fixes, Fix{Command: line, Why: why, Source: FromRule})
		}
	}
	return d
}

// Warning is a reason to expect that a command will fail, with its remedy.
type Warning struct {
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// Check looks at a command before it runs. It only reads files: it never runs a project's code.
type Check func(c Command) []Warning
