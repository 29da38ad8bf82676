package shell_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/shell/editor/keymap"
)

// reportingRC makes F12 log the line with a | at the cursor, and empty it. The next prompt then has the same history
// as the first.
const reportingRC = `PS1='ready$((++prompts))> '
report() {
	printf '%q\n' "${READLINE_LINE:0:READLINE_POINT}|${READLINE_LINE:READLINE_POINT}" >>~/log
	READLINE_LINE= fresh=1
}
for map in emacs vi-insert vi-command; do bind -m $map -x '"\e[24~": report'; done
PROMPT_COMMAND='[ "$fresh" ] && { history -c; history -r ~/lines; }; fresh='
fresh=1
alias ll='ls -l' s='sudo '
`

const earlierLines = `: first a1 a2
: second 'b 1' b2
echo other
: third c1 c2 c3
: fourth
`

// editedLines returns the line that a shell's editor has after each run of keys. Those are in the notation of inputrc,
// in which \n runs a line on the way, and ↵ follows any other key that does.
func editedLines(h *harness.Home, runs []string, shell ...string) []string {
	h.Write("log", "")
	term := h.Start(shell[0], append(shell[1:], "--rcfile", ".rc")...)
	term.Prompt()
	for _, run := range runs {
		run = strings.ReplaceAll(run, `\n`, `\n↵`) + `\e[24~\n`
		for keys := range strings.SplitSeq(run, "↵") {
			term.Type(keymap.Decode(keys))
			term.Prompt()
		}
	}
	return strings.Split(h.Read("log"), "\n")
}

// editsAsBash types runs of keys into bash and into copsh, and compares the lines and the cursors. In the table, a ¦ or
// a newline separates the runs.
func editsAsBash(t *testing.T, setUp, table string) {
	t.Helper()
	harness.NeedBash(t)
	h := newHome(t)
	// Without colours there is no suggestion for a key to accept.
	h.Setenv("HISTFILE=", "NO_COLOR=1")
	h.Write("source/lib/file", "")
	h.Write("lines", earlierLines)
	h.Write(".inputrc", "")
	h.Write(".rc", reportingRC+setUp+"\n")
	runs := regexp.MustCompile(`\s*\n\s*|\s+¦\s+`).Split(strings.TrimSpace(table), -1)
	want := editedLines(h, runs, "bash")
	got := editedLines(h, runs, harness.Copsh, "--no-assist")
	harness.Equal(t, "lines from bash", len(want), len(runs)+1)
	harness.Equal(t, "lines from copsh", len(got), len(want))
	for i, run := range runs[:min(len(runs), len(got), len(want))] {
		if got[i] != want[i] {
			t.Errorf("%s: got %s, want %s", run, got[i], want[i])
		}
	}
}

// bindToCtrlX binds functions to Ctrl-X and the digits, from 0 on.
func bindToCtrlX(mapName string, functions ...string) (setUp string) {
	for i, function := range functions {
		setUp += fmt.Sprintf(`bind -m %s '"\C-x%d": %s'`+"\n", mapName, i, function)
	}
	return setUp
}

func TestNumericArgumentsAreBashs(t *testing.T) {
	editsAsBash(t, bindToCtrlX("emacs", "universal-argument", "tab-insert")+
		`bind '"\C-o": universal-argument'; bind -x '"\C-x9": READLINE_LINE=${READLINE_ARGUMENT-none}'`, `
		\e3x ¦ \e12x ¦ \e1\e2x ¦ a\e0xb ¦ a\e-xb ¦ \e3-x ¦ \e2é ¦ \e3\C-gx ¦ \e3\C-v1 ¦ \e-2\C-v\C-a\C-bx ¦ \e2\C-x1
		\C-x0x ¦ \C-x0\C-x0x ¦ \C-x012x ¦ \C-o3\C-o5 ¦ abc\C-x0-\C-f ¦ \e9999999x ¦ \e3\C-x9 ¦ \e-\C-x9 ¦ \C-x9
		abcdef\e3\C-b ¦ abcdef\e-3\C-f ¦ abcdef\e9\C-b ¦ abcdef\C-a\e9\C-f ¦ abcdef\C-a\e-2\C-b ¦ abc\e0\C-b
		abcdef\C-a\e3\C-d ¦ abcdef\C-a\e3\C-d\C-e\C-y ¦ abcdef\e-2\C-d ¦ abcdef\e2\d\C-a\C-y ¦ abc\C-a\e-\d ¦ \e2\C-dx
		a b c d\e2\eb ¦ a b c d\e-2\ef ¦ a b c d\C-a\e-2\eb ¦ a b c d\e2\eB ¦ a b c\e2\C-a\C-f
		one two three\e-\ed ¦ one two three\C-a\e2\ed ¦ one two three\e2\e\d ¦ one two\C-a\e-\e\d ¦ one two\e0\e\d
		one two three\e2\C-w ¦ one two three\e-2\C-w ¦ one two\eb\e-\C-k ¦ one two\eb\e3\C-k ¦ one two\eb\e-\C-x\d
		a b c d\C-w\e2\C-w\C-y ¦ ab\C-u\e3\C-y
		abcde\C-a\C-f\e3\C-t ¦ abcde\C-a\C-f\e9\C-t ¦ abcde\C-b\C-b\e-\C-t ¦ abcde\e3\C-t ¦ abc\e0\C-t
		a b c d\C-a\C-f\e2\et ¦ a b c d\eb\e-\et
		one two three\C-a\e2\eu ¦ one two three\e-\eu ¦ ONE TWO\e-2\el ¦ one two three\e-2\ec
		a.b.c.d\C-a\e2\C-]. ¦ a.b.c.d\e-\C-]. ¦ a.b.c.d\e2\e\C-]. ¦ abcdef\e2\e\040\C-x\C-x
		\e2\C-p ¦ \e9\C-p ¦ \e-2\C-n ¦ \e4\C-p\e2\C-n ¦ \e3\C-p\e-\C-p ¦ x\C-p\e9\C-n
		\C-p\C-k\e2\e. ¦ \e0\e. ¦ \e1\e.\e. ¦ \e2\e.\e. ¦ \e.\e.\e.\e-\e.
		\e-\e.\e. ¦ \e\C-y ¦ \C-p\e3\e\C-y ¦ \C-p\e-\e\C-y
		: x\e#↵\C-p ¦ a\C-wb\C-wc\e2\C-_`)
}

func TestEditingFunctionsAreBashs(t *testing.T) {
	editsAsBash(t, bindToCtrlX("emacs", "copy-backward-word", "copy-forward-word", "kill-region",
		"forward-backward-delete-char", "unix-filename-rubout", "shell-backward-kill-word", "kill-whole-line",
		"arrow-key-prefix", "skip-csi-sequence", "backward-byte"), `
		ab\C-t ¦ a\C-t ¦ abc\C-a\C-t ¦ abc\C-b\C-t ¦ 日本語\C-t ¦ aéb\C-b\C-b\C-d ¦ ab\C-a\d ¦ ab\C-d
		oNE tWO\C-a\ec ¦ one two\C-a\C-f\ec\ec ¦ it's 2nd\C-a\e3\ec ¦ élan\eb\ec ¦ one two\eB\eU
		one two \et ¦ one\et ¦ one two three\C-a\ef\et ¦ one two\C-a\et ¦ a 'b c' d\e\C-b\e\C-t
		a "b c" d\e\C-b\e\C-b ¦ a b\\ c d\C-a\e2\e\C-f ¦ a|'b;c' d\C-a\C-f\e\C-d ¦ a 'b c'\C-x5 ¦ a \C-v\t b\eb\e\\
		one two\C-x0\C-y ¦ one two\C-a\C-f\C-x1\C-e\C-y ¦ one two\e\040\eb\C-x2\C-a\C-y ¦ one two\eb\C-@\C-a\C-x\C-x
		one two\C-w\C-a\C-y\C-x\C-x ¦ a \e.\C-x\C-x ¦ one two\eb\C-k\C-a\C-x\C-x ¦ one two\C-x\C-x
		ab\C-x3 ¦ ab\C-a\C-x3 ¦ a/b/c/\C-x4 ¦ a b/c\C-x4\C-x4 ¦ one two\eb\C-x6x\C-y
		ab\C-x7D ¦ a\C-x812;3~b ¦ abc\C-x9
		abcabc\C-a\C-]c ¦ abc\C-a\C-]z ¦ abcabc\e\C-]a
		abcd\C-a\e[2~xy ¦ ab\C-a\e[2~wxyz ¦ abcd\C-b\e[2~\d\d ¦ abcd\e[2~\d ¦ abc\C-a\e[2~x\C-f\e[2~y ¦ abc\C-a\e0\e[2~x
		abc\C-_ ¦ one two\C-w\C-_ ¦ one two\C-a\ed\C-_ ¦ one two\C-wx\C-_\C-_ ¦ one two\C-w\C-_\C-ax\C-_
		echo abcdefghij klmnopqrstuvw xyz\C-_ ¦ echo abcdefghij klmnopqrstuvw xyz 0123456789\C-_\C-_
		ab\e[200~cd\e[201~\C-x\C-x
		one\C-ax\C-_ ¦ one two\C-w\C-w\C-_\C-_\C-_ ¦ abc\er ¦ \C-pxx\C-w\er ¦ \C-px\C-_\C-_ ¦ \C-px\C-p\C-n\er
		a b c\C-x(\eb\C-t\C-x)\C-xe ¦ a b c d\C-x(\eb\C-x)\e2\C-xe ¦ \C-x(: a\nb\C-x)\C-u\C-p
		a\C-x)b ¦ abcde\C-x(\e2\C-b\C-x)\C-xE
		ls ~/x\e& ¦ ls ~\e& ¦ ls ~/x y\e3\C-b\e& ¦ ls ~nosuchuser\e&
		cd sourec/lb\C-xs ¦ cd sourec x\eb\C-b\C-xs ¦ cd nothing\C-xs
		echo !! x\e^ ¦ echo !$ x y\eb\eb\e^ ¦ ll $HOME\e\C-e ¦ ll !nosuch $HOME\e\C-e ¦ a\C-x\C-vb ¦ a\e\C-gb`)
}

func TestHistoryFunctionsAreBashs(t *testing.T) {
	editsAsBash(t, bindToCtrlX("emacs", "fetch-history", "non-incremental-reverse-search-history-again",
		"non-incremental-forward-search-history-again", "history-substring-search-backward", "alias-expand-line",
		"history-and-alias-expand-line"), `
		\C-x0 ¦ \e3\C-x0 ¦ \e-2\C-x0 ¦ \e99\C-x0 ¦ \e2\C-x0\C-n ¦ \e< ¦ x\e<\e> ¦ x\C-n ¦ \e<\C-p
		\epthird\r ¦ \ep:\r\C-x1 ¦ \ep^e\r ¦ \epc\r\C-x1\C-x1\C-x2 ¦ ab\epnothing\r ¦ ab\C-b\epx\C-g ¦ ab\ep\d
		\epx\C-uzz\d\dsec\r ¦ \epfirst x\C-w\d\r ¦ \epo\r\ep\r ¦ \C-roth\C-ex\er ¦ \e<\enthird\r
		: \e[5~ ¦ : \e[5~\e[5~ ¦ : \e3\e[5~ ¦ : \e3\e[5~\e[6~ ¦ : s\e[5~\e[5~ ¦ zz\e[5~ ¦ \e[5~\e[5~ ¦ c2\C-x3
		\e3\C-p\C-o↵\C-o↵ ¦ \e.\e.\e. ¦ x\e.\e.\e.\e.\e.\e.
		\C-px\C-p\C-n ¦ \C-px\C-n: new\n\C-p\C-p ¦ \C-p x\n\C-p\C-p ¦ \C-px\C-n\n\C-p\er ¦ \C-px\C-n\n\C-p\n\C-p\C-p
		ll a; ll | s ll 'll'\C-x4 ¦ echo ll\C-x4 ¦ ll !$\C-x5 ¦ ll a b\eb\eb\C-x4`)
}

func TestReadlineVariablesAreBashs(t *testing.T) {
	editsAsBash(t, `bind 'set history-preserve-point on'; bind 'set revert-all-at-newline on'
		bind 'set comment-begin ": "'; bind '"\C-w": backward-kill-word'; stty kill ^G`, `
		a\e#↵\C-p ¦ : : a\e1\e#↵\C-p ¦ abc\C-b\C-p ¦ abc\C-p\C-p ¦ \C-p\C-p\C-b\C-p\C-n
		ab\C-b\C-p\C-e\C-p ¦ ab\C-b\C-p\C-n
		\C-px\C-n: new\n\C-p\C-p ¦ a/b c/d\C-w ¦ abc\C-gd
		bind 'set bind-tty-special-chars off'; bind '"\\C-w": backward-kill-word'\na/b c/d\C-w
		bind 'set history-size 2'\n\e< ¦ HISTSIZE=3\n: a\n\e< ¦ bind 'set history-size 0'\n: a\nx\C-p`)
}

func TestViFunctionsAreBashs(t *testing.T) {
	editsAsBash(t, "set -o vi\n"+bindToCtrlX("vi-command", "vi-fWord", "vi-bWord", "vi-eWord", "vi-back-to-indent"), `
		a.b  c_d e\e0w ¦ a.b  c_d e\e04w ¦ a.b c d\e0W ¦ a.b c\e09w
		a.b c.d\e2b ¦ a.b c.d\eB ¦ ab.c de\e0e ¦ ab.c de\e0E
		a.b c.d\e0\C-x0 ¦ a.b c.d\e\C-x1 ¦ a.b c.d\e0\C-x2 ¦ \040 ab\e\C-x3
		abcdef\e3| ¦ abc\e9| ¦ abc\e0$ ¦ abc\e0\040l
		a (b [c] d) e\e0% ¦ a (b [c] d) e\e0%% ¦ a (b) c\e0wd% ¦ abc\e% ¦ a.b.c.d\e0f.;, ¦ abcdef\e0lma$\140a
		abcdef\e0lma$d\140a ¦ abc\e0xp ¦ abc\e02xP ¦ abc\e9x ¦ abcd\e2X ¦ abc\e0X ¦ ab\e0yl3p ¦ one two\e0dw$p
		one two\e0dwA\C-y ¦ one two\C-w\e0P ¦ one\eddp ¦ abc\e0~ ¦ aBc\e09~ ¦ abcd\e02rx ¦ abcd\e0Rxy\el ¦ abc\e02sx
		a b c d\e0d2w ¦ a b\e0dwdw ¦ ab cd\e0de ¦ ab cd\ed0 ¦ abc\e0d$ ¦ abc\edl ¦ abcdefg\e0x3. ¦ abcd\e0~.
		a/b c.d\C-w ¦ a b/\C-w ¦ one two \C-w ¦ abc\exxu ¦ abc\exxuu ¦ a b\e0cwxy\eu
		a-b \C-w ¦ a b \C-w ¦ a.. \C-w ¦ a (b) c\eF)d% ¦ a (b c) d\eFb% ¦ a   b\e0lcwx\el
		\ekxxU ¦ abc\eu ¦ abc\exxU ¦ one two\eybP ¦ abc\C-_
		\ek ¦ \e3k ¦ \e3kj ¦ ab\ekj ¦ \e-- ¦ \eG ¦ \e3G ¦ ab\e99G ¦ a\e_ ¦ a\e1_ ¦ ls ~\e& ¦ : a\e#↵\ek ¦ : a\C-d↵\ek
		\e/third\r ¦ \e/:\rn ¦ \e/:\rnnN ¦ \e/^e\r ¦ \e/s*b2\r ¦ ab\e/nothing\r ¦ ab\e/x\d\d ¦ \e/c\r/\r ¦ \eG?c1\r
		\e/third\rk ¦ \e/third\rj ¦ \e/oth\rA x`)
}

func TestBindListsWhatBashDoes(t *testing.T) {
	harness.NeedBash(t)
	h := newHome(t)
	h.Write(".inputrc", "")
	h.Setenv("TERM=xterm")
	for _, options := range []string{"-l", "-v", "-V", "-p", "-m vi-insert -p", "-m vi-command -p", "-q yank-nth-arg"} {
		want := h.Run("", "bash", "-c", "bind "+options).Stdout
		got := strings.Split(h.Run("", harness.Copsh, "-c", "bind "+options).Stdout, "\n")
		harness.Contains(t, want, "\n")
		// Bash lists each byte that inserts itself, and Esc with a NUL. Copsh highlights the region only if asked.
		differs := regexp.MustCompile(`^#|self-insert$|\\e\\000|enable-active-region`)
		for line := range strings.SplitSeq(want, "\n") {
			if !slices.Contains(got, line) && !differs.MatchString(line) {
				t.Errorf("bind %s lacks %s", options, line)
			}
		}
	}
}

func TestNumericVariablesAreBashs(t *testing.T) {
	harness.NeedBash(t)
	h := newHome(t)
	const script = `for value in abc -3 7; do
		for name in keyseq-timeout completion-query-items; do bind "set $name $value"; bind -v | grep $name; done
	done; bind "set nosuch on"; echo $?`
	want := h.Run("", "bash", "-c", script).Stdout
	harness.Contains(t, want, "keyseq-timeout 7")
	harness.Equal(t, "the values", h.Run("", harness.Copsh, "-c", script).Stdout, want)
}

func TestWhatReadlineShows(t *testing.T) {
	h := newHome(t)
	h.Write(".inputrc", `"\C-x1": dump-variables
"\C-x2": dump-macros
"\C-x3": print-last-kbd-macro
"\C-x4": "a macro"
set mark-modified-lines on
set echo-control-characters off`)
	term := h.Shell()
	for _, step := range []struct{ keys, shown string }{
		{`\e12`, "(arg: 12)"},
		{`\C-gecho kept\C-x\C-v`, "echo kept\nGNU bash, version 5.2"},
		{`\C-x2`, `\C-x4 outputs a macro`},
		{`\e1\C-x1`, "set vi-ins-mode-string (ins)\nready1> echo kept"},
		{`\C-x(\C-b\C-e\C-x)\C-x3`, "\n\\C-b\\C-e\n"},
		{`\epab`, "ready1> :ab"},
		{`\C-g\r`, "\nkept\nready2>"},
		{`\C-px`, "*ready2> echo keptx"},
		{`\C-c`, "ready2> echo keptx\nready3>"},
	} {
		term.Type(keymap.Decode(step.keys))
		term.Until(step.shown, func() bool { return strings.Contains(term.Screen(), step.shown) })
	}
}

func TestBellStyle(t *testing.T) {
	term := newHome(t).Shell()
	titlesAndMarks := regexp.MustCompile("\x1b][^\a\x1b]*\a")
	for style, want := range map[string][2]bool{"audible": {true, false}, "visible": {false, true}, "off": {}} {
		term.Run("bind 'set bell-style " + style + "'")
		start := len(term.Raw())
		term.Run("\x02:")
		sent := titlesAndMarks.ReplaceAllString(term.Raw()[start:], "")
		harness.Equal(t, style+" rings", strings.Contains(sent, "\a"), want[0])
		harness.Equal(t, style+" flashes", strings.Contains(sent, "\x1b[?5h"), want[1])
	}
}
