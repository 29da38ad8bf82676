package gitdir

import (
	"cmp"
	"slices"
	"strings"
)

const (
	branchPrefix = "refs/heads/"
	remotePrefix = "refs/remotes/"

	// maxBranchesDated is how many branches have their last commit read, to put them in order.
	maxBranchesDated = 50
	// maxNamesLookedUp is how many of the names in the reflog are looked for among the branches.
	maxNamesLookedUp = 30
)

// Branches describes the branches other than the current one.
type Branches struct {
	// Others starts with those that were last checked out or merged. The rest are in order of their last commits.
	Others []Branch
	// Previous is where `git checkout -` leads: a branch or a hash. It is "" if that is not known or is gone.
	Previous string
	// Gone are the branches that were once checked out, and have since been deleted or renamed.
	Gone []Branch
	// RemoteOnly are remote branches, such as origin/topic, with no local one of their name.
	RemoteOnly []string
	// MoreOthers and MoreRemoteOnly say that those lists are not complete.
	MoreOthers, MoreRemoteOnly bool
}

// Branch is a local branch.
type Branch struct {
	Name, Hash string
	// IsMerged says that the current commit contains the branch, and IsUnmerged that it does not. In a long history
	// neither may be known.
	IsMerged, IsUnmerged bool
	// Worktree is the other working tree that has it checked out, or "".
	Worktree string
}

// branches takes the reflog of HEAD, and the current commit's latest ancestors with whether those are all.
func (in *inspection) branches(current string, log []logEntry, ancestors []Commit, areAll bool) Branches {
	found := in.branchesInLog(current, log)
	isListed := map[string]bool{current: true}
	for _, branch := range found.Others {
		isListed[branch.Name] = true
	}
	locals, complete := in.refs.list(branchPrefix, maxBranches)
	for _, local := range in.newestFirst(locals) {
		if name := strings.TrimPrefix(local.name, branchPrefix); !isListed[name] {
			found.Others = append(found.Others, Branch{Name: name, Hash: local.value})
		}
	}
	found.MoreOthers = !complete || len(found.Others) > maxListed || len(locals) > maxBranchesDated
	found.Others = found.Others[:min(len(found.Others), maxListed)]

	worktrees := in.otherWorktrees()
	for i := range found.Others {
		branch := &found.Others[i]
		branch.Worktree = worktrees[branch.Name]
		branch.IsMerged = slices.ContainsFunc(ancestors, func(c Commit) bool { return c.Hash == branch.Hash })
		wouldBeSeen := areAll || len(ancestors) > 0 && in.commit(branch.Hash).time > ancestors[len(ancestors)-1].time
		branch.IsUnmerged = !branch.IsMerged && wouldBeSeen
	}
	found.RemoteOnly, found.MoreRemoteOnly = in.remoteOnlyBranches()
	return found
}

// branchesInLog finds the branches in messages such as "checkout: moving from a to b" and "merge a: Fast-forward".
func (in *inspection) branchesInLog(current string, log []logEntry) (found Branches) {
	hashes := map[string]string{current: in.head}
	isGone := map[string]bool{}
	isFirstCheckout := true
	for _, entry := range log {
		move, isCheckout := strings.CutPrefix(entry.message, "checkout: moving from ")
		name, _, _ := strings.Cut(move, " ")
		if merged, ok := strings.CutPrefix(entry.message, "merge "); ok {
			name, _, _ = strings.Cut(merged, ":")
		} else if !isCheckout {
			continue
		}
		if _, isKnown := hashes[name]; !isKnown {
			if len(hashes) > maxNamesLookedUp {
				break
			}
			hashes[name] = resolve(in.refs, branchPrefix+name)
			if hashes[name] != "" {
				found.Others = append(found.Others, Branch{Name: name, Hash: hashes[name]})
			}
		}
		if !isCheckout {
			continue
		}
		exists := hashes[name] != "" || isHash(name) || name == current
		if exists && isFirstCheckout && name != current {
			found.Previous = name
		}
		isFirstCheckout = false
		if !exists && !isGone[name] && len(found.Gone) < maxListed {
			isGone[name] = true
			found.Gone = append(found.Gone, Branch{Name: name, Hash: entry.old})
		}
	}
	return found
}

// newestFirst returns the first of some refs, in order of their commits.
func (in *inspection) newestFirst(refs []ref) []ref {
	refs = slices.Clone(refs[:min(len(refs), maxBranchesDated)])
	refs = slices.DeleteFunc(refs, func(r ref) bool { return !isHash(r.value) })
	slices.SortFunc(refs, func(a, b ref) int {
		return cmp.Or(cmp.Compare(in.commit(b.value).time, in.commit(a.value).time), strings.Compare(a.name, b.name))
	})
	return refs
}

func (in *inspection) remoteOnlyBranches() (names []string, more bool) {
	refs, complete := in.refs.list(remotePrefix, maxBranches)
	for _, remote := range in.newestFirst(refs) {
		if len(names) == maxListed {
			return names, true
		}
		name := strings.TrimPrefix(remote.name, remotePrefix)
		if _, branch, _ := strings.Cut(name, "/"); in.refs.read(branchPrefix+branch) == "" {
			names = append(names, name)
		}
	}
	return names, !complete || len(refs) > maxBranchesDated
}

// otherWorktrees returns the tops of the repository's other working trees, by their branches.
func (in *inspection) otherWorktrees() map[string]string {
	trees := []Repository{{Top: strings.TrimSuffix(string(in.commonDir), "/.git"), gitDir: in.commonDir}}
	linked, _ := readDir(in.commonDir.Path("worktrees"), maxBranchesDated)
	for _, entry := range linked {
		gitDir := in.commonDir.In("worktrees").In(entry.Name())
		if top, ok := strings.CutSuffix(firstLine(gitDir, "gitdir"), "/.git"); ok {
			trees = append(trees, Repository{Top: gitDir.Path(top), gitDir: gitDir})
		}
	}
	tops := map[string]string{}
	for _, tree := range trees {
		if tree.gitDir != in.gitDir {
			tops[tree.Branch()] = tree.Top
		}
	}
	return tops
}
