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
	// Working is using the processor or a disk.
	Working State = iota
	// Idle is waiting for something other than the terminal, such as a timer or the network.
	Idle
	WantsInput
	// WantsPassword is reading a line that is not echoed.
	WantsPassword
)

func (c *Console) foreground() []process {
	// Once the shell has ended the answer is 0, which is also the group of the kernel's threads and may be init's.
	group, err := unix.IoctlGetInt(c.master, unix.TIOCGPGRP)
	if err != nil || group == 0 {
		return nil
	}
	table := processes()
	// Keys go to a nested copsh, whatever program its relay shows.
	if sys.IsNamesake(group) {
		group = rowOf(table, rowOf(table, group).parent).group
	}
	return slices.DeleteFunc(table, func(p process) bool { return p.group != group || p.dead })
}

// rowOf returns the row of a process, or if it has gone, one that belongs to nothing.
func rowOf(table []process, pid int) process {
	for _, p := range table {
		if p.pid == pid {
			return p
		}
	}
	return process{parent: -1, group: -1}
}

// State asks the system what the programs in the foreground wait for, and the terminal how it would give them input.
// Where the system does not tell, a prompt or a terminal that has been set up for keys has to do.
func (c *Console) State() State {
	running := c.foreground()
	modes, err := unix.IoctlGetTermios(c.slave, getTermios)
	unread, _ := unix.IoctlGetInt(c.slave, countInput)
	if err != nil || slices.ContainsFunc(running, func(p process) bool { return !p.sleeps }) {
		return Working
	}
	byLine, echoes := modes.Lflag&unix.ICANON != 0, modes.Lflag&unix.ECHO != 0
	reads, known := c.isRead(running)
	switch {
	case unread > 0 || !reads && (known || byLine && echoes && c.Prompt() == ""):
		return Idle
	// ssh, and sudo with its asterisks, read a password key by key, as a line editor would.
	case !echoes && (byLine || regexp.MustCompile(`(?i)\b(pass ?(word|phrase|code)|pin)\b[^$#]*[:?›] *$`).MatchString(c.Prompt())):
		return WantsPassword
	}
	return WantsInput
}

// Listener is a kind of program that is typed to.
type Kind int

// The kinds.
const (
	// Program takes answers.
	Program Kind = iota
	// Interpreter runs what is typed, in a language of its own.
	Interpreter
	// Shell runs it as commands, here or elsewhere.
	Shell
)

// Listener returns the kind of the programs in the foreground, and their directory if the system tells.
func (c *Console) ForegroundKind() (kind Kind, dir string) {
	for _, p := range c.foreground() {
		args, at := describe(p.pid)
		if len(args) == 0 || p.pid == c.shell && args[len(args)-1] == c.listener.Addr().String() {
			continue
		}
		// A login shell's name starts with a dash.
		args[0] = strings.TrimPrefix(filepath.Base(args[0]), "-")
		program := cmdline.Command{Args: args}
		interactive := len(program.Operands()) == 0 || program.Has("-i", "-s")
		switch {
		case program.Is("sh", "bash", "dash", "zsh", "ksh", "ash", "fish", "csh", "tcsh", "copsh") && interactive,
			program.Is("ssh", "mosh", "su", "sudo", "doas", "docker", "podman", "kubectl", "tmux", "screen", "script", "busybox"):
			return Shell, at
		case program.Is("python", "ipython", "node", "deno", "bun", "irb", "perl", "php", "lua", "R") && interactive,
			program.Is("psql", "mysql", "mariadb", "sqlite3", "redis-cli", "mongosh", "gdb", "lldb", "vi", "vim", "nvim", "less", "more", "man", "ed", "sftp"):
			kind = Interpreter
		}
	}
	return kind, ""
}

// HidesInput reports whether the terminal would not echo a line.
func (c *Console) HidesInput() bool {
	modes, err := unix.IoctlGetTermios(c.slave, getTermios)
	return err == nil && modes.Lflag&(unix.ECHO|unix.ICANON) == unix.ICANON
}

// WouldQueue reports whether a line that was typed now is known to wait for whatever reads next.
func (c *Console) WouldQueue() bool {
	modes, err := unix.IoctlGetTermios(c.slave, getTermios)
	reads, known := c.isRead(c.foreground())
	return err == nil && modes.Lflag&unix.ICANON != 0 && known && !reads
}
