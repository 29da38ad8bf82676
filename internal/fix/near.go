package fix

import (
	"cmp"
	"slices"
)

// The costs of slips. Two swapped letters are the likeliest, and so the cheapest.
const (
	swapCost = 2
	editCost = 3
)

// slips returns the cost of the edits that turn what was typed into a word.
func slips(typed, word string) int {
	var twoAbove, above []int
	for i := 0; i <= len(typed); i++ {
		row := make([]int, len(word)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = (i + j) * editCost
			case typed[i-1] == word[j-1]:
				row[j] = above[j-1]
			case typed[i-1]|0x20 == word[j-1]|0x20:
				row[j] = above[j-1] + 1
			default:
				row[j] = min(above[j], row[j-1], above[j-1]) + editCost
			}
			if i > 1 && j > 1 && typed[i-1] == word[j-2] && typed[i-2] == word[j-1] {
				row[j] = min(row[j], twoAbove[j-2]+swapCost)
			}
		}
		twoAbove, above = above, row
	}
	return above[len(word)]
}

// IsNear reports whether what was typed is plausibly a slip for a word. Longer words are allowed more.
func IsNear(typed, word string) bool {
	const longest = 255
	allowed := editCost
	switch {
	case len(typed) < 2 || len(typed) > longest || typed == word:
		return false
	case len(typed) == 2:
		allowed = swapCost
	case len(typed) > 6:
		allowed = 2 * editCost
	}
	return max(len(typed)-len(word), len(word)-len(typed))*editCost <= allowed && slips(typed, word) <= allowed
}

// Nearest returns the words that IsNear accepts, the closest first. Ties keep their order.
func Nearest(typed string, words []string) []string {
	near := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !IsNear(typed, word) })
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(slips(typed, a), slips(typed, b)) })
	return near
}
