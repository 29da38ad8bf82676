package interp_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

// bash cannot judge this: it runs the trap with the redirection in force, and blocks for good.
func TestAHangupEndsAShellThatIsBlockedInAWrite(t *testing.T) {
	const script = `trap 'echo tidied' EXIT; mkfifo p; exec 3<>p
		(read -n1 -u3; kill -HUP $$) &
		printf %200000s x >&3; echo not reached`
	got := harness.NewHome(t).Run("", harness.Copsh, "-c", script)
	harness.Equal(t, "result", got, harness.Result{Stdout: "tidied\n", Status: 129})
}
