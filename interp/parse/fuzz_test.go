package parse

import (
	"errors"
	"io"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// Nothing in this package can run a command or open a file, so the targets may be given any text.

var scripts = []string{
	"echo a 'b c' \"$d\" # e\nf=1 g[2]+=x h=(1 [k]=v [a b]=c) i 2>&1 <&- >>j {fd}<k",
	"if a; then b; elif c; then d; else e & fi; while ! f; do g; done; until h; do :; done >i",
	"for i in a b; do :; done; for ((i=0; i<3; i++)); do :; done; select x; do :; done",
	"case $x in a|b) c;; (d) e;& *) ;;& esac", "f() { a; } && function g ( b ) | h |& i",
	"time -p a; coproc n { b; }; ! ! c; !",
	"cat <<A <<-'B' <<$C\n$a `b`\nA\n\tc\n\tB\nd\n$C\n", "cat <<A\nopen", "x=$(cat <<A\nb\nA\n) y=`a \\`b\\``",
	"[[ ! a == @(b|c) && ( -f d || e =~ ^(f|g)$ ) ]]; !(a); echo +() ?(a)",
	"((a) ); $((b) ); $[1 +]; (( 1 + )); let a=(1+2) b++",
	"echo ${a[1 2]} ${b:1:2 3} ${#c[@]} ${!d*} ${e/f/g} ${h@Q} ${} ${i j} <(k) $'l\\'' $\"m\"",
	"declare -a a=(1) b[c d]=2; eval x=(a b); a[1]=2 b",
	"echo \xff\xc3 \r \U0010FE41 \U0010FF00 é \\\nnext", "a; b c; b a\nopen a; }", "echo 'open", "a &&\n", "a \\",
}

func readAll(t *testing.T, script string, opts Options) (units []*Unit, fail *Error) {
	r := NewReader(LinesOf(script), 1)
	for {
		u, err := r.Next(opts)
		switch {
		case err == nil:
			units = append(units, u)
		case errors.Is(err, io.EOF), errors.As(err, &fail):
			return units, fail
		default:
			t.Fatalf("%v is no syntax error", err)
		}
	}
}

func FuzzUnitsCoverTheScript(f *testing.F) {
	for i, script := range scripts {
		f.Add(script, "b ", "let x", i%2 == 0)
	}
	f.Add("a; a", "b; b; a", "a; a; b", false)
	f.Fuzz(func(t *testing.T, script, a, b string, extglob bool) {
		opts := Options{Aliases: map[string]string{"a": a, "b": b, "open": "{"}, ExtGlob: extglob}
		units, fail := readAll(t, script, opts)
		read := ""
		for _, u := range units {
			if want := 1 + strings.Count(read, "\n"); u.Line != want {
				t.Errorf("the unit %q is on line %d, not %d", u.Source, u.Line, want)
			}
			read += u.Source
			for _, stmt := range u.Stmts {
				if at := u.Origin(stmt.Pos()); at < 0 || at > len(u.Source) {
					t.Errorf("a statement of %q starts at %d", u.Source, at)
				}
			}
			// A subshell in a new process gets its code this way.
			if again, err := Restore(Commands, u.Text, u.Line); err != nil || len(again.Stmts) != len(u.Stmts) {
				t.Errorf("the unit %q is not restored: %v", u.Text, err)
			}
		}
		if !strings.HasPrefix(script, read) || fail == nil && read != script {
			t.Errorf("the units hold %q", read)
		}
		if _, fail := readAll(t, script+"\n", opts); fail != nil && fail.Incomplete && !Incomplete(script, opts) {
			t.Errorf("an editor would run what fails with %v", fail)
		}
	})
}

// exposesKeyword reports whether a plain word would be a keyword in the print, as in `<f !` and `(esac)`.
// Bash's own print does not read back then, nor with a simple command after coproc.
func exposesKeyword(tree syntax.Node) (found bool) {
	syntax.Walk(tree, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			call, ok := n.Cmd.(*syntax.CallExpr)
			found = found || ok && len(n.Redirs) > 0 && len(call.Args) > 0 && syntax.IsKeyword(call.Args[0].Lit())
		case *syntax.CoprocClause:
			found = found || !isCompound(n.Stmt.Cmd)
		case *syntax.CaseItem:
			found = found || n.Patterns[0].Lit() == "esac"
		}
		return !found
	})
	return found
}

// printed returns the print of the function that a script defines and does nothing else.
func printed(t *testing.T, script string) (string, bool) {
	units, fail := readAll(t, script, Options{ExtGlob: true})
	if fail != nil || len(units) == 0 || len(units[0].Stmts) != 1 || len(units[0].Warnings) > 0 {
		return "", false
	}
	decl, ok := units[0].Stmts[0].Cmd.(*syntax.FuncDecl)
	if !ok || exposesKeyword(decl) {
		return "", false
	}
	return "f () \n" + units[0].Function(decl.Body) + "\n", true
}

func FuzzPrintedFunctionReadsBack(f *testing.F) {
	for _, script := range scripts {
		f.Add(script)
	}
	for _, body := range []string{
		"a=(b&c)d", "[[&0", "! <a !", "a[b=1]=", "cat <<'a\"b'\nx\na\"b",
		"time cat <<A; b\nx\nA", "coproc cat <<A; b\nx\nA",
	} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		first, ok := printed(t, "f() {\n"+body+"\n}\n")
		if !ok {
			return
		}
		if second, _ := printed(t, first); second != first {
			t.Errorf("the print\n%q reads back as\n%q", first, second)
		}
	})
}

func FuzzScanningLosesNothing(f *testing.F) {
	for _, script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, s string) {
		for name, got := range map[string]string{
			"encode":       Unmask(encode(s)),
			"mask":         Unmask(mask(encode(s))),
			"maskTopLevel": Unmask(maskTopLevel(encode(s), "} ")),
			"Words":        strings.Join(Words(s, " "), " "),
			"Split":        strings.Join(Split(s, ':'), ":"),
		} {
			if got != s {
				t.Errorf("%s leaves %q", name, got)
			}
		}
		_, document := Word(Document, s, 1)
		_, operand := Word(Operand, s, 1)
		_, _, array := Array("("+s+")", 1)
		for _, err := range []error{document, operand, array} {
			if err != nil && !errors.As(err, new(*Error)) {
				t.Errorf("%v is no syntax error", err)
			}
		}
	})
}
