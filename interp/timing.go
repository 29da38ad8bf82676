package interp

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"copsh/interp/proc"
)

// timed is a command after the keyword time.
type timed struct {
	body  node
	posix bool
}

// totalUsage returns the time that the shell and its children have used.
func (sh *Shell) totalUsage() (user, system time.Duration) {
	own, children := sh.proc.Usage()
	return own.User + children.User, own.System + children.System
}

// spentTime is what a timed command has cost.
type spentTime struct{ elapsed, user, system time.Duration }

func (t *timed) run(sh *Shell) {
	if inner, ok := t.body.(*timed); ok {
		// A second keyword only repeats the request.
		(&timed{body: inner.body, posix: t.posix || inner.posix}).run(sh)
		return
	}
	start := time.Now()
	userBefore, systemBefore := sh.totalUsage()
	// The times are also reported for a command that ends the shell.
	how := sh.catch(func() { t.body.run(sh) })
	if how != interrupted {
		user, system := sh.totalUsage()
		spent := spentTime{elapsed: time.Since(start), user: user - userBefore, system: system - systemBefore}
		sh.reportTime(t.format(sh), spent)
	}
	if how != 0 {
		panic(how)
	}
}

func (t *timed) format(sh *Shell) string {
	format, set := sh.Lookup("TIMEFORMAT")
	commands, isList := t.body.(list)
	switch {
	case t.posix:
		return "real %2R\nuser %2U\nsys %2S"
	case set:
		return format
	case sh.opts[optPosix] && isList && len(commands) == 0:
		return "user\t%2lU\nsys\t%2lS"
	}
	return "\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS"
}

// reportTime prints times in the language of $TIMEFORMAT.
func (sh *Shell) reportTime(format string, spent spentTime) {
	if format == "" {
		return
	}
	var out strings.Builder
	for {
		before, field, found := strings.Cut(format, "%")
		if !found || field == "" {
			sh.PrintStderr(out.String() + format + "\n")
			return
		}
		value, rest, ok := spent.expandField(field)
		if !ok {
			sh.Errorf("TIMEFORMAT: `%s': invalid format character", rest[:min(len(rest), 1)])
			return
		}
		out.WriteString(before + value)
		format = rest
	}
}

// expandField expands what follows a percent sign. If that is no field, rest starts with the character at fault.
func (s spentTime) expandField(field string) (value, rest string, ok bool) {
	digits := 3
	switch first := field[0]; {
	case first == '%':
		return "%", field[1:], true
	case first == 'P':
		return fmt.Sprintf("%.2f", 100*float64(s.user+s.system)/float64(max(s.elapsed, 1))), field[1:], true
	case '0' <= first && first <= '9':
		digits, field = min(int(first-'0'), 3), field[1:]
	}
	field, withMinutes := strings.CutPrefix(field, "l")
	durations := map[string]time.Duration{"R": s.elapsed, "E": s.elapsed, "U": s.user, "S": s.system}
	duration, ok := durations[field[:min(len(field), 1)]]
	if !ok {
		return "", field, false
	}
	return formatSeconds(duration, digits, withMinutes), field[1:], true
}

func formatSeconds(d time.Duration, digits int, withMinutes bool) string {
	minutes := ""
	if withMinutes {
		minutes, d = fmt.Sprintf("%dm", d/time.Minute), d%time.Minute
	}
	fraction := fmt.Sprintf(".%03d", d.Milliseconds()%1000)[:digits+min(digits, 1)]
	return minutes + strconv.Itoa(int(d/time.Second)) + fraction + "s"[:min(len(minutes), 1)]
}

func times(sh *Shell, args []string) int {
	_, _, ok := sh.Flags(args, "")
	if !ok {
		return 2
	}
	var out strings.Builder
	own, children := sh.proc.Usage()
	for _, u := range []proc.Usage{own, children} {
		out.WriteString(formatSeconds(u.User, 3, true) + " " + formatSeconds(u.System, 3, true) + "\n")
	}
	return sh.Print("times", out.String())
}
