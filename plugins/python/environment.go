package python

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// environmentRules are for virtual environments.
func environmentRules() []rule.Rule {
	return []rule.Rule{
		{
			Name: "environment not active", On: runners,
			Says:  importFailed,
			Cause: "$1$2 is in the virtual environment, which is not active", Why: "activate it",
			Fix: func(f rule.Failure) rule.Lines {
				return rule.When(projectVenvHas(f.Command, missingModule(f)), withVenvActive(f).Again())
			},
		},
		{
			Name:  "environment's program",
			Cause: "$program is in the virtual environment, which is not active", Why: "activate it",
			Fix: func(f rule.Failure) rule.Lines {
				if !f.NotFound() {
					return nil
				}
				venv := projectVenvWith(f.Command, f.Args[0])
				if venv == "" {
					return nil
				}
				return f.After(activateCommand(f.Command, venv)...)
			},
		},
		{
			Name:  "activate run as a program",
			Cause: "activate has to be read by this shell", Why: "source it",
			Fix: func(f rule.Failure) rule.Lines {
				if !f.Is("activate") || len(f.Args) != 1 || !f.Dir.IsFile(f.Args[0]) {
					return nil
				}
				return f.Inserting(0, "source")
			},
		},
		{
			Name: "activate elsewhere", On: "source . activate venv",
			Cause: "the virtual environment is not there", Why: "take the project's",
			Fix: activateProjectVenv,
		},
		{
			Name: "no environment yet", On: "source .",
			Cause: "there is no virtual environment yet", Why: "make it first",
			Fix: createVenvFirst,
		},
		{
			Name: "system's Python", On: pipPrograms,
			Says: `externally-managed-environment|Could not find an activated virtualenv|` +
				`Could not install packages due to an \w+Error: \[Errno 13\] Permission denied: '/(?:usr|opt|Library)/`,
			Cause: "pip may only install into a virtual environment here", Why: "use one",
			Fix: forPip(installIntoVenv),
		},
	}
}

// withVenvActive returns the failure with the project's virtual environment activated before its step. If there is
// none, or it is already active, the failure is returned as it is.
func withVenvActive(f rule.Failure) rule.Failure {
	venv := projectVenv(f.Command)
	if venv == "" || activeVenv(f.Command) == venv {
		return f
	}
	return f.Preceded(activateCommand(f.Command, venv)...)
}

// activateProjectVenv corrects the path in `source venv/bin/activate` or `source .venv` to the project's own script.
func activateProjectVenv(f rule.Failure) rule.Lines {
	venv := projectVenv(f.Command)
	if venv == "" {
		return nil
	}
	path := f.Args[len(f.Args)-1]
	isMissingScript := strings.Contains(path, "activate") && !f.Dir.Exists(path)
	isVenvItself := f.Dir.Path(path) == venv
	return rule.When(isMissingScript || isVenvItself, f.With(activateCommand(f.Command, venv)...))
}

// createVenvFirst makes the virtual environment that was to be activated, unless the project has another or the path
// looks like a typo.
func createVenvFirst(f rule.Failure) rule.Lines {
	script := f.Arg(1)
	dir, isActivate := strings.CutSuffix(script, "/bin/activate")
	if !isActivate || f.Dir.Exists(dir) {
		return nil
	}
	if projectVenv(f.Command) != "" || rule.NearPaths(f.Dir, script) != nil {
		return nil
	}
	return f.After(interpreter(f.Command), "-m", "venv", dir)
}

// installIntoVenv runs pip in the project's virtual environment, and first makes one if there is none.
func installIntoVenv(f rule.Failure) rule.Lines {
	// A path such as /usr/bin/pip would still name the system's pip after the activation.
	if strings.Contains(f.Args[0], "/") {
		args := slices.Clone(f.Args)
		args[0] = filepath.Base(args[0])
		f = f.Changed(args...)
	}
	if projectVenv(f.Command) != "" {
		return withVenvActive(f).Again()
	}
	withNewVenv := f.Preceded(interpreter(f.Command), "-m", "venv", ".venv")
	return withNewVenv.After(activateCommand(f.Command, ".venv")...)
}
