package match

import "slices"

// search matches a pattern that has groups against one string. It does not backtrack. It goes through the items
// once, and keeps the set of all the offsets that the items so far can reach, as a sorted slice. For +(a)b against
// "aab", the set starts as {0}, is {1, 2} after the group, and is {3} after the b.
type search struct {
	*Pattern
	cachedEnds map[attempt][]int // where each attempt can end
	hidden     bool              // the string is a name with a leading dot, which no wildcard matches
}

// attempt is a group that is tried at an offset.
type attempt struct {
	group *item
	at    int
}

// prefixWithGroups is [Pattern.Prefix] for a pattern that has groups.
func (p *Pattern) prefixWithGroups(s string, longest bool) int {
	matcher := search{Pattern: p}
	ends := matcher.ends(p.items, s, []int{0})
	switch {
	case len(ends) == 0:
		return -1
	case longest:
		return ends[len(ends)-1]
	}
	return ends[0]
}

// suffixWithGroups is [Pattern.Suffix] for a pattern that has groups.
func (p *Pattern) suffixWithGroups(s string, longest bool) int {
	starts := p.boundaries(s, 0)
	if !longest {
		slices.Reverse(starts)
	}
	for _, at := range starts {
		if p.Match(s[at:]) {
			return at
		}
	}
	return -1
}

// findWithGroups is [Pattern.Find] for a pattern that has groups.
func (p *Pattern) findWithGroups(s string) (start, end int) {
	for {
		if n := p.Prefix(s[start:], true); n >= 0 {
			return start, start + n
		}
		if start == len(s) {
			return -1, -1
		}
		_, size := p.firstChar(s[start:])
		start += size
	}
}

// isWildcard reports whether an item matches characters that it does not spell out.
func (it *item) isWildcard() bool {
	if it.kind == extGroup {
		return it.op == '!'
	}
	return it.kind != literalChar
}

// ends returns, in order, each offset of s at which items can end when they start at one of from.
func (p *search) ends(items []item, s string, from []int) []int {
	for i := 0; i < len(items) && len(from) > 0; i++ {
		it := &items[i]
		if p.hidden && it.isWildcard() && from[0] == 0 {
			from = from[1:]
		}
		switch {
		case len(from) == 0:
			return from
		case it.kind == star:
			from = p.boundaries(s, from[0])
		case it.kind != extGroup:
			from = p.charEnds(it, s, from)
		case it.deeplyNested && it.op != '@' && it.op != '?':
			from = p.cachedGroupEnds(it, s, from)
		default:
			from = p.groupEnds(it, s, from)
		}
	}
	return from
}

// charEnds is ends for an item that matches one character.
func (p *search) charEnds(it *item, s string, from []int) []int {
	var all []int
	for _, at := range from {
		if at == len(s) {
			continue
		}
		r, size := p.firstChar(s[at:])
		if p.accepts(it, r) {
			all = append(all, at+size)
		}
	}
	return all
}

// boundaries returns the offset of each character of s from at on, and last the length of s.
func (p *Pattern) boundaries(s string, at int) []int {
	all := make([]int, 0, len(s)-at+1)
	for at < len(s) {
		all = append(all, at)
		_, size := p.firstChar(s[at:])
		at += size
	}
	return append(all, at)
}

// alternativeEnds is ends for exactly one of the alternatives of a group.
func (p *search) alternativeEnds(group *item, s string, from []int) []int {
	var all []int
	for _, alt := range group.alts {
		all = append(all, p.ends(alt, s, from)...)
	}
	return sortedSet(all)
}

func sortedSet(offsets []int) []int {
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

// cachedGroupEnds is groupEnds that tries each offset only once. A group that repeats or negates tries those inside
// it many times, so the work would otherwise multiply with each level.
func (p *search) cachedGroupEnds(group *item, s string, from []int) []int {
	if p.cachedEnds == nil {
		p.cachedEnds = map[attempt][]int{}
	}
	var all []int
	for _, at := range from {
		key := attempt{group: group, at: at}
		ends, ok := p.cachedEnds[key]
		if !ok {
			ends = p.groupEnds(group, s, []int{at})
			p.cachedEnds[key] = ends
		}
		all = append(all, ends...)
	}
	return sortedSet(all)
}

// groupEnds is ends for one group.
func (p *search) groupEnds(group *item, s string, from []int) []int {
	switch group.op {
	case '@':
		return p.alternativeEnds(group, s, from)
	case '?':
		return sortedSet(append(p.alternativeEnds(group, s, from), from...))
	case '!':
		return p.negationEnds(group, s, from)
	}
	return p.repetitionEnds(group, s, from)
}

// negationEnds is ends for !(...), which can end wherever none of its alternatives can.
func (p *search) negationEnds(group *item, s string, from []int) []int {
	var all []int
	for _, at := range from {
		matched := p.alternativeEnds(group, s, []int{at})
		unmatched := slices.DeleteFunc(p.boundaries(s, at), func(end int) bool {
			_, found := slices.BinarySearch(matched, end)
			return found
		})
		all = sortedSet(append(all, unmatched...))
	}
	return all
}

// repetitionEnds is ends for *(...) and +(...). It repeats the group until that reaches no new offset.
func (p *search) repetitionEnds(group *item, s string, from []int) []int {
	var all []int
	if group.op == '*' {
		all = slices.Clone(from)
	}
	seen := map[int]bool{}
	for len(from) > 0 {
		from = slices.DeleteFunc(p.alternativeEnds(group, s, from), func(at int) bool { return seen[at] })
		for _, at := range from {
			seen[at] = true
		}
		all = append(all, from...)
	}
	return sortedSet(all)
}
