package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// asBash gives a home the link that copsh install makes, as its $SHELL.
func asBash(h *harness.Home) (link string) {
	link = h.Dir + "/libexec/copsh/bash"
	h.Prepare("mkdir -p libexec/copsh; ln -s " + harness.Copsh + " " + link)
	h.Setenv("SHELL=" + link)
	return link
}

func TestUnderTheNameBash(t *testing.T) {
	harness.Need(t, "bash", "ps")
	h := newHome(t)
	term := h.Start(asBash(h))
	term.Prompt()
	term.Check("ps -o comm= -p $$", "bash\n")
	term.Check(`bash -c 'echo ${COPSH_VERSION-the real one}'`, "the real one\n")
	term.Type("mkdir a/b/c\r")
	term.Expect("1  mkdir -p a/b/c")
}

func TestShellinghamFindsBash(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "/usr/bin/python3", "/usr/lib/python3/dist-packages/shellingham")
	h := newHome(t)
	link := asBash(h)
	h.Write(".profile", "PS1='ready$((++prompts))> '")
	h.Write(".bashrc", ". ~/.profile")
	h.Write("detect.py", "import shellingham; print(*shellingham.detect_shell())")
	for _, name := range []string{link, "-bash"} {
		term := h.Start(harness.Copsh, "--no-assist", "-c", "exec -a "+name+" "+link)
		term.Prompt()
		term.Resize(200, 24)
		term.Check("/usr/bin/python3 detect.py", "bash "+link+"\n")
	}
}

func TestMidnightCommanderHasASubshell(t *testing.T) {
	harness.Need(t, "mc")
	h := newHome(t)
	asBash(h)
	h.Write(".bashrc", "PS1='inner> '")
	h.Write("below/a-file-below", "")
	term := h.Start("mc", "--nocolor", "--stickchars", "--nomouse")
	term.Expect("10Quit", "inner>")
	term.Type("\x0f")
	term.Until("the subshell", func() bool { return !strings.Contains(term.Screen(), "10Quit") })
	term.Type("cd below; echo ${COPSH_VERSION:+copsh} $((6 * 7))\r")
	term.Expect("copsh 42\ninner>")
	term.Until("the editor to show its cursor", func() bool { return strings.HasSuffix(term.Raw(), "\x1b[?25h") })
	term.Type("\x0f")
	term.Expect("10Quit", "a-file-below", "\ninner>\n")
}

// kitty, like Ghostty, starts bash with --posix, so that $ENV is all that it reads.
func TestKittysShellIntegration(t *testing.T) {
	const integration = "/usr/lib/kitty/shell-integration/bash/kitty.bash"
	harness.Need(t, integration)
	h := newHome(t)
	link := asBash(h)
	h.Setenv("ENV="+integration, "KITTY_BASH_INJECT=1", "KITTY_SHELL_INTEGRATION=enabled", "KITTY_PID=2",
		"KITTY_BASH_ETC_LOCATION="+h.Dir, "HISTFILE="+h.Dir+"/.bash_history", "KITTY_BASH_UNEXPORT_HISTFILE=1")
	h.Write(".profile", "files+=p")
	h.Write(".bashrc", "files+=r")
	for flag, files := range map[string]string{"-i": "r", "--login": "p"} {
		term := h.Start(link, "--posix", flag)
		term.Prompt()
		term.Check("echo $files; shopt -o posix || :", files+"\nposix           off\n")
		harness.Contains(t, term.Raw(), "kitty-shell-cwd://", "\x1b]2;echo $files; shopt")
		harness.Equal(t, "marks of a command's start", strings.Count(term.Raw(), "\x1b]133;C"), 1)
	}
}

func TestStartupFilesAreThoseOfBash(t *testing.T) {
	harness.Slow(t)
	harness.NeedBash(t)
	h := newHome(t)
	h.Setenv("ENV=./env", "BASH_ENV=./bash_env")
	for _, file := range []string{".profile", ".bash_profile", ".bashrc", "env", "bash_env", "init"} {
		h.Write(file, "echo "+file)
	}
	const report = `echo "[${-//[^i]}] [$COLUMNS]"; bind 'set bell-style none'; echo "$COLUMNS $LINES"`
	for _, name := range []string{"bash", "sh"} {
		for _, flags := range []string{
			"", "-i", "+i", "-i +i", "+l", "-l -i", "--posix -l", "--posix -i", "--posix --login -i", "-o posix -l -i",
			"--init-file init -i", "--init-file init -l -i",
		} {
			output := func(shell string) string {
				line := "exec -a " + name + " " + shell + " " + flags + ` -c "$1"`
				return h.Run("", "bash", "--posix", "-c", line, "starter", report).Stdout
			}
			harness.Equal(t, name+" "+flags, output(harness.Copsh), output("bash"))
		}
	}
}

func TestLoadingGitsCompletionIsNoCommand(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "git", "/usr/share/bash-completion/completions/git")
	for _, options := range []string{"", "set -T;"} {
		t.Run(options, func(t *testing.T) {
			h := newHome(t)
			h.Write(".bashrc", options+`trap '[[ $COMP_POINT ]] || echo "$BASH_COMMAND" >>log' DEBUG`)
			term := h.Shell()
			term.Type("git --vers\t")
			term.Expect("git --version")
			harness.Equal(t, "what the trap saw", h.Read("log"), "")
		})
	}
}

func TestRestrictionBeginsAfterTheStartupFiles(t *testing.T) {
	harness.NeedBash(t)
	h := newHome(t)
	h.Setenv("BASH_ENV=./bash_env")
	h.Write("bash_env", "cd /; echo $PWD")
	const report = `echo "[${-//[^r]}]"; shopt restricted_shell; cd /usr; echo $PWD`
	starts := []string{"bash SHELL -r", "bash SHELL --restricted", "bash SHELL +r", "rbash SHELL", "bash SHELL -r +r"}
	for _, start := range starts {
		output := func(shell string) string {
			line := "exec -a " + strings.Replace(start, "SHELL", shell, 1) + ` -c "$1"`
			return h.Run("", "bash", "--posix", "-c", line, "starter", report).Stdout
		}
		harness.Equal(t, start, output(harness.Copsh), output("bash"))
	}
	for _, line := range []string{"copsh agent --yes a task", "copsh install"} {
		harness.Contains(t, h.Run("", harness.Copsh, "-rc", line).Stderr, ": restricted")
	}
}
