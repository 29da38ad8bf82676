package copilot

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"copsh/internal/copilot/checkpoint"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// This file says what has been saved for copsh undo, and what has not.

// maxNamed is how many files a notice names.
const maxNamed = 3

// reportSaved tells the user of work that is now only in a checkpoint, and of what is not there though they might
// think so.
func (c *Copilot) reportSaved(result checkpoint.Result, isTask bool) {
	var notes []string
	isAnnounced := !isTask && len(result.OnlyCopies) > 0
	if isAnnounced {
		pronoun := "them"
		if len(result.OnlyCopies) == 1 {
			pronoun = "it"
		}
		notes = append(notes, "Saved "+c.listPaths(result.OnlyCopies)+" · copsh undo brings "+pronoun+" back")
	}

	var reasons []checkpoint.Reason
	paths := map[checkpoint.Reason][]string{}
	for _, unsaved := range result.Unsaved {
		if isExpected(unsaved, isTask) && !isAnnounced && (!isTask || len(result.Changed) == 0) {
			continue
		}
		if !slices.Contains(reasons, unsaved.Reason) {
			reasons = append(reasons, unsaved.Reason)
		}
		paths[unsaved.Reason] = append(paths[unsaved.Reason], unsaved.Path)
	}
	var parts []string
	for _, reason := range reasons {
		parts = append(parts, c.listPaths(paths[reason])+" ("+reason.String()+")")
	}
	if len(parts) > 0 {
		notes = append(notes, "copsh has not saved "+strings.Join(parts, "; "))
	}

	if len(notes) > 0 {
		c.user.Notify(Notice{Kind: OutputEnded})
	}
	for _, text := range notes {
		c.note(text)
	}
}

// isExpected reports whether nobody would count on a copy, unless they were told that others have been made.
func isExpected(unsaved checkpoint.Unsaved, isTask bool) bool {
	switch unsaved.Reason {
	case checkpoint.Outside, checkpoint.Shredded, checkpoint.Special:
		return true
	case checkpoint.GitsOwn:
		_, err := os.Lstat(unsaved.Path)
		return err == nil || filepath.Base(unsaved.Path) != ".git"
	case checkpoint.Ignored:
		return !isTask
	}
	return false
}

func (c *Copilot) listPaths(paths []string) string {
	var names []string
	for _, path := range paths[:min(len(paths), maxNamed)] {
		names = append(names, c.ShowPath(path))
	}
	if len(paths) > maxNamed {
		return strings.Join(names, ", ") + " and " + strconv.Itoa(len(paths)-maxNamed) + " more"
	}
	return strings.Join(names, ", ")
}

// ShowPath returns a path of a checkpoint as it would be typed in the shell's directory, and fit for the terminal.
func (c *Copilot) ShowPath(path string) string {
	if relative, isBelow := strings.CutPrefix(path, c.realDir()+"/"); isBelow {
		path = relative
	} else if rest, isInHome := strings.CutPrefix(c.abbreviate(path), "~/"); isInHome {
		return "~/" + plaintext.Safe(cmdline.Quote(rest))
	}
	return plaintext.Safe(cmdline.Quote(path))
}

func (c *Copilot) realDir() string {
	dir, err := filepath.EvalSymlinks(c.shell.Dir())
	if err != nil {
		return c.shell.Dir()
	}
	return dir
}

func (p *openCheckpoint) reportFailure() {
	if p.failure != nil {
		p.copilot.user.Notify(Notice{Kind: OutputEnded})
		p.copilot.note("copsh has not saved a checkpoint: " + describeFailure(p.failure))
		p.failure = nil
	}
}

func describeFailure(err error) string {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return checkpoint.DiskFull.String()
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return plaintext.Safe(first)
}
