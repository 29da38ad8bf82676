package transcript

import (
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestAnEntryKeepsItsOwnCopyOfTheOutput(t *testing.T) {
	var transcript Transcript
	output := bufferOf("\x1b[1mno rule\x1b[0m\r\n")
	added := transcript.Add(Entry{Line: "make", Dir: "/src", Status: 2}, output)
	_, _ = output.Write([]byte("later"))
	transcript.Add(Entry{Line: "true"}, nil)

	entries := transcript.Entries()
	if len(entries) != 2 {
		t.Fatalf("got %d entries", len(entries))
	}
	for _, e := range []Entry{added, entries[0]} {
		if e.Number != 1 || e.Line != "make" || e.Status != 2 || e.Output() != "no rule\n" {
			t.Errorf("got %+v", e)
		}
	}
	if e := entries[1]; e.Number != 2 || e.Output() != "" {
		t.Errorf("got %+v", e)
	}
}

func TestTheLast200EntriesAreKept(t *testing.T) {
	var transcript Transcript
	for i := range 250 {
		transcript.Add(Entry{Line: strconv.Itoa(i + 1)}, nil)
	}
	entries := transcript.Entries()
	if len(entries) != 200 || entries[0].Number != 51 || entries[199].Line != "250" {
		t.Errorf("got %d entries, from number %d", len(entries), entries[0].Number)
	}
}

func TestOutputAndLinesStayWithin32MiB(t *testing.T) {
	var transcript Transcript
	output := bufferOf(strings.Repeat("x", 3<<20))
	for range 40 {
		transcript.Add(Entry{}, output)
	}
	if got := len(transcript.Entries()); got != 32 {
		t.Errorf("got %d entries of 1 MiB", got)
	}
	transcript.Add(Entry{Line: strings.Repeat("x", 30<<20)}, nil)
	if got := len(transcript.Entries()); got != 3 {
		t.Errorf("got %d entries after a line of 30 MiB", got)
	}
	transcript.Add(Entry{Line: strings.Repeat("x", 33<<20)}, nil)
	if got := len(transcript.Entries()); got != 3 {
		t.Errorf("got %d entries after a line that cannot fit", got)
	}
}

func TestConcurrentEntriesAreNumberedInOrder(t *testing.T) {
	var transcript Transcript
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() { transcript.Add(Entry{}, nil) })
	}
	group.Wait()
	entries := transcript.Entries()
	if len(entries) != 50 {
		t.Fatalf("got %d entries", len(entries))
	}
	for i, e := range entries {
		if e.Number != i+1 {
			t.Errorf("entry %d has the number %d", i, e.Number)
		}
	}
}
