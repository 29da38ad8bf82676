package builtins

import (
	"copsh/interp"
	"copsh/interp/compspec"
)

// specNames returns the commands that complete or compopt acts on. -D, -E and -I each stand for a reserved name.
func specNames(flags interp.Flags, operands []string) []string {
	switch flags.Last("DEI") {
	case 'D':
		return []string{compspec.Default}
	case 'E':
		return []string{compspec.Empty}
	case 'I':
		return []string{compspec.Initial}
	}
	return operands
}

// complete stores, prints or removes the specifications of how the arguments of commands are completed.
func complete(sh *interp.Shell, args []string) int {
	flags, names, ok := sh.ParseFlags(args, compspec.Letters+"prDEI")
	spec, valid := compspec.FromFlags(sh, "complete", flags)
	names = specNames(flags, names)
	switch {
	case !ok || !valid:
		return statusUsage
	case flags.Has('r') && len(names) == 0:
		clear(sh.EditTable(interp.Completions))
		return 0
	case flags.Has('r'):
		return removeNames(sh, "complete", interp.Completions, names)
	case flags.Has('p') || len(args) == 1:
		return printSpecs(sh, names)
	case len(names) == 0:
		return sh.Usage("complete")
	}
	for _, name := range names {
		spec.Store(sh, interp.Completions, name)
	}
	return 0
}

// printSpecs prints the commands that would make the named specifications, or all of them.
func printSpecs(sh *interp.Shell, names []string) (status int) {
	if len(names) == 0 {
		names = sortedNames(sh, interp.Completions)
	}
	for _, name := range names {
		if spec, known := compspec.Load(sh, interp.Completions, name); known {
			sh.Print("complete", "complete "+spec.String()+sh.Locale().QuoteForTrace(name)+"\n")
		} else {
			status = sh.Errorf("complete: %s: no completion specification", name)
		}
	}
	return status
}

// compopt changes or prints the -o options of specifications. With no names it acts on the completion that is running.
func compopt(sh *interp.Shell, args []string) (status int) {
	flags, names, ok := sh.ParseFlags(args, "+o:DEI")
	changes, valid := compspec.FromFlags(sh, "compopt", flags)
	if !ok || !valid {
		return statusUsage
	}
	table := interp.Completions
	names = specNames(flags, names)
	if len(names) == 0 {
		table = interp.CurrentCompletion
		names = []string{""}
		if len(sh.Table(table)) == 0 {
			return sh.Errorf("compopt: not currently executing completion function")
		}
	}
	for _, name := range names {
		spec, known := compspec.Load(sh, table, name)
		if !known {
			status = sh.Errorf("compopt: %s: no completion specification", name)
			continue
		}
		for _, change := range changes.Flags {
			spec.SetOption(change.Value, !change.Plus)
		}
		spec.Store(sh, table, name)
		if len(changes.Flags) == 0 {
			sh.Print("compopt", describeOptions(spec)+name+"\n")
		}
	}
	return status
}

// describeOptions returns the compopt command that would restore the options of a specification, without the name.
func describeOptions(spec compspec.Spec) string {
	line := "compopt "
	for _, option := range compspec.Options {
		if spec.Option(option) {
			line += "-o " + option + " "
		} else {
			line += "+o " + option + " "
		}
	}
	return line
}

// compgen prints the completions that its options give for a word, and fails if there are none.
func compgen(sh *interp.Shell, args []string) int {
	flags, operands, ok := sh.ParseFlags(args, compspec.Letters)
	spec, valid := compspec.FromFlags(sh, "compgen", flags)
	switch {
	case !ok || !valid:
		return statusUsage
	case len(spec.Flags) == 0:
		return 0
	}
	var word string
	if len(operands) > 0 {
		word = operands[0]
	}
	request := compspec.Request{Command: "compgen", Word: word, Plain: word, Index: -1}
	_, completing := sh.Table(interp.CurrentCompletion)[""]
	switch {
	case spec.Has('W'):
		request.Plain = compspec.Unquote(word)
	case completing:
		request.Plain = unquoteUntilFound(sh, word)
	}
	reply := spec.Generate(sh, request)
	if len(reply.Found) == 0 && spec.Option("default") {
		reply.Found = compspec.ListAction(sh, "file", request.Plain)
	}
	if reply.Failed || len(reply.Found) == 0 {
		return 1
	}
	return printLines(sh, "compgen", reply.Found)
}

// unquoteUntilFound removes up to two levels of quoting from a word, until it is the start of some file's name.
// A completion function gives compgen the word as it was typed, or else quotes it once more first.
func unquoteUntilFound(sh *interp.Shell, word string) string {
	for range 2 {
		if len(compspec.ListAction(sh, "file", word)) > 0 {
			break
		}
		word = compspec.Unquote(word)
	}
	return word
}
