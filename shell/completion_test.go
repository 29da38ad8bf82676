package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestCompletionIsBashs(t *testing.T) {
	h := newHome(t)
	h.Prepare(`mkdir -p 'my dir/inner' only; ` +
		`touch 'my dir/a&b' "it's" 'cost$5' 'star*' 日本語 'report one' 'report two' only/.dot`)
	h.Write(".bashrc", `unique_variable=value; wrapper_function() { w called; }`)
	sameAsBash(t, h,
		"w my\ta\t", "w it\t", "w cos\t", "w 'my d\ta\t", `w "cos`+"\t", "w sta\t", "w 日\t", "w rep\tt\t",
		"w ~/my\tin\t", "w $unique_v\t", "w ${unique_v\t", "wrapper_f\t", "w --file=it\t", "w $(echo it\t)",
		"w only/\t", "w nothing\t",
	)
}

func TestProgrammableCompletionIsBashs(t *testing.T) {
	h := newHome(t)
	h.Prepare("touch 'notes file.txt' notes.md")
	h.Write(".bashrc", `for name in words files lazy joined; do eval "$name() { w \"\$@\"; }"; done
complete -W 'red green grey' words
complete -f -X '!*.txt' files
_show() { COMPREPLY=("$2/$1/$3/$COMP_CWORD/${#COMP_WORDS[@]}/$COMP_POINT"); }
complete -F _show shown; shown() { w "$@"; }
_join() { compopt -o nospace; COMPREPLY=(--key=); }; complete -F _join joined
_load() { complete -W loaded "$1"; return 124; }; complete -D -F _load`)
	sameAsBash(t, h, "words r\tgree\t", "files no\t", "shown one tw\t", "shown --a=b\t", "joined -\tx", "lazy l\t",
		": ; X=1 words r\t")
}

func TestTheMenuDescribesAndSelects(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("copsh \t")
	term.Expect("explain", "have the model explain the last failure")
	term.Type("\t\t\r")
	term.Expect("> copsh ask")
	term.Until("the menu to close", func() bool { return !strings.Contains(term.Recent(), "last failure") })
	term.Check("\x15echo ~roo\t", h.Prepare("echo ~root/"))
	term.Run("sleep 600 &")
	term.Type("kill %\t")
	term.Expect("> kill %1")
	term.Run("")
}

func TestALongMenuHasPagesAndShowsNoEscapes(t *testing.T) {
	h := newHome(t)
	h.Prepare(`for i in $(seq 100 999); do : >f$i; done; : >"$(printf 'f\033[2Jx')"`)
	term := h.Shell()
	term.Type("echo f\t")
	term.Expect("1 to ", " of 901")
	term.Type("\x1b[Z")
	term.Expect("to 901 of 901", "f999")
	harness.Lacks(t, term.Raw(), "\x1b[2J")
	term.Check("12\x7f23\t", "f123\n")
}

func TestGitCompletes(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "git", "/usr/share/bash-completion/completions/git", "/usr/share/bash-completion/bash_completion")
	for name, rc := range map[string]string{
		"out of the box":       "",
		"with bash-completion": ". /usr/share/bash-completion/bash_completion",
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Write(".bashrc", rc)
			h.Prepare("git init -q -b main; git commit -q --allow-empty -m first; git branch feature/cart; " +
				"mkdir -p some/where")
			term := h.Shell()
			term.Check("git chec\t--qui\t fea\t; git branch --show-c\t", "feature/cart\n")
			term.Check("cd som\twh\t; echo $? ${PWD#~}", "0 /some/where\n")
		})
	}
}

func TestCtrlCCancelsASlowCompleter(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `_waits() { sh -c 'touch waits; exec sleep 600'; }; _spins() { : >spins; while :; do :; done; }
waits() { echo "$@"; }; spins() { echo "$@"; }; complete -F _waits waits; complete -F _spins spins`)
	term := h.Shell()
	for _, name := range []string{"waits", "spins"} {
		term.Type(name + " line\t")
		term.Until("the completer", func() bool { return h.Exists(name) })
		term.Type("\x03")
		term.Until("the line again", func() bool { return strings.Count(term.Recent(), name+" line") == 2 })
		harness.Contains(t, term.Run(" kept $?"), "\nline kept 0\n")
	}
}
