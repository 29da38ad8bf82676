package interp

import (
	"os"
	"runtime"
	"strconv"
	"strings"

	"copsh/interp/vars"
)

// BashVersion is the release of bash whose language this is.
const BashVersion = "5.2.15(1)-release"

// OptionOffset is how far getopts has read into a group of options. Any change to OPTIND resets it.
func (sh *Shell) OptionOffset() *int { return &sh.language.OptOffset }

// defineComputed makes the variables whose value the shell works out when it is asked for.
func (sh *Shell) defineComputed() {
	for i := range specials {
		s := &specials[i]
		if s.compute == nil {
			continue
		}
		sym := vars.Intern(s.name)
		if s.fallback && s.name != "BASH" && sh.vars.Get(sym) != nil {
			continue
		}
		v := vars.Variable{Attr: vars.Computed | s.attr}
		if v.Is(vars.Assoc) {
			v.ClearArray()
		}
		sh.vars.Define(sym, v)
	}
}

// defineDefault makes a variable that the environment has not given.
func (sh *Shell) defineDefault(name string, v vars.Variable) {
	if sym := vars.Intern(name); sh.vars.Get(sym) == nil {
		sh.vars.Define(sym, v)
	}
}

func (sh *Shell) setStandardVariables() {
	sh.defineComputed()
	triple := machine() + "-" + vendor + "-" + osType
	sh.define("SHLVL", vars.Number(sh.nextLevel()), vars.Export)
	sh.define("IFS", vars.Text(" \t\n"), 0)
	sh.define("BASH_VERSION", vars.Text(BashVersion), 0)
	sh.define("BASH_VERSINFO", vars.List([]string{"5", "2", "15", "1", "release", triple}), vars.Readonly)
	sh.define("OPTIND", vars.Number(1), vars.Integer)
	sh.define("OPTERR", vars.Number(1), 0)
	sh.define("COMP_WORDBREAKS", vars.Text(" \t\n\"'@><=;|&(:"), 0)
	sh.define("PPID", vars.Number(int64(os.Getppid())), vars.Integer|vars.Readonly)
	sh.define("UID", vars.Number(int64(os.Getuid())), vars.Integer|vars.Readonly)
	effective := os.Geteuid()
	sh.define("EUID", vars.Number(int64(effective)), vars.Integer|vars.Readonly)
	// Root takes no PS4 from the environment, since a trace would run the commands in it.
	if effective == 0 || !sh.isSet("PS4") {
		sh.define("PS4", vars.Text("+ "), 0)
	}
	sh.defineDefault("PATH", vars.Text("/usr/local/bin:/usr/local/sbin:/usr/bin:/usr/sbin:/bin:/sbin:."))
	sh.defineDefault("TERM", vars.Text("dumb"))
	sh.defineDefault("HOSTTYPE", vars.Text(machine()))
	sh.defineDefault("OSTYPE", vars.Text(osType))
	sh.defineDefault("MACHTYPE", vars.Text(triple))
	if sh.interactive {
		sh.bashHistory = sh.ExpandTilde(UsualHistoryFile)
		sh.defineDefault("HISTFILE", vars.Text(sh.bashHistory))
	} else {
		sh.Unset("PS1")
		sh.Unset("PS2")
	}
	sh.adoptDirectory()
	sh.adoptLocale()
}

// nextLevel returns the $SHLVL of a new shell.
func (sh *Shell) nextLevel() int64 {
	const tooHigh = 1000
	level, _ := strconv.ParseInt(sh.Get("SHLVL"), 10, 64)
	level = max(level+1, 0)
	if level >= tooHigh {
		sh.PrintStderr(sh.name + ": warning: shell level (" + strconv.FormatInt(level, 10) + ") too high, resetting to 1\n")
		return 1
	}
	return level
}

// machine names the processor as GNU does.
func machine() string {
	switch runtime.GOARCH {
	case "amd64":
		return "x86_64"
	case "arm64":
		return "aarch64"
	}
	return runtime.GOARCH
}

func executable(*Shell) vars.Variable {
	path, _ := os.Executable()
	return vars.Text(path)
}

func hostname(*Shell) vars.Variable {
	name, _ := os.Hostname()
	return vars.Text(name)
}

// loginShell returns the user's shell in /etc/passwd, or this one for a user who is not listed there.
func loginShell(sh *Shell) vars.Variable {
	const uidField, shellField = 2, 6
	passwd, _ := os.ReadFile("/etc/passwd")
	uid := strconv.Itoa(os.Getuid())
	for line := range strings.Lines(string(passwd)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), ":")
		if len(fields) > shellField && fields[uidField] == uid && fields[shellField] != "" {
			return vars.Text(fields[shellField])
		}
	}
	return executable(sh)
}
