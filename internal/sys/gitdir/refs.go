package gitdir

import (
	"sort"
	"strings"

	"copsh/internal/sys/workdir"
)

const (
	// These are about how many refs one listing reads. A packed one costs little.
	maxLooseRefs = 200
	maxBranches  = 200
	maxTags      = 5000

	usualRefLine   = 100 // in bytes
	maxRefLine     = 1024
	maxLogBytes    = 64 << 10 // of the end of a reflog
	maxSymrefDepth = 5
)

// A ref is a name such as refs/heads/main with its value: a hash, or "ref: " and the name of another ref.
type ref struct {
	name, value string
	peeled      string // the commit, which for an annotated tag is not the value; "" if the store does not say
}

// logEntry is a line of a reflog.
type logEntry struct {
	old, message string
}

// A refStore is one of git's two ways of keeping refs: in files, or in reftables.
type refStore interface {
	// read returns the value of a ref, or "".
	read(name string) string
	// list returns the refs below a prefix such as "refs/tags/", or some of them if there are more than about limit.
	list(prefix string, limit int) (refs []ref, complete bool)
	// log returns the latest entries of a reflog, the newest first.
	log(name string) (entries []logEntry, complete bool)
}

func (r Repository) usesReftables() bool {
	return r.Top != "" && r.commonDir.IsFile("reftable/tables.list")
}

func (r Repository) refStore() refStore {
	if r.usesReftables() {
		return readReftables(r)
	}
	return refFiles(r)
}

// resolve returns the hash that a ref leads to, or "".
func resolve(store refStore, name string) string {
	for range maxSymrefDepth {
		value := store.read(name)
		if isHash(value) {
			return value
		}
		target, isSymbolic := strings.CutPrefix(value, "ref: ")
		if !isSymbolic {
			break
		}
		name = target
	}
	return ""
}

func isHash(text string) bool {
	return (len(text) == 2*sha1Size || len(text) == 2*sha256Size) && strings.Trim(text, "0123456789abcdef") == ""
}

// isPerWorktree reports whether each working tree has its own ref of some name.
func isPerWorktree(name string) bool {
	return !strings.HasPrefix(name, "refs/") || strings.HasPrefix(name, "refs/bisect/")
}

// refFiles is the usual store. A ref has a file of its own, or else a line "HASH NAME" in packed-refs.
type refFiles Repository

func (r refFiles) dirOf(name string) workdir.Dir {
	if isPerWorktree(name) {
		return r.gitDir
	}
	return r.commonDir
}

func (r refFiles) read(name string) string {
	if strings.Contains(name, "..") || strings.HasPrefix(name, "/") {
		return ""
	}
	if value := firstLine(r.dirOf(name), name); value != "" || isPerWorktree(name) {
		return value
	}
	if packed, _ := r.packed(name, maxRefLine); len(packed) > 0 && packed[0].name == name {
		return packed[0].value
	}
	return ""
}

func (r refFiles) list(prefix string, limit int) (refs []ref, complete bool) {
	refs, complete = r.listUnread(prefix, maxLooseRefs, limit)
	for i, found := range refs {
		if found.value == "" {
			refs[i].value = firstLine(r.dirOf(prefix), found.name)
		}
	}
	return refs, complete
}

// listUnread is list with a limit for each kind of ref. One that has a file of its own is left without a value, to save
// reading it.
func (r refFiles) listUnread(prefix string, maxLoose, maxPacked int) (refs []ref, complete bool) {
	isLoose := map[string]bool{}
	left := maxLoose
	for queue := []string{prefix}; len(queue) > 0 && left > 0; queue = queue[1:] {
		entries, _ := readDir(r.dirOf(prefix).Path(queue[0]), left)
		left -= len(entries)
		for _, entry := range entries {
			name := queue[0] + entry.Name()
			if entry.IsDir() {
				queue = append(queue, name+"/")
			} else if !strings.HasSuffix(name, ".lock") {
				isLoose[name] = true
				refs = append(refs, ref{name: name})
			}
		}
	}
	packed, complete := r.packed(prefix, int64(maxPacked*usualRefLine))
	for _, found := range packed {
		if !isLoose[found.name] {
			refs = append(refs, found)
		}
	}
	return refs, complete && left > 0
}

// packed returns the refs of packed-refs whose names have a prefix, from up to limit bytes. The file is sorted.
func (r refFiles) packed(prefix string, limit int64) (refs []ref, complete bool) {
	file, size := openRegular(r.commonDir.Path("packed-refs"))
	if file == nil {
		return nil, true
	}
	defer file.Close()
	// The first line is a header, unless git was very old.
	refsAfter := func(offset, length int64) []ref {
		text := readAt(file, offset, length)
		if offset > 0 {
			_, text, _ = strings.Cut(text, "\n")
		}
		return parsePacked(text)
	}
	const step = maxRefLine / 2
	block := sort.Search(int(size/step)+1, func(i int) bool {
		next := refsAfter(int64(i)*step, maxRefLine)
		return len(next) == 0 || next[0].name >= prefix
	})
	start := int64(max(block-1, 0)) * step
	length := min(limit+maxRefLine, size-start)
	for _, found := range refsAfter(start, length) {
		if strings.HasPrefix(found.name, prefix) {
			refs = append(refs, found)
		} else if found.name > prefix {
			return refs, true
		}
	}
	return refs, start+length == size
}

// parsePacked reads the whole lines of a part of packed-refs. A line "^HASH" gives the commit of the tag before it.
func parsePacked(text string) []ref {
	refs := make([]ref, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		line, isWhole := strings.CutSuffix(line, "\n")
		if !isWhole || strings.HasPrefix(line, "#") {
			continue
		}
		if hash, name, ok := strings.Cut(line, " "); ok {
			refs = append(refs, ref{name: name, value: hash, peeled: hash})
		} else if len(refs) > 0 {
			refs[len(refs)-1].peeled = strings.TrimPrefix(line, "^")
		}
	}
	return refs
}

// log reads lines of the form "OLD NEW NAME <EMAIL> TIME ZONE", a tab, and a message.
func (r refFiles) log(name string) (entries []logEntry, complete bool) {
	file, size := openRegular(r.dirOf(name).Path("logs", name))
	if file == nil {
		return nil, true
	}
	defer file.Close()
	start := max(size-maxLogBytes, 0)
	lines := strings.Split(readAt(file, start, size-start), "\n")
	if start > 0 {
		lines = lines[1:]
	}
	for i := len(lines) - 1; i >= 0; i-- {
		old, _, _ := strings.Cut(lines[i], " ")
		_, message, _ := strings.Cut(lines[i], "\t")
		if isHash(old) {
			entries = append(entries, logEntry{old: old, message: message})
		}
	}
	return entries, start == 0
}
