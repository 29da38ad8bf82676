// Package risk says why a line should not run without a second look, and which commands are catastrophes.
// It judges by rehearsal, and so by expanded arguments, and runs nothing.
package risk

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"copsh/internal/copilot/risk/dryrun"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// Env is where a line would run.
type Env struct {
	Dir string
	Env expand.Environ
	// Define is as in a rehearsal.
	Define func(name string) (alias, function string)
}

type judge struct {
	dryrun.Run
	risks, catastrophes   List
	harms                 []string // the arguments of each command that destroys something
	downloads, interprets bool
	fed                   bool // with input that cannot be read beforehand
	wrapping              int  // how many programs stand before the one that is being judged
}

// Of returns the risks of a line, the gravest first. It is never nil.
func Of(line string, scene Env) List { return Watch(line, scene, func(dryrun.Call) {}) }

// Watch is Of, and shows each command of the rehearsal to a function.
func Watch(line string, scene Env, watch func(dryrun.Call)) List {
	j := &judge{}
	j.Define, j.Visit = scene.Define, func(c dryrun.Call) {
		watch(c)
		j.command(c)
	}
	j.Play(line, scene.Dir, scene.Env)
	return j.verdict()
}

// OfCall returns the risks of a command that is about to run. If it is fed, its input is neither a terminal nor empty.
func OfCall(c dryrun.Call, fed bool) List {
	j := &judge{fed: fed}
	j.Visit = j.command
	j.command(c)
	return j.verdict()
}

func (j *judge) verdict() List {
	j.risks.add(Risk{Kind: when(j.downloads && j.interprets, FromNetwork)})
	j.risks.add(Risk{Kind: when(j.Incomplete, Unchecked)})
	all := List{}
	for _, risk := range append(j.catastrophes, j.risks...) {
		all.add(risk)
	}
	return all
}

// Worsens reports whether a corrected line would destroy anything that the typed one did not already ask to.
func Worsens(typed, corrected string, scene Env) bool {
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
func Catastrophes(c dryrun.Call) List {
	j := &judge{}
	j.Visit = j.command
	j.command(c)
	return j.catastrophes
}

const shells = "sh bash dash zsh ksh copsh"

// command judges a command, and what that would run in turn.
func (j *judge) command(c dryrun.Call) {
	const deepest = 32
	if j.Incomplete = j.Incomplete || j.wrapping == deepest; len(c.Args) == 0 || j.wrapping == deepest {
		return
	}
	j.wrapping++
	defer func() { j.wrapping-- }()
	cmd := cmdline.Command{Args: c.Args, Dir: workdir.Dir(c.Dir)}
	danger := hazard(cmd)
	j.risks.add(Risk{Kind: danger})
	if danger != AsRoot && (danger != None || cmd.Removes()) {
		j.harms = append(j.harms, cmdline.Join(c.Args[1:]...))
	}
	if detail := catastrophe(c); detail != "" {
		j.catastrophes.add(Risk{Kind: Catastrophe, Detail: detail})
	}
	j.downloads = j.downloads || cmd.Is("curl", "wget")
	switch {
	case strings.Contains(filepath.Base(c.Args[0]), dryrun.Unknown):
		j.interprets = true
		j.risks.add(Risk{Kind: when(!j.downloads, UnknownCommand)})
	case cmd.Is("eval", "watch"):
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
	case cmd.Is("source", "."):
		j.interprets = true
	case cmd.Is("python", "node", "perl", "ruby", "php"):
		j.interprets = j.interprets || c.Input != "" && len(cmd.Operands()) == 0
	case cmd.Is(strings.Fields(shells + " su")...):
		j.shell(c)
	case cmd.Is("find"):
		for i, arg := range c.Args {
			if inner := c; slices.Contains([]string{"-exec", "-execdir", "-ok"}, arg) {
				end := slices.IndexFunc(c.Args[i+1:], func(arg string) bool { return slices.Contains([]string{";", "+", "-exec", "-execdir", "-ok"}, arg) })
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
func (j *judge) shell(c dryrun.Call) {
	j.interprets = true
	at := slices.IndexFunc(c.Args, func(arg string) bool { return hasFlag([]string{arg}, "c", "--command") })
	for at > 0 && at+1 < len(c.Args) && strings.HasPrefix(c.Args[at+1], "-") {
		at++
	}
	if at > 0 && at+1 < len(c.Args) {
		j.Play(c.Args[at+1], c.Dir, c.Env, c.Args[min(at+3, len(c.Args)):]...)
	} else if cmd := (cmdline.Command{Args: c.Args}); len(cmd.Operands()) == 0 || cmd.Has("-s") {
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

func (j *judge) wrapped(c dryrun.Call) {
	cmd := cmdline.Command{Args: c.Args, Dir: workdir.Dir(c.Dir)}
	kind := slices.IndexFunc(wrappers, func(w [2]string) bool { return cmd.Is(strings.Fields(w[0])...) })
	if kind < 0 || cmd.Is("command") && slices.Contains([]string{"-v", "-V"}, cmd.Arg(1)) {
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
		case slices.Contains(strings.Fields(wrappers[kind][1]), arg):
			if at++; cmd.Is("env") && slices.Contains([]string{"-C", "--chdir"}, arg) {
				c.Dir = cmd.Dir.Path(cmd.Arg(at))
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
