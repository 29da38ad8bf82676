package repair

import (
	"regexp"
	"slices"
	"strings"

	"copsh/interp/parse"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// lineRules know what copying from a page, or habits from other languages, do to a line.
var lineRules = []rule.Rule{
	{
		Name: "pasted prompt", Cause: "the line starts with a prompt sign", Why: "leave it out",
		Fix: func(f rule.Failure) rule.Lines {
			sign := regexp.MustCompile(`(?m)^\s*(?:\(\S+\) )?(?:\S+@\S+?[$#%]|[$%❯➜›])[ \x{a0}]+`)
			return rule.When(sign.MatchString(f.Line), rule.Lines{plainer(sign.ReplaceAllString(f.Line, ""))})
		},
	},
	{
		Name: "pasted backquotes", Cause: "the backquotes ran the line's output as a command", Why: "leave them out",
		Fix: func(f rule.Failure) rule.Lines {
			inner := plaintext.FirstMatch("^\\s*`([^`]+)`\\s*$", f.Line)
			return rule.When(inner != "" && f.Status == 127, rule.Lines{inner})
		},
	},
	{
		Name: "smart quotes", Cause: "the line has typographic quotes", Why: "use the shell's",
		Fix: func(f rule.Failure) rule.Lines { return typeset(f, "“”„‘’") },
	},
	{
		Name: "smart dashes", Cause: "the line has a typographic dash", Why: "use hyphens",
		Fix: func(f rule.Failure) rule.Lines { return typeset(f, "—–−‑‐") },
	},
	{
		Name: "odd spaces", Cause: "the line has a character that only looks like a space, or cannot be seen", Why: "use plain spaces",
		Fix: func(f rule.Failure) rule.Lines { return typeset(f, "\u00a0\u202f\u2009\u3000\u200b\ufeff\r") },
	},
	{
		Name: "spaced assignment", Says: `command not found|not a valid identifier`,
		Cause: "an assignment has spaces around its =", Why: "close them up",
		Fix: func(f rule.Failure) rule.Lines {
			spaced := regexp.MustCompile(`(^|[;&]\s*)((?:export |local |declare |readonly )?)\$?([A-Za-z_]\w*)(?: += *|= +)(\S)`)
			return rule.Lines{spaced.ReplaceAllString(f.Line, "$1$2$3=$4")}
		},
	},
	{
		Name: "cramped test", Says: "missing `\\]'|: \\[\\S+: command not found",
		Cause: "[ and ] are words, and need spaces", Why: "add them",
		Fix: func(f rule.Failure) rule.Lines {
			return rule.Lines{regexp.MustCompile(`(^|[;&|]\s*|(?:if|while) )(\[\[?) *([^\]]*[^\] ]) *(\]\]?)`).ReplaceAllString(f.Line, "$1$2 $3 $4")}
		},
	},
}

// typeset returns the plainer line if that does without one of some characters.
func typeset(f rule.Failure, characters string) rule.Lines {
	if !strings.ContainsAny(f.Line, characters) {
		return nil
	}
	plain := plainer(f.Line)
	return rule.When(slices.ContainsFunc([]rune(characters), func(r rune) bool {
		return strings.Count(plain, string(r)) < strings.Count(f.Line, string(r))
	}), rule.Lines{plain})
}

// plainer undoes a word processor's work on a line, outside real quotes and the words that it may belong to.
func plainer(line string) string {
	spaces := strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u3000", " ", "\u200b", "", "\ufeff", "", "\r", "")
	line = outsideQuotes(line, spaces.Replace)
	line = outsideQuotes(line, func(text string) string {
		text = regexp.MustCompile(`[“”„]([^“”„]*)[“”]`).ReplaceAllString(text, `"$1"`)
		return regexp.MustCompile(`(^|[\s=]|\s-\w)[‘’]([^‘’]*)’`).ReplaceAllString(text, `$1'$2'`)
	})
	return outsideQuotes(line, func(text string) string {
		return regexp.MustCompile(`\s-?[—–−‑‐][-—–−‑‐\w]*`).ReplaceAllStringFunc(text, plainOption)
	})
}

// plainOption rewrites an option and the space before it. An em dash stands for two hyphens. An en dash stands
// for one, or in some editors for two, which only a word after it tells.
func plainOption(option string) string {
	space, name := option[:1], strings.TrimLeft(option[1:], "-—–−‑‐")
	dashes := []rune(option[1 : len(option)-len(name)])
	name = strings.NewReplacer("‑", "-", "‐", "-", "–", "-").Replace(name)
	isWord := len(name) > 3 && strings.ContainsAny(name[1:], "aeiou") && !slices.Contains([]string{"name", "iname", "type", "exec", "mtime", "size", "path", "delete", "maxdepth"}, name)
	if len(dashes) > 1 || dashes[0] == '—' && len(name) != 1 || dashes[0] == '–' && isWord {
		return space + "--" + name
	}
	return space + "-" + name
}

func outsideQuotes(line string, change func(string) string) (changed string) {
	at := 0
	if file := parse.Tree(line); file != nil {
		for n := range syntax.Preorder(file) {
			switch n.(type) {
			case *syntax.SglQuoted, *syntax.DblQuoted:
				if from, to := int(n.Pos().Offset()), int(n.End().Offset()); from >= at {
					changed, at = changed+change(line[at:from])+line[from:to], to
				}
			}
		}
	}
	return changed + change(line[at:])
}
