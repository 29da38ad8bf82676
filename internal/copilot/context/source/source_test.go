package source

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// madeUpSecrets are a value on the line after its name, and one of several lines.
var madeUpSecrets = regexp.MustCompile(`(NAME OF A SECRET\n).*|(?s:<<.*?>>)`)

func mask(text string) string { return madeUpSecrets.ReplaceAllString(text, "${1}[hidden]") }

func excerptsIn(root, output string) string {
	return Excerpts(cmdline.Command{Dir: workdir.Dir(root)}, output, root, mask)
}

func TestWhatMayNotBeSentIsNeitherAPlaceNorADefinition(t *testing.T) {
	const private = "export function leak() { return 'private' }\n"
	outside := t.TempDir()
	root := filepath.Join(outside, "shop")
	write(t, outside, map[string]string{"outside.js": private, "shop-2/a.js": private})
	write(t, root, map[string]string{
		".hidden.js": private, ".config/a.js": private, "node_modules/a/index.js": private, "vendor/a.js": private,
		"venv/lib/site-packages/a.js": private, "app/.env": private, "secrets.yml": private, "a.pem": private,
		"binary.js": private + "\x00", "huge.js": private + strings.Repeat("\n", maxFileBytes),
		"key.js": private + "-----BEGIN RSA PRIVATE KEY-----\n", "fine.js": private, ".github/fine.js": private,
	})
	links := map[string]string{"out.js": "../outside.js", "up": "..", "env.js": "app/.env", "zero.js": "/dev/zero"}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Mkfifo(filepath.Join(root, "fifo.js"), 0o600); err != nil {
		t.Fatal(err)
	}
	isSent := func(path string) (asPlace, asDefinition bool) {
		write(t, root, map[string]string{"a.test.js": "import {leak} from './" + path + "'\nleak()\n"})
		return strings.Contains(excerptsIn(root, path+":1: error\n"+root+"/"+path+":1: error"), "private"),
			strings.Contains(excerptsIn(root, "a.test.js:2: error"), "private")
	}
	for _, path := range []string{
		"../outside.js", "../shop-2/a.js", ".hidden.js", ".config/a.js", "node_modules/a/index.js", "vendor/a.js",
		"venv/lib/site-packages/a.js", "app/.env", "secrets.yml", "a.pem", "binary.js", "huge.js", "key.js", "out.js",
		"up/outside.js", "env.js", "zero.js", "fifo.js", "fifo.js/a.js",
	} {
		harness.Equal(t, "whether "+path+" is sent", fmt.Sprint(isSent(path)), "false false")
	}
	for _, path := range []string{"fine.js", ".github/fine.js", "up/shop/fine.js"} {
		harness.Equal(t, "whether "+path+" is sent", fmt.Sprint(isSent(path)), "true true")
	}
}

func TestALineMayNameManyPlaces(t *testing.T) {
	root := t.TempDir()
	write(t, root, map[string]string{"a b.js": "first\n", "c%20.py": "second\n"})
	url := "file://" + root + "/a%20b.js"
	text := excerptsIn(root, strings.Repeat("missing.js:1 ", 10)+"("+url+`:1:1) File "c%20.py", line 1`)
	harness.Contains(t, text, "first", "second")
}

func TestAHomeIsNotSearched(t *testing.T) {
	home := t.TempDir()
	write(t, home, map[string]string{"work/other/main.c": "int private;\n"})
	c := cmdline.Command{Dir: workdir.Dir(home), Env: []string{"HOME=" + home}}
	harness.Equal(t, "in a home", Excerpts(c, "main.c:1: error", home, mask), "")
	harness.Contains(t, excerptsIn(home, "main.c:1: error"), "work/other/main.c, around line 1:")
}

func TestLinesAreMaskedTogetherAndKeepTheirNumbers(t *testing.T) {
	root := t.TempDir()
	write(t, root, map[string]string{
		"next.txt":  "NAME OF A SECRET\nprivate\n3\n4\n5\nsix\n",
		"lines.txt": "one\n<<private\nprivate\nprivate>>\nfive\n\x1b[31msix\n",
	})
	harness.Contains(t, excerptsIn(root, "next.txt:6"), "line 6:\n   2  [hidden]\n", "   6  six\n")
	text := excerptsIn(root, "lines.txt:3")
	harness.Contains(t, text, "   1  one\n", "   5  five\n   6  six\n")
	harness.Lacks(t, text+excerptsIn(root, "lines.txt:7"), "private")
}

func TestMuchCodeIsCutToFit(t *testing.T) {
	files := map[string]string{"test_all.py": "from lib import *\ndef test_all():\n"}
	for n := range 200 {
		files["test_all.py"] += fmt.Sprintf("    assert f%d() == '%s'\n", n, strings.Repeat("x", 170))
		files["lib.py"] += fmt.Sprintf("def f%d():\n    return %[1]d\n\n\n", n)
	}
	root := t.TempDir()
	write(t, root, files)
	for _, n := range []int{0, 100, 199} {
		text := excerptsIn(root, fmt.Sprintf("test_all.py:%d: AssertionError", n+3))
		harness.Contains(t, text, fmt.Sprintf("assert f%d()", n), fmt.Sprintf("def f%d()", n))
		checkForm(t, text, files)
	}
}

// largeProject has a test for Python, Java and C, among some other files.
func largeProject(t testing.TB, others int) (root string, outputs map[string]string) {
	files := map[string]string{
		"zoo/tests/test_cart.py": "from shop.cart import total\ndef test_total():\n    assert total() == 3\n",
		"zoo/src/shop/cart.py":   "def total():\n    return 'wrong'\n",
		"zoo/tests/cart_test.c":  "int main(void) {\n    assert(total() == 3);\n}\n",
		"zoo/src/sums.c":         "int total(void) {\n    return wrong;\n}\n",

		"zoo/src/test/java/a/CartTest.java": "package a;\nclass CartTest {\n  void adds() { new Cart().total(); }\n}\n",
		"zoo/src/main/java/a/Cart.java":     "package a;\nclass Cart {\n  int total() { return wrong; }\n}\n",
	}
	for i := range others {
		files[fmt.Sprintf("area%d/part%d/file%d.c", i/2500, i/50%50, i%50)] = "int other;\n"
	}
	root = t.TempDir()
	write(t, root, files)
	return root, map[string]string{
		"python": "zoo/tests/test_cart.py:3: AssertionError",
		"c":      "t: zoo/tests/cart_test.c:2: main: Assertion failed.",
		"java":   "\tat a.CartTest.adds(CartTest.java:3)",
	}
}

func TestDefinitionsAreFoundInAProjectTooLargeToSearch(t *testing.T) {
	harness.Slow(t)
	root, outputs := largeProject(t, 2*maxListed)
	for _, output := range outputs {
		harness.Contains(t, excerptsIn(root, output), "wrong")
	}
}

func BenchmarkExcerpts(b *testing.B) {
	var masker secret.Masker
	measure := func(name, root, output string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Excerpts(cmdline.Command{Dir: workdir.Dir(root)}, output, root, masker.Mask)
			}
		})
	}
	own, _ := filepath.Abs("../../../..")
	measure("this project", own, "    tools_test.go:100: wrong\nFAIL\tcopsh/internal/copilot/context/source\t0.1s\n")
	root, outputs := largeProject(b, 100_000)
	for language, output := range outputs {
		measure("100000 files/"+language, root, output)
	}
}

func FuzzExcerpts(f *testing.F) {
	f.Add("test_a.py:2: x", "def test_a(b):\n    assert c.d('e') == F\n")
	f.Add("\tat a.b(Test.java:1)\nFAIL\ta\t1s", "import a.;\n/* class A {")
	f.Add("a_test.go:1:\na_test.rs:1\n", "fn a<'a>() { \"\\")
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, output, code string) {
		for _, name := range []string{"test_a.py", "Test.java", "a_test.go", "a_test.rs", "a.test.js", "test.c"} {
			write(t, root, map[string]string{name: code})
			text := excerptsIn(root, output+"\n"+name+":1:\n"+name+":2:")
			harness.Equal(t, "whether it fits", len([]rune(text)) <= maxChars, true)
		}
	})
}
