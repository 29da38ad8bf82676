// Package versions compares a tool's version with the range that a project asks for, in the notations of npm, pip and
// Poetry. The libraries for these compile large regular expressions when they load, which every start of the shell
// would pay for. Start with [Parse] and [ParseNPM].
package versions

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Version is a release, such as 1.2.3, or a point just before or after one, such as 1.2.3-beta.1 or 1.2.3.post1.
// All pre-releases of one release are equal here.
type Version struct {
	numbers []int
	stage   stage
}

type stage int

const (
	preRelease stage = iota - 1
	release
	postRelease
)

// Parse reads a version such as v18.2.0, 1.70, 2.0.0-beta.1 or 3.13.0rc1, and reports whether the text is one.
func Parse(text string) (Version, bool) {
	numbers, suffix := cutNumbers(text)
	if len(numbers) == 0 {
		return Version{}, false
	}
	stage, ok := parseStage(suffix)
	return Version{numbers: numbers, stage: stage}, ok
}

// cutNumbers splits a text such as v1.2.x into its leading numbers and the rest, here ".x".
func cutNumbers(text string) (numbers []int, rest string) {
	rest = strings.TrimPrefix(text, "v")
	next := rest
	for {
		after := strings.TrimLeft(next, "0123456789")
		number, err := strconv.Atoi(next[:len(next)-len(after)])
		if err != nil {
			return numbers, rest
		}
		numbers = append(numbers, number)
		rest = after
		next = strings.TrimPrefix(rest, ".")
	}
}

// parseStage reads what follows the numbers of a version.
func parseStage(suffix string) (stage, bool) {
	if strings.Trim(strings.ToLower(suffix), "abcdefghijklmnopqrstuvwxyz0123456789.-_+") != "" {
		return release, false
	}
	suffix, _, _ = strings.Cut(suffix, "+") // What follows names a build, and has no order.
	if suffix == "" {
		return release, true
	}
	if suffix[0] == '-' {
		return preRelease, len(suffix) > 1
	}
	label := strings.TrimLeft(strings.ToLower(suffix), "._")
	end := strings.IndexAny(label, "0123456789.-_")
	if end >= 0 {
		label = label[:end]
	}
	switch label {
	case "a", "alpha", "b", "beta", "c", "rc", "pre", "preview", "dev":
		return preRelease, true
	case "post", "rev", "r":
		return postRelease, true
	}
	return release, false
}

// IsPreRelease reports whether v comes before the release of its numbers.
func (v Version) IsPreRelease() bool { return v.stage == preRelease }

// Compare returns -1, 0 or +1 as v is older than, the same as or newer than w. A missing number counts as 0.
func (v Version) Compare(w Version) int {
	for i := range max(len(v.numbers), len(w.numbers)) {
		order := cmp.Compare(v.number(i), w.number(i))
		if order != 0 {
			return order
		}
	}
	return cmp.Compare(v.stage, w.stage)
}

func (v Version) number(i int) int {
	if i < len(v.numbers) {
		return v.numbers[i]
	}
	return 0
}

// truncate returns the release that has only the first n numbers of v.
func (v Version) truncate(n int) Version {
	numbers := make([]int, n)
	copy(numbers, v.numbers)
	return Version{numbers: numbers}
}

// Range is a set of versions.
type Range struct {
	// A version is in the range if it meets all the conditions of any one alternative.
	alternatives [][]condition
}

// Allows reports whether v is in the range. A pre-release counts as its release, as pip counts Python's own.
func (r Range) Allows(v Version) bool {
	v.stage = release
	for _, conditions := range r.alternatives {
		fails := slices.ContainsFunc(conditions, func(c condition) bool { return !c.holds(v) })
		if !fails {
			return true
		}
	}
	return false
}

// condition is one comparison with a bound.
type condition struct {
	operator string // <, <=, ==, !=, >= or >
	bound    Version
	// isPrefix makes the bound stand for all the versions that start with its numbers, as 3.10.* does.
	isPrefix bool
}

func (c condition) holds(v Version) bool {
	if c.isPrefix {
		v = v.truncate(len(c.bound.numbers))
	}
	order := v.Compare(c.bound)
	switch c.operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case "!=":
		return order != 0
	case ">=":
		return order >= 0
	case ">":
		return order > 0
	}
	return order == 0
}
