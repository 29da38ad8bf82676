package interp

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// program is everything that a new process starts from.
type program struct {
	path      string
	args, env []string
	files     []*file
	dir       string // "" for that of this process
	umask     int
	ignored   uint64
}

// processUmask is the real mask. A subshell may have its own, which is put in force under the lock.
var processUmask struct {
	sync.Mutex
	mask int
}

func lockUmask(mask int) (unlock func()) {
	processUmask.Lock()
	if processUmask.mask != mask {
		processUmask.mask = mask
		syscall.Umask(mask)
	}
	return unlockUmask
}

func unlockUmask() { processUmask.Unlock() }

// Umask returns the file creation mask.
func (sh *Shell) Umask() int { return sh.umask }

// SetUmask sets the file creation mask.
func (sh *Shell) SetUmask(mask int) { sh.umask = mask }

func (sh *Shell) newProgram(path string, args, env []string) *program {
	for _, f := range sh.fds {
		sh.check(f.materialize())
	}
	p := &program{path: path, args: slices.Clone(args), env: env, files: retainAll(sh.fds), umask: sh.umask, ignored: sh.traps.ignored()}
	ceiling := descriptorCeiling(len(p.files))
	for fd, f := range p.files {
		if f != nil && (fd > 0 && f.private == fd || fd > 2 && fd >= ceiling) {
			p.files[fd] = nil
			f.release()
		}
	}
	for len(p.files) > 3 && p.files[len(p.files)-1] == nil {
		p.files = p.files[:len(p.files)-1]
	}
	if sh.elsewhere {
		p.dir = sh.dir
	}
	return p
}

// descriptorCeiling returns the number from which descriptors cannot be passed on, since ulimit -n has been
// lowered past them. Starting a program takes a few numbers above the highest.
func descriptorCeiling(count int) int {
	const usual, spare = 10, 8
	var limit syscall.Rlimit
	if count <= usual || syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil || limit.Cur > uint64(count+spare) {
		return count
	}
	return max(int(limit.Cur)-spare, usual)
}

// runProgram runs a command that is neither a function nor a builtin.
func (sh *Shell) runProgram(c *simple, args []string) int {
	if sh.typed != nil && sh.launch != nil {
		return sh.runThroughHandlers(sh.typed.step(sh, c, args), args)
	}
	return sh.runPath(c, sh.findProgram(args[0]), args)
}

func (sh *Shell) runPath(c *simple, path string, args []string) int {
	if sh.opts[optAutocd] && sh.Interactive() && (path == "" || path == args[0]) && sh.IsDir(args[0]) {
		sh.Warn("cd -- " + args[0] + "\n")
		return sh.dispatch(c, append([]string{"cd", "--"}, args...))
	}
	if path == "" {
		return sh.notFound(args)
	}
	if c == sh.tail && sh.mayReplaceProcess() {
		return sh.replaceProcess(path, args, sh.outerEnviron(), true)
	}
	st := &stage{sh: sh, program: sh.newProgram(path, args, append(sh.Environ(), "_="+path))}
	if sh.stage != nil {
		sh.stage.program = st.program
		return 0
	}
	j := &Job{site: &c.site}
	sh.startJob(j, []*stage{st})
	return sh.waitForeground(j)
}

func (sh *Shell) notFound(args []string) int {
	const handler = "command_not_found_handle"
	f := sh.functions.entries[handler]
	if f == nil {
		remark := ""
		if sh.NotFound != nil {
			remark = sh.NotFound(sh, args[0])
		}
		name := args[0]
		if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) {
			name = sh.locale.IfNeeded(name)
		}
		sh.Errorf("%s: command not found%s", name, remark)
		return 127
	}
	if sh.stage != nil {
		panic(mustFork)
	}
	return sh.fork().subshell(func(sub *Shell) {
		delete(sub.functions.own(sub), handler)
		sub.typed = nil
		sub.call(f, append([]string{handler}, args...))
	})
}

// start starts the program, in a process group if attributes say so.
func (p *program) start(attributes *syscall.SysProcAttr) (pid int, err error) {
	fds := make([]uintptr, len(p.files))
	for i, f := range p.files {
		if fds[i] = ^uintptr(0); f != nil {
			fds[i] = uintptr(f.fd)
		}
	}
	defer lockUmask(p.umask)()
	whileIgnoring(p.ignored, func() {
		err = p.try(func(path string, args []string) (err error) {
			pid, err = syscall.ForkExec(path, args, &syscall.ProcAttr{Dir: p.dir, Env: p.env, Files: fds, Sys: attributes})
			return err
		})
	})
	return pid, err
}

// try starts the program with exec. A text file that the kernel cannot run is a script for this shell.
func (p *program) try(exec func(path string, args []string) error) error {
	err := exec(p.path, p.args)
	if errors.Is(err, syscall.ENOEXEC) && !isBinary(p.head()) {
		return exec(selfPath(), append([]string{os.Args[0][strings.IndexByte(os.Args[0], '-')+1:], "--", p.path}, p.args[1:]...))
	}
	return err
}

func (p *program) located() string {
	if p.dir == "" || p.path[0] == '/' {
		return p.path
	}
	return p.dir + "/" + p.path
}

// head returns the first line of the program's file, or nil if that cannot be read.
func (p *program) head() []byte {
	f, err := os.Open(p.located())
	if err != nil {
		return nil
	}
	defer f.Close()
	head := make([]byte, 128)
	n, _ := f.Read(head)
	return head[:n]
}

func isBinary(content []byte) bool {
	line, _, _ := bytes.Cut(content[:min(len(content), 80)], []byte("\n"))
	return bytes.IndexByte(line, 0) >= 0
}

// explain reports why the program did not start, and returns the status for that.
func (p *program) explain(sh *Shell, err error) int {
	message, status := Reason(err), 126
	switch info, missing := os.Stat(p.located()); {
	case errors.Is(err, syscall.ENOEXEC):
		message = "cannot execute binary file: " + message
	case missing == nil && info.IsDir():
		message = Reason(syscall.EISDIR)
	case errors.Is(err, syscall.ENOENT):
		if status = 127; missing == nil {
			message = "cannot execute: required file not found"
		}
	}
	if len(p.files) > 2 {
		defer sh.restoreFiles([]savedFile{{2, sh.swapFile(2, p.files[2].retain())}})
	}
	sh.Errorf("%s: %s", p.path, message)
	return status
}

// mayReplaceProcess reports whether nothing would be left to do after the last command.
func (sh *Shell) mayReplaceProcess() bool {
	if sh.parent != nil || goroutineStages.Load() > 0 || sh.typed != nil && len(sh.typed.text) > 0 {
		return false
	}
	for n, set := range sh.traps.Set {
		if set && sh.traps.Actions[n] != "" {
			return false
		}
	}
	return true
}

// outerEnviron is the environment for a program that takes the shell's place, and so its $SHLVL.
func (sh *Shell) outerEnviron() []string {
	env := slices.Clone(sh.Environ())
	for i, entry := range env {
		if value, ok := strings.CutPrefix(entry, "SHLVL="); ok && sh.level == 0 {
			level, _ := strconv.Atoi(value)
			env[i] = "SHLVL=" + strconv.Itoa(max(level-1, 0))
		}
	}
	return env
}

// replaceProcess makes the process run a program. It only returns if that fails.
func (sh *Shell) replaceProcess(path string, args, env []string, named bool) int {
	if named {
		env = append(env, "_="+path)
	}
	p := sh.newProgram(path, args, env)
	defer releaseAll(p.files)
	restore, err := p.placeFiles()
	if err == nil {
		unlock := lockUmask(p.umask)
		err = p.try(func(path string, args []string) error { return syscall.Exec(path, args, p.env) })
		unlock()
	}
	restore()
	return p.explain(sh, err)
}

// placeFiles gives the process's real descriptors the program's numbering, and returns the way back.
func (p *program) placeFiles() (restore func(), err error) {
	var undo []func()
	restore = func() {
		for _, step := range slices.Backward(undo) {
			step()
		}
	}
	aside := func(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, len(p.files)) }
	sources := make([]int, len(p.files))
	for i, f := range p.files {
		if f != nil {
			if sources[i], err = aside(f.fd); err != nil {
				return restore, err
			}
			undo = append(undo, func() { syscall.Close(sources[i]) })
		}
	}
	for i, f := range p.files {
		if f == nil && i > 2 {
			continue
		}
		old, closed := aside(i)
		undo = append(undo, func() {
			if syscall.Close(i); closed == nil {
				_ = unix.Dup2(old, i)
				if syscall.Close(old); i > 2 {
					syscall.CloseOnExec(i)
				}
			}
		})
		if f == nil {
			syscall.CloseOnExec(i)
		} else if err = unix.Dup2(sources[i], i); err != nil {
			break
		}
	}
	return restore, err
}

func exec(sh *Shell, args []string) int {
	flags, args, ok := sh.Flags(args, "cla:")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		sh.keepFds = true
		return 0
	}
	sh.announce(args...)
	path, env := sh.findProgram(args[0]), sh.outerEnviron()
	status := 127
	if path == "" {
		sh.Errorf("exec: %s: not found", args[0])
	} else {
		if args = slices.Clone(args); flags.Has('a') {
			args[0] = flags.Value('a')
		}
		if flags.Has('l') {
			args[0] = "-" + args[0]
		}
		if flags.Has('c') {
			env = nil
		}
		status = sh.become(path, args, env)
	}
	if sh.level > 0 || !sh.interactive && !sh.opts[optExecfail] {
		sh.Exit(status)
	}
	return status
}

// become is exec of a program. A subshell inside the process runs it as a child, and then ends.
func (sh *Shell) become(path string, args, env []string) int {
	if sh.parent == nil && (goroutineStages.Load() == 0 || sh.Interactive()) {
		sh.leaveHistory()
		return sh.replaceProcess(path, args, env, false)
	}
	sh.traps = sh.traps.with(trapExit, "", false)
	j := &Job{site: sh.command}
	sh.startJob(j, []*stage{{sh: sh, program: sh.newProgram(path, args, env)}})
	sh.closeFiles()
	sh.Exit(sh.waitForeground(j))
	return sh.status
}
