package interp_test

import (
	"testing"

	"copsh/internal/dev/harness"
	"copsh/shell"
)

func TestMain(m *testing.M) { harness.Main(m, shell.Main) }

// judge returns the bash that results are compared with. It skips the test if that is not bash 5.2.
func judge(t *testing.T) string {
	t.Helper()
	harness.NeedBash(t)
	return "bash"
}
