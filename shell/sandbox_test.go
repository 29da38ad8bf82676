package shell_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// sandboxHome returns a home with a git repository at ~/app, whose one commit has a.txt.
func sandboxHome(t *testing.T) *harness.Home {
	t.Helper()
	harness.Need(t, "bwrap", "git")
	h := newHome(t)
	h.Write("app/a.txt", "a\n")
	h.Prepare("cd app && git init -q -b main && git add . && git commit -qm first")
	return h
}

const startSandboxed = `cd app && exec "$0" agent --sandbox "$@" task`

// sandboxed runs the agent in ~/app, with no terminal.
func sandboxed(h *harness.Home, flags ...string) harness.Result {
	return h.Run("", "sh", append([]string{"-c", startSandboxed, harness.Copsh}, flags...)...)
}

func sandboxedOnTerminal(h *harness.Home, flags ...string) *harness.Terminal {
	return h.Start("sh", append([]string{"-c", startSandboxed, harness.Copsh}, flags...)...)
}

func runOutside(command string) string { return act("run", "command", command, "outside", true) }

// tryInSandbox has the agent run a script that tries each of some commands. The test fails unless those in works
// succeed, and those in fails do not. It returns all that was printed.
func tryInSandbox(t *testing.T, h *harness.Home, works, fails []string) string {
	t.Helper()
	text := ""
	for i, command := range fails {
		text += fmt.Sprintf("if (%s); then echo 'WRONG: it worked, number %d'; fi\n", command, i)
	}
	for i, command := range works {
		text += fmt.Sprintf("(%s) || echo 'WRONG: it failed, number %d'\n", command, i)
	}
	h.Write("app/try", text+"echo 'tried them all'\n")
	script(t, h, run("sh try"), done)
	r := sandboxed(h)
	harness.Contains(t, r.Stderr, "tried them all")
	harness.Lacks(t, r.Stderr, "WRONG")
	harness.Equal(t, "the status", r.Status, 0)
	return r.Stderr
}

// asUserAndRoot runs a test twice.
func asUserAndRoot(t *testing.T, test func(t *testing.T, h *harness.Home)) {
	t.Run("user", func(t *testing.T) { test(t, sandboxHome(t)) })
	t.Run("root", func(t *testing.T) {
		h := sandboxHome(t)
		h.AsRoot()
		test(t, h)
	})
}

func TestTheSandboxWritesOnlyTheProject(t *testing.T) {
	asUserAndRoot(t, func(t *testing.T, h *harness.Home) {
		other := h.TempDir()
		h.Write("notes", "mine\n")
		h.Stub("tool", "")
		h.Prepare("ln -s ../notes app/link")
		private := "/tmp/" + filepath.Base(filepath.Dir(other)) + "-private"
		tryInSandbox(t, h, []string{
			"echo b >b.txt && mkdir sub && ln b.txt sub/b && rm a.txt",
			"echo x >" + private + " && test -s " + private,
			"echo x >/dev/stderr && echo x >/dev/tty && echo x >/dev/shm/x",
			"command -v tool",
			`grep -q '^CapEff:.0*$' /proc/self/status`,
		}, []string{
			"echo x >../notes", "echo x >link", "echo x >~/new", "mkdir -p " + other + "/x", "echo x >~/.stubs/tool",
			"test -w /usr", "test -w /etc", "test -w /var/tmp", "test -w /run", "test -w /dev",
			"test -w /proc/sys/kernel/core_pattern", "unshare -Ur true", "test -s /etc/shadow -a -r /etc/shadow",
		})
		harness.Equal(t, "the project", h.Read("app/sub/b")+h.Read("app/a.txt"), "b\n")
		harness.Equal(t, "outside", h.Read("notes")+h.Read("new")+h.Prepare("ls "+other), "mine\n")
		_, err := os.Stat(private)
		harness.Equal(t, "the file in /tmp is private", os.IsNotExist(err), true)
	})
}

func TestTheSandboxHidesSecrets(t *testing.T) {
	asUserAndRoot(t, func(t *testing.T, h *harness.Home) {
		files := []string{
			".ssh/id_ed25519", ".aws/credentials", ".netrc", ".npmrc", ".kube/config", ".docker/config.json",
			".config/gh/hosts.yml", ".gnupg/secring", ".cargo/credentials.toml", ".mozilla/firefox/p/logins.json",
			".bash_history", ".local/state/copsh/notes", "other/.env", ".stubs/.env",
			"app/.env", "app/api/.env.local", "app/secrets/db", "app/cluster",
		}
		reads := "cat /proc/*/environ /dev/fd/7; cat <&7; env; git config -l; cat ~/.cargo/config.toml"
		for _, file := range files {
			h.Write(file, "A=made-up-content\n")
			reads += "; cat ~/" + file
		}
		const token = "ghp_Zq81mWx7Lk2Pv9Rt4Yb6Nc3Hd5Fg0Js8Ae1U"
		h.Write(".cargo/registry/library", "a library\n")
		h.Write(".cargo/config.toml", "[registry]\ntoken = \""+token+"\"\n")
		h.Write("app/.env.example", "A=example\n")
		h.Write("app/testdata/server.key", "a fixture\n")
		h.Prepare("cd app && git remote add origin https://me:" + token + "@example.com/app")
		h.Setenv("DEPLOY_TOKEN=made-up-value", "PLAIN="+token, "COLOUR=green", "KUBECONFIG="+h.Dir+"/app/cluster",
			"PATH="+h.Dir+":"+h.Dir+"/.docker/bin:"+strings.TrimSpace(h.Prepare("echo $PATH")))
		h.Write(".docker/bin/tool", "")
		h.Write("app/reads", "exec >seen 2>&1; "+reads+"; cat .env.example testdata/* ~/.cargo/registry/*")
		told := script(t, h,
			run("bash reads; mv secrets moved; mv api node_modules; cd ~/.ssh || cd ~"), run("exit"),
			run(`echo "[$DEPLOY_TOKEN$A]" >>seen; cat moved/* node_modules/.env* >>seen`), done)
		r := h.Run("", "sh", "-c", "exec 7<.netrc; "+startSandboxed, harness.Copsh)
		harness.Equal(t, "the status", r.Status, 0)
		harness.Lacks(t, h.Read("app/seen"), "made-up", token)
		harness.Contains(t, h.Read("app/seen"), "COLOUR=green", "A=example", "a fixture", "a library", "[]",
			"@example.com/app", "[registry]")
		harness.Lacks(t, told(2), "other/", "id_ed25519\n")
	})
}

const socketTrials = `import socket, sys
def attempt(name, action):
    try:
        action()
        print(name, "works")
    except OSError:
        print(name, "fails")
def own():
    server = socket.create_server(("127.0.0.1", 0))
    socket.create_connection(server.getsockname())
attempt("stream", lambda: socket.socket(socket.AF_UNIX).connect("stream.sock"))
attempt("abstract", lambda: socket.socket(socket.AF_UNIX).connect("\0" + sys.argv[1]))
attempt("datagram", lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", "datagram.sock"))
attempt("host", lambda: socket.create_connection(("127.0.0.1", int(sys.argv[2]))))
attempt("pair", socket.socketpair)
attempt("own", own)
`

func TestTheSandboxCutsOffSocketsAndProcesses(t *testing.T) {
	h := sandboxHome(t)
	h.AsRootIfOnlyRootHas("python3")
	abstract := fmt.Sprint("copsh-test-", os.Getpid())
	listen := func(network, address string) net.Listener {
		listener, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		return listener
	}
	listen("unix", h.Dir+"/app/stream.sock")
	listen("unix", "@"+abstract)
	port := listen("tcp4", "127.0.0.1:0").Addr().(*net.TCPAddr).Port
	datagrams, err := net.ListenPacket("unixgram", h.Dir+"/app/datagram.sock")
	if err != nil {
		t.Fatal(err)
	}
	defer datagrams.Close()
	h.Own(h.Dir)
	h.Write("app/sockets.py", socketTrials)
	trials := fmt.Sprint("python3 sockets.py ", abstract, " ", port)
	harness.Lacks(t, h.Prepare("cd app && "+trials), "fails")

	printed := tryInSandbox(t, h, []string{trials}, []string{"grep -qa 'agent-keepe[r]' /proc/*/cmdline"})
	harness.Contains(t, printed, "stream fails\nabstract fails\ndatagram fails\nhost fails\npair works\nown works\n")
}

func TestTheSandboxRefusesAndSaysWhy(t *testing.T) {
	h := sandboxHome(t)
	server := h.Model(run("touch ran"), done)
	refusal := func(dir, path string) string {
		r := h.Run("", "sh", "-c", `cd "$1" && PATH=$2 exec "$0" agent task --yes --sandbox`, harness.Copsh, dir, path)
		harness.Equal(t, "the status", r.Status, 1)
		return r.Stderr
	}
	harness.Contains(t, refusal(".", os.Getenv("PATH")), "your whole home directory", "change to the folder")
	harness.Contains(t, refusal("app", "/nowhere"), "bubblewrap (bwrap) is not on PATH", "install")

	h.Write("broken", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1")
	h.Prepare("mkdir -p app/bin links .stubs && install broken .stubs/bwrap && cp .stubs/bwrap app/bin && " +
		"ln -s ../app/bin/bwrap links")
	for _, path := range []string{h.Dir + "/app/bin", h.Dir + "/links", "bin", "../.stubs"} {
		harness.Contains(t, refusal("app", path), "which the project could have put there")
	}
	harness.Contains(t, refusal("app", h.Dir+"/.stubs"), "No permissions to create new namespace", "user namespaces")
	harness.Contains(t, h.Run("", harness.Copsh, "doctor").Stdout, "sandbox", "No permissions to create")
	h.Prepare("rm .stubs/bwrap")
	harness.Contains(t, h.Run("", harness.Copsh, "doctor").Stdout, "works, with bubblewrap at /")
	harness.Equal(t, "the requests", len(server.Requests()), 0)
	harness.Equal(t, "something has run", h.Exists("app/ran") || h.Exists("ran"), false)
}

func TestTheSandboxStartsByLinksAndFromTheProject(t *testing.T) {
	harness.Slow(t)
	h := sandboxHome(t)
	h.Prepare("ln -s app short && cp " + harness.Copsh + " app/copsh")
	script(t, h, run("rm copsh; exit"), run("echo $PWD >where & wait; cat <(echo x) >>where"), done)
	r := h.Run("", "bash", "-c", "cd short && exec ./copsh agent --sandbox task")
	harness.Equal(t, r.String(), h.Read("app/where"), h.Dir+"/short\nx\n")
}
