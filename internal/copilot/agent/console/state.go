package console

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"copsh/internal/sys"
	"copsh/internal/sys/cmdline"
)

// State is what a running line is doing at one moment.
type State int

// The states.
const (
	// Working is using a processor or a disk.
	Working State = iota
	// Idle is waiting for something other than the terminal, such as a timer or the network.
	Idle
	// WantsInput is waiting for something to be typed.
	WantsInput
	// WantsPassword is waiting for a line that will not be echoed.
	WantsPassword
)

// passwordPrompt matches text such as "Enter passphrase for key 'id':" or "PIN? ". It does not match across a $ or
// a #, which would be a shell's prompt that happens to have such a word in it.
const passwordPrompt = `(?i)\b(pass ?(word|phrase|code)|pin)\b[^$#]*[:?›] *$`

// foreground returns the living processes of the terminal's foreground group.
func (c *Console) foreground() []process {
	// Once the shell has ended the group is 0, which is also that of the kernel's threads and may be that of init.
	group, err := unix.IoctlGetInt(c.master, unix.TIOCGPGRP)
	if err != nil || group == 0 {
		return nil
	}
	table := processes()
	// A nested copsh gives the foreground to an idle process that is named after its running program (see
	// shell/capture). It is still the nested copsh, that process's parent, which reads the keys.
	if sys.IsNamesake(group) {
		relay := findProcess(table, group).parent
		group = findProcess(table, relay).group
	}
	return slices.DeleteFunc(table, func(p process) bool { return p.group != group || p.zombie })
}

// State finds out from the system what the programs in the foreground are waiting for, and from the terminal's modes
// whether that is a password.
func (c *Console) State() State {
	running := c.foreground()
	modes, err := unix.IoctlGetTermios(c.slave, ioctlGetTermios)
	unreadBytes, _ := unix.IoctlGetInt(c.slave, ioctlCountInput)
	if err != nil || slices.ContainsFunc(running, func(p process) bool { return !p.sleeping }) {
		return Working
	}
	readsLines := modes.Lflag&unix.ICANON != 0
	echoes := modes.Lflag&unix.ECHO != 0

	reading, known := c.isBeingRead(running)
	if !reading && !known {
		// The system does not say, as for a program under sudo. A prompt or changed modes are then taken as the sign.
		reading = !readsLines || !echoes || c.Prompt() != ""
	}
	if !reading || unreadBytes > 0 {
		return Idle
	}
	// Line editors also turn the echo off, but read key by key. So do ssh, and sudo when it shows asterisks, and only
	// their prompts tell them apart from an editor.
	if !echoes && (readsLines || regexp.MustCompile(passwordPrompt).MatchString(c.Prompt())) {
		return WantsPassword
	}
	return WantsInput
}

// HidesInput reports whether the terminal reads whole lines without echoing them.
func (c *Console) HidesInput() bool {
	modes, err := unix.IoctlGetTermios(c.slave, ioctlGetTermios)
	return err == nil && modes.Lflag&(unix.ECHO|unix.ICANON) == unix.ICANON
}

// WouldQueue reports whether it is certain that a line typed now would not be read at once, but would wait in the
// terminal for whichever program reads next.
func (c *Console) WouldQueue() bool {
	modes, err := unix.IoctlGetTermios(c.slave, ioctlGetTermios)
	if err != nil || modes.Lflag&unix.ICANON == 0 {
		return false
	}
	reading, known := c.isBeingRead(c.foreground())
	return known && !reading
}

// Kind says what a program does with the lines that are typed to it.
type Kind int

// The kinds.
const (
	// Program takes them as answers to its questions.
	Program Kind = iota
	// Interpreter runs them, in a language of its own.
	Interpreter
	// Shell runs them as shell commands, here or on another machine.
	Shell
)

var (
	// shells and interpreters run what is typed unless they were given a script.
	shells       = []string{"sh", "bash", "dash", "zsh", "ksh", "ash", "fish", "csh", "tcsh", "copsh"}
	interpreters = []string{"python", "ipython", "node", "deno", "bun", "irb", "perl", "php", "lua", "R"}

	// shellGateways may have a shell behind them that cannot be seen from here.
	shellGateways = []string{
		"ssh", "mosh", "su", "sudo", "doas", "docker", "podman", "kubectl", "tmux", "screen", "script", "busybox",
	}
	// commandTools take commands whatever their arguments are.
	commandTools = []string{
		"psql", "mysql", "mariadb", "sqlite3", "redis-cli", "mongosh", "gdb", "lldb",
		"vi", "vim", "nvim", "less", "more", "man", "ed", "sftp",
	}
)

// ForegroundKind returns the most powerful kind among the programs in the foreground. For a Shell it also returns the
// working directory, if the system gives that.
func (c *Console) ForegroundKind() (kind Kind, dir string) {
	for _, p := range c.foreground() {
		args, cwd := argsAndDir(p.pid)
		if len(args) == 0 {
			continue
		}
		// The agent's own shell takes its lines from the socket, unless exec has replaced it with another program.
		if p.pid == c.shell && args[len(args)-1] == c.address() {
			continue
		}
		switch kindOf(args) {
		case Shell:
			return Shell, cwd
		case Interpreter:
			kind = Interpreter
		}
	}
	return kind, ""
}

func kindOf(args []string) Kind {
	// A login shell's name starts with a dash.
	name := strings.TrimPrefix(filepath.Base(args[0]), "-")
	program := cmdline.Command{Args: append([]string{name}, args[1:]...)}
	interactive := len(program.Operands()) == 0 || program.Has("-i", "-s")
	switch {
	case program.Is(shellGateways...) || interactive && program.Is(shells...):
		return Shell
	case program.Is(commandTools...) || interactive && program.Is(interpreters...):
		return Interpreter
	default:
		return Program
	}
}
