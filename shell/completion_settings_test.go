package shell_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

// homeToComplete returns a home with files of several kinds, and a .bashrc.
func homeToComplete(t *testing.T, rc string) *harness.Home {
	h := newHome(t)
	h.Prepare("mkdir -p source/inner 'my dir' only; ln -s source link; " +
		"touch only/.dot a.c a.o b.o note-one note-two note_3 README.md 'sp ace1' 'sp ace2' Makefile makeup source/x")
	h.Write("hosts", "192.0.2.1 alpha beta.example\n192.0.2.2 alps\n")
	h.Write(".bashrc", rc)
	return h
}

// Typing X after a completion shows whether that has added a space, and where it has left the cursor.
func TestCompletionSettingsAreBashs(t *testing.T) {
	const left = "\x02"
	for rc, runs := range map[string][]string{
		"": {
			"w lin\tX", "w lin\t\tX", "w sou/x" + left + left + "\tX", "w REAx" + left + "\tX", "w R*d\tX", "w *.o\tX",
			"w $BASH_VERSIO\tX",
		},
		"bind 'set mark-directories off'":          {"w sou\tX", "w \"my\tX"},
		"bind 'set mark-symlinked-directories on'": {"w lin\tX"},
		"bind 'set skip-completed-text on'":        {"w READMx\x02\x02\x02\tX", "w note-one\x1bb\x02\x02\x02\tX"},
		"bind 'set completion-ignore-case off'":    {"w readm\tX"},
		"bind 'set completion-ignore-case on'; bind 'set completion-map-case on'": {
			"w mak\tX", "w MAK\tX", "w note_o\tX", "w no\tX",
		},
		"bind 'set match-hidden-files off'":         {"w only/\tX", "w only/.d\tX", "w only/dot\tX"},
		"bind 'set show-all-if-ambiguous off'":      {"w note\t\t", "w no\t\t\t"},
		"bind 'set show-all-if-unmodified on'":      {"w no\t\t"},
		"bind 'set expand-tilde on'":                {"w ~/REA\t\x1bb\x1bb\x7f\x7f"},
		"shopt -s direxpand dirspell":               {"w sourec/in\t", "w source/../REA\t", "w $PWD/REA\t\x01PWD=; "},
		"FIGNORE=.o":                                {"w a\tX", "w b.\tX"},
		"FIGNORE=.o; shopt -u force_fignore":        {"w a\tX", "w b.\tX"},
		"HOSTFILE=~/hosts":                          {"w me@be\tX", "w me@al\tX", "w be\x1b@X"},
		"HOSTFILE=~/hosts; shopt -u hostcomplete":   {"w me@be\tX", `w "${COMP_WORDBREAKS//[^@]}"`},
		"shopt -s no_empty_cmd_completion":          {"w a; \t\t\t"},
		`bind '"\C-o": delete-char-or-list'`:        {"w ab" + left + "\x0fX", "w no\x0fX"},
		`bind 'TAB: old-menu-complete'`:             {"w no\t\tX", "w no\t\t\t\tX"},
		`bind '"\C-o": dabbrev-expand'; HISTSIZE=9`: {"w apple apricot", "w ap\x0fX", "w apr\x0f\x0f\x0fX"},
		`bind 'TAB: menu-complete'; bind '"\C-o": menu-complete-backward'`: {
			"w no\t\tX", "w no\t\t\t\tX", "w no\x0fX", "w no\x1b2\tX", "w no\x1b-\tX", "w no\t\x1b2\tX",
			"w sou\t\tX",
		},
		"bind 'TAB: menu-complete'; bind 'set menu-complete-display-prefix on'; bind 'set show-all-if-ambiguous on'": {
			"w no\tX", "w no\t\t\tX",
		},
	} {
		t.Run(rc, func(t *testing.T) { sameAsBash(t, homeToComplete(t, rc), runs...) })
	}
}

func TestCompletionSettingsHoldWithBashCompletion(t *testing.T) {
	harness.Need(t, bashCompletion)
	rc := ". " + bashCompletion + `
bind 'set match-hidden-files off'; bind 'set completion-ignore-case on'; bind 'set completion-map-case on'
shopt -s dirspell direxpand; FIGNORE=.o; cat() { w "$@"; }`
	sameAsBash(t, homeToComplete(t, rc), "cat only/\tX", "cat NOTE_o\tX", "cat sourec/in\tX", "cat a.\tX")
}

func TestCompletionFunctionsAreBashs(t *testing.T) {
	sameAsBash(t, homeToComplete(t, ""),
		"w s\x1b*X", "w \"sp\x1b*X", "w no\x1b{\x1bb\x1bbX", "w s\x1b{X",
		"w *.o\x18*X", "w no\x18*X", "w no\x1b1\x18*X", "w sp\\ *\x18*X", "w n?t\x1bgX", "w s*rc\x1bgX", "w *.o\x18gX",
		"w unalia\x1b!X", "w roo\x1b~X", "w BASH_VERSIO\x1b$X", "w REA\x1b/X",
		"w un\x18!X", "w r\x18~X", "w B\x18$X", "w no\x18/X", "w l\x18@X",
		"w avocado", "w avo\x1b\tX", "w REA\x1b\x1b\x05X",
	)
}

func TestViCompletionIsBashs(t *testing.T) {
	sameAsBash(t, homeToComplete(t, "set -o vi"),
		"w no\x1b*X", "w *.o\x1b*X", "w REA\x1b\\X", "w REA z\x1bb\\X", "w no\x1b=aX", "w no\x0e\x0eX", "w no\x10X",
	)
}

func TestAnEmptyLineListsCommandsAtTheSecondTab(t *testing.T) {
	term := newHome(t).Shell()
	term.Type("\t\t")
	expectRow(term, `1 to \d+ of \d+`)
	term.Check("echo typed on", "typed on\n")
}
