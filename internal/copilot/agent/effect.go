package agent

import (
	"fmt"
	"hash/maphash"

	modelcontext "copsh/internal/copilot/context"
)

// maxRepeats is how often a model may take the same action with the same result before it is stopped.
const maxRepeats = 5

// effect is what has happened since the latest action began.
type effect struct {
	outcome     string       // what the model is told, beyond the screen
	file        string       // the lines that have been read
	screenLines int          // how many lines of the screen the model has asked to see
	outputHash  maphash.Hash // of what programs have printed
	wasBusy     bool         // whether a program was seen working without printing
}

// reset keeps the seed of the hash, without which the sums of two steps could not be compared.
func (e *effect) reset() {
	e.outcome = ""
	e.file = ""
	e.screenLines = 0
	e.outputHash.Reset()
	e.wasBusy = false
}

// checkRepeats warns a model that has taken the same step with the same effect before, and in the end stops it.
func (a *agent) checkRepeats(next action, s *step) error {
	_, _ = a.effect.outputHash.WriteString(next.Old + next.newText() + a.effect.file)
	key := fmt.Sprint(s.action, s.result, a.effect.outcome, a.dir, a.command.running, a.effect.outputHash.Sum64())
	a.repeats[key]++
	count := a.repeats[key]
	if count == maxRepeats {
		const maxActionChars = 80
		return fmt.Errorf("stopped, since the model repeated %q with the same result %d times",
			modelcontext.Clip(s.action, maxActionChars), maxRepeats)
	}
	if count > 1 {
		a.effect.outcome += fmt.Sprintf("\nYou have now repeated this action %d times with the same result. "+
			"Do something else, or end with done or error. At %d times you are stopped.", count, maxRepeats)
	}
	return nil
}
