package interp

import "strings"

// toggleWordBreak adds a character to the start of $COMP_WORDBREAKS or takes it out, unless that has been unset.
func (sh *Shell) toggleWordBreak(character string, on bool) {
	const name = "COMP_WORDBREAKS"
	breaks, isSet := sh.Lookup(name)
	if !isSet || sh.IsReadonly(name) {
		return
	}
	breaks = strings.ReplaceAll(breaks, character, "")
	if on {
		breaks = character + breaks
	}
	sh.Set(name, breaks)
}
