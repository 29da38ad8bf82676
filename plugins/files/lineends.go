package files

import (
	"path/filepath"
	"strings"

	"copsh/internal/copilot/edit"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/interp/parse"
)

const windowsLineEnds = " has Windows line ends"

// removeCarriageReturns mends the script that the step runs, or else one that the output complains of.
func removeCarriageReturns(f rule.Failure) []rule.Patch {
	names := scriptsBlamed(f)
	if script := scriptPath(f); hasCRLF(f.Dir.Head(script)) || breaksSyntax(f, script) {
		names = append([]string{script}, names...)
	}
	if len(names) == 0 {
		return nil
	}
	sources := f.Sources()
	var patch rule.Patch
	for _, name := range names {
		source := sources.Find(name, func(s *rule.Source) bool {
			isScript := name == scriptPath(f) || strings.HasPrefix(s.Text(), "#!") || filepath.Ext(name) == ".sh"
			return isScript && strings.Contains(s.Text(), "\r\n")
		})
		if source == nil {
			continue
		}
		if patch.Cause == "" {
			patch.Cause = source.Name + windowsLineEnds
		}
		patch.Replacements = append(patch.Replacements, edit.Replacement{Path: source.Path, Old: "\r\n", New: "\n"})
	}
	if patch.Cause == "" {
		return nil
	}
	return []rule.Patch{patch}
}

// hasCRLF reports whether the first line of a text file ends with a carriage return.
func hasCRLF(head string) bool {
	firstLine, _, _ := strings.Cut(head, "\n")
	return strings.HasSuffix(firstLine, "\r") && !strings.Contains(firstLine, "\x00")
}

// breaksSyntax reports whether the carriage returns on some of a script's lines are why it does not parse.
func breaksSyntax(f rule.Failure, script string) bool {
	if script == "" || !f.Prints("yntax error") {
		return false
	}
	text := f.Dir.Read(script)
	return strings.Contains(text, "\r\n") && parse.Check(text) != nil &&
		parse.Check(strings.ReplaceAll(text, "\r\n", "\n")) == nil
}

// scriptsBlamed returns the paths in an output that shows the signs of a carriage return, as when make or another
// script has run the one at fault. A shell says that a script is not found if its #! line names no program.
func scriptsBlamed(f rule.Failure) []string {
	const maxScripts = 10
	var names []string
	// Where the carriage return is printed as it is, it wipes out the start of the message.
	if f.Prints(`\r'`, `\r’`, "^M") || rule.HasAny("\n"+f.Output, "\n: not found", "\n: invalid option") {
		names = plaintext.AllMatches(`([\w.-]*/[\w./-]+|[\w.-]+\.sh)\b`, f.Output)
	} else if f.Prints(": not found", ": No such file or directory", "required file not found") {
		names = plaintext.AllMatches(`([\w.-]*/[\w./-]+): (?:not found|No such file|cannot execute)`, f.Output)
	}
	return names[:min(len(names), maxScripts)]
}

// explainCarriageReturns is for a script that may not be edited, such as one outside the project.
func explainCarriageReturns(f rule.Failure) string {
	if script := scriptPath(f); hasCRLF(f.Dir.Head(script)) {
		return script + windowsLineEnds
	}
	return ""
}
