// Package login plans the change of a user's login shell, and the way back. Start with [Current].
package login

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"copsh/internal/sys/cmdline"
)

// Account is the user's entry in the system's list of users, with what copsh has recorded about its own installation.
type Account struct {
	Name, Shell string

	here       cmdline.Command
	goos       string
	shellsFile string
	recordFile string
	record     record
}

// record is the content of install.json: what copsh install has changed, so that --undo can change it back.
type record struct {
	// Before is the login shell that the user had before copsh.
	Before string `json:"before"`
	// Listed is the line that was last added to /etc/shells, if any, and ListedEarlier has those before it.
	Listed        string   `json:"listed"`
	ListedEarlier []string `json:"listed_earlier,omitempty"`
}

// Current looks up the user who runs this process. here supplies PATH and the environment for getent and the like,
// and dir is where the record of an installation is kept.
func Current(here cmdline.Command, dir string) (Account, error) {
	return lookUp(runtime.GOOS, here, dir)
}

func lookUp(goos string, here cmdline.Command, dir string) (Account, error) {
	a := Account{here: here, goos: goos, shellsFile: "/etc/shells", recordFile: filepath.Join(dir, "install.json")}
	query := []string{"getent", "passwd", strconv.Itoa(os.Getuid())}
	if goos == "darwin" {
		query = []string{"id", "-P"}
	}
	// An entry looks like "ada:x:1000:1000:Ada:/home/ada:/bin/bash". Darwin's has more fields before the shell.
	const minFields = 7
	fields := strings.Split(a.output(query...), ":")
	if len(fields) < minFields {
		return a, fmt.Errorf("the system has no entry for user %d", os.Getuid())
	}
	if here.Which("chsh") == "" {
		return a, errors.New("chsh is not installed; it is in the package passwd, shadow or util-linux-user")
	}
	a.Name = fields[0]
	a.Shell = cmp.Or(fields[len(fields)-1], "/bin/sh")
	// If there is no record, or it is broken, --undo goes back to bash.
	_ = json.Unmarshal([]byte(here.Dir.Read(a.recordFile)), &a.record)
	return a, nil
}

// output runs a program and returns what it prints, or "" if it cannot be run.
func (a Account) output(args ...string) string {
	cmd := exec.Command(a.here.Dir.Path(a.here.Which(args[0])), args[1:]...)
	cmd.Env = a.here.Env
	text, _ := cmd.Output() // a failure prints nothing
	return strings.TrimSpace(string(text))
}

// isAnothersShell reports whether some other account logs in with a program. macOS has no users in /etc/passwd.
func (a Account) isAnothersShell(path string) bool {
	entries := a.here.Dir.Read("/etc/passwd") + "\n"
	if a.goos == "darwin" {
		entries += a.output("dscl", ".", "-list", "/Users", "UserShell")
	} else {
		entries += a.output("getent", "passwd")
	}
	for entry := range strings.Lines(entries) {
		fields := strings.FieldsFunc(entry, func(r rune) bool { return strings.ContainsRune(": \t\n", r) })
		if len(fields) > 1 && fields[0] != a.Name && fields[len(fields)-1] == path {
			return true
		}
	}
	return false
}

// Previous returns the shell that --undo goes back to. If the recorded one has since been removed, it is bash or sh.
func (a Account) Previous() string {
	if !isCopsh(a.Shell) {
		return a.Shell
	}
	return a.here.Dir.FirstOf(cmp.Or(a.record.Before, "/bin/bash"), "/bin/bash", "/bin/sh")
}

// LinkFor returns where the link named bash to an executable belongs: for /usr/bin/copsh, /usr/libexec/copsh/bash.
//
// Many tools choose what to do by the name of the login shell, and know no copsh. The link is in no directory of
// PATH, so bash is still the real one. It is beside its executable, so that only those who could replace the one
// can replace the other.
func LinkFor(executable string) string {
	prefix := strings.TrimSuffix(filepath.Dir(executable), "/bin")
	name := filepath.Base(executable)
	if !strings.HasPrefix(name, "copsh") {
		name = "copsh-" + name
	}
	return filepath.Join(cmp.Or(prefix, "/usr"), "libexec", name, "bash")
}

// IsLink reports whether a path is one that [LinkFor] gives.
func IsLink(path string) bool {
	dir := filepath.Dir(path)
	return filepath.Base(path) == "bash" &&
		strings.HasPrefix(filepath.Base(dir), "copsh") &&
		filepath.Base(filepath.Dir(dir)) == "libexec"
}

func isCopsh(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "copsh") || IsLink(path)
}
