package agent

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot/agent/console"
	modelcontext "copsh/internal/copilot/context"
	"copsh/internal/copilot/transcript"
	"copsh/internal/sys/workdir"
)

// This file works out what has happened since the model's last reply, so that each step has only its own output.

// untold is what the model has yet to be told.
type untold struct {
	// output and notes are masked.
	output, notes []string
	// seenScreen is the lines of the terminal when its output was last collected.
	seenScreen []string
	// seenFinished is the latest command whose end the model has been told of.
	seenFinished *transcript.Entry
}

// takeNews returns what the model has not been told yet.
func (a *agent) takeNews() modelcontext.AgentNews {
	a.collectScreen()
	news := modelcontext.AgentNews{
		Notes:       a.untold.notes,
		Output:      strings.Join(a.untold.output, "\n"),
		Outcome:     a.effect.outcome,
		File:        a.effect.file,
		Dir:         workdir.Dir(a.dir),
		IsDirHidden: a.isHidden(a.dir),
	}
	a.untold.notes = nil
	// A file takes the room of the screen, whose output then waits for the next step.
	if news.File == "" {
		a.untold.output = nil
	}
	switch {
	case a.effect.screenLines > 0:
		news.Output = a.lastLinesOfScreen(a.effect.screenLines)
		news.WasAskedFor = true
	case a.showsFullScreen():
		news.Output = a.job.Model.Mask(a.screenForModel())
	}
	a.effect.reset()

	for i, s := range a.steps {
		if line := s.clipped(); line != s.told {
			s.told = line
			news.Steps = append(news.Steps, fmt.Sprintf("%d. %s", i+1, line))
		}
	}
	if a.command.running {
		news.Running = &modelcontext.RunningCommand{
			Elapsed:    time.Since(a.command.started),
			WantsInput: a.command.state == console.WantsInput,
			LastLine:   a.lastLinesOfScreen(1),
		}
	}
	if a.lastFinished != a.untold.seenFinished {
		news.Finished = a.lastFinished
		a.untold.seenFinished = a.lastFinished
	}
	return news
}

// clipped describes a step for the model, which has the whole action in its own reply. The result may be an answer of
// the user's.
func (s step) clipped() string {
	const maxActionChars, maxResultChars = 300, 2000
	s.action = modelcontext.Clip(s.action, maxActionChars)
	s.result = modelcontext.Clip(s.result, maxResultChars)
	return s.String()
}

// showsFullScreen reports whether the model's screen is that of a program such as an editor, and so has no history.
func (a *agent) showsFullScreen() bool { return a.withheld == nil && a.console.IsFullScreen() }

// lastLinesOfScreen masks the whole screen, since a secret may start above the lines that are wanted.
func (a *agent) lastLinesOfScreen(count int) string {
	lines := strings.Split(a.job.Model.Mask(a.screenForModel()), "\n")
	return strings.Join(lines[max(len(lines)-count, 0):], "\n")
}

// collectScreen keeps for the model the lines that have appeared on the terminal since it was last called.
func (a *agent) collectScreen() {
	if count := a.markScreenSeen(); count > 0 {
		a.untold.output = append(a.untold.output, a.lastLinesOfScreen(count))
	}
}

// markScreenSeen returns how many of the terminal's last lines are new.
func (a *agent) markScreenSeen() int {
	screen := a.screenForModel()
	if a.showsFullScreen() || screen == "" {
		return 0
	}
	lines := strings.Split(screen, "\n")
	count := len(lines) - countOldLines(a.untold.seenScreen, lines, a.console.Rows())
	a.untold.seenScreen = lines
	return count
}

// countOldLines returns how many of the first lines of a terminal's text were in an earlier text of it. Since then,
// lines may have been lost at the top, and programs may have drawn over the last rows.
func countOldLines(before, now []string, rows int) int {
	longest := 0
	for lost := range before {
		same := 0
		for lost+same < len(before) && same < len(now) && before[lost+same] == now[same] {
			same++
		}
		if lost+same >= len(before)-rows {
			longest = max(longest, same)
		}
	}
	return longest
}

// collectCommand keeps for the model the output of a step's command, if that has run from start to end in the step.
// The terminal's text would be worse: it has lost the start of a long output, and has spaces for tabs.
func (a *agent) collectCommand(s *step) {
	isWhole := a.command.step == s && !a.command.running && slices.Index(a.steps, s) == len(a.steps)-1
	if !isWhole || a.withheld != nil {
		return
	}
	// This is far more than is sent, so that a secret at the cut is masked whole.
	const bytesOfEachEnd = 64 << 10
	output := "$ " + a.command.line + "\n" + a.lastFinished.SharedEnds(bytesOfEachEnd)
	a.untold.output = append(a.untold.output, a.job.Model.Mask(strings.TrimRight(output, "\n")))
	a.markScreenSeen()
}
