package shell_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

func TestTabListsScriptsWithTheirBodiesAndNoSecret(t *testing.T) {
	h := newHome(t)
	h.Stub("npm", `printf '<%s>' "$@"; echo`)
	h.Write("shop/package.json", `{"scripts": {
		"dev": "vite --open", "deploy": "DB_PASSWORD=hunter2hunter2 ship \u001b[2J\nnow", "it's; odd": "x"
	}}`)
	term := h.Shell()
	term.Type("npm --prefix ~/shop run \t")
	term.Expect("vite --open", "DB_PASSWORD=[masked-secret] ship now")
	harness.Lacks(t, term.Raw(), "hunter2", "\x1b[2J")
	term.Check("\x15dir=shop", "")
	term.Check(`npm --prefix "$dir" run it`+"\t", "<--prefix><shop><run><it's; odd>\n")
}

func TestThePluginsSettingChoosesTheCompletions(t *testing.T) {
	h := newHome(t)
	h.Stub("pnpm", `printf '<%s>' "$@"; echo`)
	h.Write("package.json", `{"scripts": {"zebra-script": "x"}}`)
	h.Write("zebra-file", "")
	term := h.Shell()
	term.Check("pnpm run zeb\t", "<run><zebra-script>\n")
	term.Run("export COPSH_PLUGINS=git")
	term.Check("pnpm run zeb\t", "<run><zebra-file>\n")
}

func TestTabCompletesValuesOfOptionsAndHostsAfterAUser(t *testing.T) {
	h := newHome(t)
	for _, program := range []string{"kubectl", "scp"} {
		h.Stub(program, `printf '<%s>' "$@"; echo`)
	}
	h.Write(".kube/config", `contexts: [{name: "arn:aws:eks/shop"}, {name: kind-dev}]`)
	h.Write(".ssh/config", "Host webserver\n")
	term := h.Shell()
	term.Check("kubectl --context=ki\t", "<--context=kind-dev>\n")
	term.Check("kubectl --context=arn:a\t", "<--context=arn:aws:eks/shop>\n")
	term.Check("scp a ann@webs\tb", "<a><ann@webserver:b>\n")
}

func TestAPluginsUsualSubcommandsGiveWayToACompletionFile(t *testing.T) {
	h := newHome(t)
	for _, program := range []string{"gcloud", "az"} {
		h.Stub(program, `printf '<%s>' "$@"; echo`)
	}
	h.Write("share/bash-completion/completions/az", "complete -W logistics az\n")
	h.Setenv("XDG_DATA_DIRS=" + h.Dir + "/share")
	term := h.Shell()
	term.Run("mkdir work; cd work")
	term.Check("gcloud compu\t", "<compute>\n")
	term.Check("az logi\t", "<logistics>\n")
}

// The later lines have no answer among the project's names, so that every other source is asked too.
func TestTabRunsNothingOfAHostileProject(t *testing.T) {
	harness.Need(t, "git", "make")
	h := newHome(t)
	h.Write("Makefile", "$(shell touch ~/ran)\nX != touch ~/ran\ninclude made.mk\nmade.mk:\n\t+touch ~/ran\nzebra:\n")
	h.Write("package.json", `{"scripts": {"$(touch ran)": "x", "prezebra": "touch ran", "zebra": "touch ran"}}`)
	h.Prepare(`git init -q -b zebra; git add Makefile package.json
		git -c user.name=a -c user.email=a@example.test commit -qm first
		git branch '$(touch${IFS}ran)'; echo >>package.json; echo '* filter=x diff=x' >.gitattributes
		for key in core.fsmonitor core.pager filter.x.clean diff.x.textconv core.sshCommand; do
			git config $key 'touch ~/ran; false'
		done
		git config alias.zap '!touch ~/ran'; git remote add origin box:shop`)
	// The lines are never run: Ctrl-A and w make each one print itself.
	term := h.Shell()
	term.Run(`w() { printf '<%s>' "$@"; echo; }`)
	for _, c := range []struct{ keys, words string }{
		{"make zeb\t", "<make><zebra>"},
		{"npm run zeb\t", "<npm><run><zebra>"},
		{"npm run \\$\t", "<npm><run><$(touch ran)>"},
		{"git switch \\$\t", "<git><switch><$(touch${IFS}ran)>"},
		{"git add pack\t", "<git><add><package.json>"},
		{"git za\t", "<git><zap>"},
		{"git zap qqq\t", "<git><zap><qqq>"},
		{"git rm qqq\t", "<git><rm><qqq>"},
		{"git mv qqq\t", "<git><mv><qqq>"},
		{"git clean qqq\t", "<git><clean><qqq>"},
		{"git status qqq\t", "<git><status><qqq>"},
		{"git pull origin qqq\t", "<git><pull><origin><qqq>"},
		{"make qqq\t", "<make><qqq>"},
		{"make -C '${a[$(touch ran)]}' qqq\t", "<make><-C><${a[$(touch ran)]}><qqq>"},
	} {
		term.Check(c.keys+"\x01w ", c.words+"\n")
		if h.Exists("ran") {
			t.Fatalf("%q ran the project's code", c.keys)
		}
	}
}
