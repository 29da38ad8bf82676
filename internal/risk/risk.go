// Package risk says why a line should not run without a second look, and which commands are catastrophes.
// It judges by rehearsal, and so by expanded arguments, and runs nothing.
package risk

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"copsh/internal/fix"
	"copsh/internal/rehearsal"
)

// Scene is where a line would run.
type Scene struct {
	Dir string
	Env expand.Environ
	// Define is as in a rehearsal.
	Define func(name string) (alias, function string)
}

const asRoot = "runs as root"

// The risks of code that cannot be seen beforehand.
const (
	Unchecked   = "runs text that could not be checked"
	FromNetwork = "runs a script from the network"
)

type judge struct {
	rehearsal.Rehearsal
	risks, catastrophes   []string
	harms                 []string // the arguments of each command that destroys something
	downloads, interprets bool
	fed                   bool // with input that cannot be read beforehand
	wrapping              int  // how many programs stand before the one that is being judged
}

func add(list *[]string, risk string) {
	if risk != "" && !slices.Contains(*list, risk) {
		*list = append(*list, risk)
	}
}

// Of returns the risks of a line, in words, the gravest first. It is never nil.
func Of(line string, scene Scene) []string { return Watch(line, scene, func(rehearsal.Call) {}) }

// Watch is Of, and shows each command of the rehearsal to a function.
func Watch(line string, scene Scene, watch func(rehearsal.Call)) []string {
	j := &judge{}
	j.Define, j.Visit = scene.Define, func(c rehearsal.Call) {
		watch(c)
		j.command(c)
	}
	j.Play(line, scene.Dir, scene.Env)
	return j.verdict()
}

// OfCall returns the risks of a command that is about to run. If it is fed, its input is neither a terminal nor empty.
func OfCall(c rehearsal.Call, fed bool) []string {
	j := &judge{fed: fed}
	j.Visit = j.command
	j.command(c)
	return j.verdict()
}

func (j *judge) verdict() []string {
	add(&j.risks, when(j.downloads && j.interprets, FromNetwork))
	add(&j.risks, when(j.Incomplete, Unchecked))
	all := []string{}
	for _, risk := range append(j.catastrophes, j.risks...) {
		add(&all, risk)
	}
	return all
}

// Worsens reports whether a corrected line would destroy anything that the typed one did not already ask to.
func Worsens(typed, corrected string, scene Scene) bool {
	harms := func(line string) []string {
		j := &judge{}
		j.Define, j.Visit = scene.Define, j.command
		j.Play(line, scene.Dir, scene.Env)
		return j.harms
	}
	now := harms(corrected)
	if len(now) == 0 {
		return false
	}
	before := harms(typed)
	return len(now) > len(before) || slices.ContainsFunc(now, func(harm string) bool { return !slices.Contains(before, harm) })
}

// Catastrophes returns what a command that is about to run would destroy that nobody means to lose.
func Catastrophes(c rehearsal.Call) []string {
	j := &judge{}
	j.Visit = j.command
	j.command(c)
	return j.catastrophes
}

const shells = "sh bash dash zsh ksh copsh"

// command judges a command, and what that would run in turn.
func (j *judge) command(c rehearsal.Call) {
	const deepest = 32
	if j.Incomplete = j.Incomplete || j.wrapping == deepest; len(c.Args) == 0 || j.wrapping == deepest {
		return
	}
	j.wrapping++
	defer func() { j.wrapping-- }()
	cmd := fix.Command{Args: c.Args, Dir: c.Dir}
	danger := hazard(cmd)
	if add(&j.risks, danger); danger != asRoot && (danger != "" || cmd.Removes()) {
		j.harms = append(j.harms, fix.Join(c.Args[1:]...))
	}
	add(&j.catastrophes, catastrophe(c))
	j.downloads = j.downloads || cmd.Is("curl wget")
	switch {
	case strings.Contains(filepath.Base(c.Args[0]), rehearsal.Unknown):
		j.interprets = true
		add(&j.risks, when(!j.downloads, "runs a command whose name is only known when it runs"))
	case cmd.Is("eval watch"):
		for c.Args = c.Args[1:]; cmd.Is("watch") && len(c.Args) > 0 && strings.Trim(c.Args[0], "-ndt0123456789.") == ""; {
			c.Args = c.Args[1:]
		}
		j.Play(strings.Join(c.Args, " "), c.Dir, c.Env)
	case cmd.Is("trap") && len(c.Args) > 2:
		j.Play(c.Args[len(c.Args)-len(cmd.Operands())], c.Dir, c.Env)
	case cmd.Is("alias"):
		for _, definition := range c.Args[1:] {
			j.Play(definition[strings.IndexByte(definition, '=')+1:], c.Dir, c.Env)
		}
	case cmd.Is("source ."):
		j.interprets = true
	case cmd.Is("python node perl ruby php"):
		j.interprets = j.interprets || c.Input != "" && len(cmd.Operands()) == 0
	case cmd.Is(shells + " su"):
		j.shell(c)
	case cmd.Is("find"):
		for i, arg := range c.Args {
			if inner := c; fix.Among(arg, "-exec -execdir -ok") {
				end := slices.IndexFunc(c.Args[i+1:], func(arg string) bool { return fix.Among(arg, "; + -exec -execdir -ok") })
				if inner.Args = c.Args[i+1:]; end >= 0 {
					inner.Args = inner.Args[:end]
				}
				j.command(inner)
			}
		}
	default:
		j.wrapped(c)
	}
}

// shell follows the text that a shell is given with -c or on its input.
func (j *judge) shell(c rehearsal.Call) {
	j.interprets = true
	at := slices.IndexFunc(c.Args, func(arg string) bool { return hasFlag([]string{arg}, "c", "--command") })
	for at > 0 && at+1 < len(c.Args) && strings.HasPrefix(c.Args[at+1], "-") {
		at++
	}
	if at > 0 && at+1 < len(c.Args) {
		j.Play(c.Args[at+1], c.Dir, c.Env, c.Args[min(at+3, len(c.Args)):]...)
	} else if cmd := (fix.Command{Args: c.Args}); len(cmd.Operands()) == 0 || cmd.Has("-s") {
		j.Play(c.Input, c.Dir, c.Env)
		j.Incomplete = j.Incomplete || j.fed
	}
}

// wrappers run the command that follows their options. Each has those of its options that take a value.
var wrappers = [][2]string{
	{"sudo doas", "-u -g -h -p -C -D -R -T -U --user --group"}, {"env", "-u -C --unset --chdir"},
	{"xargs", "-a -d -E -I -L -n -P -s --max-args --max-procs"}, {"nice ionice", "-n -c"}, {"timeout", "-k -s"},
	{"time", "-f -o"}, {"stdbuf", "-i -o -e"}, {"exec", "-a"}, {"command builtin nohup setsid busybox", ""},
}

func (j *judge) wrapped(c rehearsal.Call) {
	cmd := fix.Command{Args: c.Args, Dir: c.Dir}
	kind := slices.IndexFunc(wrappers, func(w [2]string) bool { return cmd.Is(w[0]) })
	if kind < 0 || cmd.Is("command") && fix.Among(cmd.Arg(1), "-v -V") {
		return
	}
	at, env := 1, layer{c.Env, map[string]string{}}
	for ; strings.HasPrefix(cmd.Arg(at), "-") || strings.Contains(cmd.Arg(at), "="); at++ {
		switch arg := c.Args[at]; {
		case arg[0] != '-':
			name, value, _ := strings.Cut(arg, "=")
			env.set[name] = value
		case cmd.Is("env") && arg == "-S":
			j.Play(strings.Join(c.Args[at+1:], " "), c.Dir, env)
			return
		case fix.Among(arg, wrappers[kind][1]):
			if at++; cmd.Is("env") && fix.Among(arg, "-C --chdir") {
				c.Dir = cmd.Path(cmd.Arg(at))
			}
		}
	}
	if cmd.Is("timeout") {
		at++
	}
	if c.Args, c.Env = slices.Clone(c.Args[min(at, len(c.Args)):]), env; cmd.Is("xargs") && len(c.Args) > 0 {
		c.Args, c.Input = append(c.Args, strings.Fields(c.Input)...), ""
	}
	j.command(c)
}

// layer is an environment with some variables added.
type layer struct {
	expand.Environ
	set map[string]string
}

func (l layer) Get(name string) expand.Variable {
	if value, ok := l.set[name]; ok {
		return expand.Variable{Set: true, Exported: true, Kind: expand.String, Str: value}
	}
	return l.Environ.Get(name)
}
