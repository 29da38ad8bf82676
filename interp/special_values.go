package interp

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"copsh/interp/vars"
	"copsh/interp/vars/array"
)

// This file has the functions that the table in special.go names. Each gives the value of a variable that the shell
// computes, or acts on an assignment to one.

func intVariable(n int) vars.Variable { return vars.Number(int64(n)) }

func intListVariable(numbers []int) vars.Variable {
	values := make([]string, len(numbers))
	for i, n := range numbers {
		values[i] = strconv.Itoa(n)
	}
	return vars.List(values)
}

// getRandom gives $RANDOM. It is the Park-Miller generator, folded to 15 bits as bash does, so that a script which
// assigns a seed gets the same numbers.
func getRandom(sh *Shell) vars.Variable {
	const (
		multiplier  = 16807
		modulus     = 1<<31 - 1
		nonzeroSeed = 123459876 // the generator would never leave 0
		mask        = 1<<15 - 1
	)
	sh.randomSeed = uint32(uint64(cmp.Or(sh.randomSeed, nonzeroSeed)) * multiplier % modulus)
	if sh.compatAtMost(50) {
		return intVariable(int(sh.randomSeed & mask))
	}
	return intVariable(int((sh.randomSeed>>16 ^ sh.randomSeed) & mask))
}

func setRandom(sh *Shell, v *vars.Variable) { sh.randomSeed = uint32(sh.mustEvaluate(v.Str)) }

func getSrandom(*Shell) vars.Variable { return vars.Number(int64(rand.Uint32())) }

func getSeconds(sh *Shell) vars.Variable { return vars.Number(time.Now().Unix() - sh.startTime.Unix()) }

func setSeconds(sh *Shell, v *vars.Variable) {
	sh.startTime = time.Now().Add(-time.Duration(sh.mustEvaluate(v.Str)) * time.Second)
}

func getEpochSeconds(*Shell) vars.Variable { return vars.Number(time.Now().Unix()) }

func getEpochRealTime(*Shell) vars.Variable {
	now := time.Now()
	return vars.Text(fmt.Sprintf("%d.%06d", now.Unix(), now.Nanosecond()/1000))
}

func getLineNumber(sh *Shell) vars.Variable { return intVariable(sh.line) }

func getBashPid(sh *Shell) vars.Variable { return intVariable(sh.processID()) }

func getSubshellLevel(sh *Shell) vars.Variable {
	return intVariable(sh.subshellLevel + sh.levelOffset)
}

// setSubshellLevel only changes what $BASH_SUBSHELL shows, since the shell relies on the true level.
func setSubshellLevel(sh *Shell, v *vars.Variable) {
	level, _ := strconv.Atoi(v.Str)
	sh.levelOffset = level - sh.subshellLevel
}

func getHistoryNumber(sh *Shell) vars.Variable { return intVariable(sh.historyNumber()) }

func getArgv0(sh *Shell) vars.Variable { return vars.Text(sh.name) }

func setArgv0(sh *Shell, v *vars.Variable) { sh.name = v.Str }

func getBashCommand(sh *Shell) vars.Variable { return vars.Text(sh.currentCommand.formatted()) }

func getLastArg(sh *Shell) vars.Variable { return vars.Text(sh.lastArg) }

func getShellOpts(sh *Shell) vars.Variable { return vars.Text(sh.opts.namesOn(false)) }

func getBashOpts(sh *Shell) vars.Variable { return vars.Text(sh.opts.namesOn(true)) }

func getPipeStatus(sh *Shell) vars.Variable { return intListVariable(sh.pipeStatus) }

// getGroups gives $GROUPS, in which the primary group comes first.
func getGroups(*Shell) vars.Variable {
	primary := os.Getgid()
	others, _ := os.Getgroups()
	others = slices.DeleteFunc(others, func(g int) bool { return g == primary })
	return intListVariable(append([]int{primary}, others...))
}

// getFunctionStack gives $FUNCNAME, which is only set inside a function.
func getFunctionStack(sh *Shell) vars.Variable {
	if sh.frames.functionDepth() == 0 {
		v := vars.List(nil)
		v.Holds = vars.HoldsNothing
		return v
	}
	return sh.frames.arrayOf(func(f frame) string { return f.name })
}

// getArgumentCounts gives $BASH_ARGC.
func getArgumentCounts(sh *Shell) vars.Variable {
	if !sh.opts[optExtdebug] {
		return vars.List(nil)
	}
	return sh.frames.arrayOf(func(f frame) string { return strconv.Itoa(len(f.args)) })
}

// getArgumentStack gives $BASH_ARGV: the arguments of all frames, starting with the last of the innermost.
func getArgumentStack(sh *Shell) vars.Variable {
	var args []string
	for _, f := range sh.frames {
		args = append(args, f.args...)
	}
	slices.Reverse(args)
	return vars.List(args)
}

func getSourceStack(sh *Shell) vars.Variable {
	return sh.frames.arrayOf(func(f frame) string { return f.file })
}

func getLineStack(sh *Shell) vars.Variable {
	return sh.frames.arrayOf(func(f frame) string { return strconv.Itoa(f.line) })
}

func getDirStack(sh *Shell) vars.Variable { return vars.List(sh.DirStack()) }

// setDirStack applies DIRSTACK[1]=dir. That can neither add an entry nor change the first, the current directory.
func setDirStack(sh *Shell, v *vars.Variable) {
	stack := sh.DirStack()
	for i := 1; i < len(stack); i++ {
		if dir, set := v.Element(vars.Key{Index: int64(i)}); set {
			stack[i] = dir
		}
	}
	sh.SetDirStack(stack[1:])
}

// The sizes of bash's hash tables, which decide the order in which they are listed.
const (
	aliasBuckets   = 64
	commandBuckets = 256
)

func getAliases(sh *Shell) vars.Variable {
	return vars.Dict(array.AssocOf(sh.Table(Aliases), aliasBuckets))
}

// addAliases applies BASH_ALIASES[name]=value, which defines an alias.
func addAliases(sh *Shell, v *vars.Variable) {
	for _, name := range v.Keys() {
		value, _ := v.Element(vars.Key{Name: name})
		sh.DefineAlias(name, value)
	}
}

func getHashed(sh *Shell) vars.Variable {
	return vars.Dict(array.AssocOf(sh.Table(Hashed), commandBuckets))
}

// addHashed applies BASH_CMDS[name]=path, which acts as `hash -p path name`.
func addHashed(sh *Shell, v *vars.Variable) {
	for _, name := range v.Keys() {
		path, _ := v.Element(vars.Key{Name: name})
		sh.HashAs(name, path)
	}
}

// HashedNames returns the commands whose paths are remembered, in the order in which bash lists them.
func (sh *Shell) HashedNames() []string {
	return array.AssocOf(sh.Table(Hashed), commandBuckets).Keys()
}

func getExecutable(*Shell) vars.Variable {
	path, _ := os.Executable()
	return vars.Text(path)
}

func getHostname(*Shell) vars.Variable {
	name, _ := os.Hostname()
	return vars.Text(name)
}

// getLoginShell gives the user's shell in /etc/passwd, or this one for a user who is not listed there.
func getLoginShell(sh *Shell) vars.Variable {
	const uidField, shellField = 2, 6
	passwd, _ := os.ReadFile("/etc/passwd")
	uid := strconv.Itoa(os.Getuid())
	for line := range strings.Lines(string(passwd)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), ":")
		if len(fields) > shellField && fields[uidField] == uid && fields[shellField] != "" {
			return vars.Text(fields[shellField])
		}
	}
	return getExecutable(sh)
}
