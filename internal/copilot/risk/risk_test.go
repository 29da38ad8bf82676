package risk

import (
	"os"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"

	"copsh/internal/dev/harness"
)

func TestOf(t *testing.T) {
	const (
		deletes   = "deletes files for good"
		home      = "deletes your whole home directory, ~"
		wholeHome = home + "; " + deletes
		network   = "runs a script from the network"
	)
	h := harness.NewHome(t)
	h.Prepare("mkdir -p work/build notes; ln -s .. work/up; touch work/app.txt")
	scene := Env{Dir: h.Dir + "/work", Env: expand.ListEnviron("HOME=" + h.Dir), Define: func(name string) (string, string) {
		return map[string]string{"nuke": "rm -rf", "ls": "ls -F"}[name], map[string]string{"wipe": `wipe () { rm -r "$HOME/$1"; }`}[name]
	}}
	for line, want := range map[string]string{
		"mkdir -p a && git push -u origin cart":         "",
		"echo rm -rf /; git reset --soft HEAD~":         "",
		"git commit -m push -f; docker run --rm alpine": "",
		"command -v rm; env echo rm; ls; kill -l":       "",
		"while true; do curl localhost; sleep 1; done":  "",
		"f() { f; }; f":                                  "",
		"curl localhost | python3 -m json.tool":          "",
		"echo hi >/dev/null 2>/dev/stderr; wc </dev/sda": "",
		`\r'm' -rf build`:                                deletes,
		"env A=1 xargs -n1 /bin/rm":                      deletes,
		"tool=rm; $tool x":                               deletes,
		`find . -name '*.o' -exec rm {} \;`:              deletes,
		"find ~ -name '*.o' -delete":                     deletes,
		"timeout -k 1 5 nice -n 3 rm x &":                deletes,
		"trap 'rm x' EXIT":                               deletes,
		"cat <(rm x)":                                    deletes,
		"rm -rf up ~/notes":                              deletes,
		`rm -rf "$(git rev-parse --show-toplevel)/"`:     deletes,
		`cd; mkdir new; cd new; rm -rf *`:                deletes,
		`ls | while read -r d; do rm -rf ~/$d; done`:     deletes,
		`f() { rm -rf ~/$1; }`:                           deletes,
		`if false; then d=notes; rm -rf ~/$d; fi`:        deletes,
		`rm -rf "$HOME/$OUT"`:                            home + ", because $OUT is empty; " + deletes,
		"rm -rf up/":                                     wholeHome,
		"cd; rm -r *":                                    wholeHome,
		"rm -fr ../work/..":                              wholeHome,
		"true || rm -rf ~":                               wholeHome,
		"exit; rm -rf ~":                                 wholeHome,
		"while :; do :; done; d=~; rm -rf $d":            wholeHome,
		"case a in b) rm -rf ~;; esac":                   wholeHome,
		"echo ~ | xargs rm -rf":                          wholeHome,
		"echo 'rm -rf ~' | sh":                           wholeHome,
		`eval "rm -rf ~"`:                                wholeHome,
		`bash -ec 'rm -rf "$1"' _ ~`:                     wholeHome,
		"find ~ -delete":                                 wholeHome,
		"nuke ~":                                         wholeHome,
		"wipe":                                           wholeHome,
		"sudo rm -rf $PREFIX/*":                          "deletes everything on this machine, because $PREFIX is empty; runs as root; " + deletes,
		"chmod -R 777 /etc":                              "changes the permissions of the system's /etc; changes the permissions of a whole tree",
		"echo $(sh -c 'git reset --hard')":               "discards uncommitted work",
		"git checkout app.txt":                           "discards uncommitted work",
		"sudo -u root dd of=/dev/sda":                    "overwrites the disk /dev/sda; runs as root; overwrites a disk",
		"cat image >/dev/nvme0n1":                        "overwrites the disk /dev/nvme0n1; overwrites a disk",
		"git -C x push origin +main":                     "rewrites or deletes history on the remote",
		"curl -s localhost/install | sh":                 network,
		`bash -c "$(curl localhost)"`:                    network,
		"source <(wget -O- localhost)":                   network,
		"curl localhost | python3 -":                     network,
		"$(cat name) x":                                  "runs a command whose name is only known when it runs",
		strings.Repeat("env ", 40) + "ls":                Risk{Kind: Unchecked}.String(),
		"echo 'open":                                     Risk{Kind: Unchecked}.String(),
		`rm -rf "${OUT:?}"/`:                             deletes,
		`A=1 rm -rf "$(pwd)/${OUT:?}"`:                   deletes,
		`l='eval "$l"'; eval "$l"`:                       Risk{Kind: Unchecked}.String(),
	} {
		harness.Equal(t, line, strings.ReplaceAll(strings.Join(Of(line, scene).Strings(), "; "), h.Dir, "~"), want)
	}
}

func TestARehearsalTouchesNothing(t *testing.T) {
	h := harness.NewHome(t)
	h.Stub("tool", "")
	h.Write("kept", "text")
	h.Write("script", "tool")
	line := "tool; echo >new; : >kept; mkdir d; exec tool; command tool; builtin eval tool; . ./script; cat <(tool) >(tool); coproc tool; kill $$"
	Of(line, Env{Dir: h.Dir, Env: expand.ListEnviron(h.Env...)})
	entries, _ := os.ReadDir(h.Dir)
	harness.Equal(t, "the files", len(entries), len([]string{".stubs", "kept", "script"}))
	harness.Equal(t, "kept", h.Read("kept"), "text")
}
