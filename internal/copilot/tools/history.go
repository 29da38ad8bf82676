package tools

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/store"
)

// The usual and the largest number of lines that history returns, and the most bytes of their texts.
const (
	usualHistoryLines = 20
	maxHistoryLines   = 500
	maxHistoryBytes   = 48 << 10
)

func historyTool() Tool {
	return Tool{
		Name:  "history",
		Title: "The user's shell history",
		Description: "Lists the latest command lines that the user has run in copsh, their shell, in any terminal. " +
			"The latest comes first. Each has its directory, exit status (null if it is still running or not known), " +
			"start time and duration. A line with an `id` is one whose output a running shell still holds: pass that " +
			"id to the `output` tool to read it. Secrets are masked, as $NAME or [masked-secret].",
		parameters: []parameter{
			{name: "words", kind: "string", description: "Only lines that contain each of these words, which are " +
				"separated by spaces. Letter case does not matter."},
			{name: "dir", kind: "string", description: "Only lines that were run in this directory or below it."},
			{name: "failed", kind: "boolean", description: "Only lines whose exit status is not 0."},
			{name: "limit", kind: "integer", description: "How many lines to return: 20 if left out, 500 at most."},
		},
		run: taking(listHistory),
	}
}

type historyArguments struct {
	Words  string `json:"words"`
	Dir    string `json:"dir"`
	Failed bool   `json:"failed"`
	Limit  *int   `json:"limit"`
}

type historyResult struct {
	Lines []record `json:"lines"`
	Notes []string `json:"notes,omitempty"`
}

// historySearch finds the latest lines that pass some filters.
type historySearch struct {
	view   *view
	words  []string // in lower case
	dirs   []string // the spellings of one directory
	failed bool
	limit  int
}

func listHistory(v *view, arguments historyArguments) (any, error) {
	limit, err := countOr(arguments.Limit, "limit", usualHistoryLines, maxHistoryLines)
	if err != nil {
		return nil, err
	}
	search := historySearch{view: v, failed: arguments.Failed, limit: limit}
	search.words = strings.Fields(strings.ToLower(arguments.Words))
	if arguments.Dir != "" {
		search.dirs = []string{v.env.absolute(arguments.Dir)}
		if resolved, err := filepath.EvalSymlinks(search.dirs[0]); err == nil {
			search.dirs = append(search.dirs, resolved)
		}
	}
	found, err := search.run()
	if err != nil {
		return nil, err
	}

	result := historyResult{Lines: []record{}, Notes: v.notes}
	size := 0
	for _, r := range found {
		r.Line = shorten(r.Line, maxCommandBytes)
		size += len(r.Line) + len(r.Dir)
		if size > maxHistoryBytes {
			result.Notes = append(result.Notes, "earlier lines are left out to keep this short; use a filter")
			break
		}
		result.Lines = append(result.Lines, r)
	}
	return result, nil
}

// run returns masked records, the latest first.
func (s historySearch) run() ([]record, error) {
	var candidates []record
	for _, h := range slices.Backward(s.view.held) {
		if r := heldRecord(h); s.passes(r) {
			candidates = append(candidates, r)
		}
	}
	found, err := s.confirm(candidates)
	if err != nil {
		return nil, err
	}
	for _, dir := range slices.Sorted(maps.Keys(s.view.stores)) {
		stored, err := s.inStore(dir)
		if err != nil {
			return nil, err
		}
		found = append(found, stored...)
	}
	slices.SortStableFunc(found, func(a, b record) int { return b.Started.Compare(a.Started) })
	return found[:min(len(found), s.limit)], nil
}

// inStore returns enough of the latest lines of one store, other than those that a shell holds.
func (s historySearch) inStore(dir string) (found []record, err error) {
	if s.view.stores[dir] == nil {
		return nil, nil
	}
	isHeld := map[int64]bool{}
	for _, h := range s.view.held {
		if h.stateDir == dir {
			isHeld[h.StoreID] = true
		}
	}
	var candidates []record
	query := store.Query{Words: s.words, Failed: s.failed}
	for run, err := range s.view.stores[dir].Search(context.Background(), query) {
		if err != nil {
			return nil, storeError(dir, err)
		}
		if r := storedRecord(run); !isHeld[run.ID] && s.passes(r) {
			candidates = append(candidates, r)
		}
		if len(candidates) < s.limit {
			continue
		}
		confirmed, err := s.confirm(candidates)
		found = append(found, confirmed...)
		if err != nil || len(found) >= s.limit {
			return found, err
		}
		candidates = nil
	}
	confirmed, err := s.confirm(candidates)
	return append(found, confirmed...), err
}

func storeError(dir string, err error) error { return fmt.Errorf("%s: %w", store.Path(dir), err) }

// confirm masks some records, and keeps those that still have the words. Otherwise a search for one more letter at a
// time could spell out a secret.
func (s historySearch) confirm(candidates []record) ([]record, error) {
	if err := s.view.maskRecords(candidates); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(candidates, func(r record) bool { return !s.hasWords(r.Line) }), nil
}

func (s historySearch) passes(r record) bool {
	if s.failed && !r.hasFailed() {
		return false
	}
	isAbove := func(dir string) bool { return strings.HasPrefix(r.Dir+"/", strings.TrimSuffix(dir, "/")+"/") }
	if len(s.dirs) > 0 && !slices.ContainsFunc(s.dirs, isAbove) {
		return false
	}
	return s.hasWords(r.Line)
}

func (s historySearch) hasWords(line string) bool {
	line = strings.ToLower(line)
	for _, word := range s.words {
		if !strings.Contains(line, word) {
			return false
		}
	}
	return true
}
