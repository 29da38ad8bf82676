package builtins

import (
	"strconv"
	"strings"

	"copsh/interp"
)

func getopts(sh *interp.Shell, args []string) int {
	_, args, ok := sh.Flags(args, "")
	if !ok {
		return misuse
	}
	if len(args) < 2 {
		return usage(sh, "getopts")
	}
	spec, silent := strings.CutPrefix(args[0], ":")
	name, words := args[1], args[2:]
	if len(words) == 0 {
		words = sh.Params()
	}
	index, _ := integer(sh.Get("OPTIND"))
	s := optionScanner{words, min(max(index, 1), len(words)+1), *sh.OptionOffset()}
	letter := s.letter()
	result, status := letter, 0
	var argument, problem string
	hasArgument := false
	switch {
	case letter == "":
		result, status = "?", 1
	case letter == ":" || !strings.Contains(spec, letter):
		result, problem = "?", "illegal option"
	case !strings.Contains(spec, letter+":"):
	case s.index > len(words) && silent:
		result, problem = ":", "option requires an argument"
	case s.index > len(words):
		result, problem = "?", "option requires an argument"
	default:
		argument, hasArgument = words[s.index-1][s.offset:], true
		s.index, s.offset = s.index+1, 0
	}
	if problem != "" && silent {
		argument, hasArgument = letter, true
	} else if problem != "" && reportsErrors(sh) {
		sh.PrintStderr(sh.Get("BASH_ARGV0") + ": " + problem + " -- " + letter + "\n")
	}
	if hasArgument {
		sh.Set("OPTARG", argument)
	} else {
		sh.Unset("OPTARG")
	}
	sh.Set("OPTIND", strconv.Itoa(s.index))
	*sh.OptionOffset() = s.offset
	switch {
	case !interp.IsName(name):
		return sh.InvalidName(name)
	case sh.Set(name, result):
		return status
	case sh.IsReadonly(name):
		return misuse
	}
	return 1
}

// reportsErrors reads $OPTERR.
func reportsErrors(sh *interp.Shell) bool {
	value := sh.Get("OPTERR")
	n, _ := integer(value)
	return value == "" || n != 0
}

// optionScanner is at a byte of a word, counting words from 1 as OPTIND does.
type optionScanner struct {
	words         []string
	index, offset int
}

// letter consumes the next option, or returns "" at the end of them.
func (s *optionScanner) letter() string {
	if s.index > len(s.words) {
		s.offset = 0
		return ""
	}
	word := s.words[s.index-1]
	if s.offset == 0 || s.offset >= len(word) {
		s.offset = 0
		if word == "--" {
			s.index++
		}
		if len(word) < 2 || word[0] != '-' || word == "--" {
			return ""
		}
		s.offset = 1
	}
	letter := word[s.offset : s.offset+1]
	s.offset++
	if s.offset == len(word) {
		s.index, s.offset = s.index+1, 0
	}
	return letter
}
