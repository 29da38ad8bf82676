// Package gitstate puts the state of a git repository into a few plain lines for a model. Start at [Describe].
package gitstate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"copsh/internal/plaintext"
	"copsh/internal/sys/gitdir"
)

// The limits on the description, in characters.
const (
	maxChars     = 1200
	maxNameChars = 100 // of a branch, a path or a remote
	maxTextChars = 60  // of a commit's subject, or another message

	// maxMaskedBytes is the length past which a text is left out, since it would be slow to mask.
	maxMaskedBytes = 8 << 10
)

// A line is a label, and a list that can be shortened.
type line struct {
	label     string
	items     []string
	separator string
	// more is what to say after the items if there are others, which the line never had.
	more string
	// isSample says that the label already implies that there are others, as "Latest commits" does.
	isSample bool
}

// format returns the line with at most some of its items.
func (l line) format(count int) string {
	count = min(count, len(l.items))
	text := l.label + strings.Join(l.items[:count], l.separator)
	if count < len(l.items) && !l.isSample {
		text += fmt.Sprintf(" and %d more", len(l.items)-count)
	}
	return text + l.more + "\n"
}

type describer struct {
	gitdir.State
	mask  func(string) string
	lines []line
}

// Describe returns lines that each end with a newline, the most useful first. Each text is masked before it is cut.
func Describe(state gitdir.State, mask func(string) string) string {
	d := describer{State: state, mask: mask}
	d.describeHead()
	d.describeOperation()
	d.describeRemotes()
	d.describeFiles()
	d.describeBranches()
	d.describeHistory()
	d.describeLayout()
	return d.fit()
}

// fit shortens all the lists alike, and leaves out the last lines if that is not enough.
func (d *describer) fit() string {
	for count := maxPathsShown; ; {
		var text strings.Builder
		for _, l := range d.lines {
			text.WriteString(l.format(count))
		}
		switch {
		case utf8.RuneCountInString(text.String()) <= maxChars:
			return text.String()
		case count > 1:
			count--
		default:
			d.lines = d.lines[:len(d.lines)-1]
		}
	}
}

func (d *describer) say(text string) { d.lines = append(d.lines, line{label: text}) }

func (d *describer) list(l line) {
	if len(l.items) > 0 {
		d.lines = append(d.lines, l)
	}
}

// urlSecrets matches a URL, with groups for its scheme and for its host and path. The rest may hold credentials.
var urlSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w://)(?:\S*@)?([^\s?#]*)\S*`)
})

// clean returns a text from the repository, masked, on one line, and cut to some characters.
func (d *describer) clean(text string, chars int) string {
	if len(text) > maxMaskedBytes {
		return "…"
	}
	if strings.Contains(text, "://") {
		text = urlSecrets().ReplaceAllString(text, "$1$2")
	}
	runes := []rune(strings.ReplaceAll(d.mask(plaintext.Safe(text)), "\n", " "))
	if len(runes) > chars {
		return string(runes[:chars]) + "…"
	}
	return string(runes)
}

func (d *describer) name(text string) string { return d.clean(text, maxNameChars) }

func (d *describer) describeHead() {
	if d.Branch == "" {
		d.say("Git branch: none, HEAD is detached at " + orUnknown(gitdir.Abbreviate(d.Head)))
		return
	}
	text := "Git branch: " + d.name(d.Branch)
	upstream := d.Upstream
	switch {
	case d.Head == "":
		d.say(text + ", which has no commits yet")
		return
	case upstream.Name == "":
		d.say(text + ", which has no upstream")
		return
	}
	text += ", which tracks " + d.name(upstream.Name)
	switch {
	case upstream.IsGone:
		d.say(text + " (gone)")
	case !upstream.Known:
		d.say(text + " (they differ, by how much is unknown)")
	case upstream.Ahead == 0 && upstream.Behind == 0:
		d.say(text + " (up to date)")
	default:
		d.say(text + fmt.Sprintf(" (%d ahead, %d behind)", upstream.Ahead, upstream.Behind))
	}
}

func orUnknown(text string) string {
	if text == "" {
		return "an unknown commit"
	}
	return text
}

func (d *describer) describeOperation() {
	if op := d.Operation; op.Name != "" {
		text := "Git is in the middle of a " + op.Name
		if op.Name == "am" {
			text = "Git is in the middle of git am"
		}
		if op.Subject != "" {
			text += " of " + d.name(op.Subject)
		}
		if op.Onto != "" {
			text += " onto " + d.name(op.Onto)
		}
		if op.Steps > 1 {
			text += fmt.Sprintf(" (step %d of %d)", op.Step, op.Steps)
		}
		if len(d.Conflicts.List) == 0 && !d.Conflicts.Partial {
			d.say(text + "; no conflicts are left")
		} else {
			d.listChanges(text+"; conflicts: ", d.Conflicts)
		}
	} else if len(d.Conflicts.List) > 0 {
		d.listChanges("Git conflicts: ", d.Conflicts)
	}
	if d.Bisect.From != "" && d.Bisect.IsActive {
		d.say("Git is in the middle of a bisect, started from " + d.name(d.Bisect.From))
	} else if d.Bisect.IsActive {
		d.say("Git is in the middle of a bisect")
	}
}

func (d *describer) describeRemotes() {
	if len(d.Remotes) == 0 {
		d.say("Git remotes: none")
		return
	}
	remotes := line{label: "Git remotes: ", separator: ", "}
	for _, remote := range d.Remotes {
		item := d.name(remote.Name)
		if place := hostAndPath(remote.URL); place != "" {
			item += " (" + d.name(place) + ")"
		}
		remotes.items = append(remotes.items, item)
	}
	if d.DefaultBranch != "" {
		remotes.more = "; default branch: " + d.name(d.DefaultBranch)
	}
	d.list(remotes)
}

// hostAndPath returns github.com/acme/shop for https://user:token@github.com/acme/shop.git, and for
// git@github.com:acme/shop.git. It returns "" for a local path, and for the address of a remote helper.
func hostAndPath(url string) string {
	scheme, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		rest = url
	}
	isNetwork := slices.Contains([]string{"https", "http", "ssh", "git", "git+ssh"}, scheme)
	isLikeScp := !hasScheme && strings.Contains(url, ":") && !strings.Contains(url, "::")
	if !isNetwork && !isLikeScp {
		return ""
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	if end := strings.IndexAny(rest, "?#; "); end >= 0 {
		rest = rest[:end]
	}
	if isLikeScp {
		rest = strings.Replace(rest, ":", "/", 1)
	}
	return strings.TrimSuffix(rest, ".git")
}

func (d *describer) describeLayout() {
	var facts []string
	if d.Here != d.Top {
		facts = append(facts, "has its top at "+d.path(""))
	}
	if d.Parent != "" {
		facts = append(facts, "is a submodule of "+d.name(d.Parent))
	}
	if d.MainTree != "" {
		facts = append(facts, "is a linked worktree of "+d.name(d.MainTree))
	}
	if d.Shallow {
		facts = append(facts, "is a shallow clone")
	}
	if d.IsSparse {
		facts = append(facts, "is a sparse checkout")
	}
	if len(facts) > 0 {
		d.say("The repository " + strings.Join(facts, ", and "))
	}
}
