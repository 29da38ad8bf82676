// Package live lets other processes ask a running shell what its lines have printed: `copsh output`, wherever it was
// started from, and the tools of `copsh mcp`.
//
// Start at [Board], on which a shell notes each line as it starts and ends. reprint.go answers the user, and share.go
// answers anyone else, with the secrets masked. [Listen] serves both on a socket, and [Shell] is the other end of that.
package live

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"copsh/internal/copilot/transcript"
)

const (
	// maxLines is above the transcript's limit, since private lines have a place here too.
	maxLines = 1000
	// maxHiddenTexts is how many private and deleted lines are looked for in the output of others.
	maxHiddenTexts = 200
	// minHiddenLength keeps a line such as "ls", which $HISTIGNORE makes private, from being taken out of all output.
	minHiddenLength = 12
)

// Reason says why the output of a line is for the user alone.
type Reason string

// The reasons.
const (
	ShowsPrivateLine Reason = "it shows a private line"

	showsOtherLine Reason = "it prints the output of an earlier line again"
	startedShell   Reason = "it started another copsh, which serves its own lines"
	besideHidden   Reason = "a job that may print private or secret text was alive meanwhile"
)

// Board knows the lines that have run on a shell's terminal, and who may see each. Their output is in the transcript.
// It is safe for concurrent use, and none of its methods waits for the shell.
type Board struct {
	transcript *transcript.Transcript
	captures   bool

	mu          sync.Mutex
	lines       []*line // in the order in which they started
	lastNumber  int
	hiddenTexts []string
	// jobOwners has the line that started each job, by the job's first process.
	jobOwners map[int]*line
}

// NewBoard returns the board of a shell. captures says whether that sees what its programs print.
func NewBoard(t *transcript.Transcript, captures bool) *Board {
	return &Board{transcript: t, captures: captures}
}

// Start describes a line that is about to run.
type Start struct {
	Text, Dir string
	// Private is set if nothing may be kept of it, and Unlisted if the shell's history does not have it.
	Private, Unlisted bool
	// StoreID is its row in the stored history, or 0.
	StoreID int64
	// Jobs has the first process of each of the shell's jobs.
	Jobs []int
	// Progress follows it while it runs.
	Progress Progress
}

// Progress is a line that is running. Its methods are called from any goroutine.
type Progress interface {
	// OutputSoFar returns a copy of what it has printed.
	OutputSoFar() *transcript.Buffer
	// PrintsSecrets reports whether it has started a command that prints secrets, and MarkPrintsSecrets says so.
	PrintsSecrets() bool
	MarkPrintsSecrets()
}

// line is a line on the board. Its Progress is nil once a later line has started after its end.
type line struct {
	Start
	number  int
	started time.Time
	ended   bool

	reprints      bool // it has called copsh output
	deleted       bool // with history -d
	printsSecrets bool
	startedShell  bool
	withheld      Reason
}

// Begin notes a line, and returns its number. The caller has to label the line's output with that.
func (b *Board) Begin(start Start) (number int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, earlier := range b.lines {
		if earlier.ended {
			earlier.Progress = nil
		}
	}
	b.lastNumber++
	l := &line{Start: start, number: b.lastNumber, started: time.Now()}
	if l.Private {
		b.hideText(l.Text)
		l.Text = ""
	}
	for _, pid := range start.Jobs {
		if owner := b.jobOwners[pid]; owner != nil && owner.hasHiddenJobs() {
			l.withheld = besideHidden
		}
	}
	b.lines = append(b.lines, l)
	if len(b.lines) > maxLines {
		b.lines = slices.Delete(b.lines, 0, 1)
	}
	return l.number
}

// hasHiddenJobs reports whether what the line's jobs print must not be served as the output of a later line.
func (l *line) hasHiddenJobs() bool {
	return l.Private || l.deleted || l.printsSecrets || l.startedShell
}

// End notes that the innermost running line has ended. jobs is as in [Start].
func (b *Board) End(jobs []int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.running()
	if l == nil {
		return
	}
	l.ended = true
	l.printsSecrets = l.Progress.PrintsSecrets()
	owners := map[int]*line{}
	for _, pid := range jobs {
		owners[pid] = l
		if owner := b.jobOwners[pid]; owner != nil {
			owners[pid] = owner
		}
	}
	b.jobOwners = owners
}

// running returns the innermost line that is running, or nil. One runs inside another as a fix does in a question.
func (b *Board) running() *line {
	for _, l := range slices.Backward(b.lines) {
		if !l.ended {
			return l
		}
	}
	return nil
}

// changeRunning calls change on the innermost running line, if there is one.
func (b *Board) changeRunning(change func(*line)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if l := b.running(); l != nil {
		change(l)
	}
}

// Withhold keeps the output of the running line for the user alone.
func (b *Board) Withhold(reason Reason) { b.changeRunning(func(l *line) { l.withheld = reason }) }

// Unlist stops serving the running line, which has turned the history off.
func (b *Board) Unlist() { b.changeRunning(func(l *line) { l.Unlisted = true }) }

// noteNestedShell withholds the running line's output, which from now on has all that another shell prints. This shell
// knows neither that one's secrets nor which of its lines are private.
func (b *Board) noteNestedShell() {
	b.changeRunning(func(l *line) {
		l.startedShell = true
		l.withheld = startedShell
	})
}

// Forget drops each run of a line that the user has deleted from the history, from the transcript too.
func (b *Board) Forget(text string) {
	b.transcript.Forget(text)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hideText(text)
	for _, l := range b.lines {
		if l.Text == text {
			l.deleted = true
			l.Text = ""
		}
	}
}

// KeepOnly stops serving the lines that the shell's history no longer has, as after history -c. It reads the history,
// which has to yield its latest line first, only as far as it needs to.
func (b *Board) KeepOnly(history iter.Seq[string]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	missing := map[string]bool{}
	for _, l := range b.lines {
		if l.isServed() {
			missing[l.Text] = true
		}
	}
	for text := range history {
		delete(missing, text)
		if len(missing) == 0 {
			return
		}
	}
	for _, l := range b.lines {
		if missing[l.Text] {
			l.Unlisted = true
		}
	}
}

func (l *line) isServed() bool { return !l.Private && !l.Unlisted && !l.deleted }

// hideText has a line taken out of what others print. The history builtin may list it, and the terminal echoes it into
// the output of the line before if it is typed ahead.
func (b *Board) hideText(text string) {
	text = strings.TrimSpace(text)
	if len(text) < minHiddenLength || slices.Contains(b.hiddenTexts, text) {
		return
	}
	// The slice is copied, since a request may be reading the old one.
	kept := b.hiddenTexts[max(len(b.hiddenTexts)+1-maxHiddenTexts, 0):]
	b.hiddenTexts = slices.Concat(kept, []string{text})
}
