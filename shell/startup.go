package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"copsh/internal/config"
	"copsh/internal/sys/startup"
	"copsh/interp"
	"copsh/shell/host"
)

// startupReader reads start-up files, and tells the host how long each took.
type startupReader struct {
	sh   *interp.Shell
	host *host.Host
}

// readStartupFiles reads what bash would, and in an interactive shell copsh's own rc file after that.
func readStartupFiles(inv *invocation, sh *interp.Shell, h *host.Host) {
	// Like bash, a shell with rights that its user lacks reads nothing that the user controls.
	if os.Getuid() != os.Geteuid() || os.Getgid() != os.Getegid() {
		return
	}
	r := startupReader{sh: sh, host: h}
	// The profiles may change the mode, and that does not change which files are read.
	posix := sh.Option("posix")
	if inv.login && !inv.noProfile {
		r.readProfiles(inv)
	}

	bashrc := cmp.Or(inv.rcFile, "~/.bashrc")
	allowsBashrc := !inv.login && !inv.noRC
	switch {
	case posix:
		if inv.interactive {
			r.readNamedBy("ENV")
		}
	case inv.interactive:
		if allowsBashrc {
			r.read(bashrc)
		}
	case allowsBashrc && inv.command && isStartedBySSH(sh):
		r.read(bashrc)
	default:
		r.readNamedBy("BASH_ENV")
	}

	if inv.interactive && !inv.noRC {
		r.read(filepath.Join(config.Dir(sh.Get), "rc"))
	}
}

func (r startupReader) read(path string) (found bool) {
	started := time.Now()
	found = r.sh.RunStartupFile(r.sh.ExpandTilde(path))
	if found {
		r.host.AddStartupFile(startup.File{Path: path, Took: time.Since(started)})
	}
	return found
}

// readNamedBy reads the file that a variable names. As in bash, the value is expanded first.
func (r startupReader) readNamedBy(variable string) {
	path := r.sh.Get(variable)
	if path == "" {
		return
	}
	r.sh.RunHookFunc(func() { path = r.sh.Expand(path) })
	r.read(path)
}

// readProfiles reads the files of a login shell. With --posix there are none: kitty and Ghostty start bash so, and
// read the files themselves from $ENV. A shell that is only called sh does read them.
func (r startupReader) readProfiles(inv *invocation) {
	personal := []string{"~/.bash_profile", "~/.bash_login", "~/.profile"}
	if inv.calledAs("sh") && !inv.turnsOn("posix") {
		personal = []string{"~/.profile"}
	} else if r.sh.Option("posix") {
		return
	}
	r.read("/etc/profile")
	// Only the first that exists is read.
	for _, path := range personal {
		if r.read(path) {
			return
		}
	}
}

// isStartedBySSH reports whether sshd itself started the shell. For `ssh host command`, bash reads ~/.bashrc.
func isStartedBySSH(sh *interp.Shell) bool {
	return cmp.Or(sh.Get("SSH_CLIENT"), sh.Get("SSH2_CLIENT")) != "" && sh.Get("SHLVL") == "1"
}
