package shell_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// numberedRows returns rows such as "row-007", each followed by Enter.
func numberedRows(count int) string {
	var rows strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&rows, "row-%03d\r", i)
	}
	return rows.String()
}

func bracketed(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

func TestAKeyAtTheEndSendsOnlyItself(t *testing.T) {
	term := newHome(t).Shell()
	term.Type("echo some words")
	term.Expect("some words")
	before := len(term.Raw())
	term.Type("x")
	term.Expect("wordsx")
	harness.Equal(t, "the output", term.Raw()[before:], "x")
}

func TestATallCommandScrollsAndIsPrintedOnce(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Run("echo above")
	term.Type(bracketed("cat >out <<END\r" + numberedRows(60) + "END"))
	term.Expect("> row-060\n> END")
	harness.Equal(t, "times the paste was drawn", strings.Count(term.Raw(), "row-050"), 1)
	harness.Lacks(t, term.Screen(), "row-001")

	term.Type(strings.Repeat("\x1b[A", 60) + "\x05!")
	term.Expect("> row-001!")
	harness.Lacks(t, term.Screen(), "row-060")
	term.Type("\x1b[A")
	term.Expect("ready2> cat >out <<END")
	term.Type("\r")
	term.Prompt()
	rows := strings.Replace(numberedRows(60), "001", "001!", 1)
	shown := "above\nready2> cat >out <<END\n> " + strings.ReplaceAll(rows, "\r", "\n> ") + "END\nready3>"
	harness.Contains(t, term.Screen(), shown)
	harness.Equal(t, "the file", h.Read("out"), strings.ReplaceAll(rows, "\r", "\n"))
}

func TestAPasteWithoutBracketsIsNotDrawnForEachRow(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	rows := strings.ReplaceAll(numberedRows(2000), "row", "\trow")
	// The last line is for the program, and the editor must not take it.
	term.Type("{ cat >out; head -n 1 >typed </dev/tty; } <<END\r" + rows + "END\rleft\n")
	term.Prompt()
	harness.Equal(t, "the file", h.Read("out"), strings.ReplaceAll(rows, "\r", "\n"))
	harness.Equal(t, "what the program read", h.Read("typed"), "left\n")
	if sent := len(term.Raw()); sent > 5*len(rows) {
		t.Errorf("a paste of %d bytes drew %d", len(rows), sent)
	}
}

func TestAHugePasteDrawsOneWindow(t *testing.T) {
	term := newHome(t).Shell()
	term.Type(bracketed(": " + strings.Repeat("0123456789", 20_000) + " end"))
	term.Expect(" end")
	term.Type("\x01!")
	term.Expect("ready1> !: 0123")
	term.Type("\x03")
	term.Prompt()
	if sent := len(term.Raw()); sent > 12_000 {
		t.Errorf("three windows took %d bytes", sent)
	}
}

func TestCtrlCEndsAPasteThatHasLostItsEnd(t *testing.T) {
	term := newHome(t).Shell()
	term.Type("\x1b[200~touch made\r\x03")
	term.Prompt()
	term.Check("ls", "")
	term.Check("echo "+bracketed("a\x03b"), "ab\n")
}

func TestAMenuAtTheBottomLeavesNothingBehind(t *testing.T) {
	h := newHome(t)
	h.Prepare("touch file-1 file-2 file-3")
	term := h.Shell()
	numbers := term.Run("seq 40")
	term.Type("echo file-\t\t")
	term.Expect("file-3")
	term.Type("\x03")
	term.Prompt()
	_, screen, _ := strings.Cut(term.Screen(), "seq 40\n")
	harness.Equal(t, "the screen", screen, numbers+"ready2> echo file-^C\nready3>\n")
}

func TestAltEnterAddsARow(t *testing.T) {
	term := newHome(t).Shell()
	term.Check("echo one\x1b\recho two", "> echo two\none\ntwo\n")
	term.Run("set -o vi; bind 'set show-mode-in-prompt on'")
	term.Type("echo three\x1b[13;3uecho four\x1b")
	term.Until("command mode", func() bool { return strings.Contains(term.Screen(), "(cmd)ready3> echo three") })
	term.Type("\r")
	harness.Contains(t, term.Prompt(), "> echo four\nthree\nfour\n")
	harness.Contains(t, term.Run("echo $((2+3))\x1b"), "5\n")
}

func TestTheScreenIsBashs(t *testing.T) {
	harness.NeedBash(t)
	h := newHome(t)
	h.Setenv("HISTFILE=", "NO_COLOR=1")
	h.Write(".rc", `PS1='\[\e]0;title\a\e[1m\]top\n\[\e[0m\]ready$((++prompts))> '; PS2='more> '`)
	screenOf := func(shell string) string {
		term := h.Start(shell, "--rcfile", ".rc")
		term.Prompt()
		for _, keys := range []string{
			": " + strings.Repeat("x", 90),
			": a\x16\tb\x02\x02long",
			": " + strings.Repeat("x", 250) + "\x01\x06\x06\x1b9\x04",
			"if true\rthen :\rfi",
		} {
			term.Run(keys)
		}
		term.Type(": abc\x1b1\x1b2")
		term.Expect("(arg: 12) : abc")
		_, screen, _ := strings.Cut(term.Screen(), "ready1>")
		term.Run("\x02")
		return screen
	}
	harness.Equal(t, "the screen", screenOf(harness.Copsh), screenOf("bash"))
}

func TestAResizeInTmuxRedrawsOnce(t *testing.T) {
	h := newHome(t)
	h.Write(".profile", `PS1='first row\n$ '`)
	p := startPane(t, h)
	p.Expect("first row")
	p.Type("seq 101 140\r")
	p.Expect("140\nfirst row")
	line := ": start" + strings.Repeat("x", 138) + "end"
	p.Type(line)
	p.Expect("end")
	// At 50 and 75 columns the line fills its last row exactly.
	for _, width := range []int{60, 30, 120, 50, 200, 75, 100} {
		h.Prepare(tmuxCommand + "resize-window -x " + strconv.Itoa(width))
		p.Until("the pane's new size", func() bool {
			size := h.Prepare("stty size <" + p.format("pane_tty"))
			return strings.HasSuffix(size, " "+strconv.Itoa(width)+"\n")
		})
		var text string
		for _, step := range []struct{ keys, ending string }{{keys: "!", ending: "!"}, {keys: "\x7f"}} {
			p.Type(step.keys)
			p.Until("the line at the new width", func() bool {
				text = h.Prepare(tmuxCommand + "capture-pane -p -J -S -")
				return strings.HasSuffix(strings.TrimSpace(text), line+step.ending)
			})
		}
		harness.Contains(t, text, "138\n139\n140\nfirst row\n$ "+line)
	}
}

// The harness's terminal keeps its rows as they are, as xterm does.
func TestAResizeWithoutRewrappingRedrawsAtOnce(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("echo above")
	line := "echo $COLUMNS #" + strings.Repeat("x", 107)
	term.Type(line)
	term.Expect("\n" + strings.Repeat("x", 30))
	for _, width := range []int{70, 140, 50} {
		term.Resize(width, 24)
		want := "above\n"
		for rest := "ready2> " + line; rest != ""; rest = rest[min(width, len(rest)):] {
			want += rest[:min(width, len(rest))] + "\n"
		}
		term.Until("the line at the new width", func() bool { return strings.HasSuffix(term.Screen(), want) })
		harness.Equal(t, "prompts", strings.Count(term.Screen(), "ready2>"), 1)
	}
	harness.Contains(t, term.Run(""), "x\n50\n")
}

func TestRedrawingKeepsWhatAJobHasPrinted(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `PS1='top\nready$((++prompts))> '; mkfifo go`)
	term := h.Shell()
	term.Run("({ read <go; printf '\\nfrom the job\\n'; } &)")
	term.Type("echo typed")
	term.Expect("typed")
	h.Prepare("echo >go")
	term.Expect("typed\nfrom the job")
	term.Resize(80, 24)
	term.Expect("from the job\ntop\nready2> echo typed")
}

func TestTheViSelectionIsShownAndActedOn(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `set -o vi; bind -m vi-command 'v: vi-visual-mode'`)
	term := h.Shell()
	term.Type("echo one two three\x1bbbve")
	reversed := regexp.MustCompile(`[[;]7(;\d+)*mtwo\x1b`)
	term.Until("the selection", func() bool { return reversed.MatchString(term.Styled()) })
	term.Check("d", "one three\n")
	for _, c := range []struct{ keys, output string }{
		{"echo one two\x1bviwcnew", "one new\n"},
		{"echo 'a b' c\x1bFadi'", " c\n"},
		{"echo x '$#'\x1bhcs'\"", "x 0\n"},
		{"echo a b\x1b\"xyiw0wx\"xP", "b b\n"},
		{"echo one two\x1bbgUw", "one TWO\n"},
		{"echo a b c d\x1b0wqadwq@a", "c d\n"},
		{"echo one\x1b[13;3uecho two\x1bkddp", "> echo one\ntwo\none\n"},
	} {
		term.Check(c.keys, c.output)
	}
}

func TestViOperatorsAreBashs(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", "set -o vi")
	sameAsBash(t, h,
		"w a b c d e\x1b0w2dw", "w a b c d e f g\x1b0w2d2w", "w one two\x1b0wde", "w one two\x1bdFe",
		"w one two\x1bdTn",
		"w a.b.c.d\x1b0f.;x", "w a.b.c.d\x1b0$F.;,x", "w a.b.c.d\x1b02f.x", "w one two\x1b0wdfz", "w one two\x1b0wd$",
		"w one two\x1bbd0iw ", "w abcdef\x1b0w3rx", "w abcdef\x1b0wRxyz\x7f\x1bx", "w abcdef\x1b0w2sx",
		"junk\x1bSw new",
		"w one two\x1b0wcwx\x1bu", "w one two\x1bbdwu", "w one two\x1bbyw0wP", "w 0123456789abc\x1b010lx",
		"w x[a b]y\x1b0f[d%", "w one two\x1bdzx", "w ab cd\x1b0wRx\x1bw.", "junk\x1bddiw new", "w a b\x1bdl",
	)
}

func TestTheEditorWritesNothingToStandardOutput(t *testing.T) {
	h := newHome(t)
	term := h.Start("/bin/sh", "-c",
		harness.Copsh+` --no-assist -c 'set -o vi; printf "Name: " >&2; read -e x; echo "[$x]"' >out`)
	term.Until("the editor", func() bool { return strings.Contains(term.Raw(), "\x1b[?2004h") })
	term.Type("one two")
	term.Expect("Name: one two")
	term.Type("\x1b0cwthree\r")
	term.Wait()
	harness.Contains(t, term.Screen(), "Name: three two\n")
	harness.Equal(t, "the output", h.Read("out"), "[three two]\n")
}
