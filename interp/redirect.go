package interp

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"copsh/interp/proc"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/syntax"
)

type redirect struct {
	op       syntax.RedirOperator
	fd       int
	variable string // the name in {name}>
	word     *word
	source   string
}

func (c compiler) redirects(source []*syntax.Redirect) []*redirect {
	var compiled []*redirect
	for _, r := range source {
		n := &redirect{op: r.Op, fd: failure(!strings.HasPrefix(r.Op.String(), "<")), source: c.unit.Of(r.Word)}
		if r.N != nil && r.N.Value[0] == '{' {
			n.variable = strings.Trim(r.N.Value, "{}")
		} else if r.N != nil {
			n.fd, _ = strconv.Atoi(r.N.Value)
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			n.word = c.document(r, strings.ContainsAny(n.source, `'"\`))
		case syntax.WordHdoc:
			n.word = newWord(append(c.word(r.Word, 0).parts, &literal{text: "\n", quoted: true}))
		default:
			n.word = c.argument(r.Word)
		}
		compiled = append(compiled, n)
	}
	return compiled
}

// savedFile is what a descriptor was before a redirection.
type savedFile struct {
	fd  int
	old *proc.File
}

func (sh *Shell) restoreFiles(saved []savedFile) {
	for _, s := range slices.Backward(saved) {
		sh.setFile(s.fd, s.old)
	}
}

// WithCapturedOutput runs f with the descriptors from 1 to last on pipes, whose other ends it hands to read. The caller closes those.
func (sh *Shell) WithCapturedOutput(last int, read func(fd int, pipe *os.File), f func()) {
	var saved []savedFile
	defer func() { sh.restoreFiles(saved) }()
	for fd := 1; fd <= last; fd++ {
		reader, writer := sh.pipe()
		// Go can only give up a read that does not block.
		sh.check(unix.SetNonblock(reader.Fd(), true))
		read(fd, os.NewFile(uintptr(reader.Fd()), "pipe"))
		saved = append(saved, savedFile{fd, sh.proc.Files.Swap(fd, writer)})
	}
	f()
}

// forget makes redirections permanent.
func (sh *Shell) forget(saved []savedFile) {
	sh.proc.Files.Publish()
	for _, s := range saved {
		s.old.Release()
	}
	sh.noteClosedCoprocessEnds()
}

// redirect applies redirections, and reports whether they all worked.
func (sh *Shell) redirect(redirects []*redirect, saved *[]savedFile) bool {
	for _, r := range redirects {
		if !r.apply(sh, saved) {
			return false
		}
	}
	return true
}

var openFlags = map[syntax.RedirOperator]int{
	syntax.RdrIn:    unix.O_RDONLY,
	syntax.RdrInOut: unix.O_RDWR | unix.O_CREAT,
	syntax.RdrOut:   unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC,
	syntax.RdrClob:  unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC,
	syntax.RdrAll:   unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC,
	syntax.AppOut:   unix.O_WRONLY | unix.O_CREAT | unix.O_APPEND,
	syntax.AppAll:   unix.O_WRONLY | unix.O_CREAT | unix.O_APPEND,
}

func (r *redirect) apply(sh *Shell, saved *[]savedFile) bool {
	if r.op == syntax.Hdoc || r.op == syntax.DashHdoc || r.op == syntax.WordHdoc {
		var text string
		if !sh.Attempt(func() { text = r.word.text(sh) }) {
			return false
		}
		f, err := proc.FileHolding([]byte(text))
		if err != nil {
			return sh.Errorf("cannot create temp file for here-document: %s", ErrorText(err)) == 0
		}
		return r.install(sh, f, saved)
	}
	fields := r.operands(sh)
	if len(fields) != 1 {
		return sh.Errorf("%s: ambiguous redirect", r.source) == 0
	}
	if r.op == syntax.DplIn || r.op == syntax.DplOut {
		return r.duplicate(sh, fields[0], saved)
	}
	return r.open(sh, r.op, fields[0], saved)
}

// operands expands the redirection's word. In POSIX mode a script neither splits it nor matches it against files.
func (r *redirect) operands(sh *Shell) []string {
	if !sh.opts[optPosix] || sh.interactive || r.word.braces != nil {
		return r.word.fields(sh, nil)
	}
	text := r.word.text(sh)
	if text == "" && !strings.ContainsAny(r.source, `'"`) {
		return nil
	}
	return []string{text}
}

func (r *redirect) open(sh *Shell, op syntax.RedirOperator, path string, saved *[]savedFile) bool {
	if op != syntax.RdrIn && sh.refusesOutput(r.variable, path) {
		return false
	}
	flags := openFlags[op]
	if sh.opts[optNoclobber] && (op == syntax.RdrOut || op == syntax.RdrAll) {
		switch sh.fileKind(path) {
		case unix.S_IFREG:
			return sh.Errorf("%s: cannot overwrite existing file", path) == 0
		case 0:
			// Scripts use this as a lock, so of two that create the file at once, one has to fail.
			flags |= unix.O_EXCL
		}
	}
	if sh.typed != nil && op != syntax.RdrIn && path != "/dev/null" && (strings.HasPrefix(path, "/dev/") || sh.fileKind(path) == unix.S_IFBLK) {
		sh.announce(">", path)
	}
	f, err := sh.open(path, flags)
	if errors.Is(err, unix.EEXIST) {
		return sh.Errorf("%s: cannot overwrite existing file", path) == 0
	}
	if err != nil {
		return sh.Errorf("%s: %s", path, ErrorText(err)) == 0
	}
	if op == syntax.RdrAll || op == syntax.AppAll {
		*saved = append(*saved, savedFile{2, sh.proc.Files.Swap(2, f.Retain())})
	}
	return r.install(sh, f, saved)
}

func (r *redirect) duplicate(sh *Shell, operand string, saved *[]savedFile) bool {
	if operand == "-" {
		return r.install(sh, nil, saved)
	}
	// The minus that makes it a move cannot come from an expansion.
	number, moves := operand, false
	if strings.HasSuffix(r.source, "-") {
		number, moves = strings.CutSuffix(operand, "-")
	}
	isNumber := strings.Trim(number, "0123456789") == ""
	from, fits := descriptorNumber(number)
	switch {
	case !isNumber && r.op == syntax.DplOut && r.fd == 1 && r.variable == "":
		return r.open(sh, syntax.RdrAll, operand, saved)
	case !isNumber:
		return sh.Errorf("%s: ambiguous redirect", cmp.Or(r.variable, operand)) == 0
	case fits && from == r.fd && r.variable == "":
		return true
	case !fits || sh.file(from) == nil:
		return sh.Errorf("%s: Bad file descriptor", r.blamed(number)) == 0
	}
	if !r.install(sh, sh.file(from).Retain(), saved) {
		return false
	}
	if moves && r.variable != "" {
		sh.setFile(from, nil)
	} else if moves {
		*saved = append(*saved, savedFile{from, sh.proc.Files.Swap(from, nil)})
	}
	return true
}

// blamed returns what bash names when the descriptor that is to be copied is not open. If the number came from an
// expansion, that is the word as it was written, or else the descriptor to its left.
func (r *redirect) blamed(number string) string {
	switch {
	case strings.TrimSuffix(r.source, "-") == number:
		return number
	case r.op == syntax.DplIn && r.fd == 0 || r.op == syntax.DplOut && r.fd == 1:
		return strings.TrimSuffix(r.source, "-")
	}
	return strconv.Itoa(r.fd)
}

// install puts f at the redirection's number. One that goes through a variable outlasts its command.
func (r *redirect) install(sh *Shell, f *proc.File, saved *[]savedFile) bool {
	switch {
	case r.fd >= proc.MaxDescriptor:
		f.Release()
		return sh.Errorf("%d: Bad file descriptor", r.fd) == 0
	case r.variable == "":
		*saved = append(*saved, savedFile{r.fd, sh.proc.Files.Swap(r.fd, f)})
		return true
	case f == nil:
		value, _ := sh.Lookup(r.variable)
		fd, ok := descriptorNumber(value)
		if !ok || fd >= proc.MaxDescriptor {
			return sh.Errorf("%s: ambiguous redirect", r.variable) == 0
		}
		sh.setFile(fd, nil)
		sh.noteClosedCoprocessEnds()
		return true
	}
	fd := sh.proc.Files.FirstFree(10)
	if !sh.Set(r.variable, strconv.Itoa(fd)) {
		f.Release()
		return sh.Errorf("%s: cannot assign fd to variable", r.variable) == 0
	}
	sh.setFile(fd, f)
	if sh.Option("varredir_close") {
		*saved = append(*saved, savedFile{fd: fd})
	}
	return true
}

// highDescriptor is where bash starts to count down from for the pipes that it names to the script.
const highDescriptor = 63

// lastFree returns the highest number that is not in use, counting down from some number.
func (sh *Shell) lastFree(from int) int {
	for fd := from; fd > 3; fd-- {
		if sh.file(fd) == nil {
			return fd
		}
	}
	return sh.proc.Files.FirstFree(highDescriptor)
}

// open opens a file for the script. Traps run, and Ctrl-C acts, while it waits for a FIFO or a server.
func (sh *Shell) open(path string, flags int) (*proc.File, error) {
	if sh.stage != nil && sh.proc.MayBlock(path) {
		panic(mustFork)
	}
	return sh.proc.Open(path, flags, sh.poll)
}

// mergeErrors adds the 2>&1 that |& stands for, after the command's own redirections.
func mergeErrors(n node) node {
	merge := &redirect{op: syntax.DplOut, fd: 2, word: newWord([]part{&literal{text: "1"}})}
	switch n := n.(type) {
	case *simple:
		n.redirects = append(n.redirects, merge)
	case *redirected:
		n.redirects = append(n.redirects, merge)
	default:
		return &redirected{body: n, redirects: []*redirect{merge}}
	}
	return n
}
