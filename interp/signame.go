package interp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// SignalName returns the name of a signal without its SIG, or "" if there is no such signal.
func SignalName(n int) string {
	switch {
	case n == 0:
		return "EXIT"
	case n < firstRealtime || n > lastSignal:
		return strings.TrimPrefix(unix.SignalName(syscall.Signal(n)), "SIG")
	case n-firstRealtime <= (lastSignal-firstRealtime)/2:
		return strings.TrimSuffix("RTMIN+"+strconv.Itoa(n-firstRealtime), "+0")
	}
	return strings.TrimSuffix("RTMAX-"+strconv.Itoa(lastSignal-n), "-0")
}

// SignalNumber returns the signal that a name or a number stands for.
func SignalNumber(s string) (int, bool) {
	if n, ok := descriptorNumber(strings.TrimSpace(s)); ok {
		return n, n <= lastSignal
	}
	name := strings.TrimPrefix(strings.ToUpper(s), "SIG")
	for n := 0; n <= lastSignal && name != ""; n++ {
		if SignalName(n) == name {
			return n, true
		}
	}
	return 0, false
}

// SignalTable lists the signals as `kill -l` does.
func SignalTable() string {
	var cells []string
	for n := 1; n <= lastSignal; n++ {
		if name := SignalName(n); name != "" {
			cells = append(cells, fmt.Sprintf("%2d) SIG%s", n, name))
		}
	}
	const columns = 5
	var table strings.Builder
	for row := range slices.Chunk(cells, columns) {
		if len(row) < columns {
			row = append(row, "")
		}
		table.WriteString(strings.Join(row, "\t") + "\n")
	}
	return table.String()
}
