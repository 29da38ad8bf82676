package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/text"
	"copsh/interp/vars"
	"copsh/interp/vars/array"
)

// arrayLiteral is the list of a compound assignment, as in a=(one two [5]=six).
type arrayLiteral struct {
	source string
	items  []arrayItem
}

// arrayItem is one word of an arrayLiteral, before it is expanded.
type arrayItem struct {
	key       *word // nil unless it is [key]=value
	value     *word
	appending bool   // it is [key]+=value
	source    string // for error messages
	// hasBraces is set if the value after a key has a brace expansion. In an indexed array the key then loses its
	// meaning: a=([2]={x,y}) holds the two strings "[2]=x" and "[2]=y".
	hasBraces bool
}

// element is an expanded word of a compound assignment.
type element struct {
	key, value       string
	keyed, appending bool
	source           string
}

func (c compiler) arrayLiteral(a *syntax.ArrayExpr) *arrayLiteral {
	l := &arrayLiteral{source: c.unit.SourceOf(a)}
	line := c.unit.LineOf(a.Pos())
	for _, e := range a.Elems {
		l.items = c.appendArrayItems(l.items, e, line)
	}
	return l
}

// appendArrayItems compiles what the parser took for one element, which may turn out to be two.
func (c compiler) appendArrayItems(items []arrayItem, e *syntax.ArrayElem, line int) []arrayItem {
	if e.Index != nil {
		key, end := c.unit.Subscript(e.Index)
		keyed := keyedSyntax{key: key, appending: strings.HasPrefix(c.unit.Text[end:], "+=")}
		if e.Value == nil {
			return append(items, c.keyedItem(keyed, line))
		}
		gap := c.unit.Between(end, int(e.Value.Pos().Offset()))
		if !strings.ContainsAny(gap, " \t\n") {
			keyed.value = e.Value
			keyed.valueSource = c.unit.SourceOf(e.Value)
			return append(items, c.keyedItem(keyed, line))
		}
		// In ([key]= word) the parser takes the word for the value. To bash the value is empty, and the word is the
		// next element.
		items = append(items, c.keyedItem(keyed, line))
	}
	source := c.unit.SourceOf(e.Value)
	if keyed, ok := cutMaskedKey(e.Value, source); ok {
		return append(items, c.keyedItem(keyed, line))
	}
	return append(items, arrayItem{value: withoutTildes(c.argument(e.Value), 1), source: source})
}

// keyedSyntax is [key]=value, taken apart and not yet compiled.
type keyedSyntax struct {
	key         string
	appending   bool
	value       *syntax.Word // nil if it is empty
	valueSource string
}

// cutMaskedKey takes apart a [key]=value that reached the parser as an ordinary word, because package parse had to
// hide its key from it.
func cutMaskedKey(w *syntax.Word, source string) (keyedSyntax, bool) {
	lit, ok := w.Parts[0].(*syntax.Lit)
	if !ok {
		return keyedSyntax{}, false
	}
	key, rest, ok := parse.CutKey(lit.Value)
	rest, appending := strings.CutPrefix(rest, "+")
	valueStart, assigns := strings.CutPrefix(rest, "=")
	if !ok || !assigns {
		return keyedSyntax{}, false
	}
	keyed := keyedSyntax{key: key, appending: appending}
	keyed.value = &syntax.Word{Parts: append([]syntax.WordPart{&syntax.Lit{Value: valueStart}}, w.Parts[1:]...)}
	if len(key) < len(source) {
		_, keyed.valueSource, _ = strings.Cut(source[len(key):], "=")
	}
	return keyed, true
}

func (c compiler) keyedItem(k keyedSyntax, line int) arrayItem {
	item := arrayItem{
		key:       withoutTildes(compileText(parse.Operand, k.key, line, 0), 0),
		appending: k.appending,
		source:    "[" + k.key + "]" + assignOperator(k.appending) + k.valueSource,
		hasBraces: k.value != nil && c.braces(k.value) != nil,
	}
	if item.hasBraces {
		item.value = c.argument(k.value)
	} else {
		item.value = c.assignedValue(k.value)
	}
	return item
}

func assignOperator(appending bool) string {
	if appending {
		return "+="
	}
	return "="
}

// expand returns the elements of the list. For an indexed array, a word without a key is split and globbed like an
// argument. For an associative array, each word gives exactly one element.
func (l *arrayLiteral) expand(sh *Shell, assoc bool) []element {
	elements := make([]element, 0, len(l.items))
	var fields []string
	for _, item := range l.items {
		switch {
		case assoc:
			elements = append(elements, item.element(sh, withoutTildes(item.value, 0)))
		case item.key != nil && !item.hasBraces:
			elements = append(elements, item.element(sh, item.value))
		default:
			prefix := ""
			if item.key != nil {
				prefix = "[" + item.key.text(sh) + "]" + assignOperator(item.appending)
			}
			fields = item.value.fields(sh, fields[:0])
			for _, field := range fields {
				elements = append(elements, element{value: prefix + field})
			}
		}
	}
	return elements
}

// element expands an item into one element, without splitting.
func (item arrayItem) element(sh *Shell, value *word) element {
	e := element{keyed: item.key != nil, appending: item.appending, source: item.source}
	if e.keyed {
		e.key = item.key.text(sh)
	}
	e.value = value.text(sh)
	return e
}

// word returns the element as one word, with its key and its value each passed through quote.
func (e element) word(quote func(string) string) string {
	if !e.keyed {
		return quote(e.value)
	}
	return "[" + quote(e.key) + "]" + assignOperator(e.appending) + quote(e.value)
}

// String returns the element without any quoting, for messages.
func (e element) String() string { return e.word(func(s string) string { return s }) }

// quotedList returns elements as set -x shows them for declare.
func quotedList(elements []element) string {
	words := make([]string, len(elements))
	for i, e := range elements {
		words[i] = e.word(text.SingleQuote)
	}
	return "(" + strings.Join(words, " ") + ")"
}

// storeList makes a compound assignment: name=(elements), or name+=(elements) if appending.
// It reports what goes wrong, and then returns false.
func (sh *Shell) storeList(ref varRef, elements []element, appending bool) bool {
	if ref.index != nil {
		sh.Errorf("%s: cannot assign list to array member", ref)
		return false
	}
	ref, ok := sh.assignmentTarget(ref)
	if !ok {
		return false
	}
	if ref.index != nil {
		sh.ReportInvalidName(ref.String())
		return false
	}
	v := sh.writableVar(ref)
	before := v.Dict
	sh.dropNameref(ref, v)
	v.MakeArray(vars.Indexed)
	if !appending {
		v.ClearArray()
	}
	v.Holds = vars.HoldsArray
	sh.varChanged(ref.sym, v)
	if v.Is(vars.Assoc) {
		sh.storePairs(ref, elements, before)
	} else {
		sh.storeIndexed(ref, elements, v.List.End())
	}
	return true
}

// dropNameref turns a nameref that is about to become an array into an empty variable, with bash's warning.
func (sh *Shell) dropNameref(ref varRef, v *vars.Variable) {
	if v.Is(vars.Nameref) {
		sh.Errorf("warning: %s: removing nameref attribute", ref.sym.Name)
		v.Attr &^= vars.Nameref
		v.CopyValue(&vars.Variable{})
	}
}

// storeIndexed fills an indexed array, starting at the index next. A key moves that index, so a=([5]=x y) puts y at 6.
// An element with a bad subscript is reported and left out.
func (sh *Shell) storeIndexed(ref varRef, elements []element, next int64) {
	for _, e := range elements {
		if e.keyed {
			index, ok := e.index(sh, ref)
			if !ok {
				continue
			}
			next = index
		}
		sh.storeElement(ref, vars.Key{Index: next}, e.value, e.appending)
		next++
	}
}

// index evaluates the element's key as an index of the array at ref. It reports a bad one, and then returns false.
func (e element) index(sh *Shell, ref varRef) (int64, bool) {
	switch e.key {
	case "":
		sh.reportBadSubscript(e.String())
		return 0, false
	case "@", "*":
		sh.Errorf("%s: cannot assign to non-numeric index", e)
		return 0, false
	}
	index, ok := sh.absoluteIndex(ref, sh.mustEvaluate(e.key))
	if !ok {
		sh.reportBadSubscript(e.String())
	}
	return index, ok
}

// storePairs fills an associative array. The first word decides between the forms m=([k]=v ...) and m=(k v ...).
// As in bash, [key]+=value appends to what the array held before the whole assignment.
func (sh *Shell) storePairs(ref varRef, elements []element, before *array.Assoc) {
	alternating := len(elements) > 0 && !elements[0].keyed
	for i := 0; i < len(elements); i++ {
		e := elements[i]
		if alternating {
			e = element{key: e.String(), keyed: true, source: e.source}
			i++
			if i < len(elements) {
				e.value = elements[i].String()
			}
		}
		switch {
		case !e.keyed:
			sh.Errorf("%s: %s: must use subscript when assigning associative array", ref.sym.Name, e.source)
		case e.key == "":
			sh.reportBadSubscript(e.source)
		default:
			old, _ := before.Get(e.key)
			value := sh.applyAttributes(sh.storedVar(ref).Attr, old, e.value, e.appending)
			sh.storeElement(ref, vars.Key{Name: e.key}, value, false)
		}
	}
}
