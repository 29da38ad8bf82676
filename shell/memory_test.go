package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// mendWithModel has the model's fix for the last line chosen and run.
func mendWithModel(term *harness.Terminal, offered string) string {
	term.Choose(askModel)
	term.Choose(offered)
	return term.Prompt()
}

func TestAVerifiedFixIsOfferedAgain(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy",
		`[ -e ready ] || { echo "$(date +%FT%T.%N) [$$] stale state in $(mktemp -u)/x: ${WHY-lock}"; exit 1; }`)
	model := h.Model("```sh\ntouch ready\n```\n")
	term := h.Shell()
	term.Type("deploy\r")
	harness.Contains(t, mendWithModel(term, "touch ready && deploy"), "✓ fixed")

	h.Prepare("rm ready")
	term = h.Shell()
	term.Type("deploy\r")
	term.Expect("1  touch ready && deploy  ✓ worked before", "Cancel")
	term.Type("\r")
	term.Prompt()
	harness.Equal(t, "requests", len(model.Requests()), 1)
	harness.Contains(t, term.Run("copsh errors"), "deploy  (2 times)", "→ touch ready && deploy  ✓")
	harness.Contains(t, term.Run("copsh errors show 1"), "Exit     1", "stale state in")

	for _, line := range []string{
		"export WHY=quota; deploy", "unset WHY; COPSH_USE_CACHE=no; deploy",
		"COPSH_USE_CACHE=; copsh errors clear; deploy",
	} {
		harness.Lacks(t, fail(term, line), "touch ready")
	}
}

func TestASavedFixThatFailsIsForgotten(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy", `[ -e ready ] && [ ! -e broken ] || { echo stale; exit 1; }`)
	h.Model("```sh\ntouch ready\n```\n")
	term := h.Shell()
	term.Type("deploy\r")
	mendWithModel(term, "touch ready && deploy")
	term.Type(": >broken; deploy\r")
	term.Expect("worked before", "Cancel")
	term.Type("1\r")
	harness.Contains(t, term.Prompt(), "type 1 to ask")
	harness.Lacks(t, term.Run("copsh errors"), "touch ready")
}

func TestSecretsAndPrivateLinesAreNotStored(t *testing.T) {
	h := newHome(t)
	h.Write(".env", "PIN=plum-4471-otter\n")
	h.Setenv("SHOP_TOKEN=hazel-9920-crane", "HISTCONTROL=ignorespace")
	h.Stub("upload", `cat .env; echo "denied for $SHOP_TOKEN $1"; exit 1`)
	term := h.Shell()
	for _, line := range []string{
		`upload "$SHOP_TOKEN"`, " upload unlisted", "true $SHOP_TOKEN; env true $SHOP_TOKEN; upload",
	} {
		fail(term, line)
	}
	stored := h.Prepare("cat .local/state/copsh/*")
	harness.Contains(t, stored, "denied for $SHOP_TOKEN")
	for _, secret := range []string{"plum-4471-otter", "hazel-9920-crane", "unlisted"} {
		harness.Equal(t, secret+" is stored", strings.Contains(stored, secret), false)
	}
}

func TestWhatHasChangedSinceACommandPassed(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Prepare("mkdir shop; cd shop; git init -q; echo {} >package.json; git commit -q --allow-empty -m first")
	h.Stub("node", `[ "$1" = --version ] && echo v18.1.0; exit 0`)
	term := h.Shell()
	term.Run("cd shop; node app.js")
	h.Stub("node", `[ "$1" = --version ] && echo v20.22.0`)
	h.Prepare("cd shop; echo >package-lock.json; echo >>package.json; git commit -q --allow-empty -m second; " +
		"git pack-refs --all")
	term.Run("export VIRTUAL_ENV=/opt/env")
	term.Resize(250, 24)
	term.Type("node app.js\r")
	term.Expect("since it last passed here: node went from 18.1.0 to 20.22.0",
		"the active environment went from none to /opt/env", " to "+h.Prepare("git -C shop rev-parse HEAD")[:7],
		"package-lock.json is new; package.json has changed")
}
