package completion

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"copsh/internal/sys"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/manpage"
	"copsh/internal/sys/workdir"
	"copsh/interp"
	"copsh/interp/manual"
	"copsh/interp/proc"
)

// nameKind says what a candidate names, and so how it is described.
type nameKind uint8

const (
	otherName nameKind = iota
	commandName
	variableName
	optionName // of set -o or shopt
	processID
	pageName // of the manual
)

// Describe returns what to show beside a candidate. That may take reading a file, so it is for those that are in sight.
func (c Candidate) Describe(sh *interp.Shell) string {
	switch {
	case c.Description != "":
		return c.Description
	case c.kind == commandName:
		return describeCommand(sh, c.Display)
	case c.kind == variableName:
		return describeVariable(sh, c.variable())
	case c.kind == optionName && sh.Option(c.Display):
		return "on"
	case c.kind == optionName:
		return "off"
	case c.kind == processID:
		return describeProcess(c.Display)
	case c.kind == pageName:
		return manpage.OfTopic(commandNamed(sh, c.Display), c.section).Summary()
	case c.file != "":
		return describeFile(c.File(sh))
	}
	return ""
}

// Detail returns what to show only while the candidate is selected, or "".
func (c Candidate) Detail(sh *interp.Shell) string {
	if c.kind != variableName {
		return ""
	}
	value, isShown := valueToShow(sh, c.variable())
	if !isShown || isHarmless(sh, c.variable()) {
		return ""
	}
	return value
}

// variable returns the name of the candidate's variable. After export, bash-completion adds an equals sign to it.
func (c Candidate) variable() string { return strings.TrimSuffix(c.Display, "=") }

// DescribesLate reports whether the candidate is a name whose description only Describe knows.
func (c Candidate) DescribesLate() bool { return c.kind != otherName && c.kind != optionName }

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
	program := commandNamed(sh, name)
	if summary := manpage.Of(program).Summary(); summary != "" {
		return summary
	}
	return sh.AbbreviateHome(program.Which(name))
}

func commandNamed(sh *interp.Shell, name string) cmdline.Command {
	return cmdline.Command{Args: []string{name}, Dir: workdir.Dir(sh.Dir(true)), Env: sh.Environ()}
}

// summaryOr returns what help says of a builtin or a keyword, or else its kind.
func summaryOr(name, kind string) string {
	if summary := manual.Find(name).Summary; summary != "" {
		return strings.TrimSuffix(summary, ".")
	}
	return kind
}

// describeProcess returns the name of the program that has a pid. Its arguments may hold a secret.
func describeProcess(pid string) string {
	number, err := strconv.Atoi(pid)
	if err != nil {
		return ""
	}
	process, _ := sys.InspectProcess(number) // one that has just ended has no name
	return process.Name
}

// describeSignal returns the number and the meaning of a signal, whose name may have a dash before it.
func describeSignal(name string) string {
	number, isSignal := proc.SignalNumber(strings.TrimPrefix(name, "-"))
	if !isSignal || proc.SignalName(number) == "" || number == 0 {
		return ""
	}
	return fmt.Sprintf("%d · %s", number, proc.DescribeSignal(syscall.Signal(number)))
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
