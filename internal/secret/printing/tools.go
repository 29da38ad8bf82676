package printing

import (
	"path"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// tool lists the uses of some programs that print secrets.
type tool struct {
	programs string
	// uses has commas between its entries. Each is a few words that have to be among the arguments, in any order.
	// A word may be a glob, or several with | between them. One that starts with ! must not be there, and one that
	// starts with ^ has to be the subcommand.
	uses string
}

var tools = []tool{
	{"gh glab", "auth token, auth status -t|--show-token, auth git-credential, config get *token"},
	{"git", "^credential fill, ^credential-* get"},
	{"kubectl oc k3s microk8s minikube", "get secret|secrets|secret[/,]*|secrets[/,]*|*,secret|*,secrets, " +
		"edit secret|secrets|secret/*, create secret -o*|--output, create token, config view --raw|--flatten, " +
		"whoami -t|--show-token, view-secret"},
	{"kubeadm", "^token create|list|generate"},
	{"helm", "^get values|all|manifest"},
	{"aws", "configure get|export-credentials !region !output, secretsmanager *get-secret-value|get-random-password, " +
		"sts assume-role*|get-session-token|get-federation-token, ssm get-parameter*, kms decrypt|generate-data-key, " +
		"get-login-password|get-login|get-authorization-token|get-token|generate-db-auth-token|get-role-credentials, " +
		"iam create-access-key, ec2 create-key-pair|get-password-data, lambda get-function-configuration"},
	{"aws-vault chamber", "^export|read|env"},
	{"gcloud", "print-access-token|print-identity-token|print-refresh-token, secrets versions access, " +
		"config config-helper, get-key-string"},
	{"az", "get-access-token, keyvault secret show|download|set, keys list|renew, list-keys|show-connection-string, " +
		"credential show|reset, create-for-rbac, appsettings list"},
	{"vault bao", "^read|login|unwrap, kv get, token create|lookup, ^print token, operator init, ^write *secret-id"},
	{"pass gopass", "!ls !list !find !search !init !insert !rm !mv !cp !git !sync !version !-c !--clip"},
	{"op", "^read|inject|signin, item|document get"},
	{"bw rbw lpass keepassxc-cli", "^get|show|export|unlock|login, list items"},
	{"secret-tool", "^lookup|search"},
	{"keyring", "^get"},
	{"security", "find-generic-password|find-internet-password -*[wg]*, ^dump-keychain|export"},
	{"docker podman nerdctl docker-compose podman-compose", "compose config !-q !--quiet !--services, " +
		"^config !ls !rm !create !-q !--quiet !--services, swarm join-token, secret inspect --showsecret"},
	{"docker-credential-desktop docker-credential-osxkeychain docker-credential-pass", "^get"},
	{"heroku", "^config|config:get|auth:token|authorizations:create|pg:credentials:url|redis:credentials"},
	{"fly flyctl", "auth token, tokens create"},
	{"doppler infisical", "^secrets|export !set !delete"},
	{"railway", "^variables"},
	{"netlify", "^env:list|env:get"},
	{"dotenv dotenvx", "^list|get"},
	{"direnv", "^export|dump"},
	{"mise", "^env"},
	{"sops age gpg gpg2", "-d|--decrypt|decrypt, --export-secret-*"},
	{"openssl", "^rand|genrsa|genpkey !-out"},
	{"age-keygen", "!-o !-y"},
	{"ansible-vault", "^view|edit"},
	{"terraform tofu", "^output -raw|-json|--raw|--json, state pull, ^show -json"},
	{"pulumi", "--show-secrets, config get"},
	{"rails", "credentials:show|credentials:edit|credentials:fetch|secret"},
	{"npm", "token create, get *_authToken|*_auth|*_password"},
	{"rclone", "config show|dump"},
	{"wg", "^genkey|genpsk|showconf, private-key|preshared-keys"},
	{"nmcli", "--show-secrets|-s|show-password"},
	{"copsh", "^history !--import"},
	{"atuin", "^search, history list|last"},
	{"getent", "^shadow|gshadow"},
	{"systemctl tmux", "show-environment|showenv"},
}

// isSecretTool reports whether a command is one of the uses in the table of tools.
func isSecretTool(c cmdline.Command) bool {
	program := programOf(c)
	for _, t := range tools {
		if !cmdline.IsAmong(t.programs, program) || c.AsksForHelp() {
			continue
		}
		for use := range strings.SplitSeq(t.uses, ", ") {
			if isUse(c, use) {
				return true
			}
		}
	}
	return false
}

func isUse(c cmdline.Command, use string) bool {
	for word := range strings.FieldsSeq(use) {
		args := c.Args[1:]
		if strings.HasPrefix(word, "^") {
			args = []string{c.Verb()}
		}
		globs := strings.TrimLeft(word, "^!")
		isThere := slices.ContainsFunc(args, func(arg string) bool { return matches(globs, arg) })
		if isThere == strings.HasPrefix(word, "!") {
			return false
		}
	}
	return true
}

// matches reports whether an argument fits one of some globs. The value of an option such as --raw=true is ignored.
func matches(globs, arg string) bool {
	if strings.HasPrefix(arg, "-") {
		arg, _, _ = strings.Cut(arg, "=")
	}
	// A slash means nothing here, but would stop a star.
	arg = strings.ReplaceAll(arg, "/", "\x00")
	for glob := range strings.SplitSeq(strings.ReplaceAll(globs, "/", "\x00"), "|") {
		if fits, _ := path.Match(glob, arg); fits {
			return true
		}
	}
	return false
}
