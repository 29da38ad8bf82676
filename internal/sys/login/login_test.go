package login

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

func TestLinkFor(t *testing.T) {
	for executable, want := range map[string]string{
		"/usr/local/bin/copsh": "/usr/local/libexec/copsh/bash",
		"/bin/copsh":           "/usr/libexec/copsh/bash",
		"/opt/tools/copsh-0.3": "/opt/tools/libexec/copsh-0.3/bash",
		"/home/me/bin/shell":   "/home/me/libexec/copsh-shell/bash",
	} {
		harness.Equal(t, executable, LinkFor(executable), want)
		harness.Equal(t, "it is known for a link", IsLink(want), true)
	}
	for _, path := range []string{"/bin/bash", "/usr/libexec/bash", "/home/copsh/bash"} {
		harness.Equal(t, path+" is taken for copsh", isCopsh(path), false)
	}
}

// account returns one whose system is the stubs of a home, with ~/shells for /etc/shells.
func account(t *testing.T, h *harness.Home, goos string) Account {
	t.Helper()
	h.Stub("chsh", "")
	a, err := lookUp(goos, cmdline.Command{Dir: workdir.Dir(h.Dir), Env: h.Env}, h.Dir)
	if err != nil {
		t.Fatal(err)
	}
	a.shellsFile = filepath.Join(h.Dir, "shells")
	return a
}

func purposes(p Plan) string {
	var all []string
	for _, step := range p.Steps {
		all = append(all, step.Purpose)
	}
	return strings.Join(all, "\n")
}

func TestDarwinKeepsTheLineOfAnotherAccount(t *testing.T) {
	const link = "/usr/local/libexec/copsh/bash"
	h := harness.NewHome(t)
	h.Stub("id", "echo 'me:********:501:20::0:0:Some One:/Users/me:"+link+"'")
	h.Stub("dscl", "echo 'me       "+link+"'; cat ~/others")
	h.Write("shells", "/bin/zsh\n"+link+"\n")
	h.Write("install.json", `{"before":"/bin/sh","listed":"`+link+`"}`)
	a := account(t, h, "darwin")
	harness.Equal(t, "the account", a.Name+" "+a.Shell, "me "+link)

	h.Write("others", "you      /bin/zsh\n")
	harness.Contains(t, purposes(a.Revert()), "change the login shell", "take "+link+" out")
	h.Write("others", "you      "+link+"\n")
	harness.Lacks(t, purposes(a.Revert()), "take ")
}

func TestUndoTakesOutTheLineOfAnEarlierRelease(t *testing.T) {
	const executable = "/opt/bin/copsh"
	h := harness.NewHome(t)
	h.Stub("getent", `echo "me:x:1:1::/home/me:$(cat ~/shell)"`)
	h.Write("shell", executable)
	h.Write("shells", "/bin/sh\n"+executable+"\n")
	h.Write("install.json", `{"before":"/bin/sh","listed":"`+executable+`"}`)
	harness.Contains(t, purposes(account(t, h, "linux").Revert()), "take "+executable+" out")

	// Without the right to list the link, the earlier installation can stay.
	err := account(t, h, "linux").AdoptAsBash(executable).Run(func(line string) bool {
		return !strings.Contains(line, "tee")
	})
	harness.Equal(t, "the link is to blame", errors.Is(err, ErrNoLink), true)

	err = account(t, h, "linux").AdoptAsBash(executable).Run(func(string) bool { return true })
	harness.Equal(t, "the error", err, nil)
	h.Write("shell", LinkFor(executable))
	h.Write("shells", "/bin/sh\n"+executable+"\n"+LinkFor(executable)+"\n")
	steps := account(t, h, "linux").Revert().Steps
	harness.Equal(t, "the change", steps[0].Line, "command chsh -s /bin/sh")
	harness.Contains(t, steps[1].Line, `printf '%s\n' /bin/sh | `)
}
