package gitdir

import (
	"cmp"
	"strconv"
	"strings"
)

// Operation is a command that has stopped half way, and waits for --continue or --abort.
type Operation struct {
	Name string // as [Repository.Operation] gives it
	// Subject is the branch or the abbreviated commit that is being merged, rebased, picked or reverted, and Onto is
	// where a rebase puts it. Each may be "".
	Subject, Onto string
	// Step and Steps say how far a rebase or an am has come, if they are not 0.
	Step, Steps int
}

func (in *inspection) operation() Operation {
	op := Operation{Name: in.Operation()}
	picked, reverted := resolve(in.refs, "CHERRY_PICK_HEAD"), resolve(in.refs, "REVERT_HEAD")
	// Once a conflict in a series has been committed, only the list of what is left to do remains.
	nextVerb, _, _ := strings.Cut(firstLine(in.gitDir, "sequencer/todo"), " ")
	switch {
	case op.Name == "rebase" || op.Name == "am":
		in.describeRebase(&op)
	case op.Name == "merge":
		op.Subject = in.nameOf(firstLine(in.gitDir, "MERGE_HEAD"))
	case picked != "" || nextVerb == "pick":
		op = Operation{Name: "cherry-pick", Subject: Abbreviate(picked)}
	case reverted != "" || nextVerb == "revert":
		op = Operation{Name: "revert", Subject: Abbreviate(reverted)}
	}
	return op
}

func (in *inspection) describeRebase(op *Operation) {
	dir, stepFile, stepsFile := in.gitDir.In("rebase-merge"), "msgnum", "end"
	if !in.Has("rebase-merge") {
		dir, stepFile, stepsFile = in.gitDir.In("rebase-apply"), "next", "last"
	}
	if branch, ok := strings.CutPrefix(firstLine(dir, "head-name"), branchPrefix); ok {
		op.Subject = branch
	}
	op.Onto = in.nameOf(firstLine(dir, "onto"))
	op.Step, _ = strconv.Atoi(firstLine(dir, stepFile))
	op.Steps, _ = strconv.Atoi(firstLine(dir, stepsFile))
}

// nameOf returns a branch that is at a commit, or else the commit's abbreviated hash.
func (in *inspection) nameOf(hash string) string {
	if !isHash(hash) {
		return ""
	}
	// Of several branches, the one that the user named is best. The message of a merge has it in quotes, and the
	// reflog has "rebase (start): checkout main".
	_, quoted, _ := strings.Cut(firstLine(in.gitDir, "MERGE_MSG"), "'")
	named, _, _ := strings.Cut(quoted, "'")
	log, _ := in.refs.log("HEAD")
	for _, entry := range log {
		if _, onto, ok := strings.Cut(entry.message, "(start): checkout "); ok && !in.Has("MERGE_HEAD") {
			named = onto
			break
		}
	}
	for _, prefix := range []string{branchPrefix, remotePrefix, "refs/tags/"} {
		if named != "" && resolve(in.refs, prefix+named) == hash {
			return named
		}
	}
	for _, prefix := range []string{branchPrefix, remotePrefix} {
		refs, _ := in.refs.list(prefix, maxBranches)
		name := ""
		for _, r := range refs {
			if r.value == hash {
				name = min(cmp.Or(name, r.name), r.name)
			}
		}
		if name != "" {
			return strings.TrimPrefix(name, prefix)
		}
	}
	return Abbreviate(hash)
}

// Bisect is the state of git bisect.
type Bisect struct {
	IsActive bool
	From     string // the branch to which git bisect reset returns, or ""
}

func (in *inspection) bisect() Bisect {
	bisect := Bisect{IsActive: in.Has("BISECT_LOG")}
	if start := firstLine(in.gitDir, "BISECT_START"); start != "" && resolve(in.refs, branchPrefix+start) != "" {
		bisect.From = start
	}
	return bisect
}
