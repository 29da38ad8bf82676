package printing

import (
	"slices"
	"strings"
	"sync"

	"copsh/internal/sys/cmdline"
)

// shells run the text that follows their -c.
const shells = "sh bash dash ash zsh ksh fish copsh su runuser script flock nix-shell"

// runner is a program that runs a command somewhere else, or with another environment.
type runner struct {
	programs string
	// verbs are the subcommands that do so, if it has subcommands.
	verbs string
	// valueOptions take the next argument as their value.
	valueOptions string
	// operands is how many arguments of its own come before the command, such as the name of a container.
	operands int
	// isText says that a shell reads the command's words, joined.
	isText bool
}

const sshOptions = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w"

const containerOptions = "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network " +
	"--entrypoint --platform --mount --index -l --label"

var runners = []runner{
	{programs: "ssh", valueOptions: sshOptions, operands: 1, isText: true},
	{programs: "sshpass", valueOptions: "-p -f -d -P"},
	{programs: "docker podman nerdctl docker-compose", verbs: "exec run", valueOptions: containerOptions, operands: 1},
	{programs: "kubectl oc", verbs: "exec rsh", valueOptions: "-n --namespace -c --container --context", operands: 1},
	{programs: "lxc incus multipass direnv", verbs: "exec", operands: 1},
	{programs: "chroot", operands: 1},
	{programs: "npm pnpm yarn bundle mise", verbs: "exec"},
	{programs: "uv poetry pipenv conda", verbs: "run", valueOptions: "--env-file -n --name"},
	{programs: "heroku doppler railway infisical op dotenv dotenvx", verbs: "run", valueOptions: "-a --app -f"},
	{programs: "aws-vault chamber", verbs: "exec", operands: 1},
	{programs: "adb", verbs: "shell", isText: true},
	{programs: "copsh", verbs: "run", isText: true},
	{programs: "eval", isText: true},
}

// knownPrograms is the set of the names in all of this package's tables.
var knownPrograms = sync.OnceValue(func() map[string]bool {
	const others = "git find printenv set export declare typeset readonly local ps"
	lists := append(cmdline.WrapperNames(), shells, filePrinters, patternPrinters, others)
	for _, r := range runners {
		lists = append(lists, r.programs)
	}
	for _, t := range tools {
		lists = append(lists, t.programs)
	}
	known := map[string]bool{}
	for name := range strings.FieldsSeq(strings.Join(lists, " ")) {
		known[name] = true
	}
	return known
})

// isAmong reports whether a word is in a list that has blanks between its words.
func isAmong(list, word string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// commandInside returns the command that another one runs. With isText, its words are shell source.
func commandInside(c cmdline.Command) (inner []string, isText, found bool) {
	if wrapped, ok := c.Unwrap(); ok {
		return c.Args[wrapped.Start:], wrapped.IsText, true
	}
	program := programOf(c)
	if isAmong(shells, program) {
		if i := slices.IndexFunc(c.Args, isCommandOption); i > 0 {
			return []string{c.Arg(i + 1)}, true, true
		}
	}
	for _, r := range runners {
		if !isAmong(r.programs, program) {
			continue
		}
		if inner := r.commandOf(c.Args[1:]); len(inner) > 0 {
			return inner, r.isText, true
		}
	}
	return nil, false, false
}

// isCommandOption recognises a shell's -c, also at the end of a group such as -lc.
func isCommandOption(arg string) bool {
	isGroup := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
	return isGroup && strings.HasSuffix(arg, "c") || arg == "--command" || arg == "--run"
}

// commandOf returns the command among a runner's arguments, or nil.
func (r runner) commandOf(args []string) []string {
	if r.verbs != "" {
		verb := slices.IndexFunc(args, func(arg string) bool { return isAmong(r.verbs, arg) })
		if verb < 0 {
			return nil
		}
		args = args[verb+1:]
	}
	operands := r.operands
	for i := 0; i < len(args); i++ {
		switch {
		case isAmong(r.valueOptions, args[i]):
			i++
		case strings.HasPrefix(args[i], "-"):
		case operands > 0:
			operands--
		default:
			return args[i:]
		}
	}
	return nil
}
