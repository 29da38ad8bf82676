package interp

import (
	"slices"
	"strings"

	"copsh/interp/proc"
)

// trace prints a line for set -x, after $PS4. The first character of that is repeated for each level of eval, source
// or substitution, as in "++ date".
func (sh *Shell) trace(line string) {
	prefix := sh.expandTracePrompt()
	out := sh.file(2)
	if fd, ok := proc.ParseNumber(sh.Get("BASH_XTRACEFD")); ok && sh.file(fd) != nil {
		out = sh.file(fd)
	}
	firstChar := prefix[:sh.locale.Offset(prefix, 1)]
	line = strings.Repeat(firstChar, sh.traceLevel) + prefix + line + "\n"
	// As in bash, a trace that cannot be written is dropped.
	_ = sh.proc.Write(out, []byte(line))
}

// expandTracePrompt expands $PS4. Commands in it are not traced themselves, and leave the status alone.
func (sh *Shell) expandTracePrompt() string {
	status := sh.status
	substStatus := sh.substStatus
	sh.opts[optXtrace] = false
	prefix := sh.ExpandPrompt(sh.Get("PS4"))
	sh.opts[optXtrace] = true
	sh.status = status
	sh.substStatus = substStatus
	return prefix
}

// quoteCommand joins the words of a command, quoted where they need it.
func (sh *Shell) quoteCommand(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = sh.locale.QuoteForTrace(arg)
	}
	return strings.Join(words, " ")
}

// traceCommand prints a simple command after expansion.
func (sh *Shell) traceCommand(args []string) {
	sh.trace(sh.quoteCommand(args))
	if args[0] != "export" && args[0] != "readonly" {
		return
	}
	// For these two, bash also shows each assignment by itself: "+ export x=1" and then "+ x=1".
	for _, arg := range args[1:] {
		name, value, ok := strings.Cut(arg, "=")
		if !ok || !IsName(name) {
			continue
		}
		if value != "" {
			value = sh.locale.QuoteForTrace(value)
		}
		sh.trace(name + "=" + value)
	}
}

// checkTraceDescriptor follows a change to $BASH_XTRACEFD, and complains if that names no open descriptor.
func (sh *Shell) checkTraceDescriptor() {
	value := sh.Get("BASH_XTRACEFD")
	if value == "" {
		return
	}
	if fd, ok := proc.ParseNumber(value); !ok || sh.file(fd) == nil {
		sh.Errorf("BASH_XTRACEFD: %s: invalid value for trace file descriptor", value)
	}
}

// traceTest prints a primary of [[ ]]. negated says that a ! directly precedes it.
func (sh *Shell) traceTest(negated bool, words ...string) {
	if !sh.opts[optXtrace] {
		return
	}
	words = slices.Clone(words)
	for i, w := range words {
		if w == "" {
			words[i] = "''"
		}
	}
	if negated {
		words = slices.Insert(words, 0, "!")
	}
	sh.trace("[[ " + strings.Join(words, " ") + " ]]")
}
