package interp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"copsh/interp/proc"
	"copsh/interp/vars"
	"copsh/interp/vars/array"
)

// expansionShell expands words, and can do nothing else. An expansion reaches a command only through fork, which
// noSubshells forbids. The one variable whose assignment writes a file is readonly, and file names are not matched.
// It has no real descriptor and no builtin, and takes over none of the process's signals.
type expansionShell struct {
	*Shell
	stderr *proc.Capture
}

// emptyTestDir gives a test an empty directory and an empty $PATH, and checks that the directory stays so.
func emptyTestDir(t testing.TB) string {
	dir := t.TempDir()
	t.Setenv("PATH", "")
	t.Cleanup(func() {
		if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
			t.Errorf("the directory holds %v (%v)", entries, err)
		}
	})
	return dir
}

func newExpansionShell(dir, locale, x string) expansionShell {
	sh := &Shell{noSubshells: true, vars: vars.NewStore(), ifs: defaultSeparators, proc: proc.Isolated().Fork()}
	sh.inherited = inherited{name: "expansion", params: []string{x, "", "b c"}, pwd: dir, traps: initialTraps(0, false)}
	// As a job's command that is being prepared, it refuses a process substitution before making the pipe.
	sh.preparingStage = &stage{}
	stderr, writer := sh.proc.NewCapture()
	sh.setFile(2, writer)
	sh.opts.setDefaults(sh.interactive, false)
	sh.opts[optNoglob], sh.opts[optExtglob] = true, true
	sh.defineComputed()
	for _, name := range []string{"PATH", "HISTFILE", "HISTFILESIZE"} {
		sh.defineGlobal(name, vars.Text(""), vars.Readonly)
	}
	values := map[string]string{"x": x, "e": "", "s": "a b*é", "HOME": dir, "PWD": dir, "LC_ALL": locale}
	for name, value := range values {
		sh.defineGlobal(name, vars.Text(value), 0)
	}
	sh.defineGlobal("i", vars.Number(2), vars.Integer)
	sh.defineGlobal("r", vars.Text("a[1]"), vars.Nameref)
	sh.defineGlobal("a", vars.List([]string{"1", x, "", "i"}), 0)
	sh.SetElement("g", 5, x)
	sh.defineGlobal("m", vars.Dict(&array.Assoc{}), vars.Assoc)
	sh.Set("m[k]", x)
	sh.updateLocale()
	return expansionShell{sh, stderr}
}

// try reports whether f ends without an error of the shell. A fault of copsh's own fails the test.
func (sh expansionShell) try(t *testing.T, f func()) bool {
	var fault any
	how := sh.catch(func() {
		defer func() {
			fault = recover()
			if fault != nil {
				panic(fault)
			}
		}()
		f()
	})
	printed := sh.proc.Collect(sh.stderr, func() {})
	_, isShellError := fault.(unwind)
	if fault != nil && !isShellError || strings.Contains(string(printed), "\ngoroutine ") {
		t.Fatalf("%s", printed)
	}
	return how == unwindNone
}

func TestExpansionShellRunsNothing(t *testing.T) {
	dir := emptyTestDir(t)
	write := ">" + filepath.Join(dir, "ran")
	for _, source := range []string{
		"$(" + write + ")", "`" + write + "`", "<(" + write + ")", "$((x))", "${a[x]}", "${x@P}", "${!x}", "${s:x}",
	} {
		sh := newExpansionShell(dir, "C", "a[$("+write+")]")
		if fields, ok := sh.fieldsOf(t, source); ok && source != "${x@P}" {
			t.Errorf("%s gave %q", source, fields)
		}
	}
}
