package repair

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/probe"
)

// systemRules are for what the machine refused.
var systemRules = []rule.Rule{
	{
		Name: "port in use", Says: `(?i)address already in use|EADDRINUSE|port is already|is already in use`,
		Cause: "the port is in use", Why: "take the next free one, or end what holds it", Fix: otherPort,
	},
	{
		Name: "redirection needs root", Says: `(?m)(?:sh|line \d+): (\S+): Permission denied`,
		Cause: "$1 is not yours to write, and the shell opens it before any sudo", Why: "have tee write it as root", Fix: teeAsRoot,
	},
	{
		Name: "needs root",
		Says: `(?i)permission denied|operation not permitted|EACCES|are you root|` +
			`(?:must|need to) be (?:run as )?root|requires? (?:superuser|root)|authentication (?:is )?required`,
		Cause: "$program was not allowed to",
		Why:   "run it as root",
		Fix:   asRoot,
	},
	{
		Name: "variable in .env", Says: `(?i:KeyError|not set|unset|undefined|required|missing|unbound)`,
		Cause: "a variable of .env is not in the environment", Why: "export that file's variables", Fix: loadDotEnv,
	},
	{Name: "disk full", Says: `(?i)no space left on device|disk quota exceeded`, Cause: "the disk is full; df -h shows which"},
	{
		Name: "refused connection", Says: `(?i)connection refused|ECONNREFUSED|couldn't connect to server`,
		Cause: "nothing listens at that address",
	},
	{
		Name: "killed", Explain: func(f rule.Failure) string {
			return map[int]string{
				128 + int(syscall.SIGKILL): "it was killed, which often means that memory ran out",
				128 + int(syscall.SIGSEGV): "it crashed on a bad memory access",
			}[f.Status]
		},
	},
}

func otherPort(f rule.Failure) (lines rule.Lines) {
	given := ""
	for _, arg := range f.Args[min(1, len(f.Args)):] {
		if port := probe.Number(arg[strings.LastIndexByte(arg, '=')+1:]); port >= 1024 && port < 0xffff && probe.IsTaken(port) {
			given = strconv.Itoa(port)
		}
	}
	port := probe.Number(given)
	if given == "" {
		port = probe.Number(plaintext.FirstMatch(`(?i)(?:in use|port)[^\n]*?[: ](\d{4,5})\b`, f.Output))
	}
	if port == 0 || !probe.IsTaken(port) {
		return nil
	}
	free := port + 1
	for free < port+100 && probe.IsTaken(free) {
		free++
	}
	if given != "" {
		lines = f.Respelling(given, []string{strconv.Itoa(free)})
	} else if f.Is("node", "npm", "pnpm", "yarn") && slices.ContainsFunc(f.Dir.Below(func(path string) bool {
		return slices.Contains([]string{".js", ".mjs", ".ts"}, filepath.Ext(path))
	}), func(path string) bool { return strings.Contains(f.Dir.Read(path), "env.PORT") }) {
		lines = f.Setting("PORT", strconv.Itoa(free))
	}
	if pid, _ := probe.Holder(f.Command, port); pid != "" {
		lines = append(lines, f.Preceded("kill", pid).After("sleep", "1")...)
	}
	return lines
}

// isOthers reports whether a path, or the nearest directory that is there above it, belongs to another user.
func isOthers(f rule.Failure, path string) bool {
	for path = f.Dir.Path(path); !f.Dir.Exists(path) && path != "/"; {
		path = filepath.Dir(path)
	}
	info, err := os.Stat(path)
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid()
}

func teeAsRoot(f rule.Failure) rule.Lines {
	stmt, _ := f.Step()
	if stmt == nil || len(stmt.Redirs) != 1 || !f.Shell.IsCommandWord("sudo") || !isOthers(f, f.Match[1]) {
		return nil
	}
	r := stmt.Redirs[0]
	option, writes := map[string]string{">": "", ">>": "-a "}[r.Op.String()]
	if !writes || r.N != nil || !slices.Equal(f.Fields(r.Word), f.Match[1:]) || stmt.Cmd.End().After(r.Pos()) {
		return nil
	}
	return rule.Lines{fmt.Sprintf("%s | sudo tee %s%s >/dev/null%s", strings.TrimRight(f.Line[:r.Pos().Offset()], " "), option,
		f.Line[r.Word.Pos().Offset():r.End().Offset()], f.Line[r.End().Offset():])}
}

func asRoot(f rule.Failure) rule.Lines {
	// Root would leave these with files that the user cannot change, or has no say in what was refused.
	if f.Which(f.Arg(0)) == "" || f.Status == 126 || f.Is("git", "ssh", "scp", "npm", "pnpm", "yarn", "pip", "cargo", "go", "brew") || strings.Contains(f.Line, "sudo ") ||
		!f.Shell.IsCommandWord("sudo") {
		return nil
	}
	paths := append(f.Blamed("permission denied|not permitted|eacces"), plaintext.AllMatches(`(/[\w./-]+)[^\n]*Permission denied`, f.Output)...)
	return rule.When(
		f.Says(`(?i)\broot\b[ ?.]|superuser|authentication`) != nil || slices.ContainsFunc(paths, func(path string) bool { return isOthers(f, path) }),
		f.Inserting(0, "sudo"),
	)
}

func loadDotEnv(f rule.Failure) rule.Lines {
	text := f.Dir.Read(".env")
	lacking := slices.ContainsFunc(plaintext.AllMatches(`(?m)^(?:export )?([A-Z][A-Z0-9_]+)=\S`, text), func(name string) bool {
		return f.Getenv(name) == "" && plaintext.Mentions(f.Output, name) && !strings.Contains(f.Line, name+"=")
	})
	// The shell will read it as commands, so it has to hold nothing but plain assignments.
	const value = `[\w@%+=:,./?-]*|'[^'\n]*'|"[^"$\x60\\\n]*"`
	plain := regexp.MustCompile(`^(?:(?:(?:export )?\w+=(?:` + value + `))?(?:[ \t]+#.*)?(?:\n|$)|#.*\n)*$`).MatchString(text)
	return rule.When(lacking && plain, f.Preceded("set", "-a").Preceded(".", "./.env").After("set", "+a"))
}
