package interp

import (
	"strings"
	"unicode"

	"copsh/interp/text"
	"copsh/interp/vars"
)

// transformOperator is the letter of ${name@letter}.
type transformOperator byte

func (t transformOperator) apply(sh *Shell, e paramValue) paramValue {
	var v *vars.Variable
	if e.from.sym != nil {
		v = sh.readVar(e.from.varRef)
	}
	if v.Is(vars.Nameref) {
		// A nameref that has no target yet counts as unset.
		v = nil
	}
	switch t {
	case 'E': // backslash escapes, as in $'...'
		return e.mapValues(func(s string) string { return ansiCQuoted(s).value(sh) })
	case 'P': // as a prompt
		return e.mapValues(sh.ExpandPrompt)
	case 'U':
		return (&caseOperator{to: unicode.ToUpper, all: true}).apply(sh, e)
	case 'u':
		return (&caseOperator{to: unicode.ToUpper}).apply(sh, e)
	case 'L':
		return (&caseOperator{to: unicode.ToLower, all: true}).apply(sh, e)
	case 'a':
		return attributeLetters(e, v)
	case 'A': // as a command that would assign it
		return asAssignment(sh, e, v)
	case 'K', 'k':
		if e.isList && v.Is(vars.AnyArray) {
			return keysAndValues(e, v, t == 'K', sh.locale)
		}
	}
	// What is left is Q, which quotes the value. K and k do the same to anything but a whole array.
	return e.mapValues(sh.locale.QuoteAlways)
}

// attributeLetters applies @a, which replaces each value with the variable's attributes, such as "rx".
func attributeLetters(e paramValue, v *vars.Variable) paramValue {
	e.set = true
	if e.isList && len(e.list) == 0 && v != nil {
		// ${a[@]@a} gives the letters once after `declare -a a`, but not at all after `a=()`.
		isEmptyArray := v.Is(vars.AnyArray) && v.Holds != vars.HoldsNothing
		if !isEmptyArray {
			e.list = []string{""}
		}
	}
	return e.mapValues(func(string) string { return v.Letters() })
}

// badTransform is ${name@word} with no such transformation, which bash only notices if there is a value.
type badTransform badPart

func (t badTransform) apply(sh *Shell, e paramValue) paramValue {
	if e.set {
		sh.fatalf("%s", string(t))
	}
	return e
}

// asAssignment applies @A, which gives a command such as `declare -x v='1'`, or for $@ `set -- 'a' 'b'`.
func asAssignment(sh *Shell, e paramValue, v *vars.Variable) paramValue {
	switch {
	case e.from.sym == nil && len(e.list) > 0:
		e.list = append([]string{"set", "--"}, e.mapValues(sh.locale.QuoteAlways).list...)
		return e
	case v == nil:
		return paramValue{}
	case e.isList && v.Is(vars.AnyArray):
		// The result is three words: declare, its options, and the assignment.
		e.list = strings.SplitN(formatDeclaration(e.from.sym.Name, v, sh.locale), " ", 3)
		return e
	}
	s := e.from.sym.Name
	if e.set {
		s += "=" + sh.locale.QuoteAlways(e.str+strings.Join(e.list, ""))
	}
	if letters := v.Letters(); letters != "" {
		s = "declare -" + letters + " " + s
	} else if !e.set {
		s = ""
	}
	return paramValue{str: s, set: true}
}

// keysAndValues applies @k to an array, which gives each key and each value as a word, or if quoted is set @K, which
// gives them all in one string: 0 "a" 1 "b".
func keysAndValues(e paramValue, v *vars.Variable, quoted bool, locale text.Locale) paramValue {
	var words []string
	for i, k := range v.Keys() {
		if quoted {
			words = append(words, quoteKey(k, locale), locale.DoubleQuote(e.list[i]))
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
