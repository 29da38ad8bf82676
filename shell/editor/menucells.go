package editor

import (
	"io/fs"
	"os"
	"strings"

	"copsh/completion"
	"copsh/internal/sys/lscolors"
	"copsh/internal/term"
)

const (
	// maxMeasured is how many candidates may be described just to see how wide their descriptions are. In a longer
	// list only those in sight are. Files then go without, so that more of them fit, and names get lateRemarkWidth.
	maxMeasured     = 24
	lateRemarkWidth = 56
)

// menuCells says how completions look in the menu.
type menuCells struct {
	editor  *editor
	result  completion.Result
	colours lscolors.Colours
	known   map[int]term.Cell // those that have been in sight, by their index
}

func (e *editor) newMenuCells(result completion.Result) *menuCells {
	colours := lscolors.Parse(e.Shell.Get("LS_COLORS"))
	return &menuCells{editor: e, result: result, colours: colours, known: map[int]term.Cell{}}
}

// all returns the index of every candidate.
func (c *menuCells) all() []int {
	indexes := make([]int, len(c.result.Candidates))
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// grid lays out the candidates at some indexes, as readline's variables ask.
func (c *menuCells) grid(indexes []int) term.Grid {
	e := c.editor
	grid := term.Grid{Indexes: indexes, Across: e.keys.On("print-completions-horizontally")}
	if width := e.numberSetting("completion-display-width"); width >= 0 {
		grid.MaxWidth = max(width, 1)
	}
	shared := 0
	if e.keys.On("colored-completion-prefix") || e.numberSetting("completion-prefix-display-length") > 0 {
		shared = c.result.SharedDisplay(e.Shell, indexes)
	}
	grid.Cell = func(index int) term.Cell { return c.withPrefix(c.cell(index), shared) }

	if len(indexes) > maxMeasured {
		grid.TextWidth, grid.RemarkWidth = c.estimateWidths(indexes, shared)
		return grid
	}
	for _, index := range indexes {
		cell := grid.Cell(index)
		grid.TextWidth = widest(grid.TextWidth, cell.Prefix+cell.Name+cell.Mark)
		grid.RemarkWidth = widest(grid.RemarkWidth, cell.Remark)
	}
	return grid
}

// estimateWidths returns the widths that some candidates need, without looking at any file.
func (c *menuCells) estimateWidths(indexes []int, shared int) (textWidth, remarkWidth int) {
	for _, index := range indexes {
		candidate := &c.result.Candidates[index]
		text := candidate.Display
		if shared > 0 {
			cell := c.withPrefix(term.Cell{Name: text}, shared)
			text = cell.Prefix + cell.Name
		}
		textWidth = widest(textWidth, text)
		remarkWidth = widest(remarkWidth, candidate.Description)
		if candidate.DescribesLate() {
			remarkWidth = max(remarkWidth, lateRemarkWidth)
		}
	}
	if c.editor.keys.On("visible-stats") {
		textWidth++ // for the mark
	}
	return textWidth, remarkWidth
}

// widest returns the greater of a width and that of a text. No text is wider than it has bytes, which spares measuring
// most of a long list.
func widest(width int, text string) int {
	if len(text) <= width {
		return width
	}
	return max(width, term.TextWidth(strings.NewReplacer("\t", " ", "\n", " ").Replace(text)))
}

// cell returns a candidate with its description, and with its colour and mark if it is a file.
func (c *menuCells) cell(index int) term.Cell {
	if cell, ok := c.known[index]; ok {
		return cell
	}
	e := c.editor
	candidate := c.result.Candidates[index]
	cell := term.Cell{Name: candidate.Display, Remark: candidate.Describe(e.Shell), Detail: candidate.Detail(e.Shell)}
	if file := candidate.File(e.Shell); file != "" {
		cell.Name = strings.TrimSuffix(candidate.Display, "/")
		cell.Mark = candidate.Display[len(cell.Name):]
		if e.keys.On("visible-stats") {
			cell.Mark = typeMark(file)
		}
		if e.keys.On("colored-stats") || !e.userHasSet("colored-stats") {
			cell.Style = c.colours.Of(file)
		}
	}
	c.known[index] = cell
	return cell
}

// withPrefix shortens or colours the first characters of a cell, which all the candidates share, if the user has asked
// for that.
func (c *menuCells) withPrefix(cell term.Cell, shared int) term.Cell {
	if shared == 0 {
		return cell
	}
	name := []rune(cell.Name)
	shared = min(shared, len(name))
	prefix, rest := string(name[:shared]), string(name[shared:])
	limit := c.editor.numberSetting("completion-prefix-display-length")
	switch {
	case limit > 0 && shared > limit:
		cell.Prefix, cell.Name = "...", rest
		if strings.HasPrefix(rest, ".") {
			cell.Prefix = "___"
		}
	case c.editor.keys.On("colored-completion-prefix"):
		cell.Prefix, cell.Name = prefix, rest
		cell.PrefixStyle = c.colours.SharedPrefix()
	}
	return cell
}

// typeMark returns the character that visible-stats puts after a file's name, or "".
func typeMark(file string) string {
	const executable = 0o111
	info, err := os.Lstat(file)
	if err != nil {
		return ""
	}
	if info.Mode().IsRegular() && info.Mode()&executable != 0 {
		return "*"
	}
	marks := map[fs.FileMode]string{
		fs.ModeDir:                        "/",
		fs.ModeSymlink:                    "@",
		fs.ModeSocket:                     "=",
		fs.ModeNamedPipe:                  "|",
		fs.ModeDevice:                     "#",
		fs.ModeDevice | fs.ModeCharDevice: "%",
	}
	return marks[info.Mode().Type()]
}
