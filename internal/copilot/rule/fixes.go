package rule

// When returns some fixes if a condition holds, and otherwise none.
func When(condition bool, lines Lines) Lines {
	if condition {
		return lines
	}
	return nil
}

// Either returns one of two words.
func Either(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}

// Flag returns a rule's Fix that inserts options after the subcommand, unless the first is already there.
// With "-u" it turns `git stash` into `git stash -u`.
func Flag(options ...string) func(Failure) Lines {
	return func(f Failure) Lines {
		if f.Has(options[0]) {
			return nil
		}
		return f.Flagging(options...)
	}
}

// Option returns a rule's Fix that inserts options after the program's name, unless the first is already there.
// With "-r" it turns `cp src dst` into `cp -r src dst`.
func Option(options ...string) func(Failure) Lines {
	return func(f Failure) Lines {
		if f.Has(options[0]) {
			return nil
		}
		return f.Inserting(1, options...)
	}
}

// First returns a rule's Fix that runs the same program with other arguments before the step.
// With "fetch" it turns `git checkout cart` into `git fetch && git checkout cart`.
func First(args ...string) func(Failure) Lines {
	return func(f Failure) Lines {
		return f.After(append([]string{f.Args[0]}, args...)...)
	}
}

// Elsewhere returns a rule's Fix that runs the step in a directory nearby that holds one of some files.
// With "Makefile" it may turn `make` into `cd src && make`.
func Elsewhere(names ...string) func(Failure) Lines {
	return func(f Failure) Lines {
		return f.Inside(f.Dir.Nearby(names...))
	}
}
