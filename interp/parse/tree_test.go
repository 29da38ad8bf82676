package parse

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// disputed are texts that either bash or mvdan's parser alone accepts.
var disputed = []string{
	"! ! true", "! ! ! a | b", "!", "a; ! ; b", "time ! a", "time -p ! a b",
	"a[0]=(b c)", "a[1]=2 b c", "a=(1 2) b", "eval x=(a $b)", "a=([b c]=d)", "a=([b c] d)", "a[b c]=d",
	"function f ( a )", "'f'() { a; }", "function $f { a; }", "for 'i' in a; do b; done", "for i\n{ a; }",
	">f if a", "2>&1 [[ a", "let", "let 1 +", "declare a+b=c", "export a-b=c d[",
	"((a) )", "echo $((a) | b)", "echo $((1 +))", "((1 2))", "echo $[1 +]", "for ((a b; c d; )); do e; done",
	"echo ${}", "echo ${a b}", "echo ${a[1 2]}", "echo ${a:1 2}", "echo ${a~}", "echo ${!-a}", "echo ${ a}",
	"echo `if`", "echo `! ! a`", "echo @(a')'b)", "[[ a =~ (\"b\" c) ]]",
	"cat <<A\n$(\nA", "cat <<$A\nb\n$A", "a=$(cat <<A\nb\nA)", "echo \xff", "a &\\\n& b",
	">/dev/null if $(echo `one two\nif`)", "declare -A a=([$(b <<A\nc\nA\n) d]=e)",

	"in", "f() a", "time && a", "a >1>b",
}

// agreed are texts on which the two agree, but which this package rewrites or reads in several units.
var agreed = []string{
	"", "# a", "a\n\nb c\n", "a 'b\nc'; d\ne", "let a=1 b++", "a | time b", "echo a\\\nb c",
	"echo `a \\`b c\\` \\$d` e",
	"cat <<A; b\nc $d $(e f)\nA\ng", "cat <<-A <<'B'\n\t$(a\n\tb)\n\tA\n$(c)\nB\n", "cat <<A\nopen $a", "cat <<A\nA",
	"echo é\r 'a\rb' \U0010FE41", "f() { a; } && b", "ls @(a|b) !(c)", "!(a b)",
	"coproc a b=1 c", "coproc a <<A\nb\nA",
	"echo 'open", "if a; then", "a )", "a\nfi", "a=(b", "[[ a b ]]", "echo $(if)",
}

func stockTree(source string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(source), "")
}

func TestCheckAgreesWithBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	for _, source := range slices.Concat(disputed, agreed) {
		bash := exec.Command("bash", "-n", "-O", "extglob", "-c", source)
		bash.Env = []string{"LC_ALL=C"}
		output, bashErr := bash.CombinedOutput()
		// After an error in [[ ]] the status of bash is 0.
		accepted := bashErr == nil && (len(output) == 0 || strings.Contains(string(output), "warning"))
		err := Check(source)
		if (err == nil) != accepted || err != nil && !strings.Contains(string(output), err.Error()) {
			t.Errorf("%q: Check gives %v, and bash %q", source, err, output)
		}
		_, stockErr := stockTree(source)
		if disagree := (stockErr == nil) != accepted; disagree != slices.Contains(disputed, source) {
			t.Errorf("%q is in the wrong table: mvdan's parser gives %v, and bash %q", source, stockErr, output)
		}
	}
}

// commandsOf returns the simple commands of a text, cut out of it by the positions in its tree.
func commandsOf(source string) []string {
	var commands []string
	for n := range syntax.Preorder(Tree(source)) {
		if call, ok := n.(*syntax.CallExpr); ok {
			commands = append(commands, source[offset(call):endOffset(call)])
		}
	}
	return commands
}

func TestTreeHasTheOffsetsOfTheSource(t *testing.T) {
	for source, want := range map[string][]string{
		"! ! a b; c":                           {"a b", "c"},
		"time ! a b && c":                      {"a b", "c"},
		"a\nlet b=1\n\nc d":                    {"a", "let b=1", "c d"},
		"a \xff\r; b é":                        {"a \xff\r", "b é"},
		"a &\\\n& b\\\nc d":                    {"a", "b\\\nc d"},
		"a[1]=2 b; c":                          {"a[1]=2 b", "c"},
		"function f ( a b ); c":                {"a b", "c"},
		"((a b) ); c":                          {"a b", "c"},
		"(($(a b) 1)); c":                      {"a b", "c"},
		"eval x=(a $(b c) d); e":               {"eval x=(a $(b c) d)", "b c", "e"},
		"a `! ! b \\`c d\\`` e":                {"a `! ! b \\`c d\\`` e", "b \\`c d\\`", "c d"},
		"a @(b|$(c d))":                        {"a @(b|$(c d))", "c d"},
		"a ${b\n$(c d)}; e":                    {"a ${b\n$(c d)}", "c d", "e"},
		"a <<-A; b\n\t# $(c d)\n\t`e`\n\tA\nf": {"a", "c d", "e", "b", "f"},
		"a <<'A'\n$(b)\nA\nc":                  {"a", "c"},
		"!(a b)":                               {"a b"},
	} {
		if got := commandsOf(source); !slices.Equal(got, want) {
			t.Errorf("the commands of %q are %q, not %q", source, got, want)
		}
	}
}

func TestTreeIsMvdansWhereThatIsRight(t *testing.T) {
	describe := func(file *syntax.File) string {
		var out strings.Builder
		if err := syntax.DebugPrint(&out, file); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for _, source := range []string{
		"a b | c >d", "a\n\nif b; then\n c \"$(d)\" 'e'\nfi\nf=(g) h[1]=$((2 + i))\n", "a `b c` \"`d`\"",
		"cat <<A; b\nc $d $(e f)\nA\ng", "cat <<'A'\n$b\nA\n", "cat <<A\nA\n",
	} {
		want, err := stockTree(source)
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(Tree(source)); got != describe(want) {
			t.Errorf("the tree of %q is\n%s\nand not\n%s", source, got, describe(want))
		}
	}
}

func TestTreeReportsItsGaps(t *testing.T) {
	for source, want := range map[string]bool{
		"a ${b:-<(c)}": true, "a @(<(b))": true, "a ${b~}": true, "a `if`": true, "a <<A\n$(\nA": true,
		"(('$(a)'))": true, "a['`b`']=1": true,
		"a <(b) '$(c)' \"<(d)\" `e`": false, "((1<(2)))": false, "a <<'$A'\n$(\n$A": false, "a[0]=(b)": false,
		"a <<A\n<(b) '$(c)'\nA": false, "a \"$(b '$(c)')\"": false,
	} {
		if file, got := TreeWithGaps(source); file == nil || got != want {
			t.Errorf("%q: the tree is %v, and gaps are %v", source, file, got)
		}
	}
}

func FuzzTreeFitsTheSource(f *testing.F) {
	for _, source := range slices.Concat(disputed, agreed, scripts) {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		file, err := Tree(source), Check(source)
		if (file == nil) != errors.As(err, new(*Error)) {
			t.Fatalf("the tree is %v, and the error %v", file, err)
		}
		if file == nil {
			return
		}
		for n := range syntax.Preorder(file) {
			if offset(n) > endOffset(n) || endOffset(n) > len(source) {
				t.Fatalf("a %T reaches from %d to %d", n, offset(n), endOffset(n))
			}
			lit, ok := n.(*syntax.Lit)
			if ok && strings.Contains(lit.Value, maskPrefix) && !strings.Contains(source, maskPrefix[:1]) {
				t.Errorf("the literal %q has a mask", lit.Value)
			}
		}
	})
}

func BenchmarkTree(b *testing.B) {
	for name, source := range map[string]string{
		"plain":        `git commit -m "a message" && make test >log 2>&1`,
		"substitution": `git commit -m "$(date)" && make test >log 2>&1`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Tree(source)
			}
		})
	}
}
