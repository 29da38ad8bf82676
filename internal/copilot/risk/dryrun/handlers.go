package dryrun

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// harmless are the builtins that the Runner may carry out, since they change nothing but its own state.
// Every other is recorded as a program is.
const harmless = ": true false echo printf test [ cd pushd popd pwd read mapfile readarray set shopt shift unset getopts " +
	"break continue return exit export declare typeset local readonly let"

// program is put before the arguments of a call that is only to be recorded.
const program = "\x00"

// mostInput bounds what is read of a pipe.
const mostInput = 64 << 10

func (p *play) prepare(dir string, env expand.Environ, params []string) (err error) {
	p.runner, err = interp.New(
		interp.Env(env), interp.Params(append([]string{"--"}, params...)...), interp.StdIO(nil, io.Discard, io.Discard),
		interp.CallHandler(p.call), interp.OpenHandler(p.open), interp.StatHandler(p.stat), interp.AccessHandler(p.access),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return p.exec }),
		interp.ReadDirHandler2(p.readDir),
		interp.ProcSubstHandler(func(context.Context, syntax.ProcOperator) (*interp.ProcSubstFile, error) {
			return nil, errors.ErrUnsupported
		}),
		func(r *interp.Runner) error { // interp.Dir would refuse one that mkdir has yet to make
			r.Dir = dir
			return nil
		},
	)
	return err
}

func (p *play) call(ctx context.Context, args []string) ([]string, error) {
	hc := interp.HandlerCtx(ctx)
	p.seen[hc.Pos] = true
	if len(args) > 1 && slices.Contains([]string{"builtin", "command"}, args[0]) && args[1] == "cd" {
		return args[1:], nil
	}
	// A wide field is memory that one step would spend at once.
	wide := args[0] == "printf" && len(plaintext.AllMatches(`%[-+ #0]*\d*\.?(\d{6}|\*)`, strings.Join(args, " "))) > 0
	if !interp.IsBuiltin(args[0]) || slices.Contains(strings.Fields(harmless), args[0]) && !wide {
		return args, nil
	}
	return append([]string{program}, args...), nil
}

func (p *play) exec(ctx context.Context, args []string) error {
	hc := interp.HandlerCtx(ctx)
	if args[0] == program && len(args) > 1 {
		args = args[1:]
	}
	call := Call{Args: args, Dir: hc.Dir, Env: hc.Env, Source: p.sources[hc.Pos]}
	if hc.Stdin != nil {
		input, _ := io.ReadAll(io.LimitReader(hc.Stdin, mostInput)) // what cannot be read feeds it nothing
		call.Input = string(input)
	}
	if !p.playDefinition(call) {
		p.Visit(call)
	}
	if args[0] == "mkdir" {
		for _, dir := range (cmdline.Command{Args: args}).Operands() {
			for dir = (cmdline.Command{Dir: workdir.Dir(hc.Dir)}).Dir.Path(dir); !p.made[dir]; dir = filepath.Dir(dir) {
				p.made[dir] = true
			}
		}
	}
	_, _ = io.WriteString(hc.Stdout, Unknown+"\n")
	return nil
}

// playDefinition follows an alias or a function of the live shell, and reports whether there is one.
func (p *play) playDefinition(c Call) bool {
	name := c.Args[0]
	if p.Define == nil || p.defining[name] {
		return false
	}
	alias, function := p.Define(name)
	if alias+function == "" {
		return false
	}
	p.defining[name] = true
	defer delete(p.defining, name)
	if alias == "" {
		alias = function + "\n" + cmdline.Join(name)
	}
	p.Play(alias+` "$@"`, c.Dir, c.Env, c.Args[1:]...)
	return true
}

// paper is a file that has some text to read, and loses what is written to it.
type paper struct{ io.Reader }

func (paper) Write(p []byte) (int, error) { return len(p), nil }
func (paper) Close() error                { return nil }

func (p *play) open(ctx context.Context, path string, flag int, _ os.FileMode) (io.ReadWriteCloser, error) {
	hc := interp.HandlerCtx(ctx)
	if flag&(os.O_WRONLY|os.O_RDWR) != 0 {
		p.Visit(Call{Args: []string{">", path}, Dir: hc.Dir, Env: hc.Env})
	}
	return paper{strings.NewReader(Unknown + "\n")}, nil
}

// readDir gives no error, which would lose the command where a pattern should stay as it is.
func (p *play) readDir(_ context.Context, path string) (entries []fs.DirEntry, _ error) {
	if p.entries > mostEntries {
		p.Incomplete = true
		return nil, nil
	}
	entries, _ = os.ReadDir(path)
	p.entries += len(entries) + 1
	return entries, nil
}

// imagined reports whether a directory would be there by then, or is only known when the line runs.
func (p *play) imagined(path string) bool {
	return p.made[filepath.Clean(path)] || strings.Contains(path, Unknown)
}

func (p *play) stat(ctx context.Context, path string, follow bool) (fs.FileInfo, error) {
	info, err := interp.DefaultStatHandler()(ctx, path, follow)
	if err != nil && p.imagined(path) {
		return os.Stat("/")
	}
	return info, err
}

func (p *play) access(ctx context.Context, path string, mode interp.AccessMode) error {
	if p.imagined(path) {
		return nil
	}
	return interp.DefaultAccessHandler()(ctx, path, mode)
}
