package builtins

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/interp"
	"copsh/interp/proc"
)

type limit struct {
	letter     byte
	resource   int
	scale      uint64
	name, unit string
}

const (
	unlimited = unix.RLIM_INFINITY
	// pipeSize stands for the one limit that is a constant.
	pipeSize = -1
)

func limits(sh *interp.Shell) []limit {
	block := uint64(1024)
	if sh.Option("posix") {
		block = 512
	}
	all := append([]limit{
		{'c', unix.RLIMIT_CORE, block, "core file size", "blocks"},
		{'d', unix.RLIMIT_DATA, 1024, "data seg size", "kbytes"},
		{'f', unix.RLIMIT_FSIZE, block, "file size", "blocks"},
		{'l', unix.RLIMIT_MEMLOCK, 1024, "max locked memory", "kbytes"},
		{'m', unix.RLIMIT_RSS, 1024, "max memory size", "kbytes"},
		{'n', unix.RLIMIT_NOFILE, 1, "open files", ""},
		{'p', pipeSize, 512, "pipe size", "512 bytes"},
		{'s', unix.RLIMIT_STACK, 1024, "stack size", "kbytes"},
		{'t', unix.RLIMIT_CPU, 1, "cpu time", "seconds"},
		{'u', unix.RLIMIT_NPROC, 1, "max user processes", ""},
		{'v', unix.RLIMIT_AS, 1024, "virtual memory", "kbytes"},
	}, systemLimits...)
	slices.SortFunc(all, func(a, b limit) int { return int(a.letter) - int(b.letter) })
	return all
}

func ulimit(sh *interp.Shell, args []string) int {
	all, spec := limits(sh), "aHS"
	for _, l := range all {
		spec += string(l.letter)
	}
	args = detachValues(args, spec[3:])
	type request struct {
		limit
		value string
	}
	var requests []request
	var given interp.Flags
	for first := true; first || len(args) > 1; first = false {
		flags, rest, ok := sh.Flags(args, spec)
		if !ok {
			return misuse
		}
		before := len(requests)
		for _, l := range all {
			if flags.Has(l.letter) || flags.Has('a') || first && l.letter == 'f' && flags.Last(spec[3:]) == 0 {
				requests = append(requests, request{limit: l})
			}
		}
		if given = append(given, flags...); len(rest) > 0 && len(requests) > before && !flags.Has('a') {
			requests[len(requests)-1].value = rest[0]
		}
		args = append([]string{"ulimit"}, rest[min(len(rest), 1):]...)
	}
	for _, r := range requests {
		if r.value == "" {
			sh.Print("ulimit", r.describe(sh, given.Has('H') && !given.Has('S'), len(requests) > 1))
		} else if problem := r.set(sh, r.value, given); problem != "" {
			return sh.Errorf("ulimit: %s", problem)
		}
	}
	return 0
}

// detachValues makes two words of one such as -Sn1024, in which a value follows the letter of a limit.
func detachValues(args []string, letters string) []string {
	var words []string
	for _, arg := range args {
		rest := strings.TrimLeft(strings.TrimPrefix(arg, "-"), "aHS")
		if !strings.HasPrefix(arg, "-") || len(rest) < 2 || !strings.Contains(letters, rest[:1]) {
			words = append(words, arg)
			continue
		}
		value := rest[1:]
		words = append(words, strings.TrimSuffix(arg, value), value)
	}
	return words
}

func (l limit) get(sh *interp.Shell) syscall.Rlimit {
	if l.resource == pipeSize {
		return syscall.Rlimit{Cur: proc.PipeBuffer, Max: proc.PipeBuffer}
	}
	return sh.Process().Limit(l.resource)
}

func (l limit) describe(sh *interp.Shell, hard, labelled bool) string {
	n := l.get(sh).Cur
	if hard {
		n = l.get(sh).Max
	}
	value := strconv.FormatUint(n/l.scale, 10)
	if n == unlimited {
		value = "unlimited"
	}
	if !labelled {
		return value + "\n"
	}
	unit := strings.Replace(fmt.Sprintf("(%s, -%c) ", l.unit, l.letter), "(, ", "(", 1)
	return fmt.Sprintf("%-20s %20s%s\n", l.name, unit, value)
}

func (l limit) set(sh *interp.Shell, value string, flags interp.Flags) (problem string) {
	wanted := l.get(sh)
	n, named := map[string]uint64{"unlimited": unlimited, "soft": wanted.Cur, "hard": wanted.Max}[value]
	if !named {
		count, err := strconv.ParseUint(value, 10, 64)
		if err != nil {
			return value + ": invalid number"
		}
		if n = count * l.scale; n/l.scale != count {
			return value + ": limit out of range"
		}
	}
	if flags.Has('S') || !flags.Has('H') {
		wanted.Cur = n
	}
	if flags.Has('H') || !flags.Has('S') {
		wanted.Max = n
	}
	var err error = syscall.EINVAL
	if l.resource != pipeSize {
		err = sh.Process().SetLimit(l.resource, wanted)
	}
	if err != nil {
		return l.name + ": cannot modify limit: " + interp.ErrorText(err)
	}
	return ""
}
