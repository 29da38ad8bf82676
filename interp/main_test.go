package interp_test

import (
	"os/exec"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/shell"
)

func TestMain(m *testing.M) { harness.Main(m, shell.Main) }

// judge returns the bash that results are compared with. Other releases differ from 5.2 in small ways.
func judge(t *testing.T) string {
	t.Helper()
	harness.Need(t, "bash")
	if version, _ := exec.Command("bash", "-c", "echo $BASH_VERSION").Output(); !strings.HasPrefix(string(version), "5.2.") {
		t.Skipf("the installed bash is %s, and not 5.2", version)
	}
	return "bash"
}
