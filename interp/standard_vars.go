package interp

import (
	"fmt"
	"os"
	"runtime"
	"strconv"

	"copsh/interp/vars"
)

// BashVersion is the release of bash that the interpreter follows, and the value of $BASH_VERSION.
const BashVersion = "5.2.15(1)-release"

// OptionOffset is how far getopts has read into a group of options. Any change to OPTIND resets it.
func (sh *Shell) OptionOffset() *int { return &sh.getoptsOffset }

// defineComputed makes the variables whose value the shell works out when it is asked for.
func (sh *Shell) defineComputed() {
	for i := range specialVars {
		s := &specialVars[i]
		if s.compute == nil {
			continue
		}
		sym := vars.Intern(s.name)
		// $HOSTNAME and $SHELL may come from the environment, but $BASH always names this shell.
		if s.isDefault && s.name != "BASH" && sh.vars.Get(sym) != nil {
			continue
		}
		v := vars.Variable{Attr: vars.Computed | s.attr}
		if v.Is(vars.Assoc) {
			v.ClearArray()
		}
		sh.vars.Define(sym, v)
	}
}

// defineDefault makes a variable, unless the environment has given one of that name.
func (sh *Shell) defineDefault(name string, v vars.Variable) {
	if sym := vars.Intern(name); sh.vars.Get(sym) == nil {
		sh.vars.Define(sym, v)
	}
}

// setStandardVariables makes the variables that a new bash has. The environment has been imported already.
func (sh *Shell) setStandardVariables() {
	sh.defineComputed()
	triple := hostType() + "-" + vendor + "-" + osType
	sh.defineGlobal("SHLVL", vars.Number(nextShellLevel(sh)), vars.Export)
	sh.defineGlobal("IFS", vars.Text(" \t\n"), 0)
	sh.defineGlobal("BASH_VERSION", vars.Text(BashVersion), 0)
	sh.defineGlobal("BASH_VERSINFO", vars.List([]string{"5", "2", "15", "1", "release", triple}), vars.Readonly)
	sh.defineGlobal("OPTIND", vars.Number(1), vars.Integer)
	sh.defineGlobal("OPTERR", vars.Number(1), 0)
	sh.defineGlobal("COMP_WORDBREAKS", vars.Text(" \t\n\"'@><=;|&(:"), 0)
	sh.defineGlobal("PPID", vars.Number(int64(os.Getppid())), vars.Integer|vars.Readonly)
	sh.defineGlobal("UID", vars.Number(int64(os.Getuid())), vars.Integer|vars.Readonly)
	euid := os.Geteuid()
	sh.defineGlobal("EUID", vars.Number(int64(euid)), vars.Integer|vars.Readonly)
	// Root takes no PS4 from the environment, since a trace would run the commands in it.
	if euid == 0 || !sh.isSet("PS4") {
		sh.defineGlobal("PS4", vars.Text("+ "), 0)
	}
	sh.defineDefault("PATH", vars.Text("/usr/local/bin:/usr/local/sbin:/usr/bin:/usr/sbin:/bin:/sbin:."))
	sh.defineDefault("TERM", vars.Text("dumb"))
	sh.defineDefault("HOSTTYPE", vars.Text(hostType()))
	sh.defineDefault("OSTYPE", vars.Text(osType))
	sh.defineDefault("MACHTYPE", vars.Text(triple))
	if sh.interactive {
		sh.usualHistoryPath = sh.ExpandTilde(DefaultHistoryFile)
		sh.defineDefault("HISTFILE", vars.Text(sh.usualHistoryPath))
	} else {
		sh.Unset("PS1")
		sh.Unset("PS2")
	}
	sh.initDirectory()
	sh.initLocale()
}

// nextShellLevel returns the $SHLVL of a new shell: one more than the value in its environment.
func nextShellLevel(sh *Shell) int64 {
	const tooHigh = 1000
	level, _ := strconv.ParseInt(sh.Get("SHLVL"), 10, 64)
	level = max(level+1, 0)
	if level >= tooHigh {
		sh.PrintStderr(fmt.Sprintf("%s: warning: shell level (%d) too high, resetting to 1\n", sh.name, level))
		return 1
	}
	return level
}

// hostType returns the name that GNU tools have for the processor, for $HOSTTYPE.
func hostType() string {
	switch runtime.GOARCH {
	case "amd64":
		return "x86_64"
	case "arm64":
		return "aarch64"
	}
	return runtime.GOARCH
}
