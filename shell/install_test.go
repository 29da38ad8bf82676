package shell_test

import (
	"os"
	"strings"
	"testing"

	"copsh/builtins/copsh"
	"copsh/internal/config"
	"copsh/internal/dev/harness"
)

// withAccount returns a home where stubs stand for all that would change the machine. Its user's shell is in ~/shell.
// It has a copsh of its own, so that the link to that is made in it too.
func withAccount(t *testing.T) (h *harness.Home, copsh, link string) {
	h = newHome(t)
	h.Write("shell", "/bin/sh\n")
	h.Stub("getent", `echo "someone:x:1:1::$HOME:$(cat ~/shell)"`)
	h.Stub("chsh", `[ ! -e ~/denied ] && echo "$2" >~/shell`)
	h.Stub("sudo", `exec "$@"`)
	h.Stub("tee", `cat >>~/tee.log`)
	h.Prepare("mkdir bin; cp " + harness.Copsh + " bin")
	return h, h.Dir + "/bin/copsh", h.Dir + "/libexec/copsh/bash"
}

func TestInstallAsksAndCanBeUndone(t *testing.T) {
	harness.Need(t, "find")
	h, copsh, link := withAccount(t)
	h.Write(".profile", "echo hello; absent-program")
	h.Write(".bashrc", "umask 077")
	harness.Contains(t, h.Run("", copsh, "install").Stderr, "no terminal to ask on")
	term := h.Start(copsh)
	term.Prompt()
	term.Resize(300, 50)
	term.Type("copsh install\r")
	respond(term, "Go ahead? [y/N]", "\r")
	harness.Contains(t, term.Prompt(), "absent-program: command not found", "~/.profile", "reading ~/.bashrc",
		"ln -s "+copsh+" "+link, "list it in /etc/shells", "chsh -s "+link)
	harness.Equal(t, "something has changed", h.Exists("chsh.log") || h.Exists("tee.log") || h.Exists("libexec"), false)

	term.Type("copsh install\r")
	respond(term, "Go ahead? [y/N]", "y")
	harness.Contains(t, term.Prompt(), "The way back: copsh install --undo, or chsh -s /bin/sh\n")
	harness.Equal(t, "the changes", h.Read("tee.log")+h.Read("shell"), "-a /etc/shells\n"+link+"\n"+link+"\n")
	harness.Equal(t, "closed directories", h.Prepare("find libexec -type d ! -perm 755"), "")
	harness.Contains(t, h.Run("", link, "--version").Stdout, "GNU bash, version 5.2", "copsh")
	harness.Contains(t, term.Run("copsh install"), "already")

	harness.Contains(t, term.Run("copsh install --undo --yes"), "the login shell of someone is /bin/sh")
	harness.Equal(t, "the shell", h.Read("shell"), "/bin/sh\n")
	harness.Equal(t, "the $SHELL of open sessions", h.Run("", link, "-c", "echo works").Stdout, "works\n")
	harness.Contains(t, term.Run("copsh install --undo"), "nothing to undo")
}

func TestInstallNeverLocksAnyoneOut(t *testing.T) {
	harness.Slow(t)
	h, copsh, link := withAccount(t)
	for _, file := range []string{".bashrc", ".bash_profile"} {
		h.Write(file, "echo leaving >&2; exit 0")
		r := h.Run("", copsh, "install", "--yes")
		harness.Contains(t, r.Stderr, "leaving", "ended in the start-up files", "nothing has changed")
		harness.Equal(t, "it went ahead", r.Status == 0 || h.Exists("chsh.log") || h.Exists("tee.log"), false)
		h.Write(file, "")
	}
	h.Write("denied", "")
	shells, _ := os.ReadFile("/etc/shells")
	r := h.Run("", copsh, "install", "--yes")
	harness.Contains(t, r.Stderr, "could not change the login shell", "nothing has changed")
	harness.Contains(t, h.Read("tee.log"), link+"\n/etc/shells\n"+string(shells))
}

func TestInstallKeepsItsOwnNameWhereTheLinkIsTaken(t *testing.T) {
	h, copsh, _ := withAccount(t)
	h.Write("libexec/copsh/bash", "someone's file")
	r := h.Run("", copsh, "install", "--yes")
	harness.Contains(t, r.Stderr, "cannot have the name bash", "copsh is the login shell")
	harness.Equal(t, "the shell", h.Read("shell"), copsh+"\n")
	harness.Equal(t, "the file", h.Read("libexec/copsh/bash"), "someone's file")
}

func TestInstallRenamesAnEarlierInstallation(t *testing.T) {
	h, copsh, link := withAccount(t)
	h.Write("shell", copsh+"\n")
	h.Write(".local/state/copsh/install.json", `{"before":"/bin/sh","listed":"`+copsh+`"}`)
	harness.Contains(t, h.Run("", copsh, "install", "--yes").Stdout, "or chsh -s /bin/sh\n")
	harness.Equal(t, "the shell", h.Read("shell"), link+"\n")
	h.Run("", link, "install", "--undo", "--yes")
	harness.Equal(t, "the shell", h.Read("shell"), "/bin/sh\n")
}

func TestDoctorQuotesDarwinsPaths(t *testing.T) {
	h := newHome(t)
	h.Setenv("XDG_STATE_HOME=" + h.Dir + "/Library/Application Support")
	h.Write("Library/Application Support/copsh/keys.json", "{}")
	r := h.Run("", harness.Copsh, "doctor")
	harness.Contains(t, r.Stdout, "chmod 600 ~/'Library/Application Support/copsh/keys.json'")
}

func TestDoctor(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", "export GROQ_API_KEY=made-up-key")
	h.Write(".config/copsh/rc", "")
	term := h.Shell()
	term.Resize(200, 24)
	harness.Contains(t, term.Run("copsh doctor; echo status $?"), "✓ version: 0.", "xterm-256color", "✓ capture: on\n",
		"✓ start-up: ~/.bashrc, ", "~/.config/copsh/rc, ",
		"groq, openai/gpt-oss-120b, at 127.0.0.1:1, key from $GROQ_API_KEY", "sound, 1 lines", "npm, docker",
		"status 0")
	harness.Lacks(t, term.Screen(), "made-up-key")

	h = harness.NewHome(t)
	h.Write(".bashrc", "absent-program")
	h.Write(".config/copsh/config.yaml", "provider: openai\nassist: perhaps\nplugins: cobol\n")
	h.Write(storeFile, strings.Repeat("not a database ", 100))
	r := h.Run("", harness.Copsh, "doctor")
	harness.Contains(t, r.Stdout, "✓ start-up: ~/.bashrc", "absent-program: command not found", "line 2: assist",
		"run copsh auth openai", "chmod 600", "move it aside", `no "cobol"`)
	harness.Equal(t, "problems and remedies", strings.Count(r.Stdout, "✗"), strings.Count(r.Stdout, " · "))
	harness.Equal(t, "status", r.Status, 1)
}

func TestTheHelpAndTheManualsCoverEverything(t *testing.T) {
	h := newHome(t)
	model := h.Model("Hm.")
	read := func(name string) string {
		content, _ := os.ReadFile("../docs/" + name)
		return strings.ReplaceAll(string(content), `\-`, "-")
	}
	help := h.Run("", harness.Copsh, "--help")
	harness.Equal(t, "copsh help", h.Run("", harness.Copsh, "help"), help)
	for name := range copsh.Subcommands() {
		own := h.Run("", harness.Copsh, name, "--help")
		harness.Equal(t, "copsh help "+name, h.Run("", harness.Copsh, "help", name), harness.Result{Stdout: own.Stdout})
		usage, _, _ := strings.Cut(strings.TrimPrefix(own.Stdout, "usage: "), "\n")
		for _, text := range []string{help.Stdout, read("usage.md"), read("copsh.1")} {
			harness.Contains(t, strings.ReplaceAll(text, `\|`, "|"), usage)
		}
	}
	for _, entry := range config.Defaults().Entries() {
		harness.Contains(t, read("configuration.md"), "`"+entry.Key+"`")
		harness.Contains(t, read("copsh.1"), entry.Key)
	}
	harness.Equal(t, "requests", len(model.Requests()), 0)
}
