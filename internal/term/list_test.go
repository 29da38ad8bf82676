package term

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

var gridKeys = ListKeys{
	Next:           []string{KeyTab},
	PreviousOrLast: []string{KeyShiftTab},
	Previous:       []string{KeyUp},
	NextColumn:     []string{KeyRight},
	PreviousColumn: []string{KeyLeft},
	NextPage:       []string{KeyPageDown},
	PreviousPage:   []string{KeyPageUp},
	Accept:         []string{KeyEnter},
}

func plainList(kind ListKind, keys ListKeys, items []Item) *List {
	ui := New(io.Discard, nil, false)
	if kind == inGrid {
		return ui.NewGrid(keys, gridOf(items))
	}
	return ui.NewList(kind, keys, items)
}

func gridOf(items []Item) Grid {
	grid := Grid{Cell: func(i int) Cell { return Cell{Name: items[i].Text, Remark: items[i].Remark} }}
	for i, item := range items {
		grid.Indexes = append(grid.Indexes, i)
		grid.TextWidth = max(grid.TextWidth, TextWidth(item.Text))
		grid.RemarkWidth = max(grid.RemarkWidth, TextWidth(item.Remark))
	}
	return grid
}

func itemsOf(texts ...string) (items []Item) {
	for _, text := range texts {
		items = append(items, Item{Text: text})
	}
	return items
}

// countedItems returns items named n00, n01 and so on.
func countedItems(count int) (items []Item) {
	for i := range count {
		items = append(items, Item{Text: fmt.Sprintf("n%02d", i)})
	}
	return items
}

// expectRows compares the rendered list, with its reverse video shown as «», and without spaces at the ends of rows.
func expectRows(t *testing.T, l *List, width, height int, want ...string) {
	t.Helper()
	var got []string
	for _, row := range l.Render(width, height) {
		row = strings.NewReplacer(reverseVideoOn, "«", reverseVideoOff, "»").Replace(row)
		got = append(got, strings.TrimRight(row, " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestListKeys(t *testing.T) {
	keysOf := map[ListKind]ListKeys{Numbered: menuKeys, Filtered: pickerKeys, inGrid: gridKeys}
	tests := []struct {
		name     string
		kind     ListKind
		press    []string
		outcome  Outcome // of the last key
		selected int
	}{
		{"Enter takes nothing at first", Numbered, []string{KeyEnter}, KeyIgnored, Dismissed},
		{"Up is left alone at first", Numbered, []string{KeyUp}, KeyIgnored, Dismissed},
		{"Up wraps", Numbered, []string{KeyDown, KeyUp}, ListChanged, 4},
		{"Down wraps", Numbered, []string{"5", KeyDown}, ListChanged, 0},
		{"an arrow in application mode", Numbered, []string{"\x1bOB"}, ListChanged, 0},
		{"a digit selects", Numbered, []string{"3", KeyEnter}, ListAccepted, 2},
		{"a digit beyond the end", Numbered, []string{"6"}, KeyIgnored, Dismissed},
		{"zero", Numbered, []string{"0"}, KeyIgnored, Dismissed},
		{"Esc cancels", Numbered, []string{KeyEscape}, ListCancelled, Dismissed},
		{"a digit filters", Filtered, []string{"3", KeyEnter}, ListAccepted, 3},
		{"Enter with no match", Filtered, []string{"x", KeyDown, KeyUp, KeyEnter}, ListChanged, Dismissed},
		{"Backspace widens", Filtered, []string{"3", "x", KeyBackspace}, ListChanged, 3},
		{"Ctrl-U clears", Filtered, []string{"0", "3", KeyCtrlU, KeyTab}, ListChanged, 1},
		{"a digit is not for a grid", inGrid, []string{"1"}, KeyIgnored, Dismissed},
		{"Shift-Tab starts at the end", inGrid, []string{KeyShiftTab, KeyShiftTab}, ListChanged, 3},
		{"Right is left alone at first", inGrid, []string{KeyRight}, KeyIgnored, Dismissed},
		{"Right moves by a column", inGrid, []string{KeyTab, KeyRight}, ListChanged, 3},
		{"Right stops at the end", inGrid, []string{KeyTab, KeyRight, KeyRight}, ListChanged, 4},
		{"Left stops at the start", inGrid, []string{KeyShiftTab, KeyLeft, KeyLeft}, ListChanged, 0},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			l := plainList(test.kind, keysOf[test.kind], countedItems(5))
			var outcome Outcome
			for _, key := range test.press {
				l.Render(10, 24) // a grid gets two columns of three rows
				outcome = l.Press(key)
			}
			if outcome != test.outcome || l.Selected() != test.selected {
				t.Errorf("got outcome %d with item %d selected", outcome, l.Selected())
			}
		})
	}
}

func TestANumberedListShowsItemsWhole(t *testing.T) {
	l := plainList(Numbered, menuKeys, []Item{
		{Text: "git push", Command: true, Verified: true, Remark: "from a rule"},
		{Text: "cd /\nrm\t-r x", Command: true, Risks: []string{"deletes files", "is in /"}},
	})
	l.Press("2")
	expectRows(t, l, 10, 2,
		"  1  git push  ✓ worked before  from a rule",
		"❯ 2  cd /",
		"     rm    -r x  ⚠ deletes files; is in /")
}

func TestAFilterMatchesEveryWordAndPrefersAnExactName(t *testing.T) {
	l := plainList(Filtered, pickerKeys, itemsOf("big-mini fast", "other", "Big slow"))
	for _, key := range strings.Split("bIg", "") {
		l.Press(key)
	}
	expectRows(t, l, 80, 24, "  big-mini fast", "❯ Big slow", "  2 of 3 · type to narrow, Enter to choose")
	for _, key := range strings.Split(" fa", "") {
		l.Press(key)
	}
	expectRows(t, l, 80, 24, "❯ big-mini fast", "  1 of 3 · type to narrow, Enter to choose")
}

func TestAFilteredListScrollsAroundTheSelection(t *testing.T) {
	l := plainList(Filtered, pickerKeys, countedItems(30))
	l.Select(0)
	expectRows(t, l, 13, 6, "❯ n00", "  n01", "  n02", "  30 of 30")
	l.Select(15)
	expectRows(t, l, 13, 6, "  n14", "❯ n15", "  n16", "  30 of 30")
	l.Select(29)
	expectRows(t, l, 13, 6, "  n27", "  n28", "❯ n29", "  30 of 30")
}

func TestAGridScrollsToTheSelection(t *testing.T) {
	l := plainList(inGrid, gridKeys, countedItems(9))
	expectRows(t, l, 15, 4, "n00  n02  n04", "n01  n03  n05", "1 to 6 of 9")
	l.Select(7)
	expectRows(t, l, 15, 4, "n02  n04  n06", "n03  n05  «n07»", "3 to 8 of 9")
	l.Press(KeyPageUp)
	expectRows(t, l, 15, 4, "n00  n02  n04", "«n01»  n03  n05", "1 to 6 of 9")
	l.Press(KeyPageDown)
	expectRows(t, l, 15, 4, "n04  n06  n08", "n05  «n07»", "5 to 9 of 9")
	expectRows(t, l, 80, 24, "n00  n01  n02  n03  n04  n05  n06  «n07»  n08")
}

func TestAGridThatRunsAcrossFollowsTheArrows(t *testing.T) {
	grid := gridOf(countedItems(9))
	grid.Across = true
	keys := gridKeys
	keys.Next = []string{KeyDown}
	l := New(io.Discard, nil, false).NewGrid(keys, grid)
	expectRows(t, l, 15, 4, "n00  n01  n02", "n03  n04  n05", "1 to 6 of 9")
	for _, key := range []string{KeyDown, KeyRight, KeyDown, KeyDown} {
		l.Press(key)
	}
	expectRows(t, l, 15, 4, "n03  n04  n05", "n06  «n07»  n08", "4 to 9 of 9")
}

func TestAGridCutsRemarksAndThenTextsToFit(t *testing.T) {
	l := plainList(inGrid, gridKeys, []Item{{Text: "日本語", Remark: "a long remark"}, {Text: "b", Remark: "short"}})
	expectRows(t, l, 16, 24, "日本語  a long…", "b       short")
	expectRows(t, l, 6, 24, "日本…", "b")
}

func TestAListDrawsNoEscapeOfAnItemInAnyWindow(t *testing.T) {
	hostile := []Item{{Text: "a\x1b]0;title\ab", Remark: "\x1b[2Jc"}, {Text: "\x1b[6n", Command: true}}
	for _, kind := range []ListKind{Numbered, Filtered, inGrid} {
		for _, items := range [][]Item{nil, hostile} {
			for size := range 12 {
				rows := plainList(kind, gridKeys, items).Render(size, size)
				if strings.ContainsAny(strings.Join(rows, ""), "\x1b\a") {
					t.Errorf("kind %d in a window of %d: %q", kind, size, rows)
				}
			}
		}
	}
}
