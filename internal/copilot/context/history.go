package context

import (
	"slices"
	"strings"

	"copsh/internal/llm"
)

// AgentHistory is the conversation of one task of the agent: the task, and then each reply of the model with what came
// of it. It grows only at its end, so that a provider can cache all that it has seen before. The one exception is when
// it outgrows its budget, which shorten.go deals with.
type AgentHistory struct {
	builder Builder
	budget  int // in tokens

	system, task, briefing string
	// firstDirectory describes the directory as the task began, and directory as the model was last told of it.
	firstDirectory, directory string

	turns []*turn
	// leftOut is what is remembered of the turns that have been dropped.
	leftOut leftOutTurns
}

// turn is a reply of the model, and the message that answers it. All of its texts are masked.
type turn struct {
	reply        string
	steps, notes []string
	// heading goes above the output, and outcome below it.
	heading, output, outcome string
	directory                string // "" if the model knows it already
	closing                  string // how things stand, and what the model is to do
}

func (t *turn) result() string {
	output := t.output
	if output != "" {
		output = t.heading + output
	}
	return paragraphs(t.directory, strings.Join(t.steps, "\n"), output, t.outcome, t.closing)
}

func (t *turn) messages() []llm.Message {
	return []llm.Message{{Role: llm.Assistant, Content: t.reply}, {Role: llm.User, Content: t.result()}}
}

const (
	bytesPerToken = 4
	// maxStepOutputBytes is the most that is shown of output which the model has not asked to see.
	maxStepOutputBytes = 16000
	// maxAskedForBytes is the most that is shown of a file, or of the screen's history.
	maxAskedForBytes = 64000
	// shortOutputBytes is the room that the newest output always has, and what an old one is first shortened to.
	shortOutputBytes = 1200

	maxOutcomeChars  = 8000
	maxBadReplyChars = 400
)

// AgentHistory starts the conversation of a task. Of the news, only the directory counts. The budget is the most tokens
// that a request should have.
func (b Builder) AgentHistory(task AgentTask, start AgentNews, budget int) *AgentHistory {
	directory := b.describeDirectory(start)
	h := &AgentHistory{
		builder:        b,
		budget:         budget,
		system:         b.agentSystem(task),
		task:           b.Masker.Mask(task.Text),
		briefing:       task.Briefing,
		firstDirectory: directory,
		directory:      directory,
	}
	h.shortenOpening(budget)
	return h
}

// Request returns the request for the model's next reply.
func (h *AgentHistory) Request() llm.Request {
	request := h.opening()
	for _, t := range h.turns {
		request.Messages = append(request.Messages, t.messages()...)
	}
	return request
}

// opening returns the part of a request that comes before the first reply.
func (h *AgentHistory) opening() llm.Request {
	content := afterExample + paragraphs(h.briefing, h.describeStart())
	messages := append(slices.Clone(agentExample), llm.Message{Role: llm.User, Content: content})
	return llm.Request{System: h.system, Messages: messages, Cache: true}
}

func (h *AgentHistory) describeStart() string {
	// The task comes last, since a small model pays most attention to the end.
	task := "Task: " + h.task + "\n" + firstPrompt
	if len(h.leftOut.steps) > 0 {
		task = paragraphs("Task: "+h.task, h.leftOut.String())
	}
	return paragraphs("OS: "+operatingSystem()+"\n"+h.firstDirectory, task)
}

// Latest returns what the next request tells of the user's machine that no earlier one has, apart from the briefing.
func (h *AgentHistory) Latest() string {
	if len(h.turns) == 0 {
		return h.describeStart()
	}
	return h.turns[len(h.turns)-1].result()
}

// Room returns how many bytes of a file fit in the next result. That leaves a third of the room for steps to the
// earlier ones.
func (h *AgentHistory) Room() int {
	// An opening of more than half of the budget is shortened once the room is needed.
	forSteps := h.budget - min(h.opening().Tokens(), h.budget/2)
	return min(max(forSteps*bytesPerToken*2/3, shortOutputBytes), maxAskedForBytes)
}

// Add appends a reply of the model, and what has come of it.
func (h *AgentHistory) Add(reply string, news AgentNews) {
	t := &turn{
		reply:   h.builder.Masker.Mask(reply),
		steps:   news.Steps,
		notes:   news.Notes,
		outcome: Clip(news.Outcome, maxOutcomeChars),
		closing: "Task: " + Clip(h.task, maxReminderChars) + "\n" +
			describeProgram(news) + describeStepsLeft(news.StepsLeft),
	}
	t.heading, t.output = outputWithin(news, h.Room())
	if directory := h.builder.describeDirectory(news); directory != h.directory {
		h.directory = directory
		t.directory = directory
	}
	h.add(t)
}

// outputWithin returns what a turn shows of a file or of the screen.
func outputWithin(news AgentNews, room int) (heading, output string) {
	const screen = "Screen:\n"
	switch {
	case news.File != "":
		return "", news.File
	case news.WasAskedFor:
		return screen, keepLastLines(clipLongLines(news.Output, room), room)
	}
	return screen, shortenOutput(news.Output, min(max(room/2, shortOutputBytes), maxStepOutputBytes))
}

// AddMalformed appends a reply that cannot be used, and the reason.
func (h *AgentHistory) AddMalformed(reply string, reason error) {
	if reply == "" {
		reply = "(nothing)"
	}
	h.add(&turn{
		reply:   Clip(h.builder.Masker.Mask(reply), maxBadReplyChars),
		closing: "That reply cannot be used: " + reason.Error() + ". Reply with one JSON object, as described.",
	})
}

func (h *AgentHistory) add(t *turn) {
	h.turns = append(h.turns, t)
	if h.Request().Tokens() > h.budget {
		h.shorten()
	}
}

// LowerBudget is for when a provider has found the request too long. It reports false if it cannot be made shorter.
func (h *AgentHistory) LowerBudget() bool {
	before := h.Request().Tokens()
	h.budget = min(h.budget, before) * 2 / 3
	h.shorten()
	return h.Request().Tokens() < before
}
