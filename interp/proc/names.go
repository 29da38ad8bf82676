package proc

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
	case n < firstRealtime || n > LastSignal:
		return strings.TrimPrefix(unix.SignalName(syscall.Signal(n)), "SIG")
	case n-firstRealtime <= (LastSignal-firstRealtime)/2:
		return strings.TrimSuffix("RTMIN+"+strconv.Itoa(n-firstRealtime), "+0")
	}
	return strings.TrimSuffix("RTMAX-"+strconv.Itoa(LastSignal-n), "-0")
}

// SignalNumber returns the signal that a name or a number stands for.
func SignalNumber(s string) (int, bool) {
	if n, ok := ParseNumber(strings.TrimSpace(s)); ok {
		return n, n <= LastSignal
	}
	name := strings.TrimPrefix(strings.ToUpper(s), "SIG")
	for n := 0; n <= LastSignal && name != ""; n++ {
		if SignalName(n) == name {
			return n, true
		}
	}
	return 0, false
}

// SignalNames returns the name of each signal, in the order of their numbers.
func SignalNames() []string {
	var names []string
	for n := 1; n <= LastSignal; n++ {
		if name := SignalName(n); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// SignalTable lists the signals as `kill -l` does.
func SignalTable() string {
	var cells []string
	for n := 1; n <= LastSignal; n++ {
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

// DescribeSignal words a signal as C's strsignal does.
func DescribeSignal(sig syscall.Signal) string {
	if int(sig) >= firstRealtime {
		return "Real-time signal " + strconv.Itoa(int(sig)-firstRealtime)
	}
	return strings.ToUpper(sig.String()[:1]) + sig.String()[1:]
}
