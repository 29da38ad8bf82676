package copsh

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"copsh/internal/config"
	"copsh/internal/copilot/failures"
	"copsh/internal/plaintext"
	"copsh/internal/store"
	"copsh/internal/term"
	"copsh/interp"
)

func (c *Copilot) errors(sh *interp.Shell, args []string) int {
	clears, shows := slices.Equal(args, []string{"clear"}), len(args) == 2 && args[0] == "show"
	if len(args) > 0 && !clears && !shows {
		newFlags(sh, "errors").Usage()
		return misuse
	}
	failures, spared, err := remembered(sh, clears)
	if err != nil {
		return complain(sh, err)
	}
	r := c.report(sh)
	switch {
	case clears:
		r.Note("The failures, the passes and the words never to correct are forgotten.")
	case shows:
		i := slices.IndexFunc(failures, func(f store.Failure) bool { return strconv.FormatInt(f.ID, 10) == args[1] })
		if i < 0 {
			sh.PrintStderr("copsh: there is no error " + plaintext.Safe(args[1]) + "; copsh errors lists them\n")
			return 1
		}
		showFailure(sh, r, failures[i])
	default:
		listFailures(sh, r, failures, spared)
	}
	return sh.Print("copsh", r.Take())
}

// remembered reads the memory, or first clears it. It makes no store where there is none.
func remembered(sh *interp.Shell, clears bool) (all []store.Failure, spared string, err error) {
	if !hasStore(sh) {
		return nil, "", nil
	}
	m, err := failures.Open(config.StateDir(sh.Get))
	if err != nil {
		return nil, "", err
	}
	defer m.Close()
	if clears {
		return nil, "", m.Forget()
	}
	if all, err = m.Failures(""); err == nil {
		spared, err = m.Spared()
	}
	return all, spared, err
}

func when(sh *interp.Shell, f store.Failure) string {
	return sh.LocalTime(time.UnixMilli(f.LastMs)).Format("2006-01-02 15:04")
}

func remedy(f store.Failure) string {
	r := failures.RemedyOf(f)
	if r.Verified {
		return r.Command + "  ✓"
	}
	return r.Command
}

// listFailures puts the latest last, next to the prompt.
func listFailures(sh *interp.Shell, r *term.Report, failures []store.Failure, spared string) {
	for _, f := range slices.Backward(failures) {
		line, _, _ := strings.Cut(f.Line, "\n")
		if line = when(sh, f) + "  " + line; f.Times > 1 {
			line += fmt.Sprintf("  (%d times)", f.Times)
		}
		if remedy(f) != "" {
			line += "\n→ " + remedy(f)
		}
		r.Field(strconv.FormatInt(f.ID, 10), line)
	}
	if len(failures) == 0 {
		r.Note("No failures are remembered.")
	}
	if spared != "" {
		r.Note("Never corrected: " + spared)
	}
}

func showFailure(sh *interp.Shell, r *term.Report, f store.Failure) {
	for _, field := range [][2]string{
		{"Command", f.Line}, {"In", sh.AbbreviateHome(f.Dir)}, {"Exit", strconv.Itoa(f.Status)}, {"Last", when(sh, f)},
		{"Times", strconv.Itoa(f.Times)}, {"Cause", f.Cause}, {"Fix", remedy(f)},
	} {
		if field[1] != "" {
			r.Field(field[0], field[1])
		}
	}
	if f.Output != "" {
		r.Panel("output", f.Output)
	}
}
