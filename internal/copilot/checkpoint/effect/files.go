package effect

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"copsh/internal/copilot/checkpoint"
)

func (r reader) isDir(operand string) bool {
	info, err := os.Stat(r.path(operand))
	return err == nil && info.IsDir()
}

func (r reader) remove(args []string) {
	o := parse(args, syntax{})
	r.add(checkpoint.Target{Removes: true, Recursive: o.has("-r", "-R", "--recursive")}, o.operands...)
}

// transfer is one file of a mv, a cp or an ln.
type transfer struct{ from, to string }

func parseTransfer(args []string) options {
	return parse(args, syntax{values: "tS", longValues: []string{"--target-directory", "--suffix", "--no-preserve"}})
}

// transfers returns where each source goes. With ontoLast, the last operand is replaced even if it is a folder.
func (r reader) transfers(o options, ontoLast bool) (found []transfer) {
	sources := o.operands
	folder := o.value("-t", "--target-directory")
	if folder == "" {
		if len(sources) < 2 {
			return nil
		}
		folder = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
		if ontoLast || o.has("-T", "--no-target-directory") || !r.isDir(folder) {
			return []transfer{{from: sources[0], to: strings.TrimRight(folder, "/")}}
		}
	}
	for _, source := range sources {
		name := filepath.Base(source)
		if o.has("--parents") {
			name = source
		} else if name == ".." {
			name = "."
		}
		found = append(found, transfer{from: source, to: folder + "/" + name})
	}
	return found
}

// addDestination adds what a transfer replaces, and the backup that it makes of that.
func (r reader) addDestination(kind checkpoint.Target, to string, o options) {
	r.add(kind, to)
	if o.has("-b", "--backup", "-S", "--suffix") {
		r.add(checkpoint.Target{}, to+cmp.Or(o.value("-S", "--suffix"), "~"))
	}
}

func (r reader) move(args []string) {
	o := parseTransfer(args)
	transfers := r.transfers(o, false)
	// What is overwritten goes first, since only that is lost if the time runs out.
	for _, t := range transfers {
		r.addDestination(checkpoint.Target{Recursive: true}, t.to, o)
	}
	for _, t := range transfers {
		r.add(checkpoint.Target{Recursive: true, Removes: true, Moves: true}, t.from)
	}
}

func (r reader) copy(args []string) {
	o := parseTransfer(args)
	for _, t := range r.transfers(o, false) {
		// BSD's cp -R takes dir/ to mean what is in it.
		if runtime.GOOS == "darwin" && strings.HasSuffix(t.from, "/") && r.isDir(o.operands[len(o.operands)-1]) {
			t.to = o.operands[len(o.operands)-1] + "/"
		}
		r.addDestination(checkpoint.Target{Recursive: r.isDir(t.from), FollowsLinks: true}, t.to, o)
	}
}

func (r reader) link(args []string) {
	o := parseTransfer(args)
	if len(o.operands) == 1 && !o.has("-t", "--target-directory") {
		o.operands = append(o.operands, ".")
	}
	replacesLink := false
	if len(o.operands) > 0 && o.has("-n", "-h", "--no-dereference") {
		_, err := os.Readlink(r.path(o.operands[len(o.operands)-1]))
		replacesLink = err == nil
	}
	replaces := o.has("-f", "--force", "-i", "--interactive", "-b", "--backup")
	for _, t := range r.transfers(o, replacesLink) {
		r.addDestination(checkpoint.Target{OnlyCreates: !replaces}, t.to, o)
	}
}

func (r reader) sed(args []string) {
	s := syntax{values: "efl", attached: "i", longValues: []string{"--expression", "--file", "--line-length"}}
	// BSD's -i always has a value, which may be empty.
	if runtime.GOOS == "darwin" && filepath.Base(args[0]) == "sed" {
		s = syntax{values: "efiI"}
	}
	o := parse(args, s)
	if o.has("-i", "-I", "--in-place") {
		r.editInPlace(o, o.has("-e", "-f", "--expression", "--file"), o.value("-i", "-I", "--in-place"))
	}
}

func (r reader) perl(args []string) {
	o := parse(args, syntax{values: "eEI", attached: "iMmFxCdD"})
	if o.has("-i") {
		r.editInPlace(o, o.has("-e", "-E"), o.value("-i"))
	}
}

// editInPlace adds the files of sed -i, and their backups. The first operand is the script, unless an option has that.
func (r reader) editInPlace(o options, hasScript bool, suffix string) {
	files := o.operands
	if !hasScript && len(files) > 0 {
		files = files[1:]
	}
	for _, file := range files {
		r.add(checkpoint.Target{FollowsLinks: true}, file)
		switch {
		case strings.Contains(suffix, "*"):
			r.add(checkpoint.Target{}, strings.ReplaceAll(suffix, "*", file))
		case suffix != "":
			r.add(checkpoint.Target{}, file+suffix)
		}
	}
}

// overwrite reads tee, truncate and dd, which write into files where they are.
func (r reader) overwrite(args []string) {
	kind := checkpoint.Target{FollowsLinks: true}
	o := parse(args, syntax{values: "sr", longValues: []string{"--size", "--reference"}})
	if filepath.Base(args[0]) != "dd" {
		kind.OnlyCreates = o.has("-a", "--append")
		r.add(kind, o.operands...)
		return
	}
	for _, operand := range o.operands {
		if path, ok := strings.CutPrefix(operand, "of="); ok {
			r.add(kind, path)
		}
	}
}

func (r reader) shred(args []string) {
	o := parse(args, syntax{values: "ns", longValues: []string{"--iterations", "--size", "--random-source"}})
	if o.has("--help", "--version") {
		return
	}
	for _, operand := range o.operands {
		if r.canFind(operand) {
			r.found.Shreds = append(r.found.Shreds, r.path(operand))
		}
	}
}

// find covers the folders that find starts from if it deletes, or runs a command that loses files.
func (r reader) find(args []string) {
	rest := args[1:]
	followsStarts := false
	for len(rest) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E", "-x", "-s", "--"}, rest[0]) {
		followsStarts = followsStarts || rest[0] == "-H" || rest[0] == "-L"
		rest = rest[1:]
	}
	var starts []string
	for len(rest) > 0 && !strings.HasPrefix(rest[0], "-") && rest[0] != "(" && rest[0] != "!" {
		starts = append(starts, rest[0])
		rest = rest[1:]
	}
	if len(starts) == 0 {
		starts = []string{"."}
	}

	removes, writes, picksByName := false, false, false
	for i, arg := range rest {
		switch arg {
		case "-delete":
			removes = true
		case "-atime", "-amin", "-anewer":
			// On macOS, to read the files would change which of them find picks.
			if runtime.GOOS == "darwin" {
				return
			}
		case "-name", "-iname", "-path", "-ipath", "-regex", "-iregex":
			picksByName = true
		case "-exec", "-execdir", "-ok", "-okdir":
			command := rest[i+1:]
			isEnd := func(word string) bool { return word == ";" || word == "+" }
			if end := slices.IndexFunc(command, isEnd); end >= 0 {
				command = command[:end]
			}
			for _, target := range r.withUnseenFiles(command) {
				removes = removes || target.Removes
				writes = writes || !target.Removes && !target.OnlyCreates
			}
		}
	}
	if removes || writes {
		// With no test of the name it may well remove .git too, so the folder counts as removed.
		kind := checkpoint.Target{Recursive: true, FollowsLinks: followsStarts, Removes: !writes && !picksByName}
		r.add(kind, starts...)
	}
	if writes {
		r.add(checkpoint.Target{WholeTree: true, Recursive: true}, ".")
	}
}
