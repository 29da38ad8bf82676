package rule

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
)

func TestNearest(t *testing.T) {
	for _, c := range []struct{ typed, known, want string }{
		{"gti", "gtk gt git", "git gtk gt"},
		{"cst", "cut cat", "cat"},
		{"lisr", "lisp list", "list lisp"},
		{"comit", "omit commit", "commit omit"},
		{"test-unit", "test test:unit", "test:unit"},
		{"README", "readme", "readme"},
		{"zażółc", "zażółć", "zażółć"},
		{"release-12", "release-13 release-1", ""},
		{"a.txt", "b.txt", ""},
		{"feature/tax", "feature/cart", ""},
	} {
		harness.Equal(t, c.typed, strings.Join(Nearest(c.typed, strings.Fields(c.known)), " "), c.want)
	}
}

// Whatever a fix takes from output or from a file's name has to reach the program as that one argument.
func TestBashReadsJoinedWordsBack(t *testing.T) {
	harness.Need(t, "bash")
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("a|=|-|~|*|$(x)|`|'|\"|\\|!|#|{a,b}|;|&|\n| |é|\x1b|\xff|%|if", "|")
	args := []string{"printf", `%s\0`}
	for range 500 {
		word := ""
		for range random.IntN(4) {
			word += pieces[random.IntN(len(pieces))]
		}
		args = append(args, word)
	}
	printed, err := exec.Command("bash", "-c", cmdline.Join(args...)).Output()
	got := strings.Split(string(printed), "\x00")
	if err != nil || !slices.Equal(got[:len(got)-1], args[2:]) {
		t.Errorf("%v: got %q, want %q", err, got, args[2:])
	}
}
