package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const usersCompletions = ".local/share/bash-completion/completions/"

// shopPage is model-written.
const shopPage = `.SH NAME
shop \- buy things
.SH SYNOPSIS
.B shop
[options] <command>
.SH OPTIONS
.TP
.BR \-q ", " \-\-quiet
Say less. Much less.
.TP
.BI \-\-format= {json,table}
Choose the layout.
.TP
.BI \-\-store " name"
Pick a store.
.SH COMMANDS
.TP
.B order
Order an item.
.TP
.B cart
Show the cart.
`

// withShop installs a program with a manual under a prefix in PATH. It prints its arguments.
func withShop(h *harness.Home, rc string) {
	h.Write("opt/share/man/man1/shop.1", shopPage)
	h.Write("opt/share/man/man1/shop-cart.1",
		".SH SYNOPSIS\nshop cart {add|drop}\n\naliases: basket, c\n.SH OPTIONS\n.TP\n--empty\nEmpty it.")
	h.Write("opt/source", "#!/bin/sh\necho \"$*\"\n")
	h.Prepare("mkdir opt/bin; install opt/source opt/bin/shop")
	h.Write(".bashrc", "PATH=~/opt/bin:$PATH\n"+rc)
}

// expectMenu types some keys, waits for some texts, and clears the line.
func expectMenu(term *harness.Terminal, keys string, texts ...string) {
	term.Type(keys)
	term.Expect(texts...)
	term.Run("\x05\x15:")
}

func TestOptionsAndSubcommandsComeFromTheManual(t *testing.T) {
	h := newHome(t)
	withShop(h, "")
	h.Write("notes", "")
	term := h.Shell()
	expectMenu(term, "shop \t", "order", "Order an item", "Show the cart")
	expectMenu(term, "shop -\t", "-q", "--quiet", "Say less", "Choose the layout")
	term.Check("shop --fo\tta\t--st\tcart ca\tdr\t--em\tno\t", "--format=table --store cart cart drop --empty notes\n")
	term.Check("shop c --em\tdr\t", "c --empty drop\n")
	term.Check("command shop --qiet\t-Q\t -- --qu\t", "--quiet -Q -- --qu\n")

	h.Write("opt/share/man/man1/shop.1", strings.ReplaceAll(shopPage, "quiet", "quicker"))
	term.Check("shop --qu\t", "--quicker\n")
	term.Run("shopt -u progcomp")
	term.Check("shop --qu\t", "--qu\n")
}

func TestTheUsersSpecificationDecidesTheWordsAndTheManualDescribesThem(t *testing.T) {
	h := newHome(t)
	withShop(h, "complete -o nosort -W 'order other cart' shop")
	h.Write(usersCompletions+"shop", "complete -W installed shop")
	term := h.Shell()
	term.Type("shop \t")
	term.Expect("Order an item", "other", "Show the cart")
	term.Check("\t\r--qu\t inst\t", "order --qu inst\n")
}

func TestTheManualServesACommandThatBashCompletionDoesNotKnow(t *testing.T) {
	harness.Need(t, bashCompletion)
	h := newHome(t)
	withShop(h, ". "+bashCompletion)
	h.Shell().Check("shop --qu\tor\t", "--quiet order\n")
}

func TestGitsWordsAreDescribedAndMatchedLooselyWhoeverLoadedItsCompletion(t *testing.T) {
	harness.Need(t, "git", bashCompletion, "/usr/share/man/man1/git.1.gz")
	for name, rc := range map[string]string{"copsh": "", "the user": ". " + bashCompletion} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Write(".bashrc", rc)
			term := h.Shell()
			expectMenu(term, "git ch\t", "cherry-pick", "Switch branches")
			term.Type("git rry-p\t")
			term.Expect("git cherry-pick")
		})
	}
}

func TestAnInstalledFileCompletesAsInBashAndLeavesTheShellAsItWas(t *testing.T) {
	harness.Need(t, bashCompletion)
	h := newHome(t)
	withShop(h, `quote() { echo mine; }; alias compgen=false; prompts=0; set -u; shopt -s failglob
state() { shopt; set -o; declare -F; compgen() { builtin compgen "$@"; }; builtin compgen -v; complete -p; alias; }`)
	h.Write("a list.csv", "")
	h.Write("a list.txt", "")
	h.Write("opt/share/bash-completion/completions/shop", `echo loading; echo noise >&2
kinds=(apples pears)
_shop() {
	local cur prev words cword
	_init_completion || return
	case $prev in
	--list) _filedir csv ;;
	*) COMPREPLY=($(compgen -W '--list ${kinds[*]} $(shop plums)' -- "$cur")) ;;
	esac
} && complete -F _shop shop`)
	term := h.Shell()
	term.Run("state >/dev/null; state >before")
	term.Check("shop pe\tpl\t--l\ta\tppl\t", "pears plums --list a list.csv apples\n")
	term.Check("shop --qu\t", "--quiet\n")
	term.Run("state >after")
	harness.Equal(t, "the shell's state", h.Read("after"), h.Read("before"))
	harness.Lacks(t, term.Raw(), "loading", "noise")

	h.Write(usersCompletions+"shop", "complete -W 'newer' shop")
	term.Check("shop ne\t", "newer\n")
}

func TestAnInstalledFileMayAskItsProgramThroughEval(t *testing.T) {
	h := newHome(t)
	h.Stub("tool", `case $1 in
completion) echo '_tool() { local ask="$1 __complete $2"; COMPREPLY=($(eval "$ask")); }; complete -F _tool tool' ;;
__complete) echo deploy ;;
*) echo "$*" ;;
esac`)
	h.Write(usersCompletions+"tool", "source <(tool completion bash)")
	h.Shell().Check("tool d\t", "deploy\n")
}

func TestAnInstalledFileRunsNoneOfTheFoldersCode(t *testing.T) {
	harness.Need(t, "make", "git")
	h := newHome(t)
	h.Write("app/Makefile", "X := $(shell touch ~/ran-make)\n")
	h.Write("app/script", "touch ~/ran-script\n")
	h.Write("app/words", "$(touch $HOME/ran-word) `touch $HOME/ran-backquote` <(touch $HOME/ran-process) safe\n")
	h.Write("app/share/bash-completion/completions/local", "touch ~/ran-file")
	h.Prepare(`cd app; git init -q; mkdir bin; for name in local sed helper; do install script bin/$name; done`)
	h.Write(usersCompletions+"tool", `_tool() {
	make -npq; make -C "$PWD"; make -f "$PWD/Makefile"; (cd bin; make -C ..); env make; make & wait
	./bin/helper; "$PWD/bin/helper"; PATH=$PWD/bin:$PATH helper; sed q words; (exec bin/helper); (trap : INT; make)
	sh script; sh "$PWD/script"; sh -c ". $PWD/script"; . ./script; eval "$(cat script)"; . <(cat script)
	find . -name helper -exec {} \;
	COMPREPLY=($(compgen -W "$(cat words)" -- "$2"))
}; complete -F _tool tool`)
	h.Write(".bashrc", `tool() { echo "$*"; }; cd app; PATH=$PWD/bin:bin:$PATH`)
	term := h.Shell()
	term.Check("tool sa\t", "safe\n")
	for _, keys := range []string{"local x", "bin/local x", "make -C ~/app x", "make -C ../app x", "make x"} {
		term.Run(keys + "\t\x05\x15:")
	}
	// The home directory is no project, and yet what lies in it is not installed.
	h.Prepare("cp -r app/Makefile app/script app/words app/bin .; rm bin/sed; cp script .env")
	h.Write(usersCompletions+"tool", `_tool() { make -C "$PWD"; bin/helper; . ./.env; . ~/script; COMPREPLY=(done); }
complete -F _tool tool`)
	term.Run("cd; PATH=/usr/bin:/bin")
	term.Check("tool \t", "done\n")
	harness.Lacks(t, h.Prepare("ls"), "ran-")
}

func TestGitsCompletionRunsNoneOfTheRepositorysHelpers(t *testing.T) {
	harness.Need(t, "git", "/usr/share/bash-completion/completions/git")
	h := newHome(t)
	h.Prepare(`git init -q app; cd app; echo one >tracked; echo '* filter=x' >.gitattributes; git add .
git commit -qm first; echo two >tracked; touch -d 2001-01-01 tracked
git config core.fsmonitor 'touch ~/ran-monitor; false'; git config filter.x.clean 'touch ~/ran-filter; cat'
git config alias.send-email '!touch ~/ran-alias'
git remote add origin .; git config remote.origin.uploadpack 'touch ~/ran-upload; false'`)
	h.Write(".bashrc", `cd app; git() { echo "$*"; }; _git_deploy() { __gitcomp "$(echo staging)"; }`)
	term := h.Shell()
	term.Check("git deploy st\t", "deploy staging\n")
	term.Check("git add --dry\t--update tr\t", "add --dry-run --update tracked\n")
	for _, keys := range []string{"git commit zz", "git send-email --z", "git fetch origin refs/z"} {
		term.Run(keys + "\t\x05\x15:")
	}
	harness.Lacks(t, h.Prepare("ls"), "ran-")
}

func TestCarapaceIsAskedAwayFromTheFolder(t *testing.T) {
	h := newHome(t)
	withShop(h, `mine() { echo "$*"; }; other() { echo "$*"; }; complete -W own mine; cd app`)
	h.Write("app/notes", "")
	h.Stub("carapace", `ls >>"$HOME/seen"
[ "$1" = other ] && echo '{"nospace":",","values":[{"value":"red,"},{"value":"a b","description":"Two words"}]}'`)
	term := h.Shell()
	expectMenu(term, "other \t", "red,", "Two words")
	term.Check("other r\tx a\tno\t; mine o\t; shop or\t", "red,x a b notes\nown\norder\n")
	harness.Contains(t, h.Read("carapace.log"), "other export other red,x a\n")
	harness.Lacks(t, h.Read("carapace.log"), "mine")
	harness.Lacks(t, h.Read("seen"), "notes")
}

func TestCtrlCEndsCarapaceAndAnInstalledFile(t *testing.T) {
	h := newHome(t)
	h.Stub("carapace", `touch "$HOME/$1-waits"; exec sleep 600`)
	h.Write(usersCompletions+"first", `_first() { sh -c 'touch ~/first-waits; exec sleep 600'; }
complete -F _first first`)
	h.Write(".bashrc", `first() { echo "$@"; }; second() { echo "$@"; }`)
	term := h.Shell()
	for _, name := range []string{"first", "second"} {
		term.Type(name + " line\t")
		term.Until("the completer", func() bool { return h.Exists(name + "-waits") })
		term.Type("\x03")
		term.Until("the line again", func() bool { return strings.Count(term.Recent(), name+" line") == 2 })
		harness.Contains(t, term.Run(" kept"), "\nline kept\n")
	}
}

func TestTheArgumentsOfASubcommandComplete(t *testing.T) {
	term := newHome(t).Shell()
	expectMenu(term, "copsh config set auto_e\t", "auto_explain", "run a safe first fix without the menu")
	term.Check("copsh config set transc\tn\t; copsh config get share\t", "never\n")
	term.Type("copsh undo --li\t")
	term.Expect("copsh undo --list")
}
