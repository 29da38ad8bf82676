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

	"copsh/internal/config"
	"copsh/internal/llm"
	"copsh/internal/store"
	"copsh/internal/sys/cmdline"
	"copsh/internal/term"
	"copsh/interp"
	"copsh/plugins"
)

// examination is a running copsh doctor. It sends nothing, and changes nothing.
type examination struct {
	*Copilot
	*term.Report
	sh       *interp.Shell
	settings config.Settings
	problems int
}

func (c *Copilot) doctor(sh *interp.Shell, args []string) int {
	flags := newFlags(sh, "doctor")
	startup := flags.Bool("startup", false, "")
	if _, ok := parseAnywhere(flags, args, 0); !ok {
		return misuse
	} else if *startup {
		return c.printStartup(sh)
	}
	e := &examination{Copilot: c, Report: c.report(sh), sh: sh}
	settings, unreadable := config.Load(sh.Get)
	e.settings = settings
	self, _ := os.Executable() // it is only shown
	e.fine("version", fmt.Sprintf("%s, %s/%s, at %s", FullVersion(), runtime.GOOS, runtime.GOARCH, sh.AbbreviateHome(self)))
	e.terminal()
	e.capture()
	if err := e.startup(); err != nil {
		return c.stopping(sh, err)
	}
	e.config(unreadable)
	e.provider()
	e.store()
	e.plugins()
	return max(sh.Print("copsh", e.Take()), min(e.problems, 1))
}

func (e *examination) fine(name, message string) { e.Check(true, name, message, "") }

func (e *examination) problem(name, message, remedy string) {
	e.problems++
	e.Check(false, name, strings.ReplaceAll(message, "\n", "\n    "), remedy)
}

func (e *examination) terminal() {
	locale := cmp.Or(e.sh.Get("LC_ALL"), e.sh.Get("LC_CTYPE"), e.sh.Get("LANG"), "C")
	switch keys := e.Copilot.UI(e.sh).Keys; {
	case keys == nil:
		e.fine("terminal", "none, so nothing is asked")
	case !isCapable(e.sh):
		e.problem("terminal", fmt.Sprintf("TERM is %q, so there is no line editor", e.sh.Get("TERM")), "export TERM=xterm-256color")
	default:
		colours := map[bool]string{true: "colours", false: "no colours (NO_COLOR)"}[wantsColour(e.sh)]
		e.fine("terminal", fmt.Sprintf("%s, %d×%d, %s, locale %s", e.sh.Get("TERM"), keys.Width(), keys.Height(), colours, locale))
	}
}

func (e *examination) capture() {
	switch wanted := e.settings.Capture && e.settings.Assist; {
	case e.Recorder != nil:
		e.fine("capture", "on")
	case !wanted:
		e.fine("capture", "off in the settings (capture or assist), so fewer failures have a fix")
	case e.Remember == nil:
		e.fine("capture", "on, for an interactive shell")
	default:
		e.problem("capture", "off in this shell", "start a new one, with its input and output on a terminal")
	}
}

// startup shows this shell's files if it has a prompt, and else those of a new one.
func (e *examination) startup() (cancelled error) {
	files, complaints, err := e.Startup, "", error(nil)
	if e.Remember == nil {
		files, complaints, err = e.tryStarting(e.sh, "-ic")
	}
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case err != nil:
		e.problem("start-up", err.Error(), "see where with copsh -xic true")
	case len(files) == 0:
		e.fine("start-up", "no files")
	}
	for _, f := range files {
		if message := fmt.Sprintf("%s, %d ms", e.sh.AbbreviateHome(f.Path), f.Took.Milliseconds()); f.Took > time.Second {
			e.problem("start-up", message, "see what is slow with PS4='$EPOCHREALTIME ' copsh -xic true")
		} else {
			e.fine("start-up", message)
		}
	}
	if complaints != "" {
		e.problem("start-up", complaints, "mend those lines, or keep them for bash with [[ $COPSH_VERSION ]] ||")
	}
	return nil
}

func (e *examination) config(unreadable error) {
	path := config.Path(e.sh.Get)
	switch {
	case unreadable != nil:
		e.problem("settings", unreadable.Error(), "mend that in an editor, or with copsh config set KEY VALUE")
	case e.sh.UnaryTest('e', path):
		e.fine("settings", e.sh.AbbreviateHome(path))
	default:
		e.fine("settings", "no file, so the defaults")
	}
}

func (e *examination) provider() {
	s := secretsOf(e.sh)
	if s.unread != nil {
		e.problem(".env", s.unread.Error(), "mend that line, since a secret in it may not be masked")
	}
	e.private("keys", s.keys.Path())
	var client *llm.Client
	err := e.interruptible(e.sh, func(ctx context.Context) (err error) {
		client, err = llm.New(ctx, e.settings, s.keys, here(e.sh), s.Masker)
		return err
	})
	switch {
	case errors.Is(err, llm.ErrNoKey) && e.settings.Provider == "":
		e.fine("model", "none, and all but questions works without; copsh auth sets one up")
	case errors.Is(err, llm.ErrNoKey):
		e.problem("model", e.settings.Provider+" has no API key", "run copsh auth "+e.settings.Provider)
	case err != nil:
		e.problem("model", err.Error(), "copsh model sets it up again")
	case client.Provider.Name == llm.Copilot && here(e.sh).Which("copilot") == "":
		e.problem("model", "the copilot program is not on PATH", "npm install -g @github/copilot")
	default:
		key := "no key"
		if rank, source := s.keys.Source(client.Provider.Name, client.Provider.Variable); rank != config.Nowhere {
			key = "key from " + e.sh.AbbreviateHome(source)
		}
		e.fine("model", fmt.Sprintf("%s, %s, at %s, %s", client.Provider.Name, cmp.Or(client.Provider.Model, "its default model"), client.Host(), key))
	}
}

// typed returns a path as it would be typed in a remedy. On macOS each of copsh's has a space in it.
func (e *examination) typed(path string) string {
	below, inHome := strings.CutPrefix(e.sh.AbbreviateHome(path), "~/")
	if inHome {
		return "~/" + cmdline.Join(below)
	}
	return cmdline.Join(path)
}

func (e *examination) private(name, path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
		e.problem(name, "others may read "+e.sh.AbbreviateHome(path), "chmod 600 "+e.typed(path))
	}
}

func (e *examination) store() {
	dir := config.StateDir(e.sh.Get)
	path := e.sh.AbbreviateHome(store.Path(dir))
	e.private("store", store.Path(dir))
	switch health, err := store.Examine(dir); {
	case errors.Is(err, store.ErrNewer):
		e.problem("store", path+": "+err.Error(), "install the newer copsh again")
	case store.IsBusy(err):
		e.problem("store", path+" is locked", "end the program that holds it; fuser "+e.typed(store.Path(dir))+" names it")
	case errors.Is(err, store.ErrUnwritable):
		e.problem("store", path+": "+err.Error(), "free some space, or check the owner and the mode of it and its directory")
	case err != nil:
		e.problem("store", path+": "+err.Error(), "move it aside, and the next shell starts a new one")
	case health.Version == 0:
		e.fine("store", "none yet; the first interactive shell makes "+path)
	default:
		e.fine("store", fmt.Sprintf("%s, format %d, sound, %d lines of history", path, health.Version, health.Lines))
	}
}

func (e *examination) plugins() {
	set, err := plugins.All().Named(e.settings.Plugins)
	var names []string
	for _, p := range set {
		names = append(names, p.Name)
	}
	if e.fine("plugins", cmp.Or(strings.Join(names, ", "), "none")); err != nil {
		e.problem("plugins", strings.TrimPrefix(err.Error(), "plugins: "), "copsh config set plugins all")
	}
}
