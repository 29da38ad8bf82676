package interp

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/proc"
)

// commandSubstitution is a command substitution: $( ) or backquotes.
type commandSubstitution struct {
	code   *code  // nil for backquotes
	file   *word  // the operand of $(<file), or nil
	source string // the text in backquotes, which bash only parses when it runs
	line   int
	quoted bool
}

func (c compiler) commandSubstitution(p *syntax.CmdSubst, ctx wordContext) part {
	s := &commandSubstitution{quoted: ctx.has(inQuotes), line: c.unit.LineOf(p.Left)}
	switch {
	case p.TempFile || p.ReplyVar:
		// The parser accepts ${ cmd; } and ${| cmd; }, which bash 5.2 does not have.
		return badPart(c.unit.SourceOf(p) + ": bad substitution")
	case p.Backquotes:
		inside := c.unit.Between(int(p.Left.Offset())+1, int(p.Right.Offset()))
		inDoubleQuotes := ctx.has(inQuotes) && !ctx.has(inDocument)
		s.source = unescapeBackquoted(inside, inDoubleQuotes)
	default:
		s.code = newCode(c.unit, p.Stmts...)
		s.file = c.inputOnlyFile(p.Stmts)
	}
	return s
}

// inputOnlyFile returns the file of $(<file), which is short for $(cat file). For other statements it returns nil.
func (c compiler) inputOnlyFile(stmts []*syntax.Stmt) *word {
	if len(stmts) != 1 || stmts[0].Cmd != nil || len(stmts[0].Redirs) != 1 {
		return nil
	}
	r := stmts[0].Redirs[0]
	isStdin := r.N == nil || r.N.Value == "0"
	if r.Op != syntax.RdrIn || !isStdin {
		return nil
	}
	return c.argument(r.Word)
}

// unescapeBackquoted removes the backslashes that bash removes from the text in backquotes before it parses that.
func unescapeBackquoted(s string, inDoubleQuotes bool) string {
	pairs := []string{`\\`, `\`, "\\\n", "", "\\`", "`", `\$`, "$"}
	if inDoubleQuotes {
		pairs = append(pairs, `\"`, `"`)
	}
	return strings.NewReplacer(pairs...).Replace(s)
}

func (s *commandSubstitution) expand(b *wordBuilder) { b.addExpansion(s.value(b.sh), s.quoted) }

// value runs the commands, and returns their output without its trailing newlines. It sets $?.
func (s *commandSubstitution) value(sh *Shell) string {
	if sh.refusesToSubstitute(s.code, s.source) {
		return ""
	}
	output, status := sh.captureOutput(func(sub *Shell) {
		sub.traceLevel++
		// As in bash, set -e does not reach into a substitution by default.
		if !sub.opts[optInheritErrexit] {
			sub.opts[optErrexit] = false
		}
		sub.opts[optVerbose] = false
		if s.code == nil {
			s.runBackquoted(sub)
		} else {
			runSubstitution(sub, s.code, s.file)
		}
	})
	sh.status = status
	sh.substStatus = status
	if bytes.IndexByte(output, 0) >= 0 {
		sh.Errorf("warning: command substitution: ignored null byte in input")
		output = bytes.ReplaceAll(output, []byte{0}, nil)
	}
	return string(bytes.TrimRight(output, "\n"))
}

// runSubstitution runs the commands of a substitution in its subshell. If file is not nil, it prints that instead.
func runSubstitution(sub *Shell, commands *code, file *word) {
	switch {
	case file != nil:
		sub.status = printFile(sub, file)
	case len(commands.stmts) == 0:
		sub.status = 0
	case sub.needsProcess(commands):
		sub.runAsProcess(commands)
	default:
		commands.runAsSubshell(sub)
	}
}

// runBackquoted parses and runs the text in backquotes. A single line gets the shortcuts of $( ).
func (s *commandSubstitution) runBackquoted(sub *Shell) {
	if strings.Contains(s.source, "\n") {
		sub.readAndRun(parse.LinesOf(s.source), s.line, fromBackquotes)
		return
	}
	reader := parse.NewReader(parse.LinesOf(s.source+"\n"), s.line)
	unit, err := reader.Next(sub.ParseOptions())
	if err != nil {
		sub.handleSyntaxError(err, fromBackquotes)
		return
	}
	file := compiler{unit: unit}.inputOnlyFile(unit.Stmts)
	runSubstitution(sub, newCode(unit, unit.Stmts...), file)
}

// printFile runs $(<name) in its subshell, and returns the status.
func printFile(sub *Shell, name *word) int {
	input := &redirect{op: syntax.RdrIn, word: name}
	var saved []savedFile // never restored, since the subshell ends after this
	if !input.apply(sub, &saved) {
		return 1
	}
	content, _ := io.ReadAll(sub.Input(0))
	return sub.Write("$(<)", content)
}

// captureOutput runs f in a subshell, and returns its output and its status.
func (sh *Shell) captureOutput(f func(sub *Shell)) ([]byte, int) {
	sub := sh.fork()
	output, writer := sh.proc.NewCapture()
	sub.setFile(1, writer)
	sub.inSubstitution = true
	status := sub.runSubshell(f)
	if sub.proc.Death().Signal == syscall.SIGINT {
		// As in bash, SIGINT in a substitution also interrupts the command that was being expanded.
		sh.proc.Raise(syscall.SIGINT)
		sh.pollInterrupt()
	}
	return sh.proc.Collect(output, sh.pollInterrupt), status
}

// Output runs commands as $( ) does, and returns all that they print.
func (sh *Shell) Output(source string) string {
	output, _ := sh.captureOutput(func(sub *Shell) { sub.readAndRun(parse.LinesOf(source), sh.line, fromSource) })
	return string(output)
}

// processSubstitution is <( ) or >( ).
type processSubstitution struct {
	code   *code
	writes bool // it is >( ): the command that is given the path writes to it
}

func (c compiler) processSubstitution(p *syntax.ProcSubst, quoted bool) part {
	if quoted {
		return &literal{text: c.unit.SourceOf(p), quoted: true}
	}
	return &processSubstitution{code: newCode(c.unit, p.Stmts...), writes: p.Op == syntax.CmdOut}
}

// expand starts the commands, and gives a path such as /dev/fd/63 for the shell's end of their pipe.
func (p *processSubstitution) expand(b *wordBuilder) {
	sh := b.sh
	if sh.preparingStage != nil {
		panic(unwindNeedsFork)
	}
	if sh.refusesToSubstitute(p.code, "") {
		return
	}
	reader, writer := sh.pipe()
	sub := sh.fork()
	ours := reader
	if p.writes {
		ours = writer
		sub.setFile(0, reader)
	} else {
		sub.setFile(1, writer)
		sub.inSubstitution = true
	}
	sub.traceLevel++
	j := sh.newJob(proc.Hidden, sh.currentCommand)
	sh.startJob(j, []*stage{p.prepare(sub, j)})
	sh.addBackgroundJob(j)

	fd := sh.highestFreeFd(highDescriptor)
	sh.setFile(fd, ours)
	sh.procSubstFds = append(sh.procSubstFds, fd)
	b.add("/dev/fd/"+strconv.Itoa(fd), true)
}

// prepare makes the stage that runs the commands in sub.
func (p *processSubstitution) prepare(sub *Shell, j *proc.Job) *stage {
	if st := sub.prepareProgram(p.code); st != nil {
		sub.proc.End()
		return st
	}
	if p.writes {
		// A reader may outlive the shell, as in `exec > >(tee log)`, so it has to be a process.
		return sub.processStage(p.code)
	}
	return sub.subshellStage(p.code, j)
}

// closeProcSubsts closes the descriptors of process substitutions, except for the first keep of them.
func (sh *Shell) closeProcSubsts(keep int) {
	if keep >= len(sh.procSubstFds) {
		return
	}
	for _, fd := range sh.procSubstFds[keep:] {
		sh.setFile(fd, nil)
	}
	sh.procSubstFds = sh.procSubstFds[:keep]
}
