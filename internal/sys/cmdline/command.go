// Package cmdline reads a command's arguments, and quotes arguments back into shell source. Start at [Command].
package cmdline

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/workdir"
)

// Command is a program with its expanded arguments, its directory and its environment.
// It holds nothing of a live shell, so a check that is slow may go on beside one.
type Command struct {
	Args []string
	Dir  workdir.Dir
	Env  []string
}

// In returns the command as if it ran in another directory.
func (c Command) In(dir string) Command {
	c.Dir = c.Dir.In(dir)
	return c
}

// Which returns the path of a program, or "".
func (c Command) Which(name string) string {
	if strings.Contains(name, "/") {
		return c.Dir.FirstOf(name)
	}
	for dir := range strings.SplitSeq(c.Getenv("PATH"), ":") {
		if path := cmp.Or(dir, ".") + "/" + name; c.Dir.IsProgram(path) {
			return path
		}
	}
	return ""
}

// Getenv returns the value of an exported variable.
func (c Command) Getenv(name string) string {
	for _, entry := range slices.Backward(c.Env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

// Arg returns an argument, or "" if there is none at that index.
func (c Command) Arg(i int) string {
	if i < 0 || i >= len(c.Args) {
		return ""
	}
	return c.Args[i]
}

// Is reports whether the command runs one of some programs. A version does not count: python3.12 is python.
func (c Command) Is(programs ...string) bool {
	name := filepath.Base(c.Arg(0))
	return c.Arg(0) != "" && (slices.Contains(programs, name) || slices.Contains(programs, strings.TrimRight(name, "0123456789.-")))
}

// Has reports whether one of some words is an argument, alone or before an equals sign.
func (c Command) Has(words ...string) bool { return c.Index(words...) > 0 }

// Index returns where Has finds a word, or -1.
func (c Command) Index(words ...string) int {
	for i := 1; i < len(c.Args); i++ {
		if name, _, _ := strings.Cut(c.Args[i], "="); slices.Contains(words, name) {
			return i
		}
	}
	return -1
}

// Value returns what one of some options was given, or "".
func (c Command) Value(options ...string) string {
	i := c.Index(options...)
	if _, value, joined := strings.Cut(c.Arg(i), "="); joined || i < 0 {
		return value
	}
	return c.Arg(i + 1)
}

// takeValue are the options that tools accept before a subcommand, with their value in the next argument.
const takeValue = "-C -c --git-dir --work-tree --prefix --dir --cwd --filter --workspace --context -H --host --config"

// VerbIndex returns where the subcommand stands, or -1.
func (c Command) VerbIndex() int {
	for i := 1; i < len(c.Args); i++ {
		if arg := c.Args[i]; slices.Contains(strings.Fields(takeValue), arg) {
			i++
		} else if !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") {
			return i
		}
	}
	return -1
}

// Verb returns the subcommand, or "".
func (c Command) Verb() string { return c.Arg(c.VerbIndex()) }

// HasVerb reports whether the subcommand is one of some.
func (c Command) HasVerb(verbs ...string) bool { return slices.Contains(verbs, c.Verb()) }

// Operands returns the arguments that are not options. For a program with subcommands the first is one.
func (c Command) Operands() []string {
	return slices.DeleteFunc(slices.Clone(c.Args[min(1, len(c.Args)):]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// Objects returns the operands that follow the subcommand.
func (c Command) Objects() []string {
	if i := c.VerbIndex(); i > 0 {
		return Command{Args: c.Args[i:]}.Operands()
	}
	return nil
}

// AsksForHelp reports whether the command only prints something about its program.
func (c Command) AsksForHelp() bool { return c.Has("--help", "-h", "--version") || c.Verb() == "help" }

// Removes reports whether the command deletes what it names.
func (c Command) Removes() bool {
	const verbs = "rm rmi rmdir unlink shred trash remove delete del uninstall drop destroy purge prune clear kill"
	objects := append(c.Objects(), "")
	return c.Is(strings.Fields(verbs)...) && !c.Is("clear") || slices.Contains(strings.Fields(verbs), c.Verb()) || slices.Contains(strings.Fields(verbs), objects[0]) || c.Has("--delete", "-delete") ||
		c.Is("git") && c.HasVerb("branch", "tag", "push") && c.Has("-d", "-D")
}
