package repair

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

const notFound = "$program was not found"

// commandRules are for a command that the shell did not find.
var commandRules = []rule.Rule{
	{
		Name: "program in this directory", Cause: "the shell does not look in this directory", Why: "give its path",
		Fix: missing(localProgram),
	},
	{Name: "program off the path", Cause: "$program is installed outside PATH", Why: "give its path", Fix: missing(offThePath)},
	{Name: "another name", Cause: "$program has another name here", Why: "use that", Guess: true, Fix: missing(otherName)},
	{Name: "caps lock", Cause: "Caps Lock was on", Why: "use lower case", Guess: true, Fix: missing(capsLock)},
	{
		Name: "sudo for root", Cause: "there is no sudo, and you are root", Why: "leave it out",
		Fix: func(f rule.Failure) rule.Lines {
			before, ok := strings.CutSuffix(f.Line[:f.Start], "sudo ")
			return rule.When(ok && f.Status == 127 && !f.Shell.IsCommandWord("sudo") && f.Shell.Get("EUID") == "0", rule.Lines{before + f.Line[f.Start:]})
		},
	},
	{Name: "not installed", Explain: installHint},
	{Name: "misplaced space", Cause: "a space is in the wrong place", Why: "move it", Guess: true, Fix: misplacedSpace},
	{Name: "missing space", Cause: "a space is missing", Why: "add it", Guess: true, Fix: missingSpace},
	{Name: "program left out", Cause: "$program is a subcommand", Why: "put its program first", Guess: true, Fix: missing(programLeftOut)},
	{Name: "misspelt command", Cause: notFound, Why: "the command with the nearest name", Guess: true, Fix: missing(misspelt)},
	{
		Name: "misspelt inner command", Says: `(?:sudo|xargs|find): [‘']?([^\s/:‘’']+)[’']?: (?:command not found|No such file)`,
		Cause: "$1 was not found", Why: "the command with the nearest name", Guess: true,
		Fix: func(f rule.Failure) rule.Lines {
			runs := f.Is("xargs", "sudo") || f.Arg(0) == f.Match[1] || f.Value("-exec") == f.Match[1]
			return rule.When(runs && !f.Shell.IsCommandWord(f.Match[1]), f.Respelling(f.Match[1], Corrections(f.Shell, f.Match[1])))
		},
	},
	{
		Name: "directory as a command", Cause: "$program is a directory", Why: "go there",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.When(f.Status >= 126 && len(f.Args) == 1 && f.Dir.IsDir(f.Arg(0)), f.Inserting(0, "cd"))
		},
	},
}

func isMissing(f rule.Failure) bool { return f.NotFound() && !strings.Contains(f.Args[0], "/") }

func missing(correct func(rule.Failure) rule.Lines) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		if !isMissing(f) {
			return nil
		}
		return correct(f)
	}
}

// interpreters run the files that are not programs themselves.
var interpreters = [][2]string{{".py", "python3"}, {".sh", "bash"}, {".js", "node"}, {".mjs", "node"}, {".rb", "ruby"}, {".pl", "perl"}}

func localProgram(f rule.Failure) rule.Lines {
	name := f.Args[0]
	// ./ with its slash left out
	if undotted := strings.TrimPrefix(name, "."); f.Dir.IsProgram(undotted) || f.Dir.IsProgram(name) {
		return f.Splicing(0, 1, "./"+f.Dir.FirstOf(name, undotted))
	}
	for _, kind := range interpreters {
		if filepath.Ext(name) == kind[0] && f.Dir.IsFile(name) && f.Shell.IsCommandWord(kind[1]) {
			return f.Inserting(0, kind[1])
		}
	}
	return nil
}

func offThePath(f rule.Failure) rule.Lines {
	const places = "~/.local/bin ~/bin ~/.cargo/bin ~/go/bin ~/.npm-global/bin ~/.bun/bin ~/.deno/bin /usr/local/go/bin " +
		"/usr/local/bin /opt/homebrew/bin /snap/bin /usr/sbin /sbin"
	for dir := range strings.FieldsSeq(places) {
		if path := strings.Replace(dir, "~", f.Getenv("HOME"), 1) + "/" + f.Args[0]; f.Dir.IsProgram(path) {
			return f.Splicing(0, 1, path)
		}
	}
	return nil
}

// otherNames are what a command is called on another system, or by an alias that many have.
const otherNames = "python=python3 py=python3 python2=python3 pip=pip3 pip=python3,-m,pip pip3=python3,-m,pip pytest=python3,-m,pytest " +
	"virtualenv=python3,-m,venv nodejs=node vi=vim vim=vi nvim=vim fd=fdfind bat=batcat cls=clear copy=cp move=mv ren=mv md=mkdir " +
	"where=which ll=ls,-l la=ls,-A open=xdg-open xdg-open=open ipconfig=ip,addr ifconfig=ip,addr netstat=ss md5=md5sum " +
	"gsed=sed gmake=make gawk=awk clang=cc clang++=c++ golang=go untar=tar,-xf quit=exit"

func otherName(f rule.Failure) (lines rule.Lines) {
	for entry := range strings.FieldsSeq(otherNames) {
		name, other, _ := strings.Cut(entry, "=")
		if args := strings.Split(other, ","); (name == f.Args[0] || name == "python" && f.Is(name)) && f.Shell.IsCommandWord(args[0]) {
			lines = append(lines, f.Splicing(0, 1, args...)...)
		}
	}
	return lines
}

func capsLock(f rule.Failure) rule.Lines {
	name := strings.ToLower(f.Args[0])
	if !f.Shell.IsCommandWord(name) {
		return nil
	}
	args := slices.Clone(f.Args)
	for i, arg := range args {
		if i == 0 || f.Args[0] == strings.ToUpper(name) && arg == strings.ToUpper(arg) && !f.Dir.Exists(arg) && !strings.Contains(arg, "HEAD") {
			args[i] = strings.ToLower(arg)
		}
	}
	return f.With(args...)
}

// follows reports whether a word is plainly an argument for a program.
func follows(f rule.Failure, program, word string) bool {
	return f.Dir.Exists(word) || slices.Contains(f.Shell.Subcommands(program), word) || f.Shell.WordCounts(program)[word] > 0
}

func misplacedSpace(f rule.Failure) rule.Lines {
	if len(f.Args) < 2 || !f.NotFound() && f.Status != 126 {
		return nil
	}
	joined, was := f.Args[0]+f.Args[1], len(f.Args[0])
	if f.Shell.IsCommandWord(joined) {
		return f.Splicing(0, 2, joined)
	}
	for _, at := range []int{was + 1, was - 1, was + 2, was - 2} {
		if at > 0 && at < len(joined) && f.Shell.IsCommandWord(joined[:at]) && (joined[at] == '-' && at >= was-1 || follows(f, joined[:at], joined[at:])) {
			return f.Splicing(0, 2, joined[:at], joined[at:])
		}
	}
	return nil
}

func missingSpace(f rule.Failure) rule.Lines {
	const longestName = 32
	name := f.Arg(0)
	for at := min(len(name)-1, longestName); at > 1 && f.NotFound(); at-- {
		program, rest := name[:at], name[at:]
		switch {
		case !f.Shell.IsCommandWord(program) || rest == "/" && program != "cd":
		case follows(f, program, rest):
			return f.Splicing(0, 1, program, rest)
		case len(rest) > 1 && rest[0] == '-' && follows(f, program, rest[1:]):
			return f.Splicing(0, 1, program, rest[1:])
		case rest[0] == '-' && (len(rest) <= len("-xzvf") || rest[1] == '-') && !isNearHyphenated(f, program):
			return f.Splicing(0, 1, program, rest)
		}
	}
	return nil
}

// isNearHyphenated reports whether the name is rather a slip for one such as apt-get, that starts with a program's.
func isNearHyphenated(f rule.Failure, program string) bool {
	return slices.ContainsFunc(Corrections(f.Shell, f.Args[0]), func(near string) bool { return strings.HasPrefix(near, program+"-") })
}

func programLeftOut(f rule.Failure) rule.Lines {
	return rule.When(f.Dir.Above(".git") != "" && slices.Contains([]string{"status", "commit", "checkout", "pull", "push", "fetch", "rebase", "stash"}, f.Args[0]) &&
		len(f.Shell.Subcommands("git")) > 0, f.Inserting(0, "git"))
}

// everyday are the commands that win a tie, unless the history says otherwise.
const everyday = "git ls cd cat grep make mkdir python python3 npm node cargo go docker vim less echo exit clear " +
	"sudo ssh curl find touch tail head cp mv sort sed awk tar wc pip"

// Corrections returns the commands that a name which was not found may be a slip for, the likeliest first.
func Corrections(sh rule.Shell, name string) []string {
	if strings.Contains(name, "/") {
		return nil
	}
	// A version is often left out: pyhton is as near to python3 as it is to python.
	unversioned := map[string]string{}
	near := sh.Commands(func(known string) bool {
		if bare := strings.TrimSuffix(known, "3"); bare != known && rule.IsNear(name, bare) && !sh.IsCommandWord(bare) {
			unversioned[bare] = known
		}
		return rule.IsNear(name, known)
	})
	for bare := range unversioned {
		near = append(near, bare)
	}
	uses := map[string]int{}
	if len(near) > 1 {
		uses = sh.WordCounts()
	}
	for known := range strings.FieldsSeq(everyday) {
		uses[known] += 2
	}
	slices.Sort(near)
	near = rule.Likeliest(name, near, uses)
	for i, known := range near {
		near[i] = cmp.Or(unversioned[known], known)
	}
	return near
}

func misspelt(f rule.Failure) (lines rule.Lines) {
	near := Corrections(f.Shell, f.Args[0])
	for _, name := range near[:min(len(near), 3)] {
		args := append([]string{name}, f.Args[1:]...)
		// A hurried line may have a second slip.
		verbs := f.Shell.Subcommands(name)
		if len(f.Arg(1)) > 3 && args[1][0] != '-' && !slices.Contains(verbs, args[1]) &&
			!follows(f, name, args[1]) {
			args[1] = append(rule.Nearest(args[1], verbs), args[1])[0]
		}
		lines = append(lines, f.With(args...)...)
	}
	for _, path := range rule.NearPaths(f.Dir, f.Args[0]) {
		if f.Dir.IsProgram(path) {
			lines = append(lines, f.Splicing(0, 1, "./"+path)...)
		}
	}
	return lines
}
