package interp

import (
	"fmt"
	"strconv"
	"strings"

	"copsh/interp/text"
	"copsh/interp/vars"
)

// runSelect runs `select name in values`: it shows a numbered menu, and runs the body for each reply until the input
// ends. The menu is shown again after an empty reply, or if the body has emptied $REPLY.
func (l *wordLoop) runSelect(sh *Shell, values []string) {
	if !l.beginRound(sh) {
		return
	}
	showMenu := true
	for {
		if showMenu {
			sh.PrintStderr(formatSelectMenu(values, selectScreenWidth(sh), sh.locale))
		}
		reply, ok := readSelectReply(sh)
		if !ok {
			sh.Print("select", "\n")
			sh.status = 1
			return
		}
		sh.Set("REPLY", reply)
		if reply == "" {
			showMenu = true
			continue
		}
		choice := ""
		n, _ := strconv.Atoi(strings.TrimSpace(reply))
		if 1 <= n && n <= len(values) {
			choice = values[n-1]
		}
		goesOn := l.iterate(sh, vars.Intern(l.name), choice)
		if !goesOn {
			return
		}
		showMenu = sh.Get("REPLY") == ""
	}
}

// readSelectReply prompts with $PS3 and reads a line. It returns false at the end of the input.
func readSelectReply(sh *Shell) (string, bool) {
	prompt, set := sh.Lookup("PS3")
	if !set {
		prompt = "#? "
	}
	sh.PrintStderr(prompt)
	line, err := sh.Input(0).ReadUntil(nil, '\n')
	return string(line), err == nil
}

func selectScreenWidth(sh *Shell) int {
	const defaultWidth = 80
	width, _ := strconv.Atoi(sh.Get("COLUMNS"))
	if width <= 0 {
		return defaultWidth
	}
	return width
}

// formatSelectMenu lays the choices out as bash does: in as many columns as fit the screen, but in one column if
// they would all fit on one line.
func formatSelectMenu(values []string, screenWidth int, locale text.Locale) string {
	widest := 0
	for _, value := range values {
		widest = max(widest, locale.Len(value))
	}
	digits := len(strconv.Itoa(len(values)))
	columnWidth := digits + len(") ") + widest + len("  ")
	columns := max(screenWidth/columnWidth, 1)
	rows := (len(values) + columns - 1) / columns
	if rows == 1 {
		rows = len(values)
	}

	var out strings.Builder
	for row := range rows {
		position := 0
		for i := row; i < len(values); i += rows {
			column := i / rows
			position = padWithTabs(&out, position, column*columnWidth)
			numberWidth := digits
			if column == 0 {
				numberWidth = len(strconv.Itoa(rows))
			}
			fmt.Fprintf(&out, "%*d) %s", numberWidth, i+1, values[i])
			position += numberWidth + len(") ") + locale.Len(values[i])
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// padWithTabs writes tabs and then spaces to move from one position on a line to another, and returns the new one.
func padWithTabs(out *strings.Builder, position, to int) int {
	const tabWidth = 8
	for position < to {
		if to/tabWidth > position/tabWidth {
			out.WriteByte('\t')
			position += tabWidth - position%tabWidth
		} else {
			out.WriteByte(' ')
			position++
		}
	}
	return position
}
