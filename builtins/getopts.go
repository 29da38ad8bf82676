package builtins

import (
	"strconv"
	"strings"

	"copsh/interp"
)

func getopts(sh *interp.Shell, args []string) int {
	if len(args) < 3 {
		return usage(sh, "getopts")
	}
	spec, silent := strings.CutPrefix(args[1], ":")
	name, words := args[2], args[3:]
	if len(words) == 0 {
		words = sh.Params()
	}
	index, _ := integer(sh.Get("OPTIND"))
	s := optionScanner{words, min(max(index, 1), len(words)+1), *sh.OptionOffset()}
	letter := s.letter()
	result, status := letter, 0
	complain := func(problem, silentResult string) {
		if result = "?"; silent {
			result = silentResult
			sh.Set("OPTARG", letter)
		} else if sh.Get("OPTERR") != "0" {
			sh.Warn(sh.Get("BASH_ARGV0") + ": " + problem + " -- " + letter + "\n")
		}
	}
	sh.Unset("OPTARG")
	switch {
	case letter == "":
		result, status = "?", 1
	case letter == ":" || !strings.Contains(spec, letter):
		complain("illegal option", "?")
	case !strings.Contains(spec, letter+":"):
	case s.index > len(words):
		complain("option requires an argument", ":")
	default:
		sh.Set("OPTARG", words[s.index-1][s.offset:])
		s.index, s.offset = s.index+1, 0
	}
	sh.Set("OPTIND", strconv.Itoa(s.index))
	if *sh.OptionOffset() = s.offset; !sh.Set(name, result) {
		return 1
	}
	return status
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
		if s.offset = 0; word == "--" {
			s.index++
		}
		if len(word) < 2 || word[0] != '-' || word == "--" {
			return ""
		}
		s.offset = 1
	}
	letter := word[s.offset : s.offset+1]
	if s.offset++; s.offset == len(word) {
		s.index, s.offset = s.index+1, 0
	}
	return letter
}
