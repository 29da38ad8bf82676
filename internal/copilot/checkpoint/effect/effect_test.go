package effect_test

import (
	"strings"
	"testing"

	"copsh/internal/copilot/checkpoint/effect"
	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
)

// describe gives the paths that a line may lose, with ** for the whole tree, and then what cannot be undone.
func describe(line, dir string) string {
	found := effect.Of(cmdline.Words(line), dir, func() []string { return []string{"HOME=" + dir} })
	var words []string
	for _, target := range found.Targets {
		if target.WholeTree {
			words = append(words, "**")
		} else if !target.OnlyCreates {
			words = append(words, strings.TrimPrefix(target.Path, dir+"/"))
		}
	}
	return strings.Join(append(words, found.Irreversible...), " ")
}

func TestWhatACommandMayLose(t *testing.T) {
	dir := t.TempDir()
	for line, want := range map[string]string{
		"rm -f -- -a b":                     "-a b",
		"sudo -u me nice -n 5 /bin/rm a":    "a",
		"env -C sub rm a":                   "sub/a",
		"mv -t . x/a":                       "./a x/a",
		"mv --backup --suffix .old a b":     "b b.old a",
		"cp --parents x/a .":                "./x/a",
		"gsed -n -e p --in-place=.bak a":    "a a.bak",
		"gsed -i s/a/b/ a b":                "a b",
		"truncate --size 0 a":               "a",
		"find a b -name x -delete":          "a b",
		"xargs -0 rm -f":                    "**",
		"git -C sub checkout main -- a":     "sub/a git checkout (HEAD and the index)",
		"git restore --source HEAD~ a":      "a",
		"git restore '*.go'":                "**",
		"git -c a=b reset --hard":           "** git reset (HEAD and the index)",
		"git stash drop":                    "git stash drop",
		"git push https://me:pw@host/x":     "git push",
		"npm publish --otp 123":             "npm publish",
		"psql -c 'drop table a'":            "psql (changes to a database)",
		"git checkout main":                 "git checkout (HEAD and the index)",
		"git restore --staged a":            "git restore (the index)",
		"git rm --cached a":                 "git rm (the index)",
		"git clean -nd":                     "",
		"git push --dry-run":                "",
		"sed -n s/i/j/p a":                  "",
		"tee -a log":                        "",
		"ln -s a b":                         "",
		"find . -exec grep -l rm '{}' +":    "",
		"xargs grep rm":                     "",
		"echo rm a":                         "",
		"npm test":                          "",
		"find . -exec":                      "",
		"git -C":                            "",
		"xargs xargs xargs xargs xargs cat": "",
	} {
		harness.Equal(t, line, describe(line, dir), want)
	}
}
