package repair

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
)

// adviceRules take up what a program says to do. Output is only text: its advice has to be one plain command of
// a program that is installed, and is quoted anew.
var adviceRules = []rule.Rule{
	{Name: "printed command", Cause: "$program says what to run", Why: "its own advice", Guess: true, Fix: printedCommand},
	{Name: "printed option", Cause: "$program says which option it needs", Why: "its own advice", Guess: true, Fix: printedOption},
	{
		Name: "project elsewhere", Cause: "there is no $1 here", Why: "run it where there is one",
		Says: `(?i)(?:no|not find|not locate|n't find|unable to find|missing|cannot open) (?:an? |the |file )?["'\x60]?(?:\./)?` +
			`([\w-]+\.(?:json|toml|ya?ml|xml|gradle|tf|cfg|ini|lock|mod|exs)|\w+file|POM)\b`,
		Fix: func(f rule.Failure) rule.Lines {
			name := strings.Replace(f.Match[1], "POM", "pom.xml", 1)
			return rule.When(!f.Dir.Exists(name) && !f.Has(name), f.Inside(f.Dir.Nearby(name)))
		},
	},
}

// aside matches the lines that advise something other than a remedy.
const aside = `(?i)\b(help|usage|information|info|details|documentation|manual|to see|to list|to view|for a list|backtrace|stack ?trace|` +
	`debug|verbose|notice|newer? (version|release)|to update|do not|don't|never|to (skip|abort|ignore|bypass|undo|disable)|rerun pass)\b`

// advice returns the lines of the output that may hold a remedy, each with the one below it.
func advice(f rule.Failure) (lines [][2]string) {
	// Their hints are many, and their plugins know which are remedies.
	if len(f.Args) == 0 || f.Is("git", "cargo", "rustc", "pip") || f.Value("-m") == "pip" || f.Says(`(?m)^(--- FAIL|FAILED|not ok|AssertionError)`) != nil {
		return nil
	}
	all := slices.DeleteFunc(strings.Split(f.Output, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	isAside := regexp.MustCompile(aside)
	const last = 40
	for i := max(len(all)-last, 0); i < len(all); i++ {
		if !isAside.MatchString(all[i]) {
			lines = append(lines, [2]string{all[i], append(all[i+1:len(all):len(all)], "")[0]})
		}
	}
	return lines
}

func printedCommand(f rule.Failure) (fixes rule.Lines) {
	const verb = `(?i)\b(?:run|running|try|use|using|execute|with|did you mean)\b`
	quoted := regexp.MustCompile(verb + "[^`'\"‘.]{0,25}[`'\"‘](?:\\$ )?([^`'\"’]+)[`'\"’]")
	bare := regexp.MustCompile(verb + `(?: \w+){0,3}: +(?:\$ )?(.+?)\.?$|(?i:\b(?:run|try)) (\./.+?)(?: first| and .*| to .*| before .*)?\.?$`)
	heading := regexp.MustCompile(verb + `.{0,50}[:?]$|(?i)\bto \w+.{0,40}:$`)
	for _, line := range advice(f) {
		text := ""
		if m := quoted.FindStringSubmatch(line[0]); m != nil {
			text = m[1]
		} else if m := bare.FindStringSubmatch(line[0]); m != nil {
			text = m[1] + m[2]
		} else if heading.MatchString(line[0]) && strings.IndexAny(line[1], " \t$") == 0 {
			text = strings.TrimLeft(line[1], " \t$")
		}
		args := cmdline.Words(text)
		if len(args) == 0 || strings.Contains(text, "...") || strings.ContainsAny(text, "[]{}") || (rule.Command{Args: args}).AsksForHelp() {
			continue
		}
		// A program gives its own name without the way to it, or to its interpreter.
		at := slices.IndexFunc(f.Args[:min(len(f.Args), 2)], func(arg string) bool { return filepath.Base(arg) == filepath.Base(args[0]) })
		if at >= 0 {
			args = slices.Concat(f.Args[:at+1], args[1:])
		}
		switch told := (rule.Command{Args: args}); {
		case !f.Shell.IsCommandWord(args[0]) || slices.Equal(args, f.Args) || len(args) == 1 && !strings.Contains(args[0], "/") && args[0] != "make":
		case args[0] == f.Args[0] && slices.Equal(told.Operands(), f.Operands()), strings.Contains(line[0], "instead"),
			strings.Contains(strings.ToLower(line[0]), "did you mean"):
			fixes = append(fixes, f.With(args...)...)
		default:
			fixes = append(fixes, f.After(args...)...)
		}
	}
	return fixes
}

func printedOption(f rule.Failure) rule.Lines {
	const verb, option = `use|using|pass|passing|add|specify|try|(?:run|again|retry|it) with`, `--[a-z][\w-]*(?:=[a-z0-9][\w.-]*)?|-[a-z]`
	advised := regexp.MustCompile(`(?i)\b(?:` + verb + `)(?: the)? [\x60'"‘]?(` + option + `)[\x60'"’]?(?: (?:to|if|flag|option)\b|[.)]|$)`)
	for _, line := range advice(f) {
		// These would only get round a check that has said no.
		m := advised.FindStringSubmatch(line[0])
		if m != nil && !f.Has(m[1]) &&
			!slices.Contains([]string{"--no-verify", "--insecure", "-k", "--break-system-packages", "--no-preserve-root"}, m[1]) {
			if f.Is("npm") && f.HasVerb("run", "run-script", "test", "start") && !f.Has("--") {
				return f.Adding("--", m[1])
			}
			return f.Adding(m[1])
		}
	}
	return nil
}
