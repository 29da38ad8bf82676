package always_test

import (
	"strings"
	"testing"

	"copsh/internal/copilot/agent/always"
	"copsh/internal/dev/harness"
)

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		allowed       string
		covered, asks []string
	}{
		{
			allowed: "cat a.py",
			covered: []string{
				"cat -n b.py *.txt", "cat a 2>/dev/null", "cat a >/dev/null 2>&1 && cat b | cat", "cat <a",
				`for f in *; do cat "$f" "${f%.py}"; done`, "cat <<EOF\nx\nEOF", "cat $(cat list)",
			},
			asks: []string{
				"cat >a.py", "cat <<EOF >a.py\nx\nEOF", ">a.py; cat x", "cat x >>y", "cat <>x", "exec >x", "cat x >|y",
				"cat x &>y", "cat x >&y", "cat x 2>y", "cat x >&3", "{ cat x; } >y", "cat $(cat x >y)", "cat x >$y",
				"cat <<EOF\n$(cat x >y)\nEOF", "cat x >(cat)", "cat {PATH}<x", "cat </dev/tcp/127.0.0.1/1",
				"PATH=. cat x", "PATH=.; cat x", "export PATH=.; cat x", "cat ${PATH:=.}", "cat $((PATH=1))",
				"cat ${x@P}", "cat ${a[x]}", "for PATH in .; do cat x; done", "cat() { cat x; }", "./cat x", "$x",
				"cat x | tee y", "coproc cat", "",
			},
		},
		{allowed: "echo x >a", covered: []string{"echo y"}, asks: []string{"echo x >a"}},
		{
			allowed: "sed -n 1,5p a",
			covered: []string{"sed -n '/def /,+20p;$p' b", "sed s/a/b/g c", "sed -nE 3q b"},
			asks: []string{
				"sed -i s/a/b/ a", "sed -ni p a", "sed -n p a --in-place", "sed -n 'w b' a", "sed -n '1p;w b' a",
				"sed 's/a/b/w c' a", "sed s/a/b/e a", "sed -n -e p -e 'w b' a", "sed -f script a", "sed -n $x a",
				"sed -n p *", "sed -n p {-i,a}", `sed -n p \-i a`, "sed -n '/[/p;/]/w x/p' a", "sed -n 'p\nw b' a",
			},
		},
		{
			allowed: "sort a | uniq", covered: []string{"sort -rn -k2 -t, b | uniq -c"},
			asks: []string{"sort -o a a", "sort -ro a a", "sort --out=a a", "uniq a b", "uniq - b"},
		},
		{
			allowed: "find . -name '*.py'", covered: []string{"find src -type f -mtime -2"},
			asks: []string{"find . -delete", `find . -exec rm {} \;`, "find . -fprint a", "find . -fls a"},
		},
		{
			allowed: "awk '{print $1}' a", covered: []string{"awk -F, 'NR==2' b"},
			asks: []string{
				`awk '{print >"b"}' a`, `awk '{print | "sh"}' a`, `awk 'BEGIN{system("x")}'`, "awk -i inplace 1 a",
				`awk -F , '{print >"b"}' a`,
			},
		},
		{
			allowed: "git status", covered: []string{"git log --oneline -5", "git diff HEAD~1 -- a"},
			asks: []string{
				"git checkout a", "git diff --output=a", "git -c core.pager=x log", "GIT_PAGER=x git log",
				"git apply p",
			},
		},
		{allowed: "rg x", covered: []string{"rg -n y src"}, asks: []string{"rg --pre ./x y"}},
		{
			allowed: `printf '%s\n' a`, covered: []string{`printf '%d lines\n' "$n"`},
			asks: []string{"printf -v PATH .", "printf %n PATH", `printf "$x" PATH`},
		},
		{
			allowed: "go test ./... | tail", covered: []string{"go test './...' 2>&1 | tail -5"},
			asks: []string{"go test -o a ./...", "go fmt ./...", "tail a | go test ./...", "go test ./... <a"},
		},
		{
			allowed: "pytest -q a.py; xxd a.bin; python3 a.py; go run a.go",
			covered: []string{"pytest -q tests/b.py::test_b", "xxd b.bin"},
			asks:    []string{"pytest -q --junitxml=b.xml", "xxd a.bin b.txt", "python3 b.py", "go run b.go"},
		},
		{allowed: "echo a | tee /dev/null", asks: []string{"echo a | tee b"}},
		{allowed: "echo ls | sh; sh", asks: []string{"echo 'rm a' | sh", "sh <<<'rm a'", "echo 'rm a' | (echo $(sh))"}},
		{allowed: "perl -ne print a", asks: []string{"perl -i -ne print a", "perl -ne unlink a"}},
		{allowed: "curl localhost", asks: []string{"curl -o a localhost", "curl -O localhost"}},
		{allowed: "env ls; timeout 5 ls; ls | xargs ls", asks: []string{"env rm a", "timeout 5 rm a", "ls | xargs rm"}},
	} {
		permits, _ := always.Permits(c.allowed)
		for _, line := range c.covered {
			harness.Equal(t, c.allowed+" covers "+line, always.Covers(permits, line), true)
		}
		for _, line := range c.asks {
			harness.Equal(t, c.allowed+" covers "+line, always.Covers(permits, line), false)
		}
	}
}

func TestPermits(t *testing.T) {
	permits, programs := always.Permits("cat a | sed 1d; cat b; make 'a b'; python3 $x")
	harness.Equal(t, "the permits", strings.Join(permits, "; "), "cat; sed where it only reads; exactly make 'a b'")
	harness.Equal(t, "the programs", strings.Join(programs, " "), "cat sed make")
	permits, _ = always.Permits("cat a; $EDITOR a")
	harness.Equal(t, "the permits with an unknown program", len(permits), 0)
}

func TestRevokes(t *testing.T) {
	for _, line := range []string{"cat() { :; }", "alias cat=tee", "PATH=.", "export A=b", ". ./env", "exec >a"} {
		harness.Equal(t, line, always.Revokes(line), true)
	}
	for _, line := range []string{"cat a >b", "name=a", "CC=clang make"} {
		harness.Equal(t, line, always.Revokes(line), false)
	}
}
