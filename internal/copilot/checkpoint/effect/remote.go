package effect

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// remoteEffect describes what a command may do beyond the project's files, or returns "". The text has only fixed
// words, since an argument may be a secret.
func remoteEffect(c cmdline.Command) string {
	name := filepath.Base(c.Args[0])
	withVerb := func(verbs string) string {
		isListed := func(operand string) bool { return slices.Contains(strings.Fields(verbs), operand) }
		operands := c.Operands()
		if i := slices.IndexFunc(operands, isListed); i >= 0 {
			return name + " " + operands[i]
		}
		return ""
	}
	switch name {
	case "psql", "mysql", "mariadb", "sqlite3", "redis-cli", "mongo", "mongosh", "dropdb", "createdb", "pg_restore":
		return name + " (changes to a database)"
	case "ssh", "scp", "sftp", "aws", "gcloud", "az":
		return name + " (changes on another machine)"
	case "pkill", "killall":
		return name
	case "rsync":
		if slices.ContainsFunc(c.Operands(), func(operand string) bool { return strings.Contains(operand, ":") }) {
			return "rsync (changes on another machine)"
		}
	case "curl":
		if c.Has("-X", "--request", "-d", "--data", "--json", "-F", "--form", "-T", "-XPOST", "-XPUT", "-XDELETE") {
			return "curl (what it has sent)"
		}
	case "npm", "pnpm", "yarn", "cargo", "poetry", "uv", "twine", "gem", "mvn", "gradle":
		return withVerb("publish unpublish upload push yank deploy")
	case "docker", "podman", "docker-compose":
		return withVerb("push rm rmi prune run up down stop kill")
	case "kubectl", "helm":
		return withVerb("apply create delete patch replace scale rollout drain install upgrade uninstall rollback")
	case "terraform", "tofu", "pulumi":
		return withVerb("apply destroy import up")
	case "gh", "glab":
		return withVerb("create merge delete close comment upload")
	case "apt", "apt-get", "dnf", "yum", "apk", "brew", "pip", "pip3", "pipx":
		return withVerb("install uninstall remove purge upgrade add del")
	case "systemctl":
		return withVerb("start stop restart enable disable")
	}
	return ""
}
