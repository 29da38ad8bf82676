package interp

import (
	"slices"
	"time"

	"copsh/interp/history"
	"copsh/interp/proc"
	"copsh/interp/text"
	"copsh/interp/vars"
)

// Config is what a new shell starts from.
type Config struct {
	Name     string   // $0
	Params   []string // $1 and on
	Environ  []string
	Builtins map[string]Builtin // the regular builtins

	// Source is how commands arrive, as $- shows it: "c" for the -c option, "s" for stdin, and "" for a script.
	Source      string
	Interactive bool
	Login       bool
}

// Hinter adds to the message for a missing command.
type Hinter interface {
	// NotFoundHint returns what is to follow "command not found", or "".
	NotFoundHint(sh *Shell, name string) string
}

// Shell is the state of a shell or a subshell. It belongs to one goroutine.
// Its fields are grouped by how a subshell gets them.
type Shell struct {
	inherited
	runState

	// The program around the interpreter may supply these. Either may be nil.
	Editor LineEditor
	Hinter Hinter

	// A subshell shares these until it changes them. A new process is sent copies.
	History   history.List // the lines that were typed
	vars      vars.Store
	functions table[*function]
	tables    [tableCount]table[string]

	// A subshell inside the process takes these as they are. A new process works them out again.
	builtins       map[string]Builtin
	env            []string    // the environment for programs; nil when it has to be built again
	ifs            *separators // $IFS, prepared for splitting
	locale         text.Locale
	currentCommand *location   // $BASH_COMMAND
	lastJob        *proc.Child // $!; if it is nil, lastPid is used
	handlers       handlers
	typedLine      *typedLine    // nil unless a line that was typed at the prompt is running
	marks          *proc.Counter // see [Shell.MarkLine]
	confined       confined      // see [Annex]
	noSubshells    bool          // forbids subshells, so that no expansion can run a command; set by fuzz targets

	proc   *proc.Process
	parent *Shell // nil for the shell that owns the process
}

// inherited is the plain data that every subshell starts with. A copy inside the process takes it by assignment,
// and a new process gets it through package wire, so a field that is added here needs no other mention,
// unless it is a slice that is changed in place: see unshareSlices.
type inherited struct {
	name             string   // $0
	params           []string // $1 and on
	paramsVersion    int      // counts how often set has replaced params outside a function
	inputFlag        string   // see [Config.Source]
	interactive      bool
	usualHistoryPath string // the usual history file, in the home that the shell started with
	opts             options
	restricted       bool     // see restricted.go
	compatVersion    int      // the version that $BASH_COMPAT names, such as 51; 0 for the current one
	passThroughEnv   []string // entries of the environment such as a-b=1, which are only passed on to programs

	subshellLevel  int       // $BASH_SUBSHELL
	levelOffset    int       // what an assignment has added to $BASH_SUBSHELL
	pid            int       // $$
	lastPid        int       // $!, for a job that another process started
	startTime      time.Time // $SECONDS counts from here
	randomSeed     uint32    // the state of $RANDOM
	typedLineCount int       // how many typed lines have been run, for \# in a prompt
	inPrivateLine  bool      // see [Shell.InPrivateLine]

	lineTag      string // see [Shell.SetLineTag]
	inBackground bool   // see [Shell.InBackgroundJob]

	marksBeforeLine int  // see [Shell.LineIsMarked]
	inSubstitution  bool // this is the subshell of $( ) or <( ), or one inside that

	pwd      string // the logical directory, with its symbolic links unresolved
	dirStack []string

	status      int    // $?
	pipeStatus  []int  // $PIPESTATUS
	substStatus int    // the status of the current command's last command substitution
	lastArg     string // $_
	line        int    // $LINENO
	loopDepth   int    // how many enclosing loops break can leave
	// errexitOff counts the enclosing constructs that test the status, such as if and &&. Inside one, a failure
	// triggers neither set -e nor the ERR trap.
	errexitOff int
	// failureHandled counts those of them that also deal with a failure: `a || b` does, and `a && b` does not.
	failureHandled int
	frames         callStack
	depth          int // how deeply everything is nested, limited by maxDepth
	traceLevel     int // the nesting that set -x shows by repeating the first character of $PS4
	promptDepth    int // how deeply prompt expansions are nested, limited by maxPromptDepth

	arithmeticDepth int // how many variables deep an arithmetic expression is, limited by maxRecursion

	builtinName string // the command that is running, for the messages of assignments
	// elementArgs are the arguments of that command that were written as name[subscript], and so are expanded already.
	elementArgs   []string
	getoptsOffset int // how far getopts is into a group of options

	traps traps
}

// unshareSlices is called on a copy, and gives it its own copies of the slices that are changed in place.
func (in *inherited) unshareSlices() {
	in.frames = slices.Clone(in.frames)
	in.pipeStatus = slices.Clone(in.pipeStatus)
}

// runState is the state of the commands that a shell is running now. A subshell starts with the zero value.
type runState struct {
	flow       flow
	flowLevels int  // how many loops a break or a continue has yet to leave
	ended      bool // the shell has exited

	wrappedBuiltin *location      // a special builtin run through `command`, whose errors then do not end the shell
	finalCommand   *simpleCommand // the shell's last command, whose program may replace the process
	preparingStage *stage         // non-nil while a job's command is prepared and not yet started
	reportReady    func()         // non-nil while a subshell's new process has yet to say that it is ready for signals
	atEndOfInput   func() bool    // reports whether the text of -c has all been read

	procSubstFds  []int // the descriptors of process substitutions, closed after their command
	keepRedirects bool  // set by exec, whose redirections outlast the command
	coprocesses   []runningCoprocess
	namedInput    namedFile // see [Shell.InputPath]
	scratch       scratch
}

// scratch is memory that is reused from one command to the next, to save allocations.
type scratch struct {
	builders []*wordBuilder // idle builders
	args     []string       // a stack of the arguments of the running commands
	holes    []int64        // a stack of the values of expansions inside arithmetic, such as $x in $(($x + 1))
	holeBase int            // where the values of the current expression start in that stack
}

// newShell returns a shell with no variables yet, which owns the process.
func newShell(builtins map[string]Builtin) *Shell {
	return &Shell{
		builtins: allBuiltins(builtins),
		vars:     vars.NewStore(),
		ifs:      defaultSeparators,
		marks:    &proc.Counter{},
		proc:     proc.Adopt(),
	}
}

// New returns the shell that owns this process: its directory, descriptors and signals.
func New(c Config) *Shell {
	sh := newShell(c.Builtins)
	sh.name = c.Name
	sh.params = c.Params
	sh.inputFlag = c.Source
	sh.interactive = c.Interactive
	sh.pid = sh.proc.ID()
	sh.startTime = time.Now()
	sh.randomSeed = uint32(sh.startTime.UnixNano())
	sh.traps = initialTraps(sh.proc.Ignored(), sh.interactive)

	sh.opts.setDefaults(sh.interactive, c.Login)
	sh.importEnviron(c.Environ)
	sh.Unset(proc.IgnoredVariable)
	sh.setStandardVariables()
	if sh.interactive {
		sh.catchInteractiveSignals()
	}
	return sh
}

// fork returns a subshell: a copy of sh inside this process, which may run while sh waits.
// The caller must end it, either with runSubshell or with [proc.Process.End].
func (sh *Shell) fork() *Shell {
	if sh.noSubshells {
		panic(unwindAbort)
	}
	sub := *sh
	sub.runState = runState{}
	sub.parent = sh
	sub.proc = sh.proc.Fork()
	sub.vars = sh.vars.Fork()
	sub.History = sh.History.Fork()
	sub.unshareSlices()

	sub.subshellLevel++
	sub.opts[optMonitor] = false
	// Each subshell gets its own sequence of $RANDOM.
	sub.randomSeed = sh.randomSeed*31 + uint32(sub.vars.Generation())
	sub.traps.enterSubshell(&sub.opts)
	return &sub
}

// detach lets a subshell run on a goroutine of its own, while the shells above it go on.
func (sh *Shell) detach() {
	sh.abortOnError(sh.proc.Detach())
	sh.vars.Detach()
	sh.params = slices.Clone(sh.params)
}

// Process returns the shell's descriptors, limits and jobs.
func (sh *Shell) Process() *proc.Process { return sh.proc }

// Status returns $?.
func (sh *Shell) Status() int { return sh.status }

// PipeStatus returns $PIPESTATUS.
func (sh *Shell) PipeStatus() []int { return slices.Clone(sh.pipeStatus) }

// SetStatus sets $?.
func (sh *Shell) SetStatus(status int) { sh.status = status }

// Params returns the positional parameters.
func (sh *Shell) Params() []string { return sh.params }

// Locale returns the locale that the shell's variables name.
func (sh *Shell) Locale() text.Locale { return sh.locale }

// Umask returns the file creation mask.
func (sh *Shell) Umask() int { return sh.proc.Umask }

// SetUmask sets the file creation mask.
func (sh *Shell) SetUmask(mask int) { sh.proc.Umask = mask }

// StartedInteractive reports whether this is an interactive shell, or a subshell of one.
func (sh *Shell) StartedInteractive() bool { return sh.interactive }

// Interactive reports whether this is an interactive shell. It is false in the subshells of one.
func (sh *Shell) Interactive() bool { return sh.interactive && sh.subshellLevel == 0 }

// InProcessSubshell reports whether sh shares its process with the shell that started it.
func (sh *Shell) InProcessSubshell() bool { return sh.parent != nil }
