package interp

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/proc"
)

// redirect is a compiled redirection, such as 2>>log.
type redirect struct {
	op       syntax.RedirOperator
	fd       int    // the descriptor that it changes, unless variable is set
	variable string // the name in {name}>
	word     *word  // the operand, or the text of a here-document
	source   string // the operand as it was written
}

func (c compiler) redirects(source []*syntax.Redirect) []*redirect {
	var compiled []*redirect
	for _, r := range source {
		compiled = append(compiled, c.redirect(r))
	}
	return compiled
}

func (c compiler) redirect(r *syntax.Redirect) *redirect {
	compiled := &redirect{op: r.Op, fd: 1, source: c.unit.SourceOf(r.Word)}
	if strings.HasPrefix(r.Op.String(), "<") {
		compiled.fd = 0
	}
	if r.N != nil {
		if r.N.Value[0] == '{' {
			compiled.variable = strings.Trim(r.N.Value, "{}")
		} else {
			compiled.fd, _ = strconv.Atoi(r.N.Value)
		}
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		quotedDelimiter := strings.ContainsAny(compiled.source, `'"\`)
		compiled.word = c.heredoc(r, quotedDelimiter)
	case syntax.WordHdoc:
		// A here-string, <<<word, ends in a newline.
		parts := c.word(r.Word, 0).parts
		compiled.word = newWord(append(parts, &literal{text: "\n", quoted: true}))
	default:
		compiled.word = c.argument(r.Word)
	}
	return compiled
}

// withStderrToStdout adds the 2>&1 that |& stands for, after the command's own redirections.
func withStderrToStdout(n node) node {
	merge := &redirect{op: syntax.DplOut, fd: 2, word: newWord([]part{&literal{text: "1"}})}
	switch n := n.(type) {
	case *simpleCommand:
		n.redirects = append(n.redirects, merge)
	case *redirectedCommand:
		n.redirects = append(n.redirects, merge)
	default:
		return &redirectedCommand{body: n, redirects: []*redirect{merge}}
	}
	return n
}

// savedFile is what a descriptor was before a redirection. old is nil if it was closed.
type savedFile struct {
	fd  int
	old *proc.File
}

// swapFile puts f at a descriptor, or closes that if f is nil, and appends what was there to saved.
func (sh *Shell) swapFile(fd int, f *proc.File, saved *[]savedFile) {
	old := sh.proc.Files.Swap(fd, f)
	*saved = append(*saved, savedFile{fd: fd, old: old})
}

// restoreFiles undoes redirections, the last one first.
func (sh *Shell) restoreFiles(saved []savedFile) {
	for _, s := range slices.Backward(saved) {
		sh.setFile(s.fd, s.old)
	}
}

// makeRedirectsPermanent releases the saved files and does not restore them, for `exec >log`.
func (sh *Shell) makeRedirectsPermanent(saved []savedFile) {
	sh.proc.Files.Publish()
	for _, s := range saved {
		s.old.Release()
	}
	sh.updateCoprocessArrays()
}

// WithCapturedOutput runs f with the descriptors from 1 to last on pipes. Before that, it hands the other end of
// each pipe to read. The caller closes those.
func (sh *Shell) WithCapturedOutput(last int, read func(fd int, pipe *os.File), f func()) {
	var saved []savedFile
	defer func() { sh.restoreFiles(saved) }()
	for fd := 1; fd <= last; fd++ {
		reader, writer := sh.pipe()
		// Go can only cancel a read from a descriptor that is in non-blocking mode.
		sh.abortOnError(unix.SetNonblock(reader.Fd(), true))
		read(fd, os.NewFile(uintptr(reader.Fd()), "pipe"))
		sh.swapFile(fd, writer, &saved)
	}
	f()
}

// applyRedirects applies redirections in order, and reports whether they all worked. Even if one fails, or an expansion
// unwinds the call, saved holds what the caller has to restore.
func (sh *Shell) applyRedirects(redirects []*redirect, saved *[]savedFile) bool {
	for _, r := range redirects {
		if !r.apply(sh, saved) {
			return false
		}
	}
	return true
}

// apply makes one redirection. Like the methods that it calls, it prints any error and then returns false.
func (r *redirect) apply(sh *Shell, saved *[]savedFile) bool {
	if r.op == syntax.Hdoc || r.op == syntax.DashHdoc || r.op == syntax.WordHdoc {
		return r.openDocument(sh, saved)
	}
	fields := r.operands(sh)
	if len(fields) != 1 {
		sh.Errorf("%s: ambiguous redirect", r.source)
		return false
	}
	if r.op == syntax.DplIn || r.op == syntax.DplOut {
		return r.duplicate(sh, fields[0], saved)
	}
	return r.open(sh, r.op, fields[0], saved)
}

// openDocument redirects from a here-document or a here-string.
func (r *redirect) openDocument(sh *Shell, saved *[]savedFile) bool {
	var content string
	expanded := sh.Attempt(func() { content = r.word.text(sh) })
	if !expanded {
		return false
	}
	f, err := proc.FileHolding([]byte(content))
	if err != nil {
		sh.Errorf("cannot create temp file for here-document: %s", ErrorText(err))
		return false
	}
	return r.install(sh, f, saved)
}

// operands expands the redirection's word. In POSIX mode a script neither splits it nor matches it against files.
func (r *redirect) operands(sh *Shell) []string {
	if !sh.opts[optPosix] || sh.interactive || r.word.braces != nil {
		return r.word.fields(sh, nil)
	}
	operand := r.word.text(sh)
	if operand == "" && !strings.ContainsAny(r.source, `'"`) {
		return nil
	}
	return []string{operand}
}

var openFlags = map[syntax.RedirOperator]int{
	syntax.RdrIn:    unix.O_RDONLY,                                // <
	syntax.RdrInOut: unix.O_RDWR | unix.O_CREAT,                   // <>
	syntax.RdrOut:   unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC,  // >
	syntax.RdrClob:  unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC,  // >|
	syntax.RdrAll:   unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC,  // &>
	syntax.AppOut:   unix.O_WRONLY | unix.O_CREAT | unix.O_APPEND, // >>
	syntax.AppAll:   unix.O_WRONLY | unix.O_CREAT | unix.O_APPEND, // &>>
}

// open redirects to or from a file. op is given apart from r, because >&file acts as &>file.
func (r *redirect) open(sh *Shell, op syntax.RedirOperator, path string, saved *[]savedFile) bool {
	writes := op != syntax.RdrIn
	if sh.refusesToOpen(path) || writes && sh.refuseOutputIfRestricted(r.variable, path) {
		return false
	}
	flags := openFlags[op]
	if sh.opts[optNoclobber] && (op == syntax.RdrOut || op == syntax.RdrAll) {
		switch sh.fileKind(path) {
		case unix.S_IFREG:
			sh.Errorf("%s: cannot overwrite existing file", path)
			return false
		case 0:
			// The file does not exist. Scripts use `set -C; >file` as a lock, so only one of them may create it.
			flags |= unix.O_EXCL
		}
	}
	// The handlers may want to ask before a typed line writes to a device, as in `>/dev/sda`.
	if writes && sh.typedLine != nil && looksLikeDevice(sh, path) {
		sh.notifyHandlers(">", path)
	}
	if writes && sh.typedLine.isOwn() && sh.handlers.beforeWriting != nil && path != os.DevNull {
		sh.handlers.beforeWriting(sh, path, flags&unix.O_TRUNC != 0 || op == syntax.RdrInOut)
	}
	f, err := sh.open(path, flags)
	if errors.Is(err, unix.EEXIST) {
		sh.Errorf("%s: cannot overwrite existing file", path)
		return false
	}
	if err != nil {
		sh.Errorf("%s: %s", path, ErrorText(err))
		return false
	}
	if op == syntax.RdrAll || op == syntax.AppAll {
		sh.swapFile(2, f.Retain(), saved)
	}
	return r.install(sh, f, saved)
}

// looksLikeDevice reports whether path is a block device, or anything in /dev other than /dev/null.
func looksLikeDevice(sh *Shell, path string) bool {
	if path == "/dev/null" {
		return false
	}
	return strings.HasPrefix(path, "/dev/") || sh.fileKind(path) == unix.S_IFBLK
}

// duplicate applies <& or >&, which copy a descriptor (2>&1), move one (2>&3-) or close one (2>&-).
func (r *redirect) duplicate(sh *Shell, operand string, saved *[]savedFile) bool {
	if operand == "-" {
		return r.install(sh, nil, saved)
	}
	// The minus that makes it a move cannot come from an expansion.
	number := operand
	moves := false
	if strings.HasSuffix(r.source, "-") {
		number, moves = strings.CutSuffix(operand, "-")
	}
	if strings.Trim(number, "0123456789") != "" {
		if r.op == syntax.DplOut && r.fd == 1 && r.variable == "" {
			return r.open(sh, syntax.RdrAll, operand, saved)
		}
		sh.Errorf("%s: ambiguous redirect", cmp.Or(r.variable, operand))
		return false
	}

	from, ok := proc.ParseNumber(number)
	if ok && from == r.fd && r.variable == "" {
		// 3>&3 does nothing, even if 3 is closed.
		return true
	}
	if !ok || sh.file(from) == nil {
		sh.Errorf("%s: Bad file descriptor", r.badDescriptorName(number))
		return false
	}
	if !r.install(sh, sh.file(from).Retain(), saved) {
		return false
	}
	if moves {
		if r.variable != "" {
			sh.setFile(from, nil)
		} else {
			sh.swapFile(from, nil, saved)
		}
	}
	return true
}

// badDescriptorName returns what bash names in its error when the descriptor that is to be copied is not open.
// With n=7, that is "7" for >&7, "$n" for >&$n, and "2" for 2>&$n.
func (r *redirect) badDescriptorName(number string) string {
	written := strings.TrimSuffix(r.source, "-")
	hasDefaultFd := (r.op == syntax.DplIn && r.fd == 0) || (r.op == syntax.DplOut && r.fd == 1)
	if written == number || hasDefaultFd {
		return written
	}
	return strconv.Itoa(r.fd)
}

// install puts f at the redirection's descriptor, and takes over the caller's reference. A nil f closes it.
func (r *redirect) install(sh *Shell, f *proc.File, saved *[]savedFile) bool {
	switch {
	case r.fd >= proc.MaxDescriptor:
		f.Release()
		sh.Errorf("%d: Bad file descriptor", r.fd)
		return false
	case r.variable == "":
		sh.swapFile(r.fd, f, saved)
		return true
	case f == nil:
		return r.closeVariable(sh)
	}
	return r.installInVariable(sh, f, saved)
}

// closeVariable applies {name}>&-, which closes the descriptor whose number is in $name.
func (r *redirect) closeVariable(sh *Shell) bool {
	value, _ := sh.Lookup(r.variable)
	fd, ok := proc.ParseNumber(value)
	if !ok || fd >= proc.MaxDescriptor {
		sh.Errorf("%s: ambiguous redirect", r.variable)
		return false
	}
	sh.setFile(fd, nil)
	sh.updateCoprocessArrays()
	return true
}

// installInVariable applies {name}>file, which picks a free descriptor and assigns its number to name.
// The descriptor stays open after the command, unless varredir_close is on.
func (r *redirect) installInVariable(sh *Shell, f *proc.File, saved *[]savedFile) bool {
	const lowestPicked = 10
	fd := sh.proc.Files.FirstFree(lowestPicked)
	if !sh.Set(r.variable, strconv.Itoa(fd)) {
		f.Release()
		sh.Errorf("%s: cannot assign fd to variable", r.variable)
		return false
	}
	sh.setFile(fd, f)
	if sh.Option("varredir_close") {
		*saved = append(*saved, savedFile{fd: fd})
	}
	return true
}

// highDescriptor is where bash starts to count down for the pipes that it names to the script, as in /dev/fd/63.
const highDescriptor = 63

// highestFreeFd returns the highest descriptor up to from that is not in use.
// If they all are, it returns the first free one from highDescriptor upwards.
func (sh *Shell) highestFreeFd(from int) int {
	for fd := from; fd > 3; fd-- {
		if sh.file(fd) == nil {
			return fd
		}
	}
	return sh.proc.Files.FirstFree(highDescriptor)
}

// open opens a file for the script. Traps run, and Ctrl-C acts, while it waits for a FIFO or a server.
func (sh *Shell) open(path string, flags int) (*proc.File, error) {
	// The stages of a job are prepared one after another, so one must not wait for a later one to open a FIFO.
	if sh.preparingStage != nil && sh.proc.MayBlock(path) {
		panic(unwindNeedsFork)
	}
	return sh.proc.Open(path, flags, sh.pollSignals)
}
