package sandbox

import (
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"copsh/internal/sys/cmdline"
)

// This file hides what is private outside the project. No list of credential files could be complete, so the places
// where a user keeps files are hidden as a whole, and toolchains.go shows what is needed of them.

const tempDir = "/tmp"

// The lists in this package have blanks between their entries.
const (
	// usersDirs hold the files and the sockets of users.
	usersDirs = "/home /root /run /mnt /media /var/tmp /var/log /var/mail /var/spool /var/backups"
	// usersVariables name the same kind of directory, and files of credentials that may be kept anywhere.
	usersVariables = "XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR GNUPGHOME DOCKER_CONFIG " +
		"DOCKER_CERT_PATH GH_CONFIG_DIR CLOUDSDK_CONFIG AZURE_CONFIG_DIR PASSWORD_STORE_DIR"
	credentialVariables = "KUBECONFIG AWS_CONFIG_FILE NETRC PGPASSFILE HISTFILE XAUTHORITY NPM_CONFIG_USERCONFIG " +
		"npm_config_userconfig TF_CLI_CONFIG_FILE"
)

// homes returns $HOME and the account's home directory, where they are known.
func homes(here cmdline.Command) []string {
	var dirs []string
	if home := here.Getenv("HOME"); filepath.IsAbs(home) {
		dirs = append(dirs, home)
	}
	// The home of a system's account may be a directory such as /usr/sbin.
	account, err := user.Current()
	if err == nil && filepath.IsAbs(account.HomeDir) && !strings.HasSuffix(account.HomeDir, "bin") {
		dirs = append(dirs, account.HomeDir)
	}
	return dirs
}

// hideUsersFiles hides the places where users keep their files, and what the system keeps from ordinary users.
func (b *builder) hideUsersFiles() {
	for _, path := range []string{"/proc", "/dev", resolve(tempDir)} {
		b.view[path] = mount{kind: scratch}
	}
	for dir := range strings.FieldsSeq(usersDirs) {
		b.hide(dir)
	}
	for name := range strings.FieldsSeq(usersVariables) {
		b.hide(b.config.Here.Getenv(name))
	}
	for _, home := range homes(b.config.Here) {
		b.hideHome(home)
	}
	b.hideRestricted("/etc", true)
	b.hideRestricted("/var/lib", false)
	for dir := b.Project(); dir != "/"; {
		dir = filepath.Dir(dir)
		b.hideCredentialsIn(dir)
	}
}

// hideHome leaves an empty directory even inside one that is hidden, since programs expect their home to exist.
func (b *builder) hideHome(home string) {
	target, links := trace(home)
	if target == "/" {
		dotFiles, _ := filepath.Glob("/.*")
		for _, path := range dotFiles {
			b.hide(path)
		}
		return
	}
	if info, err := os.Stat(target); err == nil && info.IsDir() && b.view[target].kind != scratch {
		b.closeTempDirAbove(target)
		b.view[target] = mount{kind: hidden}
		b.keepLinks(links)
	}
}

// hideRestricted hides those entries of a directory that this user may read and others may not. For root they include
// /etc/shadow and the host's keys.
func (b *builder) hideRestricted(dir string, isRecursive bool) {
	const othersMayRead = 0o004
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.Type() == fs.ModeSymlink {
			continue
		}
		info, err := entry.Info()
		switch {
		case err != nil:
		case info.Mode()&othersMayRead == 0 && unix.Access(path, unix.R_OK) == nil:
			b.hide(path)
		case entry.IsDir() && isRecursive:
			b.hideRestricted(path, true)
		}
	}
}

// hideCredentialsIn hides the credential files that are directly in a directory outside the project.
func (b *builder) hideCredentialsIn(dir string) {
	if !b.view.shows(dir) {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		// A program may have a name such as docker-credential-pass.
		if entry.Type().IsRegular() && unix.Access(path, unix.X_OK) != nil && b.config.IsCredentials(entry.Name()) {
			b.hide(path)
		}
	}
}

// hideNamedCredentials hides what the configuration and the user's variables name, even inside the project.
func (b *builder) hideNamedCredentials() {
	for _, dir := range b.config.Private {
		b.hide(dir)
	}
	for _, entry := range b.config.Here.Env {
		name, value, _ := strings.Cut(entry, "=")
		if !b.config.IsSecretName(name) && !isListed(credentialVariables, name) {
			continue
		}
		for _, path := range filepath.SplitList(value) {
			// A variable such as SSH_ASKPASS names a program.
			if b.config.Here.Dir.IsFile(path) && !b.config.Here.Dir.IsProgram(path) {
				b.hide(path)
			}
		}
	}
}

// isListed reports whether a name matches one of a list of patterns.
func isListed(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if matches, _ := filepath.Match(pattern, name); matches {
			return true
		}
	}
	return false
}
