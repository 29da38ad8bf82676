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

// maxNesting limits how many commands may stand one inside another, as in `sudo env nice rm`.
const maxNesting = 32

// judge gathers the risks of the commands of one line. It is the [dryrun.Visitor] of its own dry run.
type judge struct {
	run            dryrun.Run
	definitions    Definitions       // from Env, or nil
	watch          func(dryrun.Call) // from Watch, or nil
	hasUnseenInput bool              // see OfCall
	nesting        int               // how many calls of command are under way

	risks        List
	catastrophes List
	destroyed    []string // the arguments of each command that destroys something
	unchecked    bool     // something would run that could not be looked at
	// A line that both downloads and interprets text is taken to run a script from the network.
	downloads, interprets bool
}

func judgeLine(line string, env Env, watch func(dryrun.Call)) *judge {
	j := &judge{definitions: env.Definitions, watch: watch}
	j.run.Play(j, line, env.Dir, env.Env)
	return j
}

// Visit judges a command of the dry run.
func (j *judge) Visit(call dryrun.Call) {
	if j.watch != nil {
		j.watch(call)
	}
	j.command(call)
}

// Define tells the dry run of the live shell's aliases and functions.
func (j *judge) Define(name string) (alias, function string) {
	if j.definitions == nil {
		return "", ""
	}
	return j.definitions.Definition(name)
}

// verdict returns all that has been found, the catastrophes first.
func (j *judge) verdict() List {
	all := append(List{}, j.catastrophes...)
	all = append(all, j.risks...)
	if j.downloads && j.interprets {
		all.add(Risk{Kind: FromNetwork})
	}
	if j.unchecked || j.run.Incomplete() {
		all.add(Risk{Kind: Unchecked})
	}
	return all
}

func commandOf(call dryrun.Call) cmdline.Command {
	return cmdline.Command{Args: call.Args, Dir: workdir.Dir(call.Dir)}
}

// command judges a command, and what that would run in turn.
func (j *judge) command(call dryrun.Call) {
	if j.nesting == maxNesting {
		j.unchecked = true
		return
	}
	if len(call.Args) == 0 {
		return
	}
	j.nesting++
	defer func() { j.nesting-- }()

	cmd := commandOf(call)
	kind := hazard(cmd)
	j.risks.add(Risk{Kind: kind})
	// sudo destroys nothing itself. The command that it runs is judged below.
	if kind != AsRoot && (kind != None || cmd.Removes()) {
		j.destroyed = append(j.destroyed, cmdline.Join(call.Args[1:]...))
	}
	if detail := catastrophe(call); detail != "" {
		j.catastrophes.add(Risk{Kind: Catastrophe, Detail: detail})
	}
	if cmd.Is("curl", "wget") {
		j.downloads = true
	}
	j.followInner(call)
}

// followInner judges the commands or the shell source that a command is given to run.
func (j *judge) followInner(call dryrun.Call) {
	cmd := commandOf(call)
	switch {
	case strings.Contains(filepath.Base(call.Args[0]), dryrun.Unknown):
		j.interprets = true
		// After a download, as in sh -c "$(curl URL)", the verdict has a more exact risk.
		if !j.downloads {
			j.risks.add(Risk{Kind: UnknownCommand})
		}
	case cmd.Is("eval"):
		j.play(call, strings.Join(call.Args[1:], " "))
	case cmd.Is("trap") && len(call.Args) > 2:
		// In `trap [OPTION] ACTION SIGNAL...`, the action is the first operand.
		if operands := cmd.Operands(); len(operands) > 0 {
			j.play(call, call.Args[len(call.Args)-len(operands)])
		}
	case cmd.Is("alias"):
		for _, definition := range call.Args[1:] {
			value := definition[strings.IndexByte(definition, '=')+1:]
			j.play(call, value)
		}
	case cmd.Is("source", "."):
		j.interprets = true
	case cmd.Is("python", "node", "perl", "ruby", "php"):
		// With no script to run, these run their input.
		if call.Input != "" && len(cmd.Operands()) == 0 {
			j.interprets = true
		}
	case cmd.Is("sh", "bash", "dash", "zsh", "ksh", "copsh", "su"):
		j.followShell(call)
	case cmd.Is("find"):
		j.followFind(call)
	default:
		j.followWrapper(call)
	}
}

// play judges shell source that a command would run, in that command's directory and environment.
func (j *judge) play(outer dryrun.Call, source string, params ...string) {
	j.run.Play(j, source, outer.Dir, outer.Env, params...)
}

// followShell judges the source that a shell is given with -c or on its input. It does not read a script's file.
func (j *judge) followShell(call dryrun.Call) {
	j.interprets = true
	if rest := afterCommandOption(call.Args); len(rest) > 0 {
		// In `sh -c SOURCE NAME ARG...`, NAME is $0.
		var params []string
		if len(rest) > 2 {
			params = rest[2:]
		}
		j.play(call, rest[0], params...)
		return
	}
	cmd := commandOf(call)
	if len(cmd.Operands()) == 0 || cmd.Has("-s") {
		j.play(call, call.Input)
		if j.hasUnseenInput {
			j.unchecked = true
		}
	}
}

// afterCommandOption returns the arguments of a shell that follow its -c and any further options.
func afterCommandOption(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return hasFlag([]string{arg}, "c", "--command") })
	if i <= 0 {
		return nil
	}
	rest := args[i+1:]
	for len(rest) > 0 && strings.HasPrefix(rest[0], "-") {
		rest = rest[1:]
	}
	return rest
}

// followFind judges the command of each -exec.
func (j *judge) followFind(call dryrun.Call) {
	startsCommand := func(arg string) bool { return arg == "-exec" || arg == "-execdir" || arg == "-ok" }
	endsCommand := func(arg string) bool { return arg == ";" || arg == "+" || startsCommand(arg) }
	for i, arg := range call.Args {
		if !startsCommand(arg) {
			continue
		}
		inner := call
		inner.Args = call.Args[i+1:]
		if end := slices.IndexFunc(inner.Args, endsCommand); end >= 0 {
			inner.Args = inner.Args[:end]
		}
		j.command(inner)
	}
}

// followWrapper judges the command behind a wrapper such as sudo or xargs, if this is one.
func (j *judge) followWrapper(call dryrun.Call) {
	cmd := commandOf(call)
	wrapped, ok := cmd.Unwrap()
	if !ok {
		return
	}
	inner := call
	inner.Args = call.Args[wrapped.Start:]
	inner.Env = withAssignments(call.Env, wrapped.Assignments)
	if wrapped.Dir != "" {
		inner.Dir = cmd.Dir.Path(wrapped.Dir)
	}
	if wrapped.IsText {
		j.play(inner, strings.Join(inner.Args, " "))
		return
	}
	if wrapped.AppendsInput {
		inner.Args = slices.Concat(inner.Args, strings.Fields(call.Input))
		inner.Input = ""
	}
	j.command(inner)
}

// overlayEnv is an environment with some variables added. Only Get sees them.
type overlayEnv struct {
	expand.Environ
	added map[string]string
}

// withAssignments returns an environment that also has some variables, each given as NAME=value.
func withAssignments(env expand.Environ, assignments []string) expand.Environ {
	added := map[string]string{}
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		added[name] = value
	}
	return overlayEnv{Environ: env, added: added}
}

func (e overlayEnv) Get(name string) expand.Variable {
	if value, ok := e.added[name]; ok {
		return expand.Variable{Set: true, Exported: true, Kind: expand.String, Str: value}
	}
	return e.Environ.Get(name)
}
