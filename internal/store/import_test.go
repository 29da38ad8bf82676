package store

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"copsh/interp/history"
)

// bashHistory returns a file of several pieces.
func bashHistory(entry string) string {
	var content strings.Builder
	for i := 0; content.Len() < 3*usualPieceBytes; i++ {
		content.WriteString(strings.ReplaceAll(entry, "N", fmt.Sprint(1_700_000_000+i)))
	}
	return content.String()
}

func startBashImport(t *testing.T, dir, content string, stamped bool) *Store {
	t.Helper()
	check(t, os.WriteFile(dir+"/bash", []byte(content), 0o600))
	s := openIn(t, dir, onLocalDisk)
	check(t, errors.Join(s.ImportBash(dir+"/bash", stamped)))
	return s
}

func expectFile(t *testing.T, s *Store, content string, stamped bool) {
	t.Helper()
	var got []history.Entry
	for _, e := range slices.Backward(gather(t, s.Search(t.Context(), Query{}))) {
		got = append(got, history.Entry{Line: e.Line, Time: e.StartedMs / 1000})
	}
	want := history.Parse(content, stamped)
	count, err := s.CountUpTo(2 * len(want))
	check(t, err)
	if !slices.Equal(got, want) || count != len(want) {
		t.Errorf("got %d entries and a count of %d, want %d, or they differ", len(got), count, len(want))
	}
}

const padding = " and some more words, so that a file of a few pieces has fewer lines"

func TestBashsFileIsWholeDuringAndAfterItsImport(t *testing.T) {
	for name, content := range map[string]string{
		"plain":          bashHistory("echo N" + padding + "\n"),
		"with times":     "\ufeff" + bashHistory("#N\r\nif N\r\n# why"+padding+"\r\nfi\r\n"),
		"times later on": "first\n" + bashHistory("#N\none N\ntwo"+padding+"\n"),
		"a long line":    "first\n" + bashHistory("N ") + "\nno newline",
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			first := startBashImport(t, dir, content, true)
			expectFile(t, first, content, true)
			// bash appends, and two later shells take the import up at once.
			check(t, os.WriteFile(dir+"/bash", []byte(content+"\nlater\n"), 0o600))
			var shells sync.WaitGroup
			for _, s := range []*Store{openIn(t, dir, onLocalDisk), openIn(t, dir, onLocalDisk)} {
				shells.Go(func() {
					if err := s.FinishImport(t.Context()); err != nil {
						t.Error(err)
					}
				})
			}
			shells.Wait()
			check(t, os.Remove(dir+"/bash"))
			expectFile(t, first, content, true)
		})
	}
}

func TestNoLineIsLostIfBashShortensItsFileDuringTheImport(t *testing.T) {
	dir := t.TempDir()
	content := bashHistory("echo N" + padding + "\n")
	s := startBashImport(t, dir, "dropped\n"+content, false)
	check(t, os.WriteFile(dir+"/bash", []byte(content), 0o600))
	check(t, s.FinishImport(t.Context()))
	lines := latestOfEachLine(gather(t, s.Search(t.Context(), Query{})))
	if want := strings.Count(content, "\n"); len(lines) != want {
		t.Errorf("got %d different lines, want %d", len(lines), want)
	}
}

func TestALineThatIsForgottenDuringTheImportStaysAway(t *testing.T) {
	content := bashHistory("echo N" + padding + "\n")
	s := startBashImport(t, t.TempDir(), "secret\n"+content+"secret\n", false)
	check(t, s.ForgetLine("secret"))
	expectFile(t, s, content, false)
}

func TestAFifoInPlaceOfBashsFileIsNotWaitedFor(t *testing.T) {
	dir := t.TempDir()
	check(t, syscall.Mkfifo(dir+"/bash", 0o600))
	s := openIn(t, dir, onLocalDisk)
	check(t, errors.Join(s.ImportBash(dir+"/bash", false)))
	expectFile(t, s, "", false)
}

func TestAnImportThatFailedIsMadeAgainWithNoRepeats(t *testing.T) {
	s := openIn(t, t.TempDir(), onLocalDisk)
	entries := numbered(writeBatch + 10)
	broken := errors.New("broken")
	_, err := s.ImportOnce(t.Context(), "zsh", func(yield func(Entry, error) bool) {
		sequence(entries)(yield)
		yield(Entry{}, broken)
	})
	if !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	count, err := s.ImportOnce(t.Context(), "zsh", sequence(entries[5:]))
	check(t, err)
	if stored := gather(t, s.Search(t.Context(), Query{})); count != len(entries)-5 || len(stored) != count {
		t.Errorf("it counted %d and stored %d", count, len(stored))
	}
	if _, err := s.ImportOnce(t.Context(), "zsh", nil); !errors.Is(err, ErrImported) {
		t.Errorf("the third time: %v", err)
	}
	// Running shells ask for the typed lines, and must not get these.
	expect(t, s, "wal", "")
}
