package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"copsh/builtins/copsh"
	"copsh/internal/config"
	"copsh/interp"
)

// readStartupFiles reads what bash would, and in an interactive shell copsh's own rc file after that.
func readStartupFiles(inv *invocation, sh *interp.Shell, pilot *copsh.Copilot) {
	read := func(path string) (found bool) {
		started := time.Now()
		if found = sh.RunStartupFile(sh.ExpandTilde(path)); found {
			pilot.Startup = append(pilot.Startup, copsh.StartupFile{Path: path, Took: time.Since(started)})
		}
		return found
	}
	named := func(variable string) {
		if path := sh.Get(variable); path != "" {
			sh.RunHookFunc(func() { path = sh.Expand(path) })
			read(path)
		}
	}
	// Like bash, a shell with rights that its user lacks reads nothing that the user controls.
	if os.Getuid() != os.Geteuid() || os.Getgid() != os.Getegid() {
		return
	}
	// The files may change the mode, and that does not change which are read.
	posix := sh.Option("posix")
	if inv.login && !inv.noProfile {
		readProfiles(inv, sh, read)
	}
	switch {
	case posix && inv.interactive:
		named("ENV")
	case !posix && !inv.interactive && !inv.login && !inv.noRC && inv.command && isRemote(sh):
		read(cmp.Or(inv.rcFile, "~/.bashrc"))
	case !posix && !inv.interactive:
		named("BASH_ENV")
	case !posix && !inv.login && !inv.noRC:
		read(cmp.Or(inv.rcFile, "~/.bashrc"))
	}
	if inv.interactive && !inv.noRC {
		read(filepath.Join(config.Dir(sh.Get), "rc"))
	}
}

// readProfiles reads the files of a login shell. With --posix there are none: kitty and Ghostty start bash so, and
// read the files themselves from $ENV. The name sh is no such request.
func readProfiles(inv *invocation, sh *interp.Shell, read func(path string) (found bool)) {
	personal := []string{"~/.bash_profile", "~/.bash_login", "~/.profile"}
	switch {
	case inv.calledAs("sh") && !inv.asksFor("posix"):
		personal = []string{"~/.profile"}
	case sh.Option("posix"):
		return
	}
	read("/etc/profile")
	for _, path := range personal {
		if read(path) {
			return
		}
	}
}

// isRemote reports whether sshd started the shell itself. For `ssh host command`, bash reads ~/.bashrc.
func isRemote(sh *interp.Shell) bool {
	return cmp.Or(sh.Get("SSH_CLIENT"), sh.Get("SSH2_CLIENT")) != "" && sh.Get("SHLVL") == "1"
}
