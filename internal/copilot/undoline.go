package copilot

import (
	"slices"

	"copsh/internal/copilot/checkpoint"
	"copsh/internal/copilot/checkpoint/effect"
)

// This file saves what the commands of a typed line would lose.

// Starting is where in a typed line a command or a redirection stands.
type Starting struct {
	// Ticket is the line's [RunRequest.Ticket].
	Ticket string
	// Dir is the working directory, with links resolved.
	Dir string
	// InBackground is set in a job that the line does not wait for.
	InBackground bool
}

// redirection is a file that the shell opens for writing.
type redirection struct {
	dir, path string
	truncates bool
}

// BeforeProgram saves the files that a program of a typed line is about to lose.
func (c *Copilot) BeforeProgram(at Starting, args []string) {
	c.saveInLine(at, func(p *openCheckpoint) {
		// Any program may change where a path leads.
		clear(p.written)
		p.recorder.Refresh()
		defer p.recorder.Refresh()
		command := effect.Of(args, at.Dir, c.shell.Environ)
		p.isAtWork = len(command.Targets) > 0
		p.saveTyped(at, command)
	})
}

// BeforeWriting saves a file that a redirection of a typed line is about to truncate, or notes one that it creates.
func (c *Copilot) BeforeWriting(at Starting, path string, truncates bool) {
	c.saveInLine(at, func(p *openCheckpoint) {
		opening := redirection{dir: at.Dir, path: path, truncates: truncates}
		if p.written[opening] {
			return
		}
		if p.written == nil {
			p.written = map[redirection]bool{}
		}
		p.written[opening] = true
		p.saveTyped(at, effect.OfRedirection(path, at.Dir, truncates))
	})
}

// saveInLine calls a function with the checkpoint that a ticket names, which may have been opened in another process.
func (c *Copilot) saveInLine(at Starting, save func(*openCheckpoint)) {
	if at.Ticket == "" {
		return
	}
	all := &c.session.checkpoints
	p := all.open
	isJoined := p == nil || p.ticket != at.Ticket
	if isJoined {
		if all.joined == nil || all.joined.ticket != at.Ticket {
			all.leave()
			all.joined = c.checkpointFor(parseTicket(at.Ticket))
			all.joined.recorder.IsSubshell = true
		}
		p = all.joined
	}
	// The command may stand in a subshell, with variables of its own.
	owner := p.copilot
	p.copilot = c
	defer func() { p.copilot = owner }()
	save(p)
	// The shell that ends the line cannot know of a subshell's failure.
	if isJoined {
		p.reportFailure()
	}
}

func (p *openCheckpoint) saveTyped(at Starting, command checkpoint.Command) {
	command.InBackground = at.InBackground
	command.IsTyped = !p.recorder.IsTask
	p.save(command)
}

// leave lets go of the checkpoint that has been joined.
func (all *checkpoints) leave() {
	if all.joined != nil {
		all.joined.recorder.Close()
		all.joined = nil
	}
}

// endLine ends the checkpoint of a line that has run. What its jobs may still change stays open until they have ended.
func (p *openCheckpoint) endLine(outcome Outcome) {
	c := p.copilot
	all := &c.session.checkpoints
	p.hasEnded = true
	all.open = p.outer
	all.leave()
	if p.isBorrowed {
		p.reportFailure()
		return
	}

	c.finishJobs()
	p.hasJobs = outcome.HasJobs
	isOpen := true
	if outcome.IsStopped && p.isAtWork {
		// Its command may have yet to do its work, as `sudo rm a` has at the question for the password.
		p.recorder.Close()
		p.reportFailure()
	} else {
		_, isOpen = p.finish(checkpoint.Ending{HasJobs: p.hasJobs != nil})
	}
	if isOpen {
		all.unfinished = append(all.unfinished, p)
	}
	// Old copies have to go even if nothing new is ever saved.
	if !all.isTidy {
		all.isTidy = true
		p.recorder.Store.Tidy()
	}
}

// finishJobs finishes the checkpoints of earlier lines whose jobs have ended.
func (c *Copilot) finishJobs() {
	all := &c.session.checkpoints
	all.unfinished = slices.DeleteFunc(all.unfinished, func(p *openCheckpoint) bool {
		if p.hasJobs != nil && p.hasJobs() {
			return false
		}
		p.copilot = c
		p.finish(checkpoint.Ending{IsLate: true})
		return true
	})
}
