package repair

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
)

// adviceRules take up what a program says to do. Output is not to be trusted, so its advice has to be one plain
// command of a program that is installed, and is quoted anew.
var adviceRules = []rule.Rule{
	{
		Name:  "printed command",
		Cause: "$program says what to run", Why: "its own advice",
		Guess: true, Fix: printedCommand,
	},
	{
		Name:  "printed option",
		Cause: "$program says which option it needs", Why: "its own advice",
		Guess: true, Fix: printedOption,
	},
	{
		Name: "project elsewhere",
		// Matches "could not find `Cargo.toml`", "No Gemfile" and Maven's "there is no POM in this directory".
		Says: `(?i)(?:no|not find|not locate|n't find|unable to find|missing|cannot open) ` +
			`(?:an? |the |file )?["'\x60]?(?:\./)?` +
			`([\w-]+\.(?:json|toml|ya?ml|xml|gradle|tf|cfg|ini|lock|mod|exs)|\w+file|POM)\b`,
		Cause: "there is no $1 here", Why: "run it where there is one",
		Fix: projectElsewhere,
	},
}

// projectElsewhere offers `cd backend && mvn test` for `mvn test`, where the project's file is in backend.
func projectElsewhere(f rule.Failure) rule.Lines {
	name := strings.Replace(f.Match[1], "POM", "pom.xml", 1)
	if f.Dir.Exists(name) || f.Has(name) {
		return nil
	}
	return f.Inside(f.Dir.Nearby(name))
}

// notARemedy matches the lines that advise something other than a fix, such as "Run 'x --help' for more information",
// "A new version is available" and "Use --no-check to skip this".
const notARemedy = `(?i)\b(help|usage|information|info|details|documentation|manual|` +
	`to see|to list|to view|for a list|backtrace|stack ?trace|debug|verbose|notice|newer? (version|release)|` +
	`to update|do not|don't|never|to (skip|abort|ignore|bypass|undo|disable)|rerun pass)\b`

// testFailure matches what the runners of Go, Python and TAP print for a failed test. What such output advises is
// likely to be a part of the test.
const testFailure = `(?m)^(--- FAIL|FAILED|not ok|AssertionError)`

// maxAdviceLines is how many lines at the end of an output are searched for advice.
const maxAdviceLines = 40

// adviceLine is a line of output that may hold a remedy.
type adviceLine struct {
	text  string
	below string // the next line that is not blank, or ""
}

func adviceLines(f rule.Failure) []adviceLine {
	// These print many hints, and their plugins know which are remedies.
	hasOwnRules := f.Is("git", "cargo", "rustc", "pip") || f.Value("-m") == "pip"
	if len(f.Args) == 0 || hasOwnRules || f.Says(testFailure) != nil {
		return nil
	}
	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	all := slices.DeleteFunc(strings.Split(f.Output, "\n"), isBlank)
	if len(all) > maxAdviceLines {
		all = all[len(all)-maxAdviceLines:]
	}
	unhelpful := regexp.MustCompile(notARemedy)
	var lines []adviceLine
	for i, text := range all {
		if unhelpful.MatchString(text) {
			continue
		}
		line := adviceLine{text: text}
		if i+1 < len(all) {
			line.below = all[i+1]
		}
		lines = append(lines, line)
	}
	return lines
}

// commandFinder knows the three ways in which programs give a command to run.
type commandFinder struct {
	quoted  *regexp.Regexp // Please run `make setup` first.
	bare    *regexp.Regexp // "Try running: make setup", or "Run ./configure first"
	heading *regexp.Regexp // "To fix this, run:", with the command indented on the next line
}

func newCommandFinder() commandFinder {
	const (
		verb       = `(?i)\b(?:run|running|try|use|using|execute|with|did you mean)\b`
		inQuotes   = "[^`'\"‘.]{0,25}[`'\"‘](?:\\$ )?([^`'\"’]+)[`'\"’]"
		afterColon = `(?: \w+){0,3}: +(?:\$ )?(.+?)\.?$`
		script     = `(?i:\b(?:run|try)) (\./.+?)(?: first| and .*| to .*| before .*)?\.?$`
	)
	return commandFinder{
		quoted:  regexp.MustCompile(verb + inQuotes),
		bare:    regexp.MustCompile(verb + afterColon + `|` + script),
		heading: regexp.MustCompile(verb + `.{0,50}[:?]$|(?i)\bto \w+.{0,40}:$`),
	}
}

// find returns the text of the command that a line gives, or "".
func (c commandFinder) find(line adviceLine) string {
	if match := c.quoted.FindStringSubmatch(line.text); match != nil {
		return match[1]
	}
	if match := c.bare.FindStringSubmatch(line.text); match != nil {
		return match[1] + match[2] // only one of them has matched
	}
	command := strings.TrimLeft(line.below, " \t$")
	if command != line.below && c.heading.MatchString(line.text) {
		return command
	}
	return ""
}

// printedCommand offers `tool init && tool build` for a `tool build` that printed "run 'tool init' first".
func printedCommand(f rule.Failure) rule.Lines {
	finder := newCommandFinder()
	var fixes rule.Lines
	for _, line := range adviceLines(f) {
		args := advisedArgs(f, finder.find(line))
		if args == nil {
			continue
		}
		if replacesStep(f, args, line.text) {
			fixes = append(fixes, f.With(args...)...)
		} else {
			fixes = append(fixes, f.After(args...)...)
		}
	}
	return fixes
}

// advisedArgs returns the arguments of a command that a program has printed, or nil if it is not one to offer.
func advisedArgs(f rule.Failure, text string) []string {
	args := cmdline.Words(text)
	isSynopsis := strings.Contains(text, "...") || strings.ContainsAny(text, "[]{}")
	if len(args) == 0 || isSynopsis || (rule.Command{Args: args}).AsksForHelp() {
		return nil
	}
	// A program that was run as ./bin/tool or `python3 manage.py` calls itself just tool or manage.py.
	for i, arg := range firstN(f.Args, 2) {
		if filepath.Base(arg) == filepath.Base(args[0]) {
			args = slices.Concat(f.Args[:i+1], args[1:])
			break
		}
	}
	// One word in quotes is seldom meant as a command, even if there is a program of that name.
	isLoneWord := len(args) == 1 && !strings.Contains(args[0], "/") && args[0] != "make"
	if isLoneWord || !f.Shell.IsCommandWord(args[0]) || slices.Equal(args, f.Args) {
		return nil
	}
	return args
}

// replacesStep reports whether an advised command is to run in place of the failed step, and not before it.
func replacesStep(f rule.Failure, args []string, advice string) bool {
	onlyOptionsDiffer := args[0] == f.Args[0] && slices.Equal(rule.Command{Args: args}.Operands(), f.Operands())
	return onlyOptionsDiffer ||
		strings.Contains(advice, "instead") ||
		strings.Contains(strings.ToLower(advice), "did you mean")
}

// bypassOptions are never offered, since they would only get round a check that has said no.
var bypassOptions = []string{"--no-verify", "--insecure", "-k", "--break-system-packages", "--no-preserve-root"}

// printedOption offers `tool build --force` for a `tool build` that printed "use --force to overwrite".
func printedOption(f rule.Failure) rule.Lines {
	const (
		verb   = `(?i)\b(?:use|using|pass|passing|add|specify|try|(?:run|again|retry|it) with)(?: the)? `
		option = `[\x60'"‘]?(--[a-z][\w-]*(?:=[a-z0-9][\w.-]*)?|-[a-z])[\x60'"’]?`
		// Anything else after the option may be a value that the user has to choose.
		ending = `(?: (?:to|if|flag|option)\b|[.)]|$)`
	)
	advice := regexp.MustCompile(verb + option + ending)
	for _, line := range adviceLines(f) {
		match := advice.FindStringSubmatch(line.text)
		if match == nil {
			continue
		}
		advised := match[1]
		if f.Has(advised) || slices.Contains(bypassOptions, advised) {
			continue
		}
		// npm passes an option on to a script only after --.
		if f.Is("npm") && f.HasVerb("run", "run-script", "test", "start") && !f.Has("--") {
			return f.Adding("--", advised)
		}
		return f.Adding(advised)
	}
	return nil
}
