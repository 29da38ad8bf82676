package gitdir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The limits on walking the history, in commits.
const (
	maxAncestors = 200
	maxCompared  = 500
)

// Commit is one commit of the history.
type Commit struct {
	Hash, Subject string
	Parents       []string

	tree string // "" if the commit could not be read
	time int64
}

// commit returns the commit that has a hash.
func (in *inspection) commit(hash string) Commit {
	if known, ok := in.commits[hash]; ok {
		return known
	}
	c := Commit{Hash: hash}
	if found := in.objects.read(hash); found.kind == "commit" {
		header, message, _ := strings.Cut(found.data, "\n\n")
		c.Subject, _, _ = strings.Cut(strings.TrimSpace(message), "\n")
		for line := range strings.SplitSeq(header, "\n") {
			name, value, _ := strings.Cut(line, " ")
			switch name {
			case "tree":
				c.tree = value
			case "parent":
				c.Parents = append(c.Parents, value)
			case "committer":
				seconds, _, _ := strings.Cut(value[strings.LastIndexByte(value, '>')+1:], " +")
				seconds, _, _ = strings.Cut(seconds, " -")
				c.time, _ = strconv.ParseInt(strings.TrimSpace(seconds), 10, 64)
			}
		}
	}
	// A shallow clone lacks the parents of its oldest commits.
	if in.shallow != "" && strings.Contains(in.shallow, hash) {
		c.Parents = nil
	}
	in.commits[hash] = c
	return c
}

// enqueue adds a commit to a list that has the newest first.
func enqueue(queue []Commit, c Commit) []Commit {
	at := slices.IndexFunc(queue, func(other Commit) bool { return other.time < c.time })
	if at < 0 {
		at = len(queue)
	}
	return slices.Insert(queue, at, c)
}

// ancestors returns a commit and its latest ancestors in the order of git log, and whether those are all.
func (in *inspection) ancestors(hash string) (commits []Commit, complete bool) {
	if hash == "" {
		return nil, true
	}
	queue := []Commit{in.commit(hash)}
	seen := map[string]bool{hash: true}
	for len(queue) > 0 {
		c := queue[0]
		if c.tree == "" || len(commits) == maxAncestors || len(seen)+len(c.Parents) > maxCompared {
			return commits, false
		}
		queue = queue[1:]
		commits = append(commits, c)
		for _, parent := range c.Parents {
			if !seen[parent] {
				seen[parent] = true
				queue = enqueue(queue, in.commit(parent))
			}
		}
	}
	return commits, true
}

// Distance is how many commits each of two branches has that the other lacks.
type Distance struct {
	Ahead, Behind int
	// Known is false if the branches are too far apart to count, or a commit is missing.
	Known bool
}

// distance walks back from two commits, newest first, and marks each commit with the sides that reach it.
func (in *inspection) distance(ours, theirs string) Distance {
	if ours == theirs {
		return Distance{Known: true}
	}
	const ourSide, theirSide, bothSides = 1, 2, 3
	sides := map[string]int{ours: ourSide, theirs: theirSide}
	queue := enqueue([]Commit{in.commit(ours)}, in.commit(theirs))
	// The counts stand once all that is queued is common to both, and older than any commit that only one side has.
	isSettled := func() bool {
		if slices.ContainsFunc(queue, func(c Commit) bool { return sides[c.Hash] != bothSides }) {
			return false
		}
		for hash, side := range sides {
			if len(queue) > 0 && side != bothSides && in.commits[hash].time <= queue[0].time {
				return false
			}
		}
		return true
	}
	for !isSettled() {
		c := queue[0]
		if c.tree == "" || len(sides)+len(c.Parents) > in.effort.maxCommits || in.objects.isTimeUp() {
			return Distance{}
		}
		queue = queue[1:]
		for _, parent := range c.Parents {
			if sides[parent]|sides[c.Hash] != sides[parent] {
				sides[parent] |= sides[c.Hash]
				queue = enqueue(queue, in.commit(parent))
			}
		}
	}
	var counts [bothSides + 1]int
	for _, side := range sides {
		counts[side]++
	}
	return Distance{Ahead: counts[ourSide], Behind: counts[theirSide], Known: true}
}

// Tag is the tag of the newest of the recent commits that has one, or else the tag with the highest number.
type Tag struct {
	Name string // "" if there are no tags
	// IsRecent says that the tag is on the current commit or on a recent ancestor, and IsCurrent that it is the first.
	IsRecent, IsCurrent bool
	// Partial says that there are too many tags to look at all of them.
	Partial bool
}

func (in *inspection) latestTag(ancestors []Commit) Tag {
	const prefix = "refs/tags/"
	ages := map[string]int{}
	for i, c := range ancestors {
		ages[c.Hash] = i
	}
	tags, complete := in.refs.list(prefix, maxTags)
	best, bestAge := "", len(ancestors)
	objectsLeft := maxLooseRefs
	for _, tag := range tags {
		age, isRecent := ages[cmp.Or(tag.peeled, tag.value)]
		if !isRecent && tag.peeled == "" && objectsLeft > 0 {
			// An annotated tag is an object whose first line names the commit.
			objectsLeft--
			line, _, _ := strings.Cut(in.objects.read(tag.value).data, "\n")
			age, isRecent = ages[strings.TrimPrefix(line, "object ")]
		}
		if !isRecent {
			age = len(ancestors)
		}
		if age < bestAge || age == bestAge && compareVersions(tag.name, best) > 0 {
			best, bestAge = tag.name, age
		}
	}
	isRecent := bestAge < len(ancestors)
	return Tag{
		Name:      strings.TrimPrefix(best, prefix),
		IsRecent:  isRecent,
		IsCurrent: isRecent && bestAge == 0,
		Partial:   !complete,
	}
}

// compareVersions compares names by the values of the numbers in them, so that v1.10 comes after v1.9.
func compareVersions(a, b string) int {
	digits := func(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }
	for a != "" && b != "" {
		if order := cmp.Or(cmp.Compare(digits(a), digits(b)), cmp.Compare(a[0], b[0])); order != 0 {
			return order
		}
		a, b = a[1:], b[1:]
	}
	return cmp.Compare(len(a), len(b))
}
