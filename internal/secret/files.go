package secret

import (
	"path/filepath"
	"slices"
	"strings"
)

const (
	secretNames = ".env .env.* *.env .envrc .netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .*_history id_rsa* id_dsa* " +
		"id_ecdsa* id_ed25519* *.pem *.key *.p12 *.pfx *.jks *.keystore *.kdbx *.tfvars *.tfstate *.tfstate.* *secret* *credential* " +
		"keys.json auth.json *service?account*.json kubeconfig shadow"
	secretDirs = ".ssh .gnupg .aws .azure .kube .docker .git .config .password-store secrets .secrets"
)

// InFile reports whether a path's name, or a directory on it, says that the file holds secrets.
func InFile(path string) bool {
	parts := strings.Split(strings.ToLower(filepath.Clean(path)), "/")
	return slices.ContainsFunc(parts[:len(parts)-1], func(dir string) bool { return slices.Contains(strings.Fields(secretDirs), dir) }) ||
		slices.ContainsFunc(strings.Fields(secretNames), func(pattern string) bool {
			matches, _ := filepath.Match(pattern, parts[len(parts)-1]) // the patterns are well formed
			return matches
		})
}
