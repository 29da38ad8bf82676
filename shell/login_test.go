package shell_test

import (
	"fmt"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestLoginShellsReadTheirOwnFiles(t *testing.T) {
	h := newUsedHome(t)
	h.Write(".bash_login", "echo login; PS1='ready$((++prompts))> '")
	h.Write(".profile", "echo profile")
	h.Write(".bashrc", "echo bashrc")
	h.Write(".bash_logout", "echo goodbye")
	term := h.Start(harness.Copsh, "-c", "exec -a -copsh "+harness.Copsh)
	harness.Equal(t, "the start", term.Prompt(), "login\n")
	term.Check("echo $0; shopt -q login_shell", "-copsh\n")
	term.Type("\x04")
	term.Wait()
	harness.Contains(t, term.Screen(), "logout\ngoodbye\n")
}

func TestAnInteractiveLoginWithNoTerminalPrintsOnlyWhatWasAsked(t *testing.T) {
	h := newHome(t)
	h.Write(".profile", ". ~/.bashrc")
	h.Write(".bashrc", `[[ $- == *i* ]] && X=set; bind '"\C-t": undo'; PROMPT_COMMAND='echo hook'`)
	harness.Equal(t, "the result", h.Run("", harness.Copsh, "-ilc", "echo $X"), harness.Result{Stdout: "set\n"})
}

func TestAFullDiskLeavesAWorkingPrompt(t *testing.T) {
	h := newHome(t)
	term := h.Start("/bin/sh", "-c", "ulimit -f 0; exec copsh")
	term.Prompt()
	term.Check("echo $((6 * 7))", "42\n")
	term.Check("\x1b[A", "42\n")
	harness.Contains(t, strings.ReplaceAll(term.Screen(), "\n", ""), "saved")
}

func TestVimRunsCommands(t *testing.T) {
	harness.Need(t, "vim")
	h := newHome(t)
	h.Setenv("SHELL=" + harness.Copsh)
	term := h.Shell()
	term.Type("vim -u NONE -i NONE\r")
	term.Expect("\n~\n")
	term.Type(":!echo $((6 * 7)); mkdir a/b\r")
	term.Expect("42\n", "Press ENTER")
	harness.Lacks(t, term.Screen(), "✗")
	term.Type("\r:q\r")
	term.Prompt()
}

// withSSH makes `ssh remote` reach a real sshd, over a pipe, whose own list of users has copsh for the shell.
func withSSH(t *testing.T, h *harness.Home) {
	harness.Need(t, "ssh", "ssh-keygen", "/usr/sbin/sshd")
	wrappers, _ := filepath.Glob("/usr/lib/*/libnss_wrapper.so")
	wrappers = append(wrappers, "/usr/lib/libnss_wrapper.so")
	harness.Need(t, wrappers[0])
	me, err := user.LookupId(strconv.Itoa(h.UID()))
	if err != nil {
		t.Fatal(err)
	}
	h.Write("passwd", fmt.Sprintf("%s:x:%s:%s::%s/remote:%s\n", me.Username, me.Uid, me.Gid, h.Dir, harness.Copsh))
	// If it knew of a group tty, sshd would try to give the terminal to that, which only root can.
	h.Write("group", "own:x:"+me.Gid+":\n")
	h.Prepare("mkdir remote; ssh-keygen -q -t ed25519 -N '' -f key")
	sftpServer := h.Prepare("ls /usr/lib/*/sftp-server /usr/libexec/*/sftp-server 2>/dev/null | head -1")
	h.Write("sshd_config", strings.ReplaceAll(`HostKey ~/key
AuthorizedKeysFile ~/key.pub
StrictModes no
UsePAM no
PrintMotd no
SetEnv COPSH_BASE_URL=http://127.0.0.1:1 GORACE=atexit_sleep_ms=0
Subsystem sftp `, "~", h.Dir)+strings.TrimSpace(sftpServer)+"\n")
	fakeUsers := "LD_PRELOAD=" + wrappers[0] + " NSS_WRAPPER_PASSWD=~/passwd NSS_WRAPPER_GROUP=~/group"
	h.Write("ssh_config", strings.ReplaceAll(`IdentityFile ~/key
UserKnownHostsFile ~/known_hosts
StrictHostKeyChecking no
LogLevel error
ProxyCommand env `+fakeUsers+` /usr/sbin/sshd -i -f ~/sshd_config
`, "~", h.Dir))
	h.Setenv("SHELL=/bin/sh", "GIT_SSH_COMMAND=ssh -F "+h.Dir+"/ssh_config")
}

func TestBehindSSH(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "scp", "sftp", "rsync", "git")
	h := newHome(t)
	withSSH(t, h)
	h.Write("remote/.bashrc", "FROM_RC=yes")
	h.Write("remote/.profile", "PS1='ready$((++prompts))> '")
	harness.Equal(t, "a command",
		h.Run("piped", "ssh", "-F", "ssh_config", "remote", "echo ${COPSH_VERSION:+copsh} $FROM_RC; cat; exit 3"),
		harness.Result{Stdout: "copsh yes\npiped", Status: 3})
	h.Prepare(`head -c 300000 /dev/urandom >data
scp -F ssh_config data remote:by-scp; scp -O -F ssh_config data remote:by-old-scp
echo 'put data by-sftp' | sftp -F ssh_config -b - remote; rsync -e 'ssh -F ssh_config' data remote:by-rsync
git init -q --bare -b main remote/repo; git init -q -b main work
cp data work; cd work; git add data; git commit -qm first
git push -q remote:repo main; cd; git clone -q remote:repo clone
for copy in remote/by-scp remote/by-old-scp remote/by-sftp remote/by-rsync clone/data; do cmp data $copy; done`)
	term := h.Start("ssh", "-F", "ssh_config", "remote")
	term.Prompt()
	term.Check("echo $0", "-copsh\n")
	harness.Contains(t, stop(term, "sh -c 'echo started; exec sleep 600'"), "Stopped")
	term.Run("exit")
	term.Type("exit 5\r")
	harness.Equal(t, "status", term.Wait(), 5)
}
