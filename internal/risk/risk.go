// Package risk says why a line should not run without a second look. It reads the line and runs nothing.
package risk

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxNesting bounds how far sh -c and eval are followed.
const maxNesting = 8

type judge struct {
	risks []string
	depth int
}

// Of returns the risks of a line, in words. It is never nil.
func Of(line string) []string {
	j := &judge{risks: []string{}}
	j.line(line)
	return j.risks
}

func (j *judge) add(risk string) {
	if risk != "" && !slices.Contains(j.risks, risk) {
		j.risks = append(j.risks, risk)
	}
}

func (j *judge) line(line string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || j.depth > maxNesting {
		j.add("runs text that could not be checked")
		return
	}
	j.depth++
	defer func() { j.depth-- }()
	downloads, interprets := false, false
	for n := range syntax.Preorder(file) {
		switch n := n.(type) {
		case *syntax.Redirect:
			if strings.Contains(n.Op.String(), ">") && isDisk(spell(n.Word)) {
				j.add(overwritesDisk)
			}
		case *syntax.CallExpr:
			args := make([]string, len(n.Args))
			for i, w := range n.Args {
				args[i] = spell(w)
			}
			name := j.command(args)
			downloads = downloads || name == "curl" || name == "wget"
			interprets = interprets || slices.Contains(shells, name) || name == "eval" || name == "source"
		}
	}
	if downloads && interprets {
		j.add("runs a script from the network")
	}
}

// unknown stands in a word for an expansion.
const unknown = "$_"

// spell returns a word without its quotes.
func spell(w *syntax.Word) string {
	var text strings.Builder
	syntax.Walk(w, func(n syntax.Node) bool {
		switch n := n.(type) {
		case nil, *syntax.Word, *syntax.DblQuoted:
			return true
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(n.Value, `\`, ""))
		case *syntax.SglQuoted:
			text.WriteString(n.Value)
		default:
			text.WriteString(unknown)
		}
		return false
	})
	return text.String()
}

var (
	shells = []string{"sh", "bash", "dash", "zsh", "ksh", "copsh"}
	// wrappers run a command that stands somewhere among their arguments.
	wrappers = []string{
		"sudo", "doas", "env", "xargs", "nohup", "nice", "ionice", "time", "timeout", "command", "builtin", "exec",
		"stdbuf", "setsid", "watch", "find", "busybox",
	}
)

// command judges one command, and returns the name of the program that it comes down to.
func (j *judge) command(args []string) string {
	if len(args) == 0 {
		return ""
	}
	name := filepath.Base(args[0])
	j.add(hazard(name, args[1:]))
	switch {
	case strings.Contains(name, unknown):
		j.add("runs a command whose name is only known when it runs")
	case name == "eval":
		j.line(strings.Join(args[1:], " "))
	case slices.Contains(shells, name) || name == "su":
		if i := slices.IndexFunc(args, func(arg string) bool { return hasFlag([]string{arg}, "c") }); 0 < i && i+1 < len(args) {
			j.line(args[i+1])
		}
	case slices.Contains(wrappers, name):
		// Which options take a value differs from one to the next, so the first known name is taken.
		for i, arg := range args[1:] {
			if inner := filepath.Base(arg); isJudged(inner, args[i+2:]) {
				return j.command(args[i+1:])
			}
		}
	}
	return name
}

func isJudged(name string, args []string) bool {
	return hazard(name, args) != "" || slices.Contains(shells, name) || slices.Contains(wrappers, name) || name == "curl" || name == "wget"
}
