package main

import (
	"fmt"
	"html"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// Sizes in pixels.
const (
	cellWidth  = 8.5
	cellHeight = 19
	descent    = 5 // from the text's baseline to the bottom of its cell
	margin     = 14
)

// palette has the eight basic colours of a terminal, from black to white. The bright ones are drawn the same.
var palette = []string{"#5c6370", "#f47067", "#8ddb8c", "#e5c07b", "#6cb6ff", "#dcbdfb", "#56d4dd", "#d7dae0"}

// svg draws the screen down to the cursor's row.
func svg(screen *vt.Emulator) string {
	usedRows := screen.CursorPosition().Y + 1
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" `,
		columns*cellWidth+2*margin, usedRows*cellHeight+2*margin)
	out.WriteString(`font-family="monospace" font-size="14" fill="#d7dae0">` + "\n")
	out.WriteString(`<rect width="100%" height="100%" rx="8" fill="#1e2228"/>` + "\n")
	for y := range usedRows {
		baseline := margin + (y+1)*cellHeight - descent
		fmt.Fprintf(&out, `<text x="%d" y="%d" xml:space="preserve">%s</text>`+"\n", margin, baseline, spans(screen, y))
	}
	out.WriteString("</svg>\n")
	return out.String()
}

// spans returns a row of the screen, with a tspan element for each run of cells that have the same style.
func spans(screen *vt.Emulator, y int) string {
	var row strings.Builder
	current := ""
	for x := range columns {
		cell := screen.CellAt(x, y)
		style := attributes(cell.Style)
		if style != current {
			row.WriteString("</tspan><tspan" + style + ">")
			current = style
		}
		row.WriteString(html.EscapeString(cell.Content))
	}
	return "<tspan>" + strings.TrimRight(row.String(), " ") + "</tspan>"
}

// attributes returns the SVG attributes for a cell's style, each after a space.
func attributes(style uv.Style) string {
	text := ""
	if colour, ok := style.Fg.(ansi.BasicColor); ok {
		text += ` fill="` + palette[int(colour)%len(palette)] + `"`
	}
	if style.Attrs&uv.AttrBold != 0 {
		text += ` font-weight="bold"`
	}
	if style.Attrs&uv.AttrFaint != 0 {
		text += ` fill-opacity="0.6"`
	}
	return text
}
