package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Slow skips a test under go test -short. It is for a test that takes more than about half a second, of a feature that
// a quicker test also covers.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("left out by -short to save time; run go test without it to include this")
	}
}

// Sample is Slow for the cases of a large table: under -short, only the first of every n cases runs.
func Sample(t testing.TB, index, n int) {
	t.Helper()
	if index%n != 0 {
		Slow(t)
	}
}

// IsEnduranceRun reports whether ENDURANCE is set, as it is in CI. Soak tests run only then, and generated suites
// are then at their full size.
func IsEnduranceRun() bool { return os.Getenv("ENDURANCE") != "" }

// Endurance skips a test unless this is an endurance run.
func Endurance(t testing.TB) {
	t.Helper()
	if !IsEnduranceRun() {
		t.Skip("an endurance test, which is left to CI; set ENDURANCE=1 to run it")
	}
}

// Need skips a test unless the tools are installed. Each is the name of a program, or the absolute path of any file.
// If REQUIRE_TOOLS is set, as it is in CI, a missing tool fails the test instead.
func Need(t testing.TB, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if isInstalled(tool) {
			continue
		}
		if os.Getenv("REQUIRE_TOOLS") != "" {
			t.Fatalf("%s is not installed", tool)
		}
		t.Skipf("%s is not installed", tool)
	}
}

func isInstalled(tool string) bool {
	if filepath.IsAbs(tool) {
		_, err := os.Stat(tool)
		return err == nil
	}
	_, err := exec.LookPath(tool)
	return err == nil
}

// NeedBash is for a test that compares copsh with bash. It skips the test unless the installed bash is 5.2, the release
// that copsh follows, since other releases differ in small ways.
func NeedBash(t testing.TB) {
	t.Helper()
	Need(t, "bash")
	if !strings.HasPrefix(bashVersion(), "5.2.") {
		t.Skipf("this test compares copsh with bash 5.2, but the installed bash is %s", bashVersion())
	}
}

var bashVersion = sync.OnceValue(func() string {
	output, _ := exec.Command("bash", "-c", "echo $BASH_VERSION").Output()
	return strings.TrimSpace(string(output))
})
