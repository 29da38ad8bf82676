package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	onLocalDisk = true
	onNetwork   = false
)

func openIn(t *testing.T, dir string, local bool) *Store {
	t.Helper()
	check(t, create(dir))
	s, err := open(Path(dir), local, time.Minute)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func add(t *testing.T, s *Store, line string) {
	t.Helper()
	_, err := s.Add(Entry{Line: line})
	check(t, err)
}

// expect checks the mode of a store's journal, and its lines, which are given with spaces between them.
func expect(t *testing.T, s *Store, wantMode, wantLines string) {
	t.Helper()
	entries, err := s.TypedAfter(0, 1000)
	check(t, err)
	var lines []string
	for _, e := range entries {
		lines = append(lines, e.Line)
	}
	var mode string
	check(t, s.db.QueryRow("PRAGMA journal_mode").Scan(&mode))
	if mode != wantMode || strings.Join(lines, " ") != wantLines {
		t.Errorf("got %s with %q, want %s with %q", mode, lines, wantMode, wantLines)
	}
}

// crashedStore returns a directory whose store has a line only in its write-ahead log, as a killed shell leaves it.
func crashedStore(t *testing.T, line string) string {
	live := t.TempDir()
	add(t, openIn(t, live, onLocalDisk), line)
	dir := t.TempDir()
	for _, suffix := range []string{"", "-wal"} {
		content, err := os.ReadFile(Path(live) + suffix)
		check(t, err)
		check(t, os.WriteFile(Path(dir)+suffix, content, 0o600))
	}
	return dir
}

func TestALocalStoreHasAWriteAheadLog(t *testing.T) {
	expect(t, openIn(t, t.TempDir(), onLocalDisk), "wal", "")
}

func TestTheHostThatServesAStoreDoesNotBringTheLogBack(t *testing.T) {
	dir := t.TempDir()
	client := openIn(t, dir, onNetwork)
	add(t, client, "one")
	server := openIn(t, dir, onLocalDisk)
	add(t, server, "two")
	expect(t, client, "delete", "one two")
	expect(t, server, "delete", "one two")
}

func TestALogIsTakenInWithoutSharedMemory(t *testing.T) {
	dir := crashedStore(t, "logged")
	// Any use of the log's shared index would fail on this.
	check(t, os.Mkdir(Path(dir)+"-shm", 0o700))
	expect(t, openIn(t, dir, onNetwork), "delete", "logged")
	_, err := os.Stat(Path(dir) + "-wal")
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the log is still there: %v", err)
	}
}

func TestALogThatAnotherHostUsesIsLeftToIt(t *testing.T) {
	dir := t.TempDir()
	other := openIn(t, dir, onLocalDisk)
	add(t, other, "one")
	_, err := open(Path(dir), onNetwork, 0)
	if !IsBusy(err) {
		t.Fatalf("got %v, want a busy store", err)
	}
	add(t, other, "two")
	check(t, other.Close())
	expect(t, openIn(t, dir, onNetwork), "delete", "one two")
}

func TestManyHostsLeaveTheLogAtOnce(t *testing.T) {
	const hosts = 8
	dir := crashedStore(t, "x")
	var all sync.WaitGroup
	for range hosts {
		all.Go(func() {
			s, err := open(Path(dir), onNetwork, time.Minute)
			if err == nil {
				_, err = s.Add(Entry{Line: "x"})
				err = errors.Join(err, s.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	expect(t, openIn(t, dir, onNetwork), "delete", "x"+strings.Repeat(" x", hosts))
}

func TestANewerStoreKeepsItsLog(t *testing.T) {
	dir := t.TempDir()
	newer := openIn(t, dir, onLocalDisk)
	_, err := newer.db.Exec("PRAGMA user_version = 99")
	check(t, errors.Join(err, newer.Close()))
	before, err := os.ReadFile(Path(dir))
	check(t, err)
	_, err = open(Path(dir), onNetwork, 0)
	if !errors.Is(err, ErrNewer) {
		t.Errorf("got %v, want a newer store", err)
	}
	after, err := os.ReadFile(Path(dir))
	check(t, err)
	if string(after) != string(before) {
		t.Error("the file has changed")
	}
}

func TestAReaderLocksAStoreWithARollbackJournal(t *testing.T) {
	dir := t.TempDir()
	reader := openIn(t, dir, onNetwork)
	writer := openIn(t, dir, onNetwork)
	add(t, writer, "one")
	rows, err := reader.db.Query("SELECT line FROM history")
	check(t, err)
	rows.Next()
	if !writer.IsLocked() {
		t.Error("it is free during a read")
	}
	check(t, rows.Close())
	if writer.IsLocked() {
		t.Error("it is locked after the read")
	}
}

func TestWhichFileSystemsAreLocal(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want bool
	}{
		{"ext4", isLocalOnLinux(0xef53), true},
		{"btrfs", isLocalOnLinux(0x9123683e), true},
		{"NFS", isLocalOnLinux(0x6969), false},
		{"SMB", isLocalOnLinux(0xfe534d42), false},
		{"FUSE", isLocalOnLinux(0x65735546), false},
		{"9P", isLocalOnLinux(0x01021997), false},
		{"Darwin's MNT_LOCAL | MNT_JOURNALED", isLocalOnDarwin(0x1000 | 0x800000), true},
		{"Darwin's MNT_NOSUID | MNT_NODEV | MNT_AUTOMOUNTED", isLocalOnDarwin(0x8 | 0x10 | 0x400000), false},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v", c.name, c.got)
		}
	}
}

func TestWhichErrorsAreTemporary(t *testing.T) {
	temporary := map[error]bool{syscall.ENOSPC: true, syscall.EDQUOT: true, syscall.EROFS: false, ErrNewer: false}
	for err, want := range temporary {
		if IsTemporary(fmt.Errorf("open: %w", err)) != want {
			t.Errorf("%v: want %v", err, want)
		}
	}
}
