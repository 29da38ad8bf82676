package rust

import (
	"regexp"
	"strings"

	"copsh/internal/copilot/rule"
)

// block is a part of one of rustc's errors: the error itself, or a help or a note below it.
//
//	help: consider making this binding mutable
//	  |
//	2 |     let mut total = 1;
//	  |         +++
type block struct {
	kind, message string
	// file and line come from the block's "-->", or else from the error's.
	file string
	line int
	rows []row
}

// row is a line of a block that has a margin. One without a number has marks and labels for the row above it.
type row struct {
	number int
	// sign is | for a line as it stands or with marks below it, and -, + or ~ for one that goes, comes or changes.
	sign string
	text string
}

// diagnostic is an error, with its own block first.
type diagnostic struct {
	blocks []*block
	// lint is the name of clippy's lint, or "".
	lint string
}

// readErrors returns the errors in the output of rustc or cargo. It leaves out warnings, which are not why it failed.
func readErrors(output string) []*diagnostic {
	heading := regexp.MustCompile(`^(error|warning|help|note)(?:\[E\d+\])?: (.+)`)
	place := regexp.MustCompile(`^ *(?:-->|:::) (.+):(\d+):\d+$`)
	margin := regexp.MustCompile(`^ *(\d*) ([|+~-])(?: (.*))?$`)
	var errors []*diagnostic
	current := &diagnostic{}
	part := &block{}
	for line := range strings.SplitSeq(output, "\n") {
		if match := heading.FindStringSubmatch(line); match != nil {
			part = &block{kind: match[1], message: match[2]}
			if part.kind == "error" || part.kind == "warning" {
				current = &diagnostic{}
			}
			if part.kind == "error" {
				errors = append(errors, current)
			}
			if len(current.blocks) > 0 {
				part.file = current.blocks[0].file
			}
			current.blocks = append(current.blocks, part)
		} else if match := place.FindStringSubmatch(line); match != nil {
			if len(part.rows) > 0 {
				// The rows that follow are from another file.
				part = &block{kind: "note"}
				current.blocks = append(current.blocks, part)
			}
			part.file = match[1]
			part.line = rule.Number(match[2])
		} else if match := margin.FindStringSubmatch(line); match != nil {
			part.rows = append(part.rows, row{number: rule.Number(match[1]), sign: match[2], text: match[3]})
		} else if strings.Contains(line, "/rust-clippy/") {
			_, current.lint, _ = strings.Cut(line, "#")
		}
	}
	return errors
}

// source returns the file that an error is in, if the line that it points at is still as it is shown, or nil.
func (d *diagnostic) source(sources *rule.Sources) *rule.Source {
	main := d.blocks[0]
	for _, r := range main.rows {
		if r.number != main.line || r.number == 0 {
			continue
		}
		// A span of several lines is drawn with slashes and bars before the text.
		return sources.Find(main.file, func(s *rule.Source) bool {
			return s.Shows(r.number, r.text) || s.Shows(r.number, strings.TrimLeft(r.text, "/| "))
		})
	}
	return nil
}

// alternatives splits the rows of a help into its suggestions. Each ends at a row without a number, which may have
// its marks.
func (b *block) alternatives() [][]row {
	var all [][]row
	var rows []row
	for _, r := range b.rows {
		if r.number != 0 {
			rows = append(rows, r)
		} else if len(rows) > 0 {
			all = append(all, append(rows, r))
			rows = nil
		}
	}
	return all
}
