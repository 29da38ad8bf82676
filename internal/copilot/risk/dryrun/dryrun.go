// Package dryrun interprets a line with mvdan's Runner to learn what it would run, with its arguments expanded.
// It starts no program and writes no file. It is bounded in steps, memory and time.
package dryrun

import (
	"cmp"
	"context"
	"errors"
	"runtime/metrics"
	"strings"
	"time"

	"copsh/interp/parse"

	"copsh/internal/sys/cmdline"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in an argument for what a program would have printed.
const Unknown = "\ue000"

// The limits. A loop is cut short after its share of steps, which is no failure: each of its commands has been seen.
const (
	deepest     = 16
	loopSteps   = 2000
	allSteps    = 100_000
	mostEntries = 100_000 // of directories, for patterns
	mostMemory  = 256 << 20
	patience    = 5 * time.Second
)

// Call is a command that the line would run. A redirection that writes is the command ">" with the path.
type Call struct {
	Args   []string
	Dir    string
	Env    expand.Environ // valid only during the visit
	Input  string         // what the line itself feeds it
	Source string
}

// Run shares the limits among a line and the lines inside it.
type Run struct {
	// Visit is told of each call. It may call Play.
	Visit func(Call)
	// Define, if set, returns the alias or the function that a name stands for in the live shell.
	Define func(name string) (alias, function string)
	// Incomplete is set if some of the line could not be followed.
	Incomplete bool

	steps, entries, depth int
	deadline              time.Time
	allocated             uint64
	made                  map[string]bool // directories that mkdir would have made
	defining              map[string]bool
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// budget is a context that counts, since the Runner asks it before each statement.
type budget struct {
	context.Context
	r     *Run
	until int
}

var errSpent = errors.New("the rehearsal has reached a limit")

func (b budget) Err() error {
	r := b.r
	if r.steps++; r.steps > allSteps || time.Now().After(r.deadline) || allocated()-r.allocated > mostMemory {
		r.Incomplete, r.steps = true, allSteps
	}
	if r.steps >= min(b.until, allSteps) {
		return errSpent
	}
	return nil
}

// play is one text under rehearsal.
type play struct {
	*Run
	runner  *interp.Runner
	sources map[syntax.Pos]string // of each simple command
	seen    map[syntax.Pos]bool
}

// Play rehearses a text as it would run, and then each branch that this did not take.
func (r *Run) Play(text, dir string, env expand.Environ, params ...string) {
	if r.deadline.IsZero() {
		r.deadline, r.allocated, r.made, r.defining = time.Now().Add(patience), allocated(), map[string]bool{}, map[string]bool{}
	}
	if len(text) > cmdline.MaxLineBytes || r.depth >= deepest {
		r.Incomplete = true
		return
	}
	r.depth++
	defer func() { r.depth-- }()
	p := &play{Run: r, sources: map[syntax.Pos]string{}, seen: map[syntax.Pos]bool{}}
	file, hasGaps := parse.TreeWithGaps(text)
	if hasGaps {
		r.Incomplete = true
	}
	if file == nil || p.prepare(dir, env, params) != nil {
		r.Incomplete = true
		return
	}
	p.flatten(file, text)
	p.run(file.Stmts...)
	for n := range syntax.Preorder(file) {
		switch n := n.(type) {
		case *syntax.FuncDecl:
			if !p.reached(n.Body) {
				p.run(parse.Tree("set -- " + strings.Repeat(Unknown+" ", 9)).Stmts[0], n.Body)
			}
		case *syntax.IfClause:
			p.revisit(n.Then...)
		case *syntax.CaseItem:
			p.revisit(n.Stmts...)
		case *syntax.WhileClause:
			p.revisit(n.Do...)
		case *syntax.ForClause:
			if loop, ok := n.Loop.(*syntax.WordIter); ok && syntax.ValidName(loop.Name.Value) && !p.reached(n.Do...) {
				p.run(parse.Tree(loop.Name.Value + "=" + Unknown).Stmts...)
			}
			p.revisit(n.Do...)
		case *syntax.Stmt:
			p.revisit(n)
		case *syntax.CallExpr:
			p.sketch(n)
		}
	}
}

// sketch reports a command that the Runner could not expand, with only its plain words known.
func (p *play) sketch(call *syntax.CallExpr) {
	if len(call.Args) == 0 || p.seen[call.Args[0].Pos()] {
		return
	}
	var args []string
	for _, word := range call.Args {
		args = append(args, cmp.Or(word.Lit(), Unknown))
	}
	p.Visit(Call{Args: args, Dir: p.runner.Dir, Env: p.runner.Env})
}

// run runs statements one by one, so that one which exits or never ends does not hide the rest.
func (p *play) run(stmts ...*syntax.Stmt) {
	defer func() {
		if recover() != nil {
			p.Incomplete = true
		}
	}()
	for _, stmt := range stmts {
		_ = p.runner.Run(budget{context.Background(), p.Run, p.steps + loopSteps}, stmt) // its status does not matter
	}
}

// reached reports whether a command among some statements has been run, or there is none.
func (p *play) reached(stmts ...*syntax.Stmt) bool {
	none := true
	for _, stmt := range stmts {
		for n := range syntax.Preorder(stmt) {
			if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				if none = false; p.seen[call.Args[0].Pos()] {
					return true
				}
			}
		}
	}
	return none
}

func (p *play) revisit(stmts ...*syntax.Stmt) {
	if p.steps < allSteps && !p.reached(stmts...) {
		p.run(stmts...)
	}
}

// flatten rewrites what the Runner would give a goroutine, where neither the limits nor a panic could be caught.
// `a | b` becomes `(b) <<<"$(a)"`, and a process substitution a command substitution.
func (p *play) flatten(file *syntax.File, text string) {
	for n := range syntax.Preorder(file) {
		if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			p.sources[call.Args[0].Pos()] = text[call.Pos().Offset():call.End().Offset()]
		}
	}
	quoted := func(stmts ...*syntax.Stmt) syntax.WordPart {
		return &syntax.DblQuoted{Parts: []syntax.WordPart{&syntax.CmdSubst{Stmts: stmts}}}
	}
	for n := range syntax.Preorder(file) {
		switch n := n.(type) {
		case *syntax.Stmt:
			n.Background = false
			switch cmd := n.Cmd.(type) {
			case *syntax.CoprocClause:
				n.Cmd = &syntax.Subshell{Stmts: []*syntax.Stmt{cmd.Stmt}}
			case *syntax.BinaryCmd:
				if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
					n.Cmd = &syntax.Subshell{Stmts: []*syntax.Stmt{cmd.Y}}
					n.Redirs = append(n.Redirs, &syntax.Redirect{Op: syntax.WordHdoc, Word: &syntax.Word{Parts: []syntax.WordPart{quoted(cmd.X)}}})
				}
			}
		case *syntax.Word:
			for i, part := range n.Parts {
				if process, ok := part.(*syntax.ProcSubst); ok {
					n.Parts[i] = quoted(process.Stmts...)
				}
			}
		}
	}
}
