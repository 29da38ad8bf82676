package store

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	someWords = strings.Fields("git Git status ls -la x 100000 1000 50% a_b " +
		"été ÉTÉ ΟΔΟΣ οδος İz iz \xff\xfe \u212aB kb")
	someDirs = []string{"", "/", "/a", "/a/b", "/a-b", "/c/B"}
)

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func randomEntry(r *rand.Rand) Entry {
	e := Entry{Line: pick(r, someWords), Dir: pick(r, someDirs)}
	for range r.IntN(3) {
		e.Line += " " + pick(r, someWords)
	}
	if r.IntN(4) == 0 {
		e.Line += fmt.Sprint(" ", r.IntN(5000))
	}
	if r.IntN(10) > 0 {
		e.HasStatus = true
		e.Status = r.IntN(5) / 4
	}
	return e
}

func randomQuery(r *rand.Rand) Query {
	q := Query{Below: r.IntN(2) == 0, Failed: r.IntN(4) == 0}
	for range r.IntN(3) {
		word := []rune(pick(r, someWords))
		q.Words = append(q.Words, string(word[r.IntN(len(word)):]))
	}
	if r.IntN(2) == 0 {
		q.Words = append(q.Words, fmt.Sprint(r.IntN(500)))
	}
	if r.IntN(3) == 0 {
		q = Query{Exact: pick(r, someWords) + pick(r, []string{"", " ", " " + pick(r, someWords)})}
	}
	if r.IntN(2) == 0 {
		q.Dir = pick(r, someDirs)
	}
	if r.IntN(4) == 0 {
		q.Since = time.UnixMilli(r.Int64N(10_000))
	}
	return q
}

func sequence(entries []Entry) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for _, e := range entries {
			if !yield(e, nil) {
				return
			}
		}
	}
}

func gather(t *testing.T, found iter.Seq2[Entry, error]) (entries []Entry) {
	t.Helper()
	for e, err := range found {
		check(t, err)
		entries = append(entries, e)
	}
	return entries
}

// addTyped stores entries under their own IDs, as a shell of any release could have.
func addTyped(t *testing.T, s *Store, entries []Entry) {
	t.Helper()
	tx, err := s.db.Begin()
	check(t, err)
	check(t, insertEntries(tx, entries))
	check(t, tx.Commit())
}

func maintain(t *testing.T, s *Store) {
	t.Helper()
	_, err := s.Maintain(t.Context())
	check(t, err)
}

func latestOfEachLine(entries []Entry) []Entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		isRepeat := seen[e.Line]
		seen[e.Line] = true
		return isRepeat
	})
}

// compareWithScan checks random searches against a plain look at each entry. all has the latest first.
func compareWithScan(t *testing.T, s *Store, r *rand.Rand, all []Entry) {
	t.Helper()
	filter := func(keep func(Entry) bool) []Entry {
		return slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return !keep(e) })
	}
	same := func(what any, got, want []Entry) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Fatalf("%+v: got %d entries, want %d, or they differ", what, len(got), len(want))
		}
	}
	for range 60 {
		q := randomQuery(r)
		want := filter(q.Matcher())
		same(q, gather(t, s.Search(t.Context(), q)), want)
		same(q, latestOfEachLine(gather(t, s.SearchLines(t.Context(), q))), latestOfEachLine(want))

		line := strings.SplitAfter(pick(r, all).Line, "")
		start := search{Query: Query{Dir: q.Dir}, prefix: strings.Join(line[:1+r.IntN(len(line))], "")}
		got := gather(t, s.Continuations(t.Context(), start.prefix, start.Query))
		same(start, latestOfEachLine(got), latestOfEachLine(filter(start.matcher())))
	}
	count, err := s.CountUpTo(len(all) + 1)
	check(t, err)
	dirs, err := s.DirsNamed(t.Context(), "b")
	check(t, err)
	inB := filter(func(e Entry) bool { return e.Dir == "/a/b" })
	wantUse := DirUse{Dir: "/a/b", Lines: len(inB), LastMs: inB[0].StartedMs}
	if count != len(all) || len(dirs) != 2 || !slices.Contains(dirs, wantUse) {
		t.Errorf("got %d lines and %v, want %d and %v", count, dirs, len(all), wantUse)
	}
}

func TestASearchIsRightInEveryStateOfTheIndex(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	s := openIn(t, t.TempDir(), onLocalDisk)
	var all, typed, imported []Entry
	id := int64(fullSegment - 1000)
	for i := range 3500 {
		e := randomEntry(r)
		e.StartedMs = int64(i + 1)
		if r.IntN(5) == 0 {
			e.ID = -idsPerImport + int64(len(imported))
			imported = append(imported, e)
		} else {
			id += 1 + r.Int64N(3)
			e.ID = id
			typed = append(typed, e)
		}
		all = append(all, e)
	}
	slices.Reverse(all)
	_, err := s.ImportOnce(t.Context(), "zsh", sequence(imported))
	check(t, err)
	addTyped(t, s, typed[:2000])
	maintain(t, s)
	addTyped(t, s, typed[2000:])
	compareWithScan(t, s, r, all)

	maintain(t, s)
	segments, err := readSegments(s.db, allIDs())
	check(t, err)
	if len(segments) != 4 {
		t.Errorf("got %v, want a small, a medium and a full segment, and one for the import", segments)
	}
	for i, e := range all {
		if mayStillEnd(e) && i%2 == 0 {
			check(t, s.Finish(e.ID, 1, 0))
			all[i].Status, all[i].HasStatus, all[i].HasDuration = 1, true, true
		}
	}
	compareWithScan(t, s, r, all)

	middle := slices.IndexFunc(all, func(e Entry) bool { return e.ID == typed[len(typed)/2].ID })
	check(t, s.Delete(all[middle].ID))
	compareWithScan(t, s, r, slices.Delete(all, middle, middle+1))
}

func TestWordsMatchInAnyCase(t *testing.T) {
	lines := map[string]string{"ÉTÉ": "un été", "οδος": "ΟΔΟΣ", "istanbul": "İSTANBUL", "\xff": "a\xffb"}
	for word, line := range lines {
		matches := Query{Words: []string{word}}.Matcher()
		if !matches(Entry{Line: line}) || matches(Entry{Line: "ete \xfe"}) {
			t.Errorf("%q is wrong for %q, or for another line", word, line)
		}
	}
}

func numbered(count int) (entries []Entry) {
	for i := range count {
		entries = append(entries, Entry{ID: int64(i + 1), Line: fmt.Sprint("echo ", i), Dir: "/a", HasStatus: true})
	}
	return entries
}

func TestAKeyOfMostLinesIsFoundInEachOfThem(t *testing.T) {
	s := openIn(t, t.TempDir(), onLocalDisk)
	const lines = 2*bitmapBytes + 1
	addTyped(t, s, numbered(lines))
	maintain(t, s)
	if found := gather(t, s.Search(t.Context(), Query{Words: []string{"echo"}})); len(found) != lines {
		t.Errorf("got %d lines, want %d", len(found), lines)
	}
}

func TestASearchGoesOnWhileTheIndexChanges(t *testing.T) {
	s := openIn(t, t.TempDir(), onLocalDisk)
	addTyped(t, s, numbered(3000))
	want := int64(3000)
	for e, err := range s.Search(t.Context(), Query{Words: []string{"echo"}}) {
		check(t, err)
		if e.ID != want {
			t.Fatalf("got entry %d, want %d", e.ID, want)
		}
		want--
		if e.ID%500 == 0 {
			check(t, s.Delete(e.ID))
			maintain(t, s)
		}
	}
	if want != 0 {
		t.Errorf("it stopped before entry %d", want)
	}
}

func TestADeletedLineLeavesNoTrace(t *testing.T) {
	const secret = "login QZJXW"
	for name, remove := range map[string]func(*Store) error{
		"forgotten": func(s *Store) error { return s.ForgetLine(secret) },
		"deleted by a shell of 0.2.0": func(s *Store) error {
			_, err := s.db.Exec("DELETE FROM history WHERE id = 7; DELETE FROM history WHERE id = 299")
			return err
		},
	} {
		dir := t.TempDir()
		s := openIn(t, dir, onLocalDisk)
		entries := numbered(300)
		entries[6].Line, entries[298].Line = secret, secret
		addTyped(t, s, entries)
		check(t, s.MarkSlip(7, "logout"))
		check(t, s.MarkSlip(8, secret))
		maintain(t, s)
		var page []byte
		const pageWithKey = "SELECT page FROM postings WHERE id & 0xffffffff >= ? ORDER BY id"
		check(t, s.db.QueryRow(pageWithKey, trigram("qzj")).Scan(&page))

		check(t, remove(s))
		check(t, s.EmptyLog())
		for _, suffix := range []string{"", "-wal"} {
			content, err := os.ReadFile(Path(dir) + suffix)
			check(t, err)
			if strings.Contains(string(content), secret) || strings.Contains(string(content), string(page)) {
				t.Errorf("%s: copsh.db%s has the line, or a page of its index", name, suffix)
			}
		}
		if found := gather(t, s.Search(t.Context(), Query{Words: []string{"o"}})); len(found) != 298 {
			t.Errorf("%s: %d lines are left", name, len(found))
		}
	}
}
