package shell_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

// withAndWithoutBashCompletion runs a test twice. rc is the line that loads bash-completion, or is empty.
func withAndWithoutBashCompletion(t *testing.T, test func(t *testing.T, rc string)) {
	t.Run("alone", func(t *testing.T) { test(t, "") })
	t.Run("with bash-completion", func(t *testing.T) {
		harness.Need(t, bashCompletion)
		test(t, ". "+bashCompletion+"\n")
	})
}

func TestACommandIsFoundBehindRedirectionsAndWrappers(t *testing.T) {
	withAndWithoutBashCompletion(t, func(t *testing.T, rc string) {
		h := newHome(t)
		withShop(h, rc)
		h.Write("notes", "")
		term := h.Shell()
		for _, before := range []string{
			"2>/dev/null", "< notes A=1 2>&1", "timeout 50", "nice -n 5 env -u B A=1", "echo | xargs -n 1",
		} {
			term.Check(before+" shop or\t--qu\t", "order --quiet\n")
		}
		term.Check("2>/dev/null ech\thi", "hi\n")
		harness.Contains(t, term.Run("shop \\\x1b\r  or\t"), "\norder\n")
		term.Check("list=(not\t); echo $list", "notes\n")
	})
}

func TestAnAssignmentOnTheLineCountsForThePlugins(t *testing.T) {
	h := newHome(t)
	h.Write(".kube/config", "contexts:\n- name: usual\n")
	h.Write("second.yaml", "contexts:\n- name: unusual\n")
	h.Stub("kubectl", `echo "$*"`)
	term := h.Shell()
	term.Check("KUBECONFIG=~/second.yaml kubectl --context u\t", "--context unusual\n")
	term.Check("env KUBECONFIG=second.yaml kubectl --context u\t", "--context unusual\n")
	term.Check("KUBECONFIG=second.yaml true; kubectl --context u\t", "--context usual\n")
}

func TestTheValuesOfAnOptionComeFromAnywhereInTheManual(t *testing.T) {
	harness.Need(t, "/usr/share/man/man1/ls.1.gz")
	withAndWithoutBashCompletion(t, func(t *testing.T, rc string) {
		h := newHome(t)
		h.Write(".bashrc", rc+`ls() { echo "$*"; }`)
		h.Shell().Check("ls --color=ne\t--format=sin\t", "--color=never --format=single-column\n")
	})
}

func TestValuesOfOneLetterAndTheNamesOfPagesAreDescribed(t *testing.T) {
	harness.Need(t, bashCompletion, "man", "/usr/share/man/man1/find.1.gz")
	withAndWithoutBashCompletion(t, func(t *testing.T, rc string) {
		h := newHome(t)
		h.Write(".bashrc", rc+"export MANPATH=~/man")
		h.Write("man/man1/zork.1", ".SH NAME\nzork \\- play a game")
		h.Write("man/man5/zork.5", ".SH NAME\nzork \\- a saved game")
		h.Write("man/man5/zorkrc.5", ".SH NAME\nzorkrc \\- settings of a game")
		term := h.Shell()
		expectMenu(term, "find . -type \t", "d  directory", "f  regular file")
		expectMenu(term, "man zor\t", "play a game", "settings of a game")
		expectMenu(term, "man 5 zor\t", "a saved game", "settings of a game")
	})
}

func TestBuiltinsCompleteTheShellsNames(t *testing.T) {
	withAndWithoutBashCompletion(t, func(t *testing.T, rc string) {
		h := newHome(t)
		h.Write(".bashrc", rc+"alias zork1='ls -l' zork2=pwd; ZORK=1")
		term := h.Shell()
		expectMenu(term, "unalias zo\t", "zork1  ls -l", "zork2  pwd")
		expectMenu(term, "shopt -s ext\t", "extdebug  off", "extquote  on")
		expectMenu(term, "which zork\t", "zork1  ls -l")
		expectMenu(term, "nohup zork\t", "zork1  ls -l")
		expectMenu(term, "kill -s \t", "ABRT", "6 · Aborted")
		expectMenu(term, "trap : SIGI\t", "SIGINT", "2 · Interrupt")
		term.Check("unset ZO\t; echo ${ZORK-gone}", "gone\n")
	})
}

func TestACompletedNameIsNeitherAnOptionNorACommand(t *testing.T) {
	harness.Need(t, "git", "/usr/share/bash-completion/completions/git")
	withAndWithoutBashCompletion(t, func(t *testing.T, rc string) {
		h := newHome(t)
		h.Prepare(`git init -q app; cd app; git commit -q --allow-empty -m first; git branch 'b$(id);x'; : >-force`)
		h.Write(".bashrc", rc+`cd app; cat() { echo "$*"; }`)
		term := h.Shell()
		term.Check("cat orce\t", "./-force\n")
		term.Check("git switch b\t\x01echo ", "git switch b$(id);x\n")
		term.Check("git format-patch b\t\x01echo ", "git format-patch b$(id);x\n")
	})
}

func TestTheParentDirectoryCompletesAsInBash(t *testing.T) {
	harness.Need(t, bashCompletion)
	h := newHome(t)
	h.Write(".bashrc", ". "+bashCompletion+`; cd() { w "$@"; }`)
	sameAsBash(t, h, "cd ..\t", "cd /usr/..\t")
}

func TestAWordListIsMatchedWithoutTheTypedQuotesAsInBash(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `_as() { COMPREPLY=($(compgen -W 'a:b' -- "$(printf %q "$2")")); }
_is() { COMPREPLY=($(compgen -W 'a:b ab' -- "$2")); }
complete -F _as quoted; complete -F _is typed; quoted() { w "$@"; }; typed() { w "$@"; }`)
	sameAsBash(t, h, "quoted \t", "typed a\\:\t")
}

func TestAnInstalledFileThatHangsIsEndedAndTheManualIsAsked(t *testing.T) {
	h := newHome(t)
	withShop(h, "")
	h.Write(usersCompletions+"shop", `_shop() {
	COMPREPLY=($(while :; do read -t 1 <>~/idle; done | sh -c 'echo $$ >~/pid; exec sleep 600'))
}; complete -F _shop shop`)
	h.Prepare("mkfifo idle")
	term := h.Shell()
	term.Check("shop or\t", "order\n")
	term.Check("while kill -0 $(cat pid) 2>/dev/null; do sleep 0.1; done; echo ended", "ended\n")
}

func TestALargeDirectoryIsReadAgainOnceItChanges(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir big; cd big; touch {1..2100} old; touch -d 2001-01-01 .")
	term := h.Shell()
	term.Check("echo big/o\t", "big/old\n")
	term.Run("mv big/old big/other")
	term.Check("echo big/o\t", "big/other\n")
}
