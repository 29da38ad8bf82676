package manpage

import "strings"

// mdocMacros are the macros of mdoc that stand in running text.
const mdocMacros = " Ad An Ap Aq Ar Bq Brq Cm Dq Dv Em Er Ev Fa Fl Fn Ic Li Ms Nm No Ns Oc Oo Op Pa Pf Pq Ql Qq Sq " +
	"Sx Sy Ta Tn Va Xc Xo Xr "

func isMdocMacro(word string) bool { return word != "" && strings.Contains(mdocMacros, " "+word+" ") }

// mdocText returns what a line of mdoc prints: "-p port" for the words Fl p Ar port. name is the page's own.
func mdocText(words []string, name string) string {
	var text strings.Builder
	var macro, closers string
	space := ""
	write := func(word string) {
		text.WriteString(space + word)
		space = " "
	}
	for i, word := range words {
		if !isMdocMacro(word) {
			if len(word) == 1 && strings.ContainsAny(word, ",.;:)]") {
				space = ""
			}
			// Xr ssh-agent 1 refers to another page.
			if macro == "Xr" && i > 1 && words[i-2] == "Xr" && !isDelimiter(word) {
				text.WriteString("(" + word + ")")
				continue
			}
			write(mdocWord(macro, unescape(word)))
			continue
		}
		macro = word
		hasArgument := i+1 < len(words) && !isMdocMacro(words[i+1]) && !isDelimiter(words[i+1])
		switch {
		case macro == "Ns":
			space = ""
		case macro == "Op" || macro == "Oo":
			write("[")
			space = ""
			if macro == "Op" {
				closers += "]"
			}
		case macro == "Oc":
			text.WriteString("]")
		case macro == "Fl" && !hasArgument:
			// Fl Fl long is an option with two dashes.
			write("-")
			space = ""
		case macro == "Nm" && !hasArgument:
			write(name)
		case macro == "Ar" && !hasArgument:
			write(italic + "file")
		}
	}
	return text.String() + closers
}

func isDelimiter(word string) bool { return len(word) == 1 && strings.ContainsAny(word, ",.;:()[]|") }

// mdocWord returns an argument as a macro prints it.
func mdocWord(macro, word string) string {
	if isDelimiter(word) {
		return word
	}
	switch macro {
	case "Fl":
		return "-" + word
	case "Ar":
		return italic + word
	case "Cm", "Ic", "Li", "Sy", "Dq", "Sq", "Ql", "Qq":
		return bold + word
	}
	return word
}
