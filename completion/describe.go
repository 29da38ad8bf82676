package completion

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/manpage"
	"copsh/internal/sys/workdir"
	"copsh/interp"
	"copsh/interp/manual"
)

// Describe returns what to show beside a candidate. That may take reading a file, so it is for those that are in sight.
func (c Candidate) Describe(sh *interp.Shell) string {
	switch {
	case c.Description != "":
		return c.Description
	case c.describe != nil:
		return c.describe(sh, c.Display)
	case c.file != "":
		return describeFile(c.File(sh))
	}
	return ""
}

// DescribesLate reports whether the candidate is a name whose description only Describe knows.
func (c Candidate) DescribesLate() bool { return c.describe != nil }

// File returns a path by which the candidate's file can be opened, or "" if it is no file.
func (c Candidate) File(sh *interp.Shell) string {
	if c.file == "" {
		return ""
	}
	return sh.Path(expandRoot(sh, c.file))
}

// describeCommand says what the shell would take a name for.
func describeCommand(sh *interp.Shell, name string) string {
	if alias, ok := sh.Table(interp.Aliases)[name]; ok {
		return secretsOf(sh).Mask(alias)
	}
	switch {
	case slices.Contains(interp.Keywords(), name):
		return summaryOr(name, "keyword")
	case sh.HasFunction(name):
		return "function"
	case slices.Contains(sh.BuiltinNames(), name):
		return summaryOr(name, "builtin")
	}
	program := cmdline.Command{Args: []string{name}, Dir: workdir.Dir(sh.Dir(true)), Env: sh.Environ()}
	if summary := manpage.Of(program).Summary(); summary != "" {
		return summary
	}
	return sh.AbbreviateHome(program.Which(name))
}

// summaryOr returns what help says of a builtin or a keyword, or else its kind.
func summaryOr(name, kind string) string {
	if summary := manual.Find(name).Summary; summary != "" {
		return strings.TrimSuffix(summary, ".")
	}
	return kind
}

// describeVariable returns a variable's value, unless that may be a secret.
func describeVariable(sh *interp.Shell, name string) string {
	const hidden = "(hidden)"
	switch {
	case secret.IsSecretName(name):
		return hidden
	case slices.Contains(sh.VariableNames("n"), name):
		return "reference"
	case slices.Contains(sh.VariableNames("aA"), name):
		return "array"
	}
	value := peek(sh, name)
	if secretsOf(sh).Mask(value) != value {
		return hidden
	}
	return sh.AbbreviateHome(value)
}

// peek returns a variable's value without changing anything: reading $RANDOM would move a seeded sequence on.
func peek(sh *interp.Shell, name string) string {
	if name == "RANDOM" {
		return ""
	}
	return sh.Get(name)
}

// secretsOf returns a masker that knows the secrets in the shell's variables, and the shapes of credentials.
func secretsOf(sh *interp.Shell) *secret.Masker {
	var masker secret.Masker
	for _, name := range sh.StoredVariableNames() {
		if secret.IsSecretName(name) {
			masker.AddVariable(name, sh.Get(name))
		}
	}
	return &masker
}

// describeFile returns a link's target, a file's size, or its kind. A directory needs no more than its slash.
func describeFile(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	switch info.Mode().Type() {
	case fs.ModeDir:
		return ""
	case fs.ModeSymlink:
		target, _ := os.Readlink(path) // a link that has just gone shows no target
		return "→ " + target
	case fs.ModeNamedPipe:
		return "pipe"
	case fs.ModeSocket:
		return "socket"
	case fs.ModeDevice, fs.ModeDevice | fs.ModeCharDevice:
		return "device"
	}
	return formatSize(info.Size())
}

// formatSize writes a number of bytes in the units of ls -h.
func formatSize(bytes int64) string {
	const (
		step  = 1024
		units = "KMGTPE"
	)
	if bytes < step {
		return fmt.Sprintf("%dB", bytes)
	}
	size := float64(bytes) / step
	unit := 0
	for size >= step {
		size /= step
		unit++
	}
	if size < 10 {
		return fmt.Sprintf("%.1f%c", size, units[unit])
	}
	return fmt.Sprintf("%.0f%c", size, units[unit])
}
