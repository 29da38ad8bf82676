package shell_test

import (
	"regexp"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// sameOutputAsBash types lines into bash and into copsh, and compares what each line prints.
func sameOutputAsBash(t *testing.T, h *harness.Home, lines ...string) {
	t.Helper()
	harness.NeedBash(t)
	h.Setenv("HISTFILE=")
	h.Write(".rc", "PS1='ready$((++prompts))> '\n")
	shellNameOrPid := regexp.MustCompile(`(?m)^(\S*(bash|copsh)|\./\S+ line \d+): |^\[\d\] \d+$`)
	outputs := func(term *harness.Terminal) (printed []string) {
		term.Prompt()
		for _, line := range lines {
			printed = append(printed, shellNameOrPid.ReplaceAllString(term.Run(line), ""))
		}
		return printed
	}
	want := outputs(h.Start("bash", "--rcfile", ".rc"))
	got := outputs(h.Start(harness.Copsh, "--no-assist", "--rcfile", ".rc"))
	for i, line := range lines {
		harness.Equal(t, line, got[i], want[i])
	}
}

func TestOptionsForDirectoriesAreBashs(t *testing.T) {
	h := newHome(t)
	h.Prepare(`mkdir -p source/lib 'a b' tie/abcd tie/bacx tie/bac tie/xacd café; touch file
		echo 'cd sourec' >cds; echo source/ >enters`)
	sameOutputAsBash(t, h,
		"cd sourec", "shopt -s cdspell", "cd sourec; pwd; cd -", "cd sorce/lb/; pwd; cd", "cd sourcee//lub; cd",
		"cd ~/suorce; cd", "cd ./sourec", "cd fiel", "cd srouce", "cd tie/bacd; cd", "cd tie/bacy; cd", "cd caf",
		"cd acfé; cd", "(cd sourec)", ". ./cds", "f() { cd -P sourec; }; f; cd", "pushd sourec; popd",
		"cd source/lib; cd ...; cd", "CDPATH=source; cd lbi; cd lib; cd; unset CDPATH",
		"shopt -s cdable_vars", "v=source; cd v; cd", "v=file; cd v", "sourec='a b'; cd sourec; cd",
		"shopt -s autocd", "'a b'", "..", "source x", "source/lib x", ". ./enters", "sorce",
	)
}

func TestCdspellNeedsNoQuestion(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir source")
	h.Shell().Check("shopt -s cdspell; cd sourec; touch here", "source\n")
	harness.Equal(t, "the file is in source", h.Exists("source/here"), true)
	harness.Equal(t, "a script's status", h.Run("", harness.Copsh, "-c", "shopt -s cdspell; cd sourec").Status, 1)
}

func TestExitWarnsOfJobsAsBashDoes(t *testing.T) {
	sameOutputAsBash(t, newHome(t), "shopt -s checkjobs; sleep 600 &", "exit", "true", "exit", "kill -9 %1; disown")
}

func TestExitJustAfterJobsGivesNoWarning(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("shopt -s checkjobs; sleep 600 &")
	term.Run("jobs")
	term.Type("exit 4\r")
	harness.Equal(t, "status", term.Wait(), 4)
}

func TestWithoutCmdhistEachLineIsAnEntry(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("shopt -u cmdhist")
	term.Run("for i in 1\rdo :\rdone")
	harness.Contains(t, term.Run("history"), "2  for i in 1\n", "3  do :\n", "4  done\n")
}

func TestNotifyReportsAJobAtOnce(t *testing.T) {
	const report = "[1]+  Done                    cat gate"
	for name, c := range map[string]struct{ terminal, typed, shown, rest string }{
		"at the prompt":      {"xterm", "echo ty", "echo ty", "ped\r"},
		"without the editor": {"dumb", "echo ty", "echo ty", "ped\r"},
		"during a program":   {"xterm", "sh -c 'echo $((6*7)); head -1' 2>/dev/null\r", "42", "typed\r"},
		"during wait":        {"xterm", "echo $((6*7)); wait; head -1\r", "42", "typed\r"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Setenv("TERM=" + c.terminal)
			h.Prepare("mkfifo gate")
			term := h.Shell()
			term.Run("set -b; cat gate &")
			term.Type(c.typed)
			term.Expect(c.shown)
			h.Prepare(": >gate")
			term.Until("the report", func() bool { return strings.Contains(term.Screen(), report) })
			term.Type(c.rest)
			harness.Contains(t, term.Prompt(), "typed\n")
			harness.Equal(t, "reports", strings.Count(term.Screen(), report), 1)
		})
	}
}
