package shell_test

import (
	"regexp"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const bashCompletion = "/usr/share/bash-completion/bash_completion"

// expectGone waits until a text is no longer on the screen.
func expectGone(term *harness.Terminal, text string) {
	term.Until(text+" to go", func() bool { return !strings.Contains(term.Recent(), text) })
}

// expectRow waits for a row that matches a regular expression.
func expectRow(term *harness.Terminal, pattern string) {
	row := regexp.MustCompile(`(?m)^` + pattern + ` *$`)
	term.Until("a row like "+pattern, func() bool { return row.MatchString(term.Recent()) })
}

// completesTo types each run of keys into copsh, and compares the words that the function w gets.
func completesTo(t *testing.T, h *harness.Home, cases [][2]string) {
	t.Helper()
	var runs []string
	for _, c := range cases {
		runs = append(runs, c[0])
	}
	got := typed(h, harness.Copsh, runs)
	harness.Equal(t, "lines that ran", len(got), len(cases)+1)
	for i, c := range cases {
		harness.Equal(t, c[0], strings.ReplaceAll(got[i], h.Dir, "HOME"), c[1])
	}
}

func TestTheMenuNarrowsWidensAndScrolls(t *testing.T) {
	h := newHome(t)
	h.Prepare("touch apple apricot avocado .almond; mkdir many; cd many; touch $(seq -f f%g 1000 1999)")
	term := h.Shell()
	term.Type("echo a\t")
	term.Expect("apple", "apricot", "avocado")
	term.Type("p")
	expectGone(term, "avocado")
	term.Expect("> echo ap", "apricot")
	term.Type("z")
	expectGone(term, "apricot")
	term.Type("\x7f\x7f")
	term.Expect("avocado")
	term.Type("\x7f")
	term.Expect("many/")
	term.Type(".")
	term.Expect(".almond")
	term.Check("al\t", ".almond\n")

	term.Check("echo a\t", "a\n")
	term.Check("echo a\t\tnd more", "and more\n")
	term.Check("echo a\t\tv\t", "avocado\n")
	term.Check("echo a\tp\t\t\r", "apricot\n")

	term.Type("echo many/\t")
	expectRow(term, `1 to \d+ of 1000`)
	term.Type("\x1b[6~")
	expectGone(term, "f1000")
	term.Type("\x1b[5~")
	term.Expect("f1000")
	term.Check("99\x1b[B\x1b[B\r", "many/f1991\n")
}

func TestTheMenuDescribesEachKindAndHidesSecrets(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `alias zork1='ls -l'; zork2() { :; }
MY_PLAIN=visible MY_TOKEN=hunter2hunter2 MY_COPY=hunter2hunter2 MY_URL=postgres://me:sesame123@db/x
PATH=~/tools/bin:$PATH`)
	h.Write("tools/share/man/man1/zork3.1", ".TH ZORK3 1\n.SH NAME\nzork3 \\- explore a cave\n")
	h.Prepare("mkdir tools/bin; : >tools/bin/zork3; chmod +x tools/bin/zork3; " +
		"head -c 2048 /dev/zero >file1; ln -s file1 file2")
	term := h.Shell()
	term.Type("zork\t")
	term.Expect("zork1  ls -l", "zork2  function", "zork3  explore a cave")
	term.Type("\x15unal\x1b?")
	expectRow(term, `unalias  \w+ .*aliases.*`)
	term.Type("\x15: file\t")
	term.Expect("file1  2.0K", "file2  → file1")
	term.Type("\x15: $MY_\t")
	term.Expect("MY_PLAIN  variable", "MY_TOKEN  (hidden)")
	harness.Lacks(t, term.Raw(), "visible")
	term.Type("\t\t")
	term.Expect("visible")
	term.Type("\t\t\x15: $HOST\t")
	expectRow(term, `.*HOSTTYPE  (x86_64|aarch64|arm64).*`)
	harness.Lacks(t, term.Raw(), "hunter2", "sesame123")
}

func TestTheMenuColoursFiles(t *testing.T) {
	const colours = `LS_COLORS=$'di=35:*.TAR=31:*.bad=1m\e]0;title\a'; `
	for name, test := range map[string]struct {
		rc, env      string
		has, without []string
	}{
		"by default":    {has: []string{"\x1b[01;34mxdir", "\x1b[01;32mxrun"}},
		"by LS_COLORS":  {rc: colours, has: []string{"\x1b[35mxdir", "\x1b[31mx.tar"}, without: []string{"title"}},
		"NO_COLOR":      {rc: colours, env: "NO_COLOR=1", without: []string{"\x1b[35m", "\x1b[31mx.tar"}},
		"colored-stats": {rc: colours + "bind 'set colored-stats off'", without: []string{"\x1b[35mxdir"}},
		"the prefix":    {rc: "bind 'set colored-completion-prefix on'", has: []string{"\x1b[01;35mx\x1b[0m"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Prepare("mkdir xdir; touch x.tar x.bad xrun; chmod +x xrun")
			h.Write(".bashrc", test.rc)
			if test.env != "" {
				h.Setenv(test.env)
			}
			term := h.Shell()
			term.Type(": x\t")
			term.Expect("x.bad", "xdir/", "xrun")
			harness.Contains(t, term.Raw(), test.has...)
			harness.Lacks(t, term.Raw(), test.without...)
		})
	}
}

func TestTheMenuFollowsReadlinesVariables(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir item-dir many; touch item-run; chmod +x item-run; ln -s item-run item-to; " +
		"cd many; touch $(seq -f f%g 100 399)")
	term := h.Shell()
	try := func(setting, keys string, rows ...string) {
		term.Run("bind 'set " + setting + "'")
		term.Type(keys)
		for _, row := range rows {
			expectRow(term, row)
		}
		term.Run("")
	}
	try("visible-stats on", ": item\t", `item-dir/ +item-run\* +0B +item-to@ .*`)
	try("completion-display-width 0", ": item\t", `item-dir/`, `item-run\* +0B`)
	try("completion-prefix-display-length 2", ": item\t", `\.\.\.dir/`)
	try("completion-display-width 20", ": many/\t", `f100 +f11\d +f12\d`)
	try("print-completions-horizontally on", ": many/\t", `f100 +f101 +f102`)
	try("completion-query-items 300", ": many/f\t\t", `Display all 300 possibilities\? \(y or n\)`)
	try("completion-display-width -1", ": many/f\t\ty", `1 to \d+ of 300`)

	term.Run("bind 'set page-completions off'")
	term.Run(": many/f\t\ty")
	harness.Contains(t, term.Screen(), "f100", "f250", "f399")
}

func TestCompletionMatchesLoosely(t *testing.T) {
	const files = "mkdir -p src/work/shop src/web/site srv/www my-api; touch package-lock.json package.json " +
		"README.md api.txt src/work/shop/'a cart.go' one-draft.txt two-draft.txt old-plan.a old-plan.b"
	const rc = `cd() { w "$@"; }; cat() { w "$@"; }; a_rare_function() { w called; }; some_Variable=value`
	for name, load := range map[string]string{"alone": "", "with bash-completion": bashCompletion} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Prepare(files)
			h.Write(".bashrc", rc)
			if load != "" {
				harness.Need(t, load)
				h.Write(".bashrc", ". "+load+"\n"+rc)
			}
			completesTo(t, h, [][2]string{
				{"cat lock\t", "<package-lock.json>"},
				{"cat readm\t", "<README.md>"},
				{"cat pkglk\t", "<package-lock.json>"},
				{"cat api\t", "<api.txt>"},
				{"cd api\t", "<my-api/>"},
				{"cd lock\t", "<lock>"},
				{"cat draft\t", "<draft>"},
				{"cat plan\t", "<old-plan.>"},
				{"cat \"src/work/shop/cart\t", "<src/work/shop/a cart.go>"},
				{"cd ~/s/wo/s\t", "<HOME/src/work/shop/>"},
				{"cd s/w/sh\t", "<src/work/shop/>"},
				{"cd s/w/s\t", "<s/w/s>"},
				{"cd s/w/s\t\t\r", "<src/web/site/>"},
				{"cat host:lock\t", "<host:lock>"},
				{"rare_func\t", "<called>"},
				{"w $e_variable\t", "<value>"},
			})
		})
	}
}

func TestGitsOwnCompletionMatchesLooselyThroughAnAlias(t *testing.T) {
	harness.Need(t, "git", bashCompletion)
	for name, rc := range map[string]string{"alone": "", "with bash-completion": ". " + bashCompletion} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Write(".bashrc", rc+"\nalias gco='git checkout'")
			h.Prepare("git init -q -b main; git commit -q --allow-empty -m first; git branch feature/cart")
			h.Shell().Check("gco -q cart\t; git branch --show-current", "feature/cart\n")
		})
	}
}

func TestTheUsersOwnFunctionIsNotAskedTwice(t *testing.T) {
	h := newHome(t)
	h.Prepare("touch package-lock.json")
	h.Write(".bashrc", `_mine() { echo "[$2]" >>~/calls; }; complete -F _mine mine; complete -W 'red green' words
mine() { w "$@"; }; words() { w "$@"; }`)
	completesTo(t, h, [][2]string{{"mine lock\t", "<lock>"}, {"words een\t", "<green>"}})
	harness.Equal(t, "the calls", h.Read("calls"), "[lock]\n")
}

func TestAnAliasCompletesAsItsCommand(t *testing.T) {
	h := newHome(t)
	h.Prepare("touch rest")
	h.Write(".bashrc", `tool() { w "$@"; }; _tool() { COMPREPLY=("$2-after-$3"); }; complete -F _tool tool
alias t=tool tco='t checkout' own=tool w='w first' piped=': | tool'; complete -W rare own`)
	completesTo(t, h, [][2]string{
		{"t x\t", "<x-after-tool>"},
		{": ; tco x\t", "<checkout><x-after-checkout>"},
		{"piped x\t", "<x-after-tool>"},
		{"own r\t", "<rare>"},
		{"w r\t", "<first><rest>"},
	})
}

func TestACompleterThatBindsAndQueriesActsAtOnce(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `z() { echo "went to $1"; }
_finish() { READLINE_LINE='z /chosen'; bind '"\e[0n": accept-line'; printf '\e[5n' >/dev/tty; }
_z() { COMPREPLY=(z#chosen); bind -x '"\e[0n": _finish'; printf '\e[5n' >/dev/tty; }; complete -F _z z`)
	term := h.Shell()
	term.Type("z foo \t")
	// The emulator does not answer this query as a terminal does.
	for _, queries := range []int{1, 2} {
		term.Until("the query", func() bool { return strings.Count(term.Raw(), "\x1b[5n") == queries })
		term.Type("\x1b[0n")
	}
	term.Expect("went to /chosen")
}
