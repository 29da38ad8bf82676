package builtins

import (
	"bytes"
	"strconv"

	"copsh/interp"
	"copsh/interp/text"
)

// mapfileCounts are the options of mapfile that take a number.
type mapfileCounts struct {
	limit   int // -n: how many lines to store; 0 for all
	origin  int // -O: the index of the first
	skip    int // -s: how many lines to drop before that
	quantum int // -c: after how many lines the callback of -C runs
}

// parseMapfileCounts reports the first bad number, and then returns false.
func parseMapfileCounts(sh *interp.Shell, name string, flags interp.Flags) (mapfileCounts, bool) {
	const defaultQuantum = 5000
	counts := mapfileCounts{quantum: defaultQuantum}
	options := []struct {
		letter byte
		what   string
		value  *int
	}{
		{'n', "line count", &counts.limit},
		{'O', "array origin", &counts.origin},
		{'s', "line count", &counts.skip},
		{'c', "callback quantum", &counts.quantum},
	}
	for _, option := range options {
		if !flags.Has(option.letter) {
			continue
		}
		n, ok := parseCount(sh, name, flags.Value(option.letter), option.what)
		if !ok {
			return counts, false
		}
		*option.value = n
	}
	if counts.quantum == 0 {
		sh.Errorf("%s: %s: invalid callback quantum", name, flags.Value('c'))
		return counts, false
	}
	return counts, true
}

// mapfile, also named readarray, reads lines into an indexed array.
func mapfile(sh *interp.Shell, args []string) int {
	name := args[0]
	flags, args, ok := sh.ParseFlags(args, "c:C:d:n:O:s:tu:")
	if !ok {
		return statusUsage
	}
	counts, ok := parseMapfileCounts(sh, name, flags)
	if !ok {
		return 1
	}
	array := "MAPFILE"
	if len(args) > 0 {
		array = args[0]
	}
	in, _ := inputOf(sh, name, flags)
	if in == nil {
		return 1
	}
	if array == "" {
		sh.Errorf("%s: empty array variable name", name)
		return statusUsage
	}
	// With -O the array keeps the elements that it has.
	if flags.Has('O') {
		ok = sh.MakeArray(array)
	} else {
		ok = sh.SetArray(array, nil)
	}
	if !ok {
		return 1
	}
	return readLinesInto(sh, array, in, flags, counts)
}

// readLinesInto is the loop of mapfile. It fails only if an element cannot be assigned.
func readLinesInto(sh *interp.Shell, array string, in *interp.Input, flags interp.Flags, counts mapfileCounts) int {
	delimiter := delimiterOf(flags)
	var line []byte
	// The lines to skip have negative numbers.
	for n := -counts.skip; counts.limit == 0 || n < counts.limit; n++ {
		var err error
		line, err = in.ReadUntil(line[:0], delimiter)
		if err != nil && len(line) == 0 {
			break
		}
		if n < 0 {
			continue
		}
		if err == nil && !flags.Has('t') {
			line = append(line, delimiter)
		}
		// A variable cannot hold a null byte, so the value ends there.
		value, _, _ := bytes.Cut(line, []byte{0})
		index := counts.origin + n
		if flags.Has('C') && (n+1)%counts.quantum == 0 {
			sh.Eval(flags.Value('C') + " " + strconv.Itoa(index) + " " + text.SingleQuote(string(value)))
		}
		ok := sh.SetElement(array, index, string(value))
		if !ok {
			return 1
		}
	}
	return 0
}
