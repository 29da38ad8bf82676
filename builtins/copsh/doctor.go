package copsh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"copsh/internal/copilot"
	"copsh/internal/sys/startup"
)

// slowStartupFile is how long a start-up file may take before that counts as a problem.
const slowStartupFile = time.Second

// doctor reports on the shell itself, and then on what the core finds. It sends and changes nothing.
func doctor(env Env, args []string) int {
	flags := env.newFlags("doctor")
	onlyStartup := flags.Bool("startup", false, "")
	if _, ok := parseAnywhere(flags, args, 0); !ok {
		return statusMisuse
	}
	if *onlyStartup {
		return env.print(startup.Format(env.StartupFiles))
	}

	findings := []copilot.Finding{checkVersion(env), checkTerminal(env), checkCapture(env)}
	ofStartup, err := checkStartupFiles(env)
	if err != nil {
		return env.reportOrInterrupt(err)
	}
	findings = append(findings, ofStartup...)
	findings = append(findings, env.Copilot.CheckSetUp()...)

	report := env.newReport()
	hasProblem := false
	for _, finding := range findings {
		hasProblem = hasProblem || finding.IsProblem()
		message := strings.ReplaceAll(finding.Message, "\n", "\n    ")
		report.Check(!finding.IsProblem(), finding.Part, message, finding.Remedy)
	}
	status := env.print(report.Take())
	if hasProblem {
		return 1
	}
	return status
}

func checkVersion(env Env) copilot.Finding {
	self, _ := os.Executable() // it is only shown
	shown := env.Shell.AbbreviateHome(self)
	message := fmt.Sprintf("%s, %s/%s, at %s", FullVersion(), runtime.GOOS, runtime.GOARCH, shown)
	return copilot.Finding{Part: "version", Message: message}
}

func checkTerminal(env Env) copilot.Finding {
	sh := env.Shell
	keys := env.ui().Keys
	if keys == nil {
		return copilot.Finding{Part: "terminal", Message: "none, so nothing is asked"}
	}
	if !canRedraw(sh) {
		message := fmt.Sprintf("TERM is %q, so there is no line editor", sh.Get("TERM"))
		return copilot.Finding{Part: "terminal", Message: message, Remedy: "export TERM=xterm-256color"}
	}
	colours := "colours"
	if !wantsColour(sh) {
		colours = "no colours (NO_COLOR)"
	}
	locale := cmp.Or(sh.Get("LC_ALL"), sh.Get("LC_CTYPE"), sh.Get("LANG"), "C")
	message := fmt.Sprintf("%s, %d×%d, %s, locale %s", sh.Get("TERM"), keys.Width(), keys.Height(), colours, locale)
	return copilot.Finding{Part: "terminal", Message: message}
}

func checkCapture(env Env) copilot.Finding {
	settings := env.Copilot.SettingsAsRead()
	finding := copilot.Finding{Part: "capture"}
	switch {
	case env.Captures:
		finding.Message = "on"
	case !settings.Capture || !settings.Assist:
		finding.Message = "off in the settings (capture or assist), so fewer failures have a fix"
	case !env.HasPrompt:
		finding.Message = "on, for an interactive shell"
	default:
		finding.Message = "off in this shell"
		finding.Remedy = "start a new one, with its input and output on a terminal"
	}
	return finding
}

// checkStartupFiles reports on this shell's files if it has a prompt, and else on those of a new shell. The only error
// is Ctrl-C.
func checkStartupFiles(env Env) ([]copilot.Finding, error) {
	trial := startup.Trial{Files: env.StartupFiles}
	var err error
	if !env.HasPrompt {
		trial, err = tryStarting(env, "-ic")
	}
	if errors.Is(err, context.Canceled) {
		return nil, err
	}

	var findings []copilot.Finding
	add := func(message, remedy string) {
		findings = append(findings, copilot.Finding{Part: "start-up", Message: message, Remedy: remedy})
	}
	if err != nil {
		add(err.Error(), "see where with copsh -xic true")
	} else if len(trial.Files) == 0 {
		add("no files", "")
	}
	for _, file := range trial.Files {
		remedy := ""
		if file.Took > slowStartupFile {
			remedy = "see what is slow with PS4='$EPOCHREALTIME ' copsh -xic true"
		}
		add(fmt.Sprintf("%s, %d ms", env.Shell.AbbreviateHome(file.Path), file.Took.Milliseconds()), remedy)
	}
	if trial.Complaints != "" {
		add(trial.Complaints, "mend those lines, or keep them for bash with [[ $COPSH_VERSION ]] ||")
	}
	return findings, nil
}

// tryStarting starts another copsh with some flags, to see how its start-up files go.
func tryStarting(env Env, flags string) (trial startup.Trial, err error) {
	err = Interruptible(env.Shell, func(ctx context.Context) (err error) {
		trial, err = startup.Try(ctx, flags, env.Shell.Environ(), env.Copilot.Mask)
		return err
	})
	return trial, err
}
