package cmdline

// Choice is a word that may come next in a command.
type Choice struct {
	// Word is not quoted. One that ends in / or = or : is left open, with no space after it.
	Word        string
	Description string
}

// Choices is what a source of completions knows of one place in a command.
type Choices struct {
	// List is in the order in which it is to be shown. It need not be narrowed to what has been typed.
	List []Choice
	// OrFiles is set if the name of a file fits there too.
	OrFiles bool
	// IsLastResort is set if the list has only the usual words. A manual page or a completion file knows better.
	IsLastResort bool
}
