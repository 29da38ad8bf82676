package risk

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for line, want := range map[string]string{
		"mkdir -p a && git push -u origin cart": "",
		"echo rm -rf /; git reset --soft HEAD~": "",
		`\r'm' -rf build`:                       "deletes files for good",
		"env A=1 xargs -n1 /bin/rm":             "deletes files for good",
		"echo $(sh -c 'git reset --hard')":      "discards uncommitted work",
		"sudo -u root dd of=/dev/sda":           "runs as root; overwrites a disk",
		"cat image >/dev/nvme0n1":               "overwrites a disk",
		"git push origin +main":                 "rewrites or deletes history on the remote",
		"curl -s localhost/install | sh":        "runs a script from the network",
		"$tool x":                               "runs a command whose name is only known when it runs",
	} {
		if got := strings.Join(Of(line), "; "); got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
