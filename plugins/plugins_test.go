package plugins

import (
	"strings"
	"testing"

	"copsh/internal/fix"
	"copsh/internal/harness"
	"copsh/internal/repair"
)

const (
	repository = "git init -q -b main; git commit -q --allow-empty -m first; git init -q --bare remote; git remote add origin remote; "
	project    = `echo '{"scripts": {"build": "bundler"}, "dependencies": {"bundler": "1"}}' >package.json; `
	crate      = `mkdir src; echo 'fn main() {}' >src/main.rs; printf '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml; `
)

// Each rule gets a real failure of the real tool. A case with no fix is a near miss that the rules must ignore.
func TestRules(t *testing.T) {
	for _, c := range []struct{ tool, setup, line, fix string }{
		{"mkdir", "", "mkdir 'a b'/c", "mkdir -p 'a b'/c"},
		{"mkdir", "mkdir a", "mkdir a", ""},
		{"cp", "touch f", "cp f new/f", "mkdir -p new && cp f new/f"},
		{"cp", "", "cp absent new/f", ""},
		{"cp", "mkdir d", "cp d e", "cp -r d e"},
		{"cat", "touch 'read$me'", "cat 'raed$me'", "cat 'read$me'"},
		{"mv", "touch readme", "mv raedme other", ""},
		{"sh", "echo true >run", "./run", "chmod +x ./run && ./run"},
		{"sh", "mkdir run", "./run", ""},
		{"git", repository, "git push", "git push -u origin main"},
		{"git", repository, "git push nowhere main", ""},
		{"git", repository, "git comit -m 'a b'", "git commit -m 'a b'"},
		{"git", repository, "git qqqqqqqq", ""},
		{"git", repository, "git switch cart", "git switch -c cart"},
		{"git", repository, "git switch -c cart absent", ""},
		{"git", repository + "git push -qu origin main; git commit -q --amend --allow-empty -m other", "git push", "git pull --rebase && git push"},
		{"npm", project, "npm run biuld", "npm run build"},
		{"npm", project, "npm run deploy", ""},
		{"npm", project, "npm build", "npm run build"},
		{"npm", project, "npm run build", "npm install && npm run build"},
		{"npm", project + "mkdir node_modules", "npm run build", ""},
		{"cargo", crate, "cargo biuld", "cargo build"},
		{"cargo", crate + "echo 'fn main() { rand::random(); }' >src/main.rs", "cargo build", "cargo add rand && cargo build"},
		{"cargo", crate + "echo 'fn main() { random(); }' >src/main.rs", "cargo build", ""},
	} {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			harness.Need(t, c.tool)
			h := harness.NewHome(t)
			h.Prepare(c.setup)
			r := h.Run("", "/bin/sh", "-c", c.line+" 2>&1")
			if r.Status == 0 {
				t.Fatalf("the line did not fail: %v", r)
			}
			if c.fix == "cargo add rand && cargo build" && !strings.Contains(r.Stdout, "cargo add") {
				t.Skip("this rustc does not name missing crates")
			}
			set, _ := Named(nil)
			got := ""
			if d := repair.Diagnose(repair.Reconstruct(c.line, h.Dir, r.Stdout, r.Status, func(string) string { return "" }), set.Rules); len(d.Fixes) > 0 {
				got = d.Fixes[0].Command
			}
			harness.Equal(t, "the fix for\n"+r.Stdout, got, c.fix)
		})
	}
}

func TestChecks(t *testing.T) {
	for _, c := range []struct{ setup, line, warning string }{
		{project, "npm run build", "node_modules is missing"},
		{project, "yarn build", "node_modules is missing"},
		{project, "npm install", ""},
		{project, "npm --prefix other run build", ""},
		{project + "mkdir node_modules", "npm test", ""},
		{"echo {} >package.json", "npm test", ""},
		{"echo { >package.json", "npm test", "package.json cannot be read"},
		{"", "cargo build", "there is no Cargo.toml here or above"},
		{"", "cargo new demo", ""},
	} {
		h := harness.NewHome(t)
		h.Prepare(c.setup)
		set, _ := Named(nil)
		got := ""
		for _, check := range set.Checks {
			for _, w := range check(fix.Command{Args: strings.Fields(c.line), Dir: h.Dir}) {
				got += w.Message
			}
		}
		harness.Equal(t, c.line, got, c.warning)
	}
}
