package editor

// suggestion returns the earlier line whose rest is shown after the cursor, or "".
func (e *editor) suggestion() string {
	if !e.canSuggest() {
		return ""
	}
	suggestion := e.History.Suggest(string(e.runes()))
	// The library prints a suggestion as it is, so one with a control character cannot be shown.
	if string(runesOf(suggestion)) != suggestion {
		return ""
	}
	return suggestion
}

func (e *editor) canSuggest() bool {
	// Without colours a suggestion would look as if it had been typed.
	if e.History == nil || !e.UI.Coloured() {
		return false
	}
	if e.length() == 0 || e.cursor() < e.length() {
		return false
	}
	// A waiting key, perhaps from a macro, must not accept a suggestion that nobody has seen.
	if e.UI.Keys.Pending() {
		return false
	}
	choosing := e.widget != nil || e.searchPrompt != "" || e.current == steppedInHistory
	return !choosing && !e.ending && !e.inViCommandMode()
}
