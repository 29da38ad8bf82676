package secret

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// The lists in this file are in lower case, with blanks between their entries.
const (
	// credentialFiles are patterns for the names of files that hold secrets wherever they are.
	credentialFiles = ".envrc .flaskenv .dev.vars .netrc _netrc .authinfo .npmrc .yarnrc.yml .pypirc .pgpass " +
		".pg_service.conf .my.cnf .mylogin.cnf debian.cnf .htpasswd htpasswd .git-credentials .*_history .histfile " +
		".s3cfg .boto .dockercfg .vault-token .vault_pass* .terraformrc .databrickscfg .msmtprc .fetchmailrc " +
		".smbcredentials .erlang.cookie .sentryclirc rclone.conf wp-config.php .zhistory fish_history " +
		"id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key " +
		"*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.keytab *.kdbx *.ovpn *.token " +
		"*.tfvars *.tfvars.json *.tfstate *.tfstate.* " +
		"keys.json auth.json *service?account*.json *-adminsdk-*.json kubeconfig* *.kubeconfig " +
		"shadow shadow- gshadow gshadow- master.passwd"
	// credentialPaths are patterns for the ends of the paths of such files.
	credentialPaths = "proc/*/environ .docker/config.json .kube/config .kube/*.yaml .kube/*.yml gh/hosts.yml " +
		"glab-cli/config.yml .config/hub doctl/config.yaml .m2/settings.xml .gradle/gradle.properties " +
		".bundle/config .aws/*/cache/* .azure/*token* gcloud/*token* wireguard/*.conf system-connections/* " +
		"kubernetes/admin.conf k3s/k3s.yaml age/keys.txt ssl/private/* ngrok/ngrok.yml github-copilot/*.json " +
		"zsh/history atuin/history.db*"
	// secretWordsOfFiles make a file secret if they are a word of its name, and it holds data.
	secretWordsOfFiles = "secret secrets credential credentials creds password passwords token apikey apikeys"
	// secretDirs are the directories in which any file of data holds secrets.
	secretDirs = ".ssh .gnupg .password-store secrets .secrets .credentials"
	// settingsDirs are the directories in which a file may hold secrets among its settings.
	settingsDirs = ".aws .azure .kube .docker .git .config"

	// templateWords mark a file that shows the form of another, as .env.example does.
	templateWords = "example examples sample template tmpl tpl dist defaults schema"
	// publicFiles are patterns for files that hold no secrets, though they stand among those that do.
	publicFiles = "*.pub *.crt *.csr known_hosts* authorized_keys* .gitignore .gitkeep " +
		"cert.pem chain.pem fullchain.pem ca.pem cacert.pem *-cert.pem *pubkey.pem public.pem public.key"
	// codeExtensions are those of source code and its documents. Such a file is about secrets, and holds none.
	codeExtensions = "go py pyi js mjs cjs jsx ts mts cts tsx vue svelte rs rb java kt kts scala swift c h cc cpp " +
		"hpp cs php pl lua ex exs erl hs ml dart zig tf proto html css scss md rst adoc"
)

// IsSecretFile reports whether a file may hold secrets, going by its path, and so must not be sent unasked.
func IsSecretFile(path string) bool {
	path = strings.ToLower(filepath.Clean(path))
	return IsCredentialsFile(path) || isInDir(path, settingsDirs) || isInDir(path, ".ssh .gnupg")
}

// IsCredentialsFile reports whether a file exists to hold secrets, going by its path, as .env and ~/.aws/credentials
// do. Source code does not count, nor does a template such as .env.example.
func IsCredentialsFile(path string) bool {
	path = strings.ToLower(filepath.Clean(path))
	name := filepath.Base(path)
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._- ", r) })
	hasWordOf := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return isListed(list, word) })
	}
	switch {
	case hasWordOf(templateWords) || matchesEnd(path, publicFiles) || strings.HasSuffix(path, ".ssh/config"):
		return false
	case strings.HasPrefix(name, ".env.") || name == "wp-config.php":
		return true
	case isListed(codeExtensions, strings.TrimPrefix(filepath.Ext(name), ".")):
		return false
	}
	return IsDotEnv(name) || matchesCredentials(path) || hasWordOf(secretWordsOfFiles) || isInDir(path, secretDirs)
}

// IsDotEnv reports whether a file is named like .env, .env.local, .env-prod or api.env.
func IsDotEnv(path string) bool {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), "~")
	if rest, ok := strings.CutPrefix(name, ".env"); ok && rest != "" {
		return isOneOf(rest[0], "._-") || isDigit(rest[0])
	}
	return strings.HasSuffix(name, ".env") || strings.Contains(name, ".env.")
}

// credentialPatterns has the two lists of credentials, split when they are first needed.
var credentialPatterns = sync.OnceValue(func() (patterns []filePattern) {
	for glob := range strings.FieldsSeq(credentialFiles + " " + credentialPaths) {
		head := strings.TrimLeft(glob, "*")
		head = head[:strings.IndexAny(head+"*", "*?")]
		tail := glob[strings.LastIndexAny(glob, "*?")+1:]
		patterns = append(patterns, filePattern{glob: glob, head: head, tail: tail})
	}
	return patterns
})

// filePattern is a pattern for the last parts of a path. A path that matches has head in it, and ends with tail. Those
// tests are much quicker than the pattern, which counts when a checkpoint asks about thousands of files.
type filePattern struct{ glob, head, tail string }

func matchesCredentials(path string) bool {
	return slices.ContainsFunc(credentialPatterns(), func(p filePattern) bool {
		return strings.HasSuffix(path, p.tail) && strings.Contains(path, p.head) && matchesEnd(path, p.glob)
	})
}

// matchesEnd reports whether one of a list of patterns matches the last parts of a path.
func matchesEnd(path, patterns string) bool {
	parts := strings.Split(path, "/")
	for pattern := range strings.FieldsSeq(patterns) {
		first := max(len(parts)-1-strings.Count(pattern, "/"), 0)
		matches, _ := filepath.Match(pattern, strings.Join(parts[first:], "/")) // the patterns are well formed
		if matches {
			return true
		}
	}
	return false
}

func isInDir(path, dirs string) bool {
	for dir := range strings.SplitSeq(filepath.Dir(path), "/") {
		if isListed(dirs, dir) {
			return true
		}
	}
	return false
}
