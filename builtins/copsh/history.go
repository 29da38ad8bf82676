package copsh

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot"
	"copsh/internal/store"
	"copsh/internal/term"
)

// searchHistory is copsh history.
func searchHistory(env Env, args []string) int {
	flags := env.newFlags("history")
	asJSON := flags.Bool("json", false, "")
	here := flags.Bool("here", false, "")
	imports := flags.Bool("import", false, "")
	var query store.Query
	flags.BoolVar(&query.Failed, "failed", false, "")
	flags.Func("since", "", func(when string) (err error) {
		query.Since, err = parseWhen(when, env.Shell.LocalTime(time.Now()))
		return err
	})
	words, ok := parseWords(flags, args)
	switch {
	case !ok:
		return statusMisuse
	case *imports && len(args) > 1:
		return env.misuse("history")
	case *imports:
		return env.importHistories()
	}
	query.Words = words
	if *here {
		query.Dir = env.Shell.Dir(false)
	}
	switch {
	case *asJSON:
		return env.printHistoryJSON(query)
	case stdoutIsTerminal(env.Shell):
		return env.showHistory(query)
	}
	report := env.newReport()
	status, _ := env.streamHistory(query, func(e store.Entry) string {
		report.HistoryLine(env.historyRow(e))
		return report.Take()
	})
	return status
}

// parseWords parses flags that may stand among any number of words. All that follows -- is words.
func parseWords(flags *flag.FlagSet, args []string) (words []string, ok bool) {
	end := slices.Index(args, "--")
	if end < 0 {
		return parseAnywhere(flags, args, len(args))
	}
	words, ok = parseAnywhere(flags, args[:end], end)
	return append(words, args[end+1:]...), ok
}

// eachMatch passes the matching lines to use, the latest first, until that returns false. It returns a status.
func (env Env) eachMatch(query store.Query, use func(store.Entry) bool) int {
	err := Interruptible(env.Shell, func(ctx context.Context) error {
		return env.Copilot.SearchHistory(ctx, query, func(e store.Entry) bool { return env.isAsking(e) || use(e) })
	})
	return env.historyError(err)
}

func (env Env) historyError(err error) int {
	if err != nil {
		err = fmt.Errorf("history: %w", err)
	}
	return env.reportOrInterrupt(err)
}

// isAsking reports whether an entry is the line that asks for this search, which would match any words. A copsh that
// was started as a program knows it only by its text, and by its not having ended.
func (env Env) isAsking(e store.Entry) bool {
	list := &env.Shell.History
	if running := list.CountBeforeRunning(); running < len(list.Entries) {
		return e.ID == list.Entries[running].ID
	}
	return !e.HasStatus && e.Dir == env.Shell.Dir(false) && strings.Contains(e.Line, "copsh history")
}

// streamHistory prints a text for each match, and stops if the output fails. It returns how many there were.
func (env Env) streamHistory(query store.Query, format func(store.Entry) string) (status, count int) {
	const bufferSize = 16 << 10
	var buffer bytes.Buffer
	writeStatus := 0
	status = env.eachMatch(query, func(e store.Entry) bool {
		count++
		buffer.WriteString(format(e))
		if buffer.Len() >= bufferSize {
			writeStatus = env.Shell.Write("copsh", buffer.Bytes())
			buffer.Reset()
		}
		return writeStatus == 0
	})
	if buffer.Len() > 0 {
		writeStatus = env.Shell.Write("copsh", buffer.Bytes())
	}
	return max(status, writeStatus), count
}

// historyJSON is a line as copsh history --json gives it. What is not known is null, or "" for the directory.
type historyJSON struct {
	Line       string     `json:"line"`
	Dir        string     `json:"dir"`
	Status     *int       `json:"status"`
	Started    *time.Time `json:"started"`
	DurationMs *int64     `json:"duration_ms"`
}

func (env Env) printHistoryJSON(query store.Query) int {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	zone := env.Shell.LocalTime(time.Now()).Location()
	before := "["
	status, count := env.streamHistory(query, func(e store.Entry) string {
		record := historyJSON{Line: e.Line, Dir: e.Dir}
		// JSON has no form for a time after the year 9999, which a damaged file may give.
		if started := time.UnixMilli(e.StartedMs).In(zone); e.StartedMs > 0 && started.Year() <= 9999 {
			record.Started = &started
		}
		if e.HasStatus {
			record.Status = &e.Status
		}
		if e.HasDuration {
			record.DurationMs = &e.DurationMs
		}
		text.Reset()
		text.WriteString(before)
		before = ",\n"
		_ = encoder.Encode(record) // each field has a form in JSON
		return strings.TrimSuffix(text.String(), "\n")
	})
	switch {
	case status != 0:
		return status
	case count == 0:
		return env.print("[]\n")
	}
	return env.print("]\n")
}

// showHistory is for a terminal, where the latest line belongs last, next to the prompt.
func (env Env) showHistory(query store.Query) int {
	const maxShown = 1000
	var found []store.Entry
	status := env.eachMatch(query, func(e store.Entry) bool {
		found = append(found, e)
		return len(found) <= maxShown
	})
	if status != 0 {
		return status
	}
	var rows []term.HistoryRow
	for _, e := range slices.Backward(found[:min(len(found), maxShown)]) {
		rows = append(rows, env.historyRow(e))
	}
	report := env.newReport()
	report.History(rows)
	if len(found) == 0 {
		report.Note("No line of the history matches.")
	} else if len(found) > maxShown {
		report.Note(fmt.Sprintf("These are the latest %d. A pipe gets them all, as in: copsh history | less", maxShown))
	}
	return env.print(report.Take())
}

func (env Env) historyRow(e store.Entry) term.HistoryRow {
	row := term.HistoryRow{Line: e.Line, Dir: env.Shell.AbbreviateHome(e.Dir)}
	if e.StartedMs > 0 {
		row.When = env.Shell.LocalTime(time.UnixMilli(e.StartedMs)).Format("2006-01-02 15:04")
	}
	if e.HasStatus {
		row.Status = &e.Status
	}
	if e.HasDuration {
		row.Duration = term.ShortDuration(time.Duration(e.DurationMs) * time.Millisecond)
	}
	return row
}

// importHistories is copsh history --import. Its status is 1 if any source could not be read.
func (env Env) importHistories() int {
	status := 0
	sources := 0
	report := func(done copilot.Import) {
		sources++
		switch {
		case errors.Is(done.Err, store.ErrImported):
			env.print(done.Name + ": already imported\n")
		case done.Err != nil:
			printError(env.Shell, "history: nothing was imported from "+done.Name+": "+done.Err.Error())
			status = 1
		default:
			path := term.OneRow(env.Shell.AbbreviateHome(done.Path))
			env.print(fmt.Sprintf("%s: imported %s from %s\n", done.Name, countLines(done.Lines), path))
		}
	}
	repeats := 0
	err := Interruptible(env.Shell, func(ctx context.Context) (err error) {
		repeats, err = env.Copilot.ImportHistories(ctx, report)
		return err
	})
	switch {
	case err != nil:
		return env.historyError(err)
	case sources == 0:
		env.print("No history of zsh, fish or atuin was found.\n")
	case repeats > 0:
		env.print("Dropped the second copy of " + countLines(repeats) + " that atuin and a shell both recorded.\n")
	}
	return status
}

func countLines(count int) string {
	if count == 1 {
		return "1 line"
	}
	return fmt.Sprintf("%d lines", count)
}
