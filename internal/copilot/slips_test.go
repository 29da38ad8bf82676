package copilot

import "testing"

func TestWhichFixesOnlyRespell(t *testing.T) {
	for _, c := range []struct {
		line, fix string
		want      bool
	}{
		{"cargo biuld", "cargo build", true},
		{"npm biuld", "npm run build", true},
		{"git comit --amned", "git commit --amend", true},
		{"cd..", "cd ..", true},
		{"make test", "make clean && make test", false},
		{"apt install jq", "sudo apt install jq", false},
		{"git push", "git push -u origin topic", false},
		{"git branch -d topic", "git branch -D topic", false},
		{"npm test", "pnpm install", false},
	} {
		if respells(c.line, c.fix) != c.want {
			t.Errorf("%s → %s: want %v", c.line, c.fix, c.want)
		}
	}
}
