package interp

import (
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"copsh/interp/vars"
)

// Annex runs shell code that the user has not asked for, such as a completion file that copsh has found by itself.
// The code runs silently, in a subshell that a [Confinement] restricts. The functions, new variables and completions
// that it defines are kept here for the next run, and the shell itself never sees them. The zero value is empty.
type Annex struct {
	functions   map[string]*function
	variables   map[*vars.Symbol]*vars.Variable
	completions map[string]string
	// loaded has the version of each file that Load has run.
	loaded map[string]string

	// The stages of a pipeline may use texts at the same time.
	textsLock sync.Mutex
	// texts is the set of all code that is known not to be made from data. See confined.go.
	texts map[string]bool
	// answers has what hasText has found, since a completion asks about the same code at each Tab.
	answers map[string]bool
}

// maxAnswers limits [Annex.answers], whose keys may be made from data.
const maxAnswers = 10_000

// outsideBuiltins are the builtins that act on more than a subshell's own state. An annex does not have them.
var outsideBuiltins = []string{"copsh", "fc", "history", "kill", "suspend"}

// Load sources a file in the annex, unless it has done so for the same version. The file runs in the empty directory.
func (a *Annex) Load(sh *Shell, rules Confinement, path, version string) {
	if a.loaded[path] == version {
		return
	}
	a.Run(sh, rules, func(sub *Shell) {
		if sub.Chdir(rules.EmptyDir, true) != nil {
			return
		}
		sub.Set("PWD", rules.EmptyDir)
		sub.confined.isLoading = true
		sub.Attempt(func() { sub.sourceFile("", path, nil) })
		if a.loaded == nil {
			a.loaded = map[string]string{}
		}
		a.loaded[path] = version
	})
}

// Run calls f with a subshell that has what the annex holds, and the shell's variables and directory as they are now.
// If Ctrl-C, the deadline or an exit cuts f short, the annex stays as it was.
func (a *Annex) Run(sh *Shell, rules Confinement, f func(sub *Shell)) {
	left := time.Until(rules.Deadline)
	if left <= 0 {
		return
	}
	subshell := sh.fork()
	cancel := subshell.proc.KillAfter(left)
	defer cancel()
	subshell.runSubshell(func(sub *Shell) {
		silence(sub)
		a.enter(sub, rules)
		f(sub)
		a.keep(sub)
	})
}

func silence(sh *Shell) {
	null, err := sh.open(os.DevNull, unix.O_RDWR)
	sh.abortOnError(err)
	sh.setFile(0, null)
	sh.setFile(1, null.Retain())
	sh.setFile(2, null.Retain())
}

// enter replaces the user's set-up in a subshell with what the annex holds.
func (a *Annex) enter(sub *Shell, rules Confinement) {
	sub.confined = confined{annex: a, rules: &rules}
	sub.typedLine = nil
	sub.opts = options{}
	sub.opts.setDefaults(false, false)
	sub.opts[optExtglob] = true
	sub.traps.enterSubshell(&sub.opts)

	sub.builtins = maps.Clone(sub.builtins)
	for _, name := range outsideBuiltins {
		delete(sub.builtins, name)
	}
	for _, t := range []Table{Aliases, Hashed, Disabled, Completions} {
		sub.tables[t] = table[string]{}
	}
	maps.Copy(sub.EditTable(Completions), a.completions)

	// The user's functions with names such as _git_deploy extend a completion. One such as cd might do anything.
	functions := sub.functions.writable(sub)
	maps.DeleteFunc(functions, func(name string, _ *function) bool { return !strings.HasPrefix(name, "_") })
	maps.Copy(functions, a.functions)

	for sym, v := range a.variables {
		if sub.vars.Get(sym) == nil {
			sub.vars.Adopt(sym, v)
		}
	}
	sub.env = nil
	sub.Set("IFS", " \t\n")
	for name, value := range rules.Variables {
		sub.Set(name, value)
	}
}

// keep takes in what a subshell has defined.
func (a *Annex) keep(sub *Shell) {
	sh := sub.parent
	a.completions = maps.Clone(sub.Table(Completions))
	a.functions = maps.Clone(sub.functions.entries)
	maps.DeleteFunc(a.functions, func(name string, f *function) bool { return sh.functions.entries[name] == f })
	a.variables = map[*vars.Symbol]*vars.Variable{}
	for _, sym := range sub.vars.Symbols() {
		if sh.vars.Get(sym) == nil {
			a.variables[sym] = sub.vars.Get(sym)
		}
	}
}

// trust adds the text of a file.
func (a *Annex) trust(text string) {
	a.textsLock.Lock()
	defer a.textsLock.Unlock()
	if a.texts == nil {
		a.texts = map[string]bool{}
	}
	if !a.texts[text] {
		a.texts[text] = true
		a.answers = nil
	}
}

// hasText reports whether some code stands, letter for letter, in a text that the annex trusts.
func (a *Annex) hasText(code string) bool {
	a.textsLock.Lock()
	defer a.textsLock.Unlock()
	found, isKnown := a.answers[code]
	if isKnown {
		return found
	}
	for text := range a.texts {
		found = found || strings.Contains(text, code)
	}
	if a.answers == nil || len(a.answers) >= maxAnswers {
		a.answers = map[string]bool{}
	}
	a.answers[code] = found
	return found
}
