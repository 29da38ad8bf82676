package builtins

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/interp"
	"copsh/interp/proc"
)

// limit is a resource that ulimit knows.
type limit struct {
	letter     byte
	resource   int    // as setrlimit knows it, or pipeSize
	scale      uint64 // what one of the user's units is to the kernel, such as 1024 for kbytes
	name, unit string // as `ulimit -a` prints them
}

const (
	unlimited = unix.RLIM_INFINITY
	// pipeSize stands for the one limit that is a constant.
	pipeSize = -1
	// ulimitModes are the options that name no limit: all limits, the hard one and the soft one.
	ulimitModes = "aHS"
)

// allLimits returns the limits of this system, in the order of their letters.
func allLimits(sh *interp.Shell) []limit {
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

// limitRequest is a limit that ulimit is to set, or if the value is "" to print.
type limitRequest struct {
	limit
	value string
}

// ulimit prints or sets limits on resources, several at once in `ulimit -n 256 -s 1024`. It stops at the first error.
func ulimit(sh *interp.Shell, args []string) int {
	requests, flags, ok := parseLimitRequests(sh, args)
	if !ok {
		return statusUsage
	}
	showsHard := flags.Has('H') && !flags.Has('S')
	for _, r := range requests {
		if r.value == "" {
			sh.Print("ulimit", r.describe(sh, showsHard, len(requests) > 1))
			continue
		}
		if err := r.set(sh, r.value, flags); err != nil {
			return sh.Errorf("ulimit: %v", err)
		}
	}
	return 0
}

// parseLimitRequests reads the arguments of ulimit, which are runs of options that may each be followed by a value.
// It also returns all the options, since -H and -S apply wherever they stand. It reports a bad option, and then returns
// false.
func parseLimitRequests(sh *interp.Shell, args []string) (requests []limitRequest, allFlags interp.Flags, ok bool) {
	limits := allLimits(sh)
	var letters string
	for _, l := range limits {
		letters += string(l.letter)
	}
	args = detachValues(args, letters)
	for first := true; first || len(args) > 1; first = false {
		flags, rest, ok := sh.ParseFlags(args, ulimitModes+letters)
		if !ok {
			return nil, nil, false
		}
		allFlags = append(allFlags, flags...)
		// If no limit is named, the size of files is meant.
		impliesFileSize := first && flags.Last(letters) == 0
		before := len(requests)
		for _, l := range limits {
			if flags.Has(l.letter) || flags.Has('a') || impliesFileSize && l.letter == 'f' {
				requests = append(requests, limitRequest{limit: l})
			}
		}
		if len(rest) == 0 {
			break
		}
		if len(requests) > before && !flags.Has('a') {
			requests[len(requests)-1].value = rest[0]
		}
		args = append([]string{"ulimit"}, rest[1:]...)
	}
	return requests, allFlags, true
}

// detachValues makes two words of one such as -Sn1024, in which a value follows the letter of a limit.
func detachValues(args []string, letters string) []string {
	var words []string
	for _, arg := range args {
		group, isOption := strings.CutPrefix(arg, "-")
		rest := strings.TrimLeft(group, ulimitModes)
		hasValue := isOption && len(rest) > 1 && strings.Contains(letters, rest[:1])
		if !hasValue {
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

// describe returns the line for the soft or the hard limit: only its value, unless labelled is set.
func (l limit) describe(sh *interp.Shell, hard, labelled bool) string {
	current := l.get(sh)
	n := current.Cur
	if hard {
		n = current.Max
	}
	value := strconv.FormatUint(n/l.scale, 10)
	if n == unlimited {
		value = "unlimited"
	}
	if !labelled {
		return value + "\n"
	}
	option := "-" + string(l.letter)
	if l.unit != "" {
		option = l.unit + ", " + option
	}
	return fmt.Sprintf("%-20s %20s%s\n", l.name, "("+option+") ", value)
}

// set changes the soft limit for -S, the hard one for -H, and otherwise both.
func (l limit) set(sh *interp.Shell, value string, flags interp.Flags) error {
	wanted := l.get(sh)
	n, err := l.parseValue(value, wanted)
	if err != nil {
		return err
	}
	if flags.Has('S') || !flags.Has('H') {
		wanted.Cur = n
	}
	if flags.Has('H') || !flags.Has('S') {
		wanted.Max = n
	}
	if l.resource == pipeSize {
		err = syscall.EINVAL
	} else {
		err = sh.Process().SetLimit(l.resource, wanted)
	}
	if err != nil {
		return fmt.Errorf("%s: cannot modify limit: %s", l.name, interp.ErrorText(err))
	}
	return nil
}

// parseValue returns a value in the kernel's units. The words soft and hard stand for the current limits.
func (l limit) parseValue(value string, current syscall.Rlimit) (uint64, error) {
	switch value {
	case "unlimited":
		return unlimited, nil
	case "soft":
		return current.Cur, nil
	case "hard":
		return current.Max, nil
	}
	count, err := strconv.ParseUint(value, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s: invalid number", value)
	}
	if count > math.MaxUint64/l.scale {
		return 0, fmt.Errorf("%s: limit out of range", value)
	}
	return count * l.scale, nil
}
