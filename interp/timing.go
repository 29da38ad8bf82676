package interp

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"copsh/interp/proc"
)

// timedCommand is a command after the keyword time.
type timedCommand struct {
	body  node
	posix bool // time -p
}

// totalUsage returns the time that the shell and its children have used.
func totalUsage(sh *Shell) (user, system time.Duration) {
	own, children := sh.proc.Usage()
	return own.User + children.User, own.System + children.System
}

// timeUsage is what a timed command has cost.
type timeUsage struct{ elapsed, user, system time.Duration }

func (t *timedCommand) run(sh *Shell) {
	if inner, ok := t.body.(*timedCommand); ok {
		// `time time cmd` prints only one report.
		merged := timedCommand{body: inner.body, posix: t.posix || inner.posix}
		merged.run(sh)
		return
	}
	start := time.Now()
	userBefore, systemBefore := totalUsage(sh)
	// The times are also reported for a command that ends the shell.
	how := sh.catch(func() { t.body.run(sh) })
	if how != unwindInterrupt {
		user, system := totalUsage(sh)
		spent := timeUsage{elapsed: time.Since(start), user: user - userBefore, system: system - systemBefore}
		spent.report(sh, t.format(sh))
	}
	if how != unwindNone {
		panic(how)
	}
}

// format returns the format of the report, in the language of $TIMEFORMAT.
func (t *timedCommand) format(sh *Shell) string {
	format, set := sh.Lookup("TIMEFORMAT")
	commands, isList := t.body.(statementList)
	switch {
	case t.posix:
		return "real %2R\nuser %2U\nsys %2S"
	case set:
		return format
	case sh.opts[optPosix] && isList && len(commands) == 0:
		// In POSIX mode, time with no command has a format of its own.
		return "user\t%2lU\nsys\t%2lS"
	}
	return "\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS"
}

// report prints the times on stderr, in a format such as $TIMEFORMAT.
func (s timeUsage) report(sh *Shell, format string) {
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
		value, rest, ok := s.expandField(field)
		if !ok {
			sh.Errorf("TIMEFORMAT: `%s': invalid format character", firstByteOf(rest))
			return
		}
		out.WriteString(before + value)
		format = rest
	}
}

// maxTimeDigits is the most digits that a time has after its decimal point, and also the default.
const maxTimeDigits = 3

// expandField expands what follows a percent sign, such as the 2lR of %2lR: an optional number of digits, an optional
// l to show minutes, and a letter. If the field is invalid, rest starts with the character at fault.
func (s timeUsage) expandField(field string) (value, rest string, ok bool) {
	digits := maxTimeDigits
	first := field[0]
	switch {
	case first == '%':
		return "%", field[1:], true
	case first == 'P':
		percent := 100 * float64(s.user+s.system) / float64(max(s.elapsed, 1))
		return fmt.Sprintf("%.2f", percent), field[1:], true
	case '0' <= first && first <= '9':
		digits = min(int(first-'0'), maxTimeDigits)
		field = field[1:]
	}
	field, withMinutes := strings.CutPrefix(field, "l")
	var duration time.Duration
	switch firstByteOf(field) {
	case "R", "E":
		duration = s.elapsed
	case "U":
		duration = s.user
	case "S":
		duration = s.system
	default:
		return "", field, false
	}
	return formatSeconds(duration, digits, withMinutes), field[1:], true
}

// firstByteOf returns the first byte of s as a string, or "" if s is empty.
func firstByteOf(s string) string {
	if s == "" {
		return ""
	}
	return s[:1]
}

// formatSeconds gives "61.50" for 61.5 seconds and two digits, or with minutes "1m1.50s". It does not round.
func formatSeconds(d time.Duration, digits int, withMinutes bool) string {
	if withMinutes {
		return fmt.Sprintf("%dm%ss", d/time.Minute, formatSeconds(d%time.Minute, digits, false))
	}
	seconds := strconv.Itoa(int(d / time.Second))
	if digits == 0 {
		return seconds
	}
	milliseconds := fmt.Sprintf("%03d", d.Milliseconds()%1000)
	return seconds + "." + milliseconds[:digits]
}

// times is the builtin that prints the processor time used by the shell, and then that used by its children.
func times(sh *Shell, args []string) int {
	_, _, ok := sh.ParseFlags(args, "")
	if !ok {
		return 2
	}
	var out strings.Builder
	own, children := sh.proc.Usage()
	for _, u := range []proc.Usage{own, children} {
		user := formatSeconds(u.User, maxTimeDigits, true)
		system := formatSeconds(u.System, maxTimeDigits, true)
		out.WriteString(user + " " + system + "\n")
	}
	return sh.Print("times", out.String())
}
