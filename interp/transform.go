package interp

import (
	"strings"
	"unicode"

	"copsh/interp/text"
	"copsh/interp/vars"
)

// transform is the letter of ${name@letter}.
type transform byte

func (t transform) apply(sh *Shell, e expansion) expansion {
	var v *vars.Variable
	if e.from.sym != nil {
		v = sh.current(e.from.place)
	}
	if v.Is(vars.Nameref) {
		// A nameref that has no target yet counts as unset.
		v = nil
	}
	switch t {
	case 'E': // backslash escapes, as in $'...'
		return e.each(func(s string) string { return escaped(s).value(sh) })
	case 'P': // as a prompt
		return e.each(sh.ExpandPrompt)
	case 'U':
		return (&caseChange{to: unicode.ToUpper, all: true}).apply(sh, e)
	case 'u':
		return (&caseChange{to: unicode.ToUpper}).apply(sh, e)
	case 'L':
		return (&caseChange{to: unicode.ToLower, all: true}).apply(sh, e)
	case 'a':
		return attributeLetters(e, v)
	case 'A': // as a command that would assign it
		return asAssignment(sh, e, v)
	case 'K', 'k':
		if e.many && v.Is(vars.AnyArray) {
			return keysAndValues(e, v, t == 'K', sh.locale)
		}
	}
	// What is left is Q, which quotes the value. K and k do the same to anything but a whole array.
	return e.each(sh.locale.Always)
}

// attributeLetters applies @a, which replaces each value with the variable's attributes, such as "rx".
func attributeLetters(e expansion, v *vars.Variable) expansion {
	e.set = true
	if e.many && len(e.list) == 0 && v != nil {
		// ${a[@]@a} gives the letters once after `declare -a a`, but not at all after `a=()`.
		isEmptyArray := v.Is(vars.AnyArray) && v.Holds != vars.HoldsNothing
		if !isEmptyArray {
			e.list = []string{""}
		}
	}
	return e.each(func(string) string { return v.Letters() })
}

// badTransform is ${name@word} with no such transformation, which bash only notices if there is a value.
type badTransform badPart

func (t badTransform) apply(sh *Shell, e expansion) expansion {
	if e.set {
		sh.fatal("%s", string(t))
	}
	return e
}

// asAssignment applies @A, which gives a command such as `declare -x v='1'`, or for $@ `set -- 'a' 'b'`.
func asAssignment(sh *Shell, e expansion, v *vars.Variable) expansion {
	switch {
	case e.from.sym == nil && len(e.list) > 0:
		e.list = append([]string{"set", "--"}, e.each(sh.locale.Always).list...)
		return e
	case v == nil:
		return expansion{}
	case e.many && v.Is(vars.AnyArray):
		// The result is three words: declare, its options, and the assignment.
		e.list = strings.SplitN(formatDeclaration(e.from.sym.Name, v, sh.locale), " ", 3)
		return e
	}
	s := e.from.sym.Name
	if e.set {
		s += "=" + sh.locale.Always(e.str+strings.Join(e.list, ""))
	}
	if letters := v.Letters(); letters != "" {
		s = "declare -" + letters + " " + s
	} else if !e.set {
		s = ""
	}
	return expansion{str: s, set: true}
}

// keysAndValues applies @k to an array, which gives each key and each value as a word, or if quoted is set @K, which
// gives them all in one string: 0 "a" 1 "b".
func keysAndValues(e expansion, v *vars.Variable, quoted bool, locale text.Locale) expansion {
	var words []string
	for i, k := range v.Keys() {
		if quoted {
			words = append(words, quoteKey(k, locale), locale.Double(e.list[i]))
		} else {
			words = append(words, k, e.list[i])
		}
	}
	e.list = words
	if quoted && len(words) > 0 {
		if v.Is(vars.Assoc) {
			// Bash ends that of an associative array with a space.
			words = append(words, "")
		}
		e.list = []string{strings.Join(words, " ")}
	}
	return e
}
