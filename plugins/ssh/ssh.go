// Package ssh has the checks and the repair rules for OpenSSH, also where git or rsync runs it.
//
// Start at [Plugin]. args.go reads the arguments, and hosts.go the user's configuration. The rules are in ports.go,
// destinations.go, options.go, keys.go and keygen.go.
package ssh

import (
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/plugins/internal/connection"
)

// The programs, in the form that a rule's On takes.
const (
	clients = "ssh scp sftp ssh-copy-id"
	// callers are the clients, and the programs that run ssh.
	callers  = clients + " rsync git"
	programs = clients + " ssh-keygen ssh-add"
)

// Plugin returns what copsh knows of OpenSSH.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:          "ssh",
		Programs:      strings.Fields(programs),
		Checks:        []rule.Check{{Name: "key", Matters: connects, Run: checkKeys}},
		Complete:      completeCommand,
		AlsoCompletes: []string{"rsync"},
		Rules: connection.Guard(
			portRules(), destinationRules(), optionRules(), keyRules(), keygenRules(), causes(),
		),
		Risks: risks(),
	}
}

func connects(c rule.Command) bool { return c.Is("ssh", "scp", "sftp") }

// checkKeys warns of a key that ssh will ignore, after which it asks for a password as if nothing were wrong.
func checkKeys(c rule.Command) rule.Finding {
	if !connects(c) {
		return rule.Finding{}
	}
	for _, option := range parseArgs(c).All("-i") {
		if path := option.Value.Text; isOpenKey(c, path) {
			return rule.Fail("others may read the key "+path, "run "+cmdline.Join("chmod", "600", path))
		}
	}
	return rule.Finding{}
}

// causes are the failures for which any fix would weaken safety, or be a guess at a secret.
func causes() []rule.Rule {
	return []rule.Rule{
		{
			Name: "host key changed", On: callers, Says: `REMOTE HOST IDENTIFICATION HAS CHANGED`,
			Cause: "the host's key is not the one that you accepted; find out why before you remove that",
		},
		{
			Name: "host key unknown", On: callers, Says: `Host key verification failed`,
			Cause: "the host's key has not been accepted; compare its fingerprint when ssh asks at a terminal",
		},
		{
			Name: "no algorithm in common", On: callers, Says: `no matching ([\w ]+) found. Their offer: (\S+)`,
			Explain: explainAlgorithms,
		},
		{
			Name: "wrong passphrase", On: programs, Says: `incorrect passphrase|[Bb]ad passphrase`,
			Cause: "the passphrase is not that of the key",
		},
		{
			Name: "unknown ssh host", On: callers, Says: `Could not resolve hostname (\S+): `,
			Cause: "the host $1 is neither configured nor found by its name",
		},
		{Name: "login refused", On: clients, Explain: explainRefusal},
		{Name: "path missing on the host", On: "ssh", Says: `No such file or directory`, Explain: explainRemotePath},
	}
}

// explainRefusal leaves a key that is missing to the rules for paths.
func explainRefusal(f rule.Failure) string {
	match := f.Says(`Permission denied \(([\w,-]+)\)`)
	if match == nil || f.Prints("not accessible", "no such identity") {
		return ""
	}
	return "the host accepted no key or password for that user; it takes " + match[1]
}

// explainRemotePath keeps the rules for paths from mending a remote command with the names of this machine's files.
func explainRemotePath(f rule.Failure) string {
	const ownStatus = 255
	isRemote := f.Status != ownStatus && f.Prints(parseArgs(f.Command).Operand(1).Text+": ") && !f.Prints("sh: ")
	return rule.Either(isRemote && len(parseArgs(f.Command).Operands) > 1, "that path is missing on the host", "")
}
