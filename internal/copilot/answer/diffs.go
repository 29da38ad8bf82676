package answer

import (
	"errors"
	"slices"
	"strings"
)

// IsDiff reports whether a block says that it is a diff, or has no language and starts like one.
func (b Block) IsDiff() bool {
	startsLikeDiff := strings.HasPrefix(b.Code, "diff --git ") ||
		strings.HasPrefix(b.Code, "--- ") && strings.Contains(b.Code, "\n+++ ")
	return slices.Contains([]string{"diff", "patch", "udiff"}, b.Language) || b.Language == "" && startsLikeDiff
}

// Diffs returns the diffs of an answer. One that names its file only after its fence, as in "```diff app.py", gets
// the usual header. It is an error if a fence is left open, since a part of a diff may then be missing.
func Diffs(answer string) ([]string, error) {
	blocks, unclosed := readBlocks(answer)
	if unclosed != nil && (unclosed.IsDiff() || slices.ContainsFunc(blocks, Block.IsDiff)) {
		return nil, errors.New("a block has no closing fence, so the diff may not be whole")
	}
	var diffs []string
	for _, block := range blocks {
		if !block.IsDiff() {
			continue
		}
		name := strings.Trim(block.Info[len(block.Language):], " :")
		if name != "" && !strings.Contains(block.Code, "\n+++ ") {
			block.Code = "--- " + name + "\n+++ " + name + "\n" + block.Code
		}
		diffs = append(diffs, block.Code)
	}
	return diffs, nil
}
