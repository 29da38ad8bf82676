package repair

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// commandRules are for a command that the shell did not find.
var commandRules = []rule.Rule{
	{
		Name:  "program in this directory",
		Cause: "the shell does not look in this directory", Why: "give its path",
		Fix: ifNotOnPath(localProgram),
	},
	{
		Name:  "program off the path",
		Cause: "$program is installed outside PATH", Why: "give its path",
		Fix: ifNotOnPath(programOffPath),
	},
	{
		Name:  "another name",
		Cause: "$program has another name here", Why: "use that",
		Guess: true, Fix: ifNotOnPath(otherName),
	},
	{Name: "caps lock", Cause: "Caps Lock was on", Why: "use lower case", Guess: true, Fix: ifNotOnPath(undoCapsLock)},
	{Name: "sudo for root", Cause: "there is no sudo, and you are root", Why: "leave it out", Fix: dropSudo},
	{
		Name: "undo without copsh", On: "undo",
		Cause: "undo is a subcommand of copsh", Why: "put copsh first",
		Fix: ifNotOnPath(func(f rule.Failure) rule.Lines { return f.Inserting(0, "copsh") }),
	},
	{Name: "not installed", Explain: installHint},
	{Name: "misplaced space", Cause: "a space is in the wrong place", Why: "move it", Guess: true, Fix: moveSpace},
	{Name: "missing space", Cause: "a space is missing", Why: "add it", Guess: true, Fix: insertSpace},
	{
		Name:  "program left out",
		Cause: "$program is a subcommand", Why: "put its program first",
		Guess: true, Fix: ifNotOnPath(prependGit),
	},
	{
		Name:  "misspelt command",
		Cause: "$program was not found", Why: "the command with the nearest name",
		Guess: true, Fix: ifNotOnPath(misspeltCommand),
	},
	{
		Name: "misspelt inner command",
		// Matches "sudo: atp: command not found" and "find: ‘gerp’: No such file or directory".
		Says:  `(?:sudo|xargs|find): [‘']?([^\s/:‘’']+)[’']?: (?:command not found|No such file)`,
		Cause: "$1 was not found", Why: "the command with the nearest name",
		Guess: true, Fix: misspeltInnerCommand,
	},
	{Name: "directory as a command", Cause: "$program is a directory", Why: "go there", Fix: prependCd},
}

// isNotOnPath reports whether the shell searched PATH for the command in vain. It does not search for a path.
func isNotOnPath(f rule.Failure) bool { return f.NotFound() && !strings.Contains(f.Args[0], "/") }

// ifNotOnPath limits a Fix to such failures.
func ifNotOnPath(fix func(rule.Failure) rule.Lines) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		if !isNotOnPath(f) {
			return nil
		}
		return fix(f)
	}
}

func isRoot(sh rule.Shell) bool { return sh.Get("EUID") == "0" }

// interpreterFor returns the program that runs a script, by the script's extension, or "".
func interpreterFor(script string) string {
	switch filepath.Ext(script) {
	case ".py":
		return "python3"
	case ".sh":
		return "bash"
	case ".js", ".mjs":
		return "node"
	case ".rb":
		return "ruby"
	case ".pl":
		return "perl"
	}
	return ""
}

// localProgram offers `./build` for `build` or `.build`, and `python3 app.py` for an `app.py` that is not executable.
func localProgram(f rule.Failure) rule.Lines {
	name := f.Args[0]
	withoutDot := strings.TrimPrefix(name, ".")
	if f.Dir.IsProgram(withoutDot) || f.Dir.IsProgram(name) {
		return f.Splicing(0, 1, "./"+f.Dir.FirstOf(name, withoutDot))
	}
	interpreter := interpreterFor(name)
	if interpreter != "" && f.Dir.IsFile(name) && f.Shell.IsCommandWord(interpreter) {
		return f.Inserting(0, interpreter)
	}
	return nil
}

// usualProgramDirs are where installers put programs, and often not on PATH.
var usualProgramDirs = []string{
	"~/.local/bin", "~/bin", "~/.cargo/bin", "~/go/bin", "~/.npm-global/bin", "~/.bun/bin", "~/.deno/bin",
	"/usr/local/go/bin", "/usr/local/bin", "/opt/homebrew/bin", "/snap/bin", "/usr/sbin", "/sbin",
}

// programOffPath offers `/usr/sbin/nginx -t` for `nginx -t`.
func programOffPath(f rule.Failure) rule.Lines {
	for _, dir := range usualProgramDirs {
		path := strings.Replace(dir, "~", f.Getenv("HOME"), 1) + "/" + f.Args[0]
		if f.Dir.IsProgram(path) {
			return f.Splicing(0, 1, path)
		}
	}
	return nil
}

// otherNames has what commands are called on another system, or by an alias that many have.
var otherNames = []struct{ typed, meant string }{
	{"python", "python3"},
	{"py", "python3"},
	{"python2", "python3"},
	{"pip", "pip3"},
	{"pip", "python3 -m pip"},
	{"pip3", "python3 -m pip"},
	{"pytest", "python3 -m pytest"},
	{"virtualenv", "python3 -m venv"},
	{"nodejs", "node"},
	{"vi", "vim"},
	{"vim", "vi"},
	{"nvim", "vim"},
	{"fd", "fdfind"},
	{"bat", "batcat"},
	{"cls", "clear"},
	{"copy", "cp"},
	{"move", "mv"},
	{"ren", "mv"},
	{"md", "mkdir"},
	{"where", "which"},
	{"ll", "ls -l"},
	{"la", "ls -A"},
	{"open", "xdg-open"},
	{"xdg-open", "open"},
	{"ipconfig", "ip addr"},
	{"ifconfig", "ip addr"},
	{"netstat", "ss"},
	{"md5", "md5sum"},
	{"gsed", "sed"},
	{"gmake", "make"},
	{"gawk", "awk"},
	{"clang", "cc"},
	{"clang++", "c++"},
	{"golang", "go"},
	{"untar", "tar -xf"},
	{"quit", "exit"},
}

// otherName offers `python3 app.py` for `python app.py`, and `ls -l` for `ll`.
func otherName(f rule.Failure) rule.Lines {
	var lines rule.Lines
	for _, name := range otherNames {
		// The entry for python also stands for each of its versions, such as python3.9.
		matches := name.typed == f.Args[0] || (name.typed == "python" && f.Is("python"))
		if !matches {
			continue
		}
		meant := strings.Fields(name.meant)
		if f.Shell.IsCommandWord(meant[0]) {
			lines = append(lines, f.Splicing(0, 1, meant...)...)
		}
	}
	return lines
}

// undoCapsLock offers `git show HEAD` for `GIT SHOW HEAD`. For `Git commit -m WIP` it changes only the first word.
func undoCapsLock(f rule.Failure) rule.Lines {
	name := strings.ToLower(f.Args[0])
	if !f.Shell.IsCommandWord(name) {
		return nil
	}
	lockWasOn := f.Args[0] == strings.ToUpper(name)
	args := []string{name}
	for _, arg := range f.Args[1:] {
		if lockWasOn && arg == strings.ToUpper(arg) && !isMeantInCapitals(f, arg) {
			arg = strings.ToLower(arg)
		}
		args = append(args, arg)
	}
	return f.With(args...)
}

func isMeantInCapitals(f rule.Failure, arg string) bool {
	return f.Dir.Exists(arg) || strings.Contains(arg, "HEAD")
}

// dropSudo offers `apt update` for `sudo apt update`, to root on a machine without sudo.
func dropSudo(f rule.Failure) rule.Lines {
	// The failure has been unwrapped, so its step starts after the sudo.
	before, hasSudo := strings.CutSuffix(f.Line[:f.Start], "sudo ")
	if !hasSudo || f.Status != statusNotFound {
		return nil
	}
	return rule.When(!f.Shell.IsCommandWord("sudo") && isRoot(f.Shell), rule.Lines{before + f.Line[f.Start:]})
}

// isArgumentFor reports whether a word is plainly an argument for a program: a file, one of its subcommands, or a word
// that has followed it before.
func isArgumentFor(f rule.Failure, program, word string) bool {
	return f.Dir.Exists(word) ||
		slices.Contains(f.Shell.Subcommands(program), word) ||
		f.Shell.WordCounts(program)[word] > 0
}

// moveSpace offers `git status` for `gi tstatus` or `gits tatus`, and `mkdir` for `mk dir`.
func moveSpace(f rule.Failure) rule.Lines {
	if len(f.Args) < 2 || (!f.NotFound() && f.Status != statusCannotExecute) {
		return nil
	}
	joined := f.Args[0] + f.Args[1]
	if f.Shell.IsCommandWord(joined) {
		return f.Splicing(0, 2, joined)
	}
	for _, shift := range []int{1, -1, 2, -2} {
		at := len(f.Args[0]) + shift
		if at <= 0 || at >= len(joined) || !f.Shell.IsCommandWord(joined[:at]) {
			continue
		}
		program, rest := joined[:at], joined[at:]
		// Any option will do, as in `ls- la`. But in `ls-l x` the space is missing, and not misplaced.
		isLikelyOption := rest[0] == '-' && shift >= -1
		if isLikelyOption || isArgumentFor(f, program, rest) {
			return f.Splicing(0, 2, program, rest)
		}
	}
	return nil
}

// maxProgramName limits how long a program's name insertSpace looks for.
const maxProgramName = 32

// insertSpace offers `cd ..` for `cd..`, `git status` for `gitstatus` or `git-status`, and `ls -la` for `ls-la`.
// It tries the longest name of a program first.
func insertSpace(f rule.Failure) rule.Lines {
	if !f.NotFound() {
		return nil
	}
	name := f.Args[0]
	for at := min(len(name)-1, maxProgramName); at > 1; at-- {
		program, rest := name[:at], name[at:]
		if !f.Shell.IsCommandWord(program) {
			continue
		}
		// A slash at the end is likelier a stray key than the root directory, except in `cd/`.
		if rest == "/" && program != "cd" {
			continue
		}
		if isArgumentFor(f, program, rest) {
			return f.Splicing(0, 1, program, rest)
		}
		afterDash, hasDash := strings.CutPrefix(rest, "-")
		if !hasDash {
			continue
		}
		if afterDash != "" && isArgumentFor(f, program, afterDash) {
			return f.Splicing(0, 1, program, afterDash)
		}
		looksLikeOption := len(afterDash) <= maxGroupedLetters || afterDash[0] == '-'
		if looksLikeOption && !isTypoForHyphenated(f, program) {
			return f.Splicing(0, 1, program, rest)
		}
	}
	return nil
}

// isTypoForHyphenated reports whether the missing name is near one that is a program's name, a hyphen and more:
// apt-gte is apt-get, and not apt with the options -gte.
func isTypoForHyphenated(f rule.Failure, program string) bool {
	return slices.ContainsFunc(Corrections(f.Shell, f.Args[0]), func(near string) bool {
		return strings.HasPrefix(near, program+"-")
	})
}

// commonGitVerbs are the subcommands that people type without git.
var commonGitVerbs = []string{"status", "commit", "checkout", "pull", "push", "fetch", "rebase", "stash"}

// prependGit offers `git status` for `status` in a repository, if git's plugin is on.
func prependGit(f rule.Failure) rule.Lines {
	if !slices.Contains(commonGitVerbs, f.Args[0]) || f.Dir.Above(".git") == "" {
		return nil
	}
	return rule.When(len(f.Shell.Subcommands("git")) > 0, f.Inserting(0, "git"))
}

// prependCd offers `cd src` for `src`.
func prependCd(f rule.Failure) rule.Lines {
	isLoneDir := len(f.Args) == 1 && f.Dir.IsDir(f.Args[0])
	return rule.When(isLoneDir && f.Status >= statusCannotExecute, f.Inserting(0, "cd"))
}
