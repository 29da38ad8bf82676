package ssh

import (
	"cmp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/plugins/internal/complete"
	"copsh/plugins/internal/getopt"
)

// completeCommand completes the name of a host. It needs no table, since each client's options are known.
func completeCommand(c rule.Command) cmdline.Choices {
	last := len(c.Args) - 1
	typed := c.Args[last]
	args := parseArgs(c)
	operand := slices.IndexFunc(args.Operands, func(word getopt.Word) bool { return word.Index == last })
	isJumpHost := !c.Is("rsync") && c.Args[last-1] == "-J"
	// The shell keeps any user@ that has been typed.
	p := complete.Place{Command: c, Typed: typed[strings.LastIndexByte(typed, '@')+1:]}
	switch {
	case strings.ContainsAny(typed, "/:") || c.Is("ssh-keygen", "ssh-add"):
		return cmdline.Choices{}
	case isJumpHost || operand == 0 && c.Is("ssh", "sftp", "ssh-copy-id"):
		return complete.Choices(complete.UntilMatch(offerHosts, offerLocalNames)(p))
	case operand >= 0 && c.Is("scp", "rsync"):
		hosts := offerHosts(p)
		for i, host := range hosts {
			isIPv6 := strings.Contains(host.Word, ":")
			hosts[i].Word = rule.Either(isIPv6, "["+host.Word+"]", host.Word) + ":"
		}
		return complete.Choices(append(hosts, complete.Files(p)...))
	}
	return cmdline.Choices{}
}

// offerHosts finds the hosts of the configuration, with where each leads, and then those whose keys are known.
func offerHosts(p complete.Place) (list complete.List) {
	found := readConfig(p.Command)
	if !sshArgs(p.Command).Has("-F") {
		found.read(p.Command, "/etc/ssh/ssh_config")
	}
	for _, alias := range found.aliases {
		description := cmp.Or(found.hostNames[alias], "configured host")
		if user := found.users[alias]; user != "" {
			description = user + "@" + cmp.Or(found.hostNames[alias], alias)
		}
		list = append(list, complete.Names(strings.ReplaceAll(description, "%h", alias), alias)...)
	}
	return append(list, complete.Names("known host", found.knownHosts(p.Command)...)...)
}

// offerLocalNames finds the names in /etc/hosts with their addresses, but for those that it only blocks.
func offerLocalNames(p complete.Place) (list complete.List) {
	for line := range strings.Lines(p.Dir.Read("/etc/hosts")) {
		entry, _, _ := strings.Cut(line, "#")
		if fields := strings.Fields(entry); len(fields) > 1 && fields[0] != "0.0.0.0" {
			list = append(list, complete.Names(fields[0], fields[1:]...)...)
		}
	}
	return list
}
