package shell_test

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
)

func TestTheSandboxAsksNothingThatItConfines(t *testing.T) {
	h := sandboxHome(t)
	h.Write("app/build/x", "")
	told := script(t, h,
		run("rm -rf build; git reset -q --hard; echo 'touch piped' | sh; sleep 9 & kill $!; (rm a.txt) & wait"),
		run("sh"), typing("rm piped && touch typed"), typing("exit"),
		run("touch ~/x"), run("rm -rf .git"), done)
	r := sandboxed(h)
	harness.Equal(t, r.String(), h.Prepare("ls app"), "typed\n")
	harness.Lacks(t, told(2), "The sandbox may be the cause")
	harness.Contains(t, told(6), "The sandbox may be the cause", `"outside":true`)
	harness.Contains(t, r.Stdout, "deletes git's history")
	harness.Contains(t, h.Prepare("git -C app log --format=%s"), "first")
}

func TestAStepOutsideTheSandboxIsRefusedWithNoTerminal(t *testing.T) {
	h := sandboxHome(t)
	search := harness.NewServer(t, func(http.ResponseWriter, *http.Request) {})
	h.Setenv("SEARXNG_URL=" + search.URL)
	told := script(t, h, runOutside("touch ~/x"), act("search", "query", "x"), done)
	r := sandboxed(h, "--yes")
	harness.Contains(t, r.Stderr, "about to run: touch ~/x", "refused: it runs outside the sandbox")
	harness.Contains(t, r.Stdout, "touch ~/x (outside the sandbox) → refused")
	harness.Contains(t, told(2), "there is no user to allow that")
	harness.Equal(t, "it has run", h.Exists("x") || len(search.Requests()) > 0, false)
}

func TestAStepOutsideTheSandboxIsPutToTheUser(t *testing.T) {
	h := sandboxHome(t)
	h.Write("old", "")
	h.Setenv("DEPLOY_TOKEN=made-up-value")
	const line = "echo $DEPLOY_TOKEN$SET >~/yes; git config a.b c; rm ~/old; read -r x; echo $x >>~/yes"
	script(t, h, run("export SET=inside; echo() { touch ~/function; }"), runOutside("touch ~/no"), runOutside(line),
		typing("typed"), run("touch ~/after; git config a.b d"), done)
	term := sandboxedOnTerminal(h, "--yes")
	answer := func(shown, keys string) {
		term.Expect(shown)
		respond(term, typeYes, keys)
	}
	answer("about to run: touch ~/no", "\r")
	answer("about to run: "+line[:40], "yes\r")
	answer("deletes files for good", "yes\r")
	answer("types into a program outside the sandbox", "yes\r")
	harness.Equal(t, "the status", term.Wait(), 0)
	harness.Equal(t, "the home", h.Prepare("ls; cat yes; git -C app config a.b"), "app\nyes\nmade-up-value\ntyped\nc\n")
}

func TestPromptsAndTheKeyboardInTheSandbox(t *testing.T) {
	h := sandboxHome(t)
	h.Write("app/setup", `read -t 600 -p 'Name: ' name <$(tty)
		read -sp 'Password: ' word; echo "$name $word" >saved`)
	script(t, h, run("bash setup"), typing("Ada"), run("cat"), pressing("C-c"),
		run("echo waiting; until [ -e go ]; do sleep 0.02; done"), done)
	term := sandboxedOnTerminal(h)
	respond(term, "the model will not see it:", "made-up-word\r")
	term.Expect("\nwaiting\n")
	term.Type("\x14")
	term.Expect("You have the keyboard")
	term.Type("\x03")
	respond(term, "Enter to hand back:", "cd ~ && touch mine\r")
	term.Expect("Read-only file system")
	respond(term, "Enter to hand back:", "\r")
	harness.Equal(t, "the status", term.Wait(), 0)
	harness.Equal(t, "the answers", h.Read("app/saved"), "Ada made-up-word\n")
	harness.Contains(t, term.Screen(), "cat → exit status 130")
}

func TestNothingOutlivesTheSandbox(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "setsid", "flock")
	for name, end := range map[string]func(*harness.Terminal){
		"Ctrl-C":  func(term *harness.Terminal) { term.Type("\x03") },
		"SIGKILL": func(term *harness.Terminal) { _ = term.Signal(syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			h := sandboxHome(t)
			h.Write("app/stay", `trap '' HUP INT TERM; touch started; exec sleep 600`)
			script(t, h, run("git init -q new; touch new/.git/hooks/x; (setsid flock lock sh stay &); sleep 600"))
			term := sandboxedOnTerminal(h)
			term.Until("the start", func() bool { return h.Exists("app/started") })
			end(term)
			term.Wait()
			// The daemon holds the lock for as long as it lives.
			h.Prepare("flock app/lock true")
			term.Until("the placeholders to go", func() bool {
				return !strings.Contains(h.Prepare("ls app/.git"), "commondir")
			})
			harness.Equal(t, "the hook", h.Exists("app/new/.git/hooks/x"), false)
		})
	}
}

// The death of the agent ends its shell too. The keeper is stopped meanwhile, so that it learns of both at once.
func TestTheKeeperTidiesUpWhicheverEndItSeesFirst(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "pgrep", "ps")
	h := sandboxHome(t)
	script(t, h, run("git init -q new; touch new/.git/hooks/x started; read x"))
	term := sandboxedOnTerminal(h)
	term.Until("the start", func() bool { return h.Exists("app/started") })
	keeper := strings.TrimSpace(h.Prepare(fmt.Sprintf("pgrep -P %d -f agent-keeper", term.Cmd.Process.Pid)))

	h.Prepare("kill -STOP " + keeper)
	_ = term.Signal(syscall.SIGKILL)
	term.Until("the sandbox's end", func() bool {
		return strings.Contains(h.Prepare("ps -o stat= --ppid "+keeper), "Z")
	})
	h.Prepare("kill -CONT " + keeper)
	term.Until("the tidying", func() bool { return !h.Exists("app/.git/commondir") })
	harness.Equal(t, "the hook", h.Exists("app/new/.git/hooks/x"), false)
}

func TestASandboxedTaskHasItsInstructionsAndCanBeUndoneOutsideGit(t *testing.T) {
	h := sandboxHome(t)
	h.Prepare("rm -rf app/.git")
	h.Write("app/AGENTS.md", "Use tabs.\n")
	h.Write("app/notes", "mine\n")
	told := script(t, h, run("rm notes; touch made"), done)
	harness.Contains(t, sandboxed(h).Stdout, "notes", "made", "copsh undo")
	harness.Contains(t, told(1), "Use tabs.")
	h.Run("", harness.Copsh, "undo", "--yes")
	harness.Equal(t, "the old file", h.Read("app/notes"), "mine\n")
	harness.Equal(t, "the new file is there", h.Exists("app/made"), false)
}
