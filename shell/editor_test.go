package shell_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// Each case is input that line editors commonly get wrong.
func TestAwkwardInput(t *testing.T) {
	term := newHome(t).Shell()
	for keys, output := range map[string]string{
		"echo a\x1b[1;2Rb":              "ab\n",
		"echo café":                     "café\n",
		"echo ab\x02日本x":                "a日本xb\n",
		"echo a\x1b[15~b":               "ab\n",
		"printf 'no final newline'":     "no final newline⏎\n",
		"echo \x1b[200~pasted\x1b[201~": "pasted\n",
	} {
		term.Check(keys, output)
	}
	harness.Lacks(t, term.Raw(), "\x1b[6n")
}

func TestPastedLinesWaitForEnter(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	const paste = "\x1b[200~touch one\rtouch two\rlast\x1b[201~"
	// Each leaves a command waiting for another key.
	for mode, starts := range map[string][]string{
		"emacs": {"\x1b", "\x18", "\x16", "\x1d"},
		"vi":    {"\x1bf", "\x1bR", "\x1bd", "\x1bc", "\x1bg"},
	} {
		term.Run("set -o " + mode)
		for _, start := range starts {
			term.Type(start + paste)
			term.Expect("last")
			term.Type("\x03")
			term.Prompt()
		}
	}
	harness.Equal(t, "files before Enter", h.Prepare("ls"), "")
	term.Run(paste + "\x17")
	harness.Equal(t, "files", h.Prepare("ls"), "one\ntwo\n")
}

func TestOutputAboveTheBottomRowIsKept(t *testing.T) {
	term := newHome(t).Shell()
	numbers := term.Run("seq 40")
	term.Type(fmt.Sprintf(": %0250d\r", 1))
	term.Prompt()
	term.Check("echo last", "last\n")
	harness.Contains(t, numbers, "1\n2\n", "39\n40\n")
	harness.Contains(t, term.Screen(), numbers+"ready2> : 000")
}

func TestADumbTerminalGetsNoEscapes(t *testing.T) {
	h := newHome(t)
	h.Setenv("TERM=dumb")
	term := h.Shell()
	term.Check("echo plain", "plain\n")
	term.Type("mkdir a/b\r")
	term.Expect("Cancel")
	term.Type("1\r")
	term.Prompt()
	harness.Equal(t, "the fix ran", h.Exists("a/b"), true)
	harness.Lacks(t, term.Raw(), "\x1b")
}

// typed returns what a shell's editor makes of each run of keys, by way of a function that logs the words.
func typed(h *harness.Home, shell string, runs []string) []string {
	h.Write("log", "")
	h.Write(".rc",
		"PS1='ready$((++prompts))> '; w() { printf '<%s>' \"$@\" >>~/log; echo >>~/log; }\n"+h.Read(".bashrc"))
	term := h.Start(shell, "--rcfile", ".rc")
	term.Prompt()
	for _, keys := range runs {
		term.Run(keys)
	}
	return strings.Split(h.Read("log"), "\n")
}

// sameAsBash types each run of keys, and Enter, into bash and into copsh.
func sameAsBash(t *testing.T, h *harness.Home, runs ...string) {
	t.Helper()
	harness.NeedBash(t)
	h.Setenv("HISTFILE=")
	want, got := typed(h, "bash", runs), typed(h, harness.Copsh, runs)
	harness.Equal(t, "lines that bash ran", len(want), len(runs)+1)
	harness.Equal(t, "the lines", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func TestEmacsKeysAreBashs(t *testing.T) {
	sameAsBash(t, newHome(t),
		"w one two\x17three", "w a/b/c\x1b\x7fd", "one two\x01w \x05 three", "w one two three\x1bb\x1bb\x1bd\x05\x19",
		"w one two\x17\x17x \x19", "w a\x17b\x05\x17c \x19\x1by", "w ab\x14", "w one two\x1bb\x1bu\x01\x1bf\x1bf x",
		"w ONE\x1bb\x1bl", "w one   two\x1bb\x1b\\", "w first last", "w \x1b.", "w other", "w \x1b.\x1b.",
		"junk\x15w kept", "w one two\x1bb\x0bthree", "w abc\x02\x02\x04", "w abc\x1b[D\x1b[D\x1b[3~", "w \x1b3x",
		"w '\x16\x01\x16\t'", "w a\x1b bc\x18\x18d", "\x10\x10\x10 again", "w new\x10\x0e line", "w one two\x17\x1f",
		"w one, two\x1bt", "w 日本語 é\x1bb\x7f\x7f", "w $((6*7)) \"$HOME\"\x1b\x05x", "\x12first\x05 found",
		"\x12one\x12\x12", "w typed\x12one\x07",
	)
}

func TestViKeysAreBashs(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `set -o vi; bind '"jk": vi-movement-mode'`)
	sameAsBash(t, h,
		"w one two\x1bbdw", "w one two\x1b0wcwthree", "one\x1bIw ", "w abc\x1bhx", "w abc\x1b0fbrz", "w one\x1b0A two",
		"\x1bkA more", "w one two\x1bbD", "w ab\x1bxp", "w one two\x17three", "w abc\x1b[D\x1b[Dx", "w one\x1bb~",
		"w abcjkhx", "w jam j", "w a.b c d e\x1b0wcWx\x1bw.", "w a b c d\x1b0wdw.", "w abcdef\x1b0w2x.",
		"w a b c\x1b0w2cwx", "w ab gd\x1b0wctdx", "w one\x1bccw two", "w one two\x1bbCx", "w one two\x1bdb",
		"w a\x1bax\x1b.", "w a b\x1bxu", "w abc\x1b9h9lx",
	)
}

const inputrc = `# Keys
set completion-ignore-case On
"\e[A": history-search-backward
Control-o: "macro"
Meta-k: backward-kill-word
$if mode=vi
"\C-t": "wrong"
$else
"\C-t": "right"
$endif
$if Bash
$include ~/.more
$endif
"\C-x\x71": "\C-aw quoted \C-e"
`

func TestInputrc(t *testing.T) {
	runs := []string{"w first", "w second", "w f\x1b[A", "w \x0f", "w one two\x1bk", "w \x14", "w \x1b[15~", "x\x18q",
		"w rea\t"}
	for name, content := range map[string]string{
		"plain":        inputrc,
		"from Windows": "\ufeff" + strings.ReplaceAll(inputrc, "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Write("README", "")
			h.Write(".more", `"\e[15~": "five"`+"\n")
			h.Write(".inputrc", content)
			harness.Equal(t, "the lines", strings.Join(typed(h, harness.Copsh, runs), " "),
				"<first> <second> <first> <macro> <one> <right> <five> <quoted><x> <README> ")
		})
	}
}

func TestABrokenInputrcNamesItsLines(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	h.Write(".inputrc", "set no-such-thing on\n$include ~/.inputrc\n\"\\C-t\": \"a\\C-t\"\n\"\\C-o\": \"works\"\n")
	term := h.Shell()
	harness.Contains(t, strings.ReplaceAll(term.Screen(), "\n", ""), "no-such-thing", "itself")
	term.Type("\x14")
	term.Expect("aaaa")
	term.Type("\x03")
	term.Prompt()
	term.Check("echo alive", "alive\n")
}

func TestBindRunsCommandsThatChangeTheLine(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `put() {
	READLINE_LINE=${READLINE_LINE:0:READLINE_POINT}[$READLINE_POINT]${READLINE_LINE:READLINE_POINT}
	((READLINE_POINT += 3)); false
}
bind -x '"\C-t": put'; bind '"ç": "cedilla"'; bind -r '\C-b'; bind Space:magic-space`)
	sameAsBash(t, h, "w é日b\x1b[D\x14x", "w $?\x14 ${READLINE_LINE-unset}", "w ç", "w ab\x02c", "w !$ \x7f\x7fd")
}

func TestFzfsKeys(t *testing.T) {
	harness.Slow(t)
	const keys = "/usr/share/doc/fzf/examples/key-bindings.bash"
	harness.Need(t, "fzf", "perl", keys)
	for _, mode := range []string{"emacs", "vi"} {
		t.Run(mode, func(t *testing.T) {
			h := newHome(t)
			h.Write(".bashrc", "set -o "+mode+"; . "+keys)
			h.Write("deep/needle.txt", "found it\n")
			term := h.Shell()
			pick := func(key, query string) {
				term.Type(key)
				term.Until("fzf", func() bool { return regexp.MustCompile(`[1-9]/\d`).MatchString(term.Screen()) })
				term.Type(query)
				term.Until("one match", func() bool {
					return strings.Contains(term.Screen(), "> "+query+"\n") && strings.Contains(term.Screen(), " 1/")
				})
				term.Type("\r")
			}
			pick("cat \x14", "needle")
			term.Expect("> cat deep/needle.txt")
			term.Check("", "found it\n")
			term.Run("true")
			pick("\x12", "needle")
			term.Expect("ready3> cat deep/needle.txt")
			term.Check("", "found it\n")
			pick("echo in $PWD\x1bc", "dee")
			term.Prompt()
			term.Expect("> echo in $PWD")
			term.Check("", "in "+h.Dir+"/deep\n")
		})
	}
}

func TestHighlighting(t *testing.T) {
	term := newHome(t).Shell()
	term.Type(`nosuchcommand | wc "text`)
	term.Expect(`"text`)
	harness.Contains(t, term.Styled(), "\x1b[31mnosuchcommand", "\x1b[32mwc", "\x1b[36m\"text")
}

func TestNoColour(t *testing.T) {
	h := newHome(t)
	h.Setenv("NO_COLOR=1")
	term := h.Shell()
	term.Run("unset PS1; PS1='ready2> '; echo one")
	term.Type("nosuchcommand | echo o")
	term.Expect("| echo o")
	harness.Equal(t, "a colour", regexp.MustCompile(`\x1b\[(\d+;)*(2|3[0-8]|9\d)[;m]`).FindString(term.Raw()), "")
}

func TestSuggestionsPreferThisDirectory(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir a b")
	term := h.Shell()
	for _, line := range []string{"cd a", "echo built in a", "cd ../b", "echo built in b", "cd ../a"} {
		term.Run(line)
	}
	term.Type("echo bu")
	term.Expect("> echo built in a")
	term.Check("", "bu\n")
	term.Type("echo bui")
	term.Expect("> echo built in a")
	term.Check("\x1b[C", "built in a\n")
}

func TestEditingInAnEditor(t *testing.T) {
	h := newHome(t)
	h.Stub("change", `sed s/before/after/ "$1" >"$1.new" && mv "$1.new" "$1"`)
	h.Setenv("EDITOR=change")
	term := h.Shell()
	term.Type("echo before\x18\x05")
	harness.Equal(t, "the output", term.Prompt(), "after\n")
	term.Run("VISUAL=false")
	term.Check("echo kept\x18\x05 as it was", "kept as it was\n")
}

func TestReadWithTheEditor(t *testing.T) {
	h := newHome(t)
	h.Write("some file", "")
	term := h.Start(harness.Copsh, "--no-assist", "-c",
		`read -e -p 'Name: ' -i so x; echo "[$x]"; read -e -p 'Again: '; echo went on`)
	term.Expect("Name: so")
	term.Type("\t\r")
	term.Expect("[some file]", "Again:")
	term.Type("\x03")
	harness.Equal(t, "status", term.Wait(), 130)
	harness.Lacks(t, term.Screen(), "went on")
}

func TestRowsWithWideCharactersAreEdited(t *testing.T) {
	term := newHome(t).Shell()
	term.Type("echo '日本語日本語\ré\rlast\x1b[A\x05!\x1b[B\x05'\r")
	harness.Contains(t, term.Prompt(), "\n日本語日本語\né!\nlast\n")
}

func TestRandomKeysNeverBreakTheEditor(t *testing.T) {
	harness.Slow(t)
	// None of them runs the line.
	keys := strings.Fields("a b c d e f h i j k l p r s t u w x y 0 2 $ % . ~ ( ' \" / A C D P R V W X Y é 日 " +
		"\x01 \x02 \x05 \x06 \x0e \x10 \x12 \x14 \x15 \x17 \x19 \x1f \x7f \x18\x18 " +
		"\x1b[A \x1b[B \x1b[C \x1b[D \x1b[3~ \x1bb \x1bd \x1bt \x1by \x1b. \x1b- \x1bc \x1b\x14 \x1b\x02 \x1b'")
	keys = append(keys, " ", "\v", "\x1b ", "\x1b[200~x\ry\x1b[201~")
	for _, mode := range []string{"emacs", "vi"} {
		t.Run(mode, func(t *testing.T) {
			term, random := newHome(t).Shell(), rand.New(rand.NewPCG(1, 2))
			term.Run("set -o " + mode + "; PATH=/nowhere; : 'one 日本\nline'")
			for range 40 {
				line := ""
				for range 30 {
					line += keys[random.IntN(len(keys))]
				}
				term.Type(line + "\x03")
				term.Prompt()
			}
			harness.Lacks(t, term.Raw(), "has failed")
			term.Check("echo alive", "alive\n")
		})
	}
}
