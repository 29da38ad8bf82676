package secret

import (
	"path/filepath"
	"slices"
	"strings"
)

// secretFiles are patterns for the names of files that hold secrets, in lower case.
var secretFiles = []string{
	".env", ".env.*", "*.env", ".envrc",
	".netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials", ".*_history",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
	"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx",
	"*.tfvars", "*.tfstate", "*.tfstate.*",
	"*secret*", "*credential*", "keys.json", "auth.json", "*service?account*.json", "kubeconfig", "shadow",
}

// secretDirs are the directories below which any file may hold secrets.
var secretDirs = []string{
	".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".git", ".config", ".password-store", "secrets", ".secrets",
}

// IsSecretFile reports whether the name of a file, or of a directory on its path, says that it holds secrets.
func IsSecretFile(path string) bool {
	dirs, name := filepath.Split(strings.ToLower(filepath.Clean(path)))
	for dir := range strings.SplitSeq(dirs, "/") {
		if slices.Contains(secretDirs, dir) {
			return true
		}
	}
	return slices.ContainsFunc(secretFiles, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name) // the patterns are well formed
		return matches
	})
}
