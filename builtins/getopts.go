package builtins

import (
	"strconv"
	"strings"

	"copsh/interp"
)

// getopts is `getopts spec name [arg...]`. Each call puts the next option in the variable name and its argument in
// $OPTARG, and it fails when the options have run out. A spec that starts with a colon asks for no error messages.
func getopts(sh *interp.Shell, args []string) int {
	_, operands, ok := sh.ParseFlags(args, "")
	if !ok {
		return statusUsage
	}
	if len(operands) < 2 {
		return sh.Usage("getopts")
	}
	spec, silent := strings.CutPrefix(operands[0], ":")
	name := operands[1]
	words := operands[2:]
	if len(words) == 0 {
		words = sh.Params()
	}
	optind, _ := parseInt(sh.Get("OPTIND"))
	scanner := optionScanner{words: words, index: min(max(optind, 1), len(words)+1), offset: *sh.OptionOffset()}
	option := scanner.next(spec)

	// In silent mode the script is told of an error through $OPTARG, which gets the letter.
	switch {
	case option.problem != "" && silent:
		sh.Set("OPTARG", option.letter)
	case option.hasArgument:
		sh.Set("OPTARG", option.argument)
	default:
		if option.problem != "" && reportsErrors(sh) {
			sh.PrintStderr(sh.Get("BASH_ARGV0") + ": " + option.problem + " -- " + option.letter + "\n")
		}
		sh.Unset("OPTARG")
	}
	// Setting OPTIND resets the offset, so that has to come second.
	sh.Set("OPTIND", strconv.Itoa(scanner.index))
	*sh.OptionOffset() = scanner.offset

	if !interp.IsName(name) {
		return sh.ReportInvalidName(name)
	}
	assigned := sh.Set(name, option.result(silent))
	if !assigned && sh.IsReadonly(name) {
		return statusUsage
	}
	if !assigned || option.letter == "" {
		return 1
	}
	return 0
}

// reportsErrors reports whether getopts prints its messages, which OPTERR=0 turns off.
func reportsErrors(sh *interp.Shell) bool {
	value := sh.Get("OPTERR")
	n, _ := parseInt(value)
	return value == "" || n != 0
}

// What can be wrong with an option, in the words of the message.
const (
	illegalOption   = "illegal option"
	missingArgument = "option requires an argument"
)

// scannedOption is what one call of getopts finds.
type scannedOption struct {
	letter      string // "" at the end of the options
	argument    string
	hasArgument bool
	problem     string // illegalOption, missingArgument or ""
}

// result returns the value for the variable that getopts was given.
func (o scannedOption) result(silent bool) string {
	switch {
	case o.problem == missingArgument && silent:
		return ":"
	case o.problem != "" || o.letter == "":
		return "?"
	}
	return o.letter
}

// optionScanner is a position in the words that getopts reads.
type optionScanner struct {
	words  []string
	index  int // of the current word, counting from 1 as $OPTIND does
	offset int // of the next letter in a group such as -abc, or 0 at the start of a word
}

// next consumes an option, with its argument if spec says that it takes one.
func (s *optionScanner) next(spec string) scannedOption {
	option := scannedOption{letter: s.nextLetter()}
	if option.letter == "" {
		return option
	}
	if option.letter == ":" || !strings.Contains(spec, option.letter) {
		option.problem = illegalOption
		return option
	}
	if !strings.Contains(spec, option.letter+":") {
		return option
	}
	if s.index > len(s.words) {
		option.problem = missingArgument
		return option
	}
	// The argument is the rest of the group, or the next word if the scanner has moved on to that.
	option.argument = s.words[s.index-1][s.offset:]
	option.hasArgument = true
	s.nextWord()
	return option
}

func (s *optionScanner) nextWord() {
	s.index++
	s.offset = 0
}

// nextLetter consumes the letter of an option, or returns "" at the end of the options.
func (s *optionScanner) nextLetter() string {
	if s.index > len(s.words) {
		s.offset = 0
		return ""
	}
	word := s.words[s.index-1]
	// The offset can be past the end if the script has changed the words since the last call.
	if s.offset == 0 || s.offset >= len(word) {
		s.offset = 0
		if word == "--" {
			s.nextWord()
			return ""
		}
		if len(word) < 2 || word[0] != '-' {
			return ""
		}
		s.offset = 1
	}
	letter := word[s.offset : s.offset+1]
	s.offset++
	if s.offset == len(word) {
		s.nextWord()
	}
	return letter
}
