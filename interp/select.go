package interp

import (
	"fmt"
	"strconv"
	"strings"

	"copsh/interp/vars"
)

// choose runs select.
func (l *wordLoop) choose(sh *Shell, values []string) {
	if !l.announce(sh) {
		return
	}
	for reply := ""; ; {
		if reply == "" {
			sh.PrintStderr(sh.menu(values))
		}
		prompt, set := sh.Lookup("PS3")
		if !set {
			prompt = "#? "
		}
		sh.PrintStderr(prompt)
		line, err := sh.Input(0).ReadUntil(nil, '\n')
		if err != nil {
			sh.Print("select", "\n")
			sh.status = 1
			return
		}
		reply = string(line)
		sh.Set("REPLY", reply)
		if reply == "" {
			continue
		}
		choice := ""
		if n, _ := strconv.Atoi(strings.TrimSpace(reply)); 1 <= n && n <= len(values) {
			choice = values[n-1]
		}
		if !l.iterate(sh, vars.Intern(l.name), choice) {
			return
		}
		reply = sh.Get("REPLY")
	}
}

// menu lays the choices out in as many columns as fit $COLUMNS, or in one if they would all fit on a line.
func (sh *Shell) menu(values []string) string {
	const usualColumns, tab = 80, 8
	digits, widest := len(strconv.Itoa(len(values))), 0
	for _, value := range values {
		widest = max(widest, sh.locale.Len(value))
	}
	width := digits + len(") ") + widest + len("  ")
	screen, _ := strconv.Atoi(sh.Get("COLUMNS"))
	if screen <= 0 {
		screen = usualColumns
	}
	columns := max(screen/width, 1)
	rows := (len(values) + columns - 1) / columns
	if rows == 1 {
		rows = len(values)
	}
	var out strings.Builder
	for row := range rows {
		at := 0
		for i := row; i < len(values); i += rows {
			for start := i / rows * width; at < start; {
				if start/tab > at/tab {
					out.WriteByte('\t')
					at += tab - at%tab
				} else {
					out.WriteByte(' ')
					at++
				}
			}
			numberWidth := digits
			if i == row {
				numberWidth = len(strconv.Itoa(rows))
			}
			fmt.Fprintf(&out, "%*d) %s", numberWidth, i+1, values[i])
			at += numberWidth + len(") ") + sh.locale.Len(values[i])
		}
		out.WriteByte('\n')
	}
	return out.String()
}
