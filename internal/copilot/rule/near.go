package rule

import (
	"cmp"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"copsh/internal/sys/workdir"
)

// The costs of slips. The likelier, the cheaper.
const (
	caseCost      = 1
	separatorCost = 3
	swapCost      = 6
	doubleCost    = 6 // a doubled letter typed once, or a single one twice
	neighbourCost = 8
	gapCost       = 9
	letterCost    = 10
	// numberCost rules a change out: release-12 is no slip for release-13.
	numberCost = 100
)

// longestWord bounds the work of comparing.
const longestWord = 255

// keyboard has each row half a key to the right of the one above.
var keyboard = [...]string{"1234567890-", "qwertyuiop", "asdfghjkl;", "zxcvbnm,./"}

func areNeighbours(a, b rune) bool {
	for row, keys := range keyboard {
		column := strings.IndexRune(keys, a)
		if column < 0 {
			continue
		}
		for _, step := range [...][2]int{{0, -1}, {0, 1}, {-1, 0}, {-1, 1}, {1, -1}, {1, 0}} {
			r, c := row+step[0], column+step[1]
			if r >= 0 && r < len(keyboard) && c >= 0 && c < len(keyboard[r]) && rune(keyboard[r][c]) == b {
				return true
			}
		}
	}
	return false
}

func isSeparator(r rune) bool { return strings.ContainsRune("-_:./ ", r) }

func changeCost(a, b rune) int {
	switch {
	case a == b:
		return 0
	case unicode.ToLower(a) == unicode.ToLower(b):
		return caseCost
	case isSeparator(a) && isSeparator(b):
		return separatorCost
	case unicode.IsDigit(a) && unicode.IsDigit(b):
		return numberCost
	case areNeighbours(unicode.ToLower(a), unicode.ToLower(b)):
		return neighbourCost
	}
	return letterCost
}

func skipCost(word []rune, i int) int {
	switch {
	case isSeparator(word[i]):
		return separatorCost + 1
	case i > 0 && word[i] == word[i-1]:
		return doubleCost
	}
	return gapCost
}

// slips returns the cost of the edits that turn what was typed into a word.
func slips(typed, word []rune) int {
	width := len(word) + 1
	cost := make([]int, (len(typed)+1)*width)
	for at := 1; at < len(cost); at++ {
		i, j, best := at/width, at%width, numberCost*longestWord
		if i > 0 {
			best = cost[at-width] + skipCost(typed, i-1)
		}
		if j > 0 {
			best = min(best, cost[at-1]+skipCost(word, j-1))
		}
		if i > 0 && j > 0 {
			best = min(best, cost[at-width-1]+changeCost(typed[i-1], word[j-1]))
		}
		if i > 1 && j > 1 && changeCost(typed[i-1], word[j-2])+changeCost(typed[i-2], word[j-1]) <= 2*caseCost {
			best = min(best, cost[at-2*width-2]+swapCost)
		}
		cost[at] = best
	}
	return cost[len(cost)-1]
}

func digits(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, word)
}

// Distance returns how unlikely a slip what was typed is for a word, and whether it is plausible at all.
// Longer words are allowed more, but an extension or a prefix that the two share does not make them longer.
func Distance(typed, word string) (cost int, near bool) {
	const mostGaps = 4
	if typed == word || len(typed) > longestWord || max(len(typed)-len(word), len(word)-len(typed)) > mostGaps {
		return 0, false
	}
	if a, b := digits(typed), digits(word); a != "" && b != "" && a != b {
		return 0, false
	}
	core := strings.TrimLeft(typed, "-")
	if ext := filepath.Ext(core); ext == filepath.Ext(word) {
		core = strings.TrimSuffix(core, ext)
	}
	if dir, name := filepath.Split(core); strings.HasPrefix(word, dir) {
		core = name
	}
	allowed := [...]int{caseCost, separatorCost + 1, neighbourCost, gapCost, letterCost, 15, 15, 15, 2 * letterCost}[min(len([]rune(core)), 8)]
	if len(core) == 2 && strings.HasSuffix(typed, core+filepath.Ext(word)) && filepath.Ext(word) != "" {
		allowed = gapCost
	}
	if strings.EqualFold(typed, word) {
		return caseCost, true
	}
	cost = slips([]rune(typed), []rune(word))
	return cost, cost <= allowed
}

// IsNear reports whether what was typed is plausibly a slip for a word.
func IsNear(typed, word string) bool {
	_, near := Distance(typed, word)
	return near
}

// Nearest returns the words that IsNear accepts, once each and the closest first. Ties keep their order.
func Nearest(typed string, words []string) []string { return Likeliest(typed, words, nil) }

// Likeliest is Nearest where a word gains from how often it has been used, though never as much as a whole slip.
func Likeliest(typed string, words []string, uses map[string]int) (near []string) {
	costs := map[string]int{}
	for _, word := range words {
		if _, seen := costs[word]; !seen {
			if cost, ok := Distance(typed, word); ok {
				near, costs[word] = append(near, word), cost-min(bits.Len(uint(uses[word])), swapCost-1)
			}
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(costs[a], costs[b]) })
	return near
}

// sameKind are the extensions that mean the same kind of file.
var sameKind = []string{".yml .yaml", ".jpg .jpeg", ".htm .html", ".js .mjs .cjs", ".cpp .cc .cxx", ".md .markdown", ".gz .gzip", ".txt .text"}

// nearNames returns the names in a directory that one may stand for, be it misspelt or short of its extension.
func nearNames(top workdir.Dir, dir, name string) (near []string) {
	names := top.List(dir)
	for _, other := range names {
		stem, ext := strings.TrimSuffix(other, filepath.Ext(other)), filepath.Ext(other)
		typedExt, sameStem := strings.CutPrefix(name, stem)
		if stem != "" && sameStem &&
			(typedExt == "" || slices.ContainsFunc(sameKind, func(exts string) bool {
				return slices.Contains(strings.Fields(exts), ext) && slices.Contains(strings.Fields(exts), typedExt)
			})) ||
			strings.Replace(name, ".tgz", ".tar.gz", 1) == strings.Replace(other, ".tgz", ".tar.gz", 1) {
			near = append(near, other)
		}
	}
	return append(near, Nearest(name, names)...)
}

// NearPaths returns the existing paths that a missing one may be a slip for, in any of its parts.
func NearPaths(top workdir.Dir, path string) []string {
	const widest = 5
	if path == "" || top.Exists(path) {
		return nil
	}
	found := []string{""}
	for part := range strings.SplitAfterSeq(path, "/") {
		name := strings.TrimSuffix(part, "/")
		var longer []string
		for _, dir := range found {
			names := []string{name}
			if name != "" && !top.Exists(dir+name) {
				names = nearNames(top, dir, name)
			}
			for _, near := range names {
				if next := workdir.Operand(dir + near + part[len(name):]); (name == part || top.IsDir(next)) && !slices.Contains(longer, next) {
					longer = append(longer, next)
				}
			}
		}
		found = longer[:min(len(longer), widest)]
	}
	return found
}
