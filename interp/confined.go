package interp

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"copsh/interp/proc"
)

// The code in an [Annex] is trusted, but the data that it handles is not: the name of a file or a branch may be
// `$(reboot)`, and both `compgen -W` and eval would run that. So a substitution only runs there if it is written in
// one of the loaded files. Code that eval or source is given, and that is in none of them, is called improvised. It
// opens no file, and the [Confinement] is told of it when it starts a program.
//
// A confined subshell never becomes a process, which would be free of all this. It so has no background jobs.

// Confinement is what the code in an [Annex] may do. The stages of a pipeline may call its functions at the same time.
// A program or a file that is named by a relative path is refused without asking them.
type Confinement struct {
	// Variables are set before the code runs.
	Variables map[string]string
	// EmptyDir is a directory in which a program finds no project.
	EmptyDir string
	// Deadline is when the code is killed, with the programs that it has started.
	Deadline time.Time
	// MayStart decides on a program, and may change how it starts.
	MayStart func(launch *Launch) bool
	// MaySource decides on a file.
	MaySource func(path string) bool
}

// Launch is a program that is about to start.
type Launch struct {
	Path      string
	Args, Env []string
	Dir       string
	// IsImprovised is set if the command was put together as a text, for eval.
	IsImprovised bool
}

// confined is the state of a subshell in an [Annex]. In any other shell it is the zero value.
type confined struct {
	annex *Annex
	rules *Confinement
	// isLoading is set while a file is loaded. No folder's data is at hand then, so all code is trusted.
	isLoading     bool
	isImprovising bool
}

func (sh *Shell) isConfined() bool { return sh.confined.annex != nil }

// newConfinedProgram is newProgram for a confined subshell. A program that is refused has no path, and fails to start.
func (sh *Shell) newConfinedProgram(path string, args, env []string) (*proc.Program, error) {
	launch := Launch{Path: filepath.Clean(path), Args: args, Env: env, Dir: sh.pwd}
	launch.IsImprovised = sh.confined.isImprovising
	if !filepath.IsAbs(path) || !sh.confined.rules.MayStart(&launch) {
		return sh.proc.NewProgram("", args, nil)
	}
	if launch.Dir == sh.pwd {
		return sh.proc.NewProgram(launch.Path, launch.Args, launch.Env)
	}
	elsewhere := sh.proc.Fork()
	defer elsewhere.End()
	if err := elsewhere.Chdir(launch.Dir); err != nil {
		return nil, err
	}
	return elsewhere.NewProgram(launch.Path, launch.Args, launch.Env)
}

// refusesToSource reports whether the shell is confined, and may not run a file.
func (sh *Shell) refusesToSource(path string) bool {
	if !sh.isConfined() {
		return false
	}
	return sh.confined.isImprovising || !filepath.IsAbs(path) || !sh.confined.rules.MaySource(filepath.Clean(path))
}

// refusesToOpen reports whether the shell is confined, and may not redirect to or from a file.
func (sh *Shell) refusesToOpen(path string) bool {
	return sh.confined.isImprovising && path != os.DevNull
}

// refusesToSubstitute reports whether the shell is confined, and the commands of a substitution have come from data.
func (sh *Shell) refusesToSubstitute(commands *code, backquoted string) bool {
	if !sh.isConfined() || sh.confined.isLoading {
		return false
	}
	if commands == nil {
		return !sh.isWritten(backquoted)
	}
	return !sh.isWritten(commands.source())
}

// isWritten reports whether some code stands in a file that the annex has loaded, or in a function of the user's.
func (sh *Shell) isWritten(code string) bool {
	if sh.confined.annex.hasText(code) {
		return true
	}
	user := sh.parent
	for user.isConfined() {
		user = user.parent
	}
	caller := user.functions.entries[sh.Get("FUNCNAME")]
	return caller != nil && strings.Contains(caller.body().source(), code)
}

// startText is called in a confined subshell before it runs a text, and the result is called after that.
// file is where the text is from, or "" for that of eval.
func (sh *Shell) startText(text, file string) (end func()) {
	was := sh.confined.isImprovising
	isFromDisk := file != "" && !strings.HasPrefix(file, "/dev/") && !strings.HasPrefix(file, "/proc/")
	if sh.confined.isLoading || isFromDisk {
		sh.confined.annex.trust(text)
	} else if !sh.isWritten(text) {
		sh.confined.isImprovising = true
	}
	return func() { sh.confined.isImprovising = was }
}
