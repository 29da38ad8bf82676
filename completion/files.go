package completion

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"copsh/interp"
	"copsh/interp/compspec"
	"copsh/interp/text"
)

// Files completes the word at the cursor as a path, whatever the command. It runs nothing.
func Files(sh *interp.Shell, line string, cursor int) Result {
	return locate(line, cursor).files(sh, false)
}

// root matches what a path may start with that the shell expands, and that a completion has to leave as it is.
var root = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(~[\w.-]*|\$\w+|\$\{\w+\})/`) })

func expandRoot(sh *interp.Shell, file string) string {
	if start := root().FindString(file); strings.HasPrefix(start, "$") {
		return sh.Get(strings.Trim(start, "${}/")) + file[len(start)-1:]
	}
	return sh.ExpandTilde(file)
}

// files tries the whole word, and then what follows each = or : in it, as in --output=file and PATH=a:b.
func (p place) files(sh *interp.Shell, directories bool) Result {
	kind := "file"
	if directories {
		kind = "directory"
	}
	for start := p.word; ; {
		word := compspec.Unquote(p.line[start:p.cursor])
		expanded := expandRoot(sh, word)
		found := compspec.Act(sh, kind, expanded)
		if dir, _ := path.Split(word); strings.Contains(word, "/") {
			for i, file := range found {
				found[i] = dir + path.Base(file)
			}
		}
		if path.Base(word) == ".." && !strings.HasSuffix(word, "/") {
			found = append(found, word)
		}
		next := strings.IndexAny(p.line[start:p.cursor], "=:")
		if len(found) > 0 || next < 0 || strings.ContainsAny(p.line[start:start+next], `'"\`) {
			return p.paths(sh, start, withoutHidden(found, word))
		}
		start += next + 1
	}
}

// withoutHidden leaves out the names that start with a dot, unless that was typed or there are no others.
func withoutHidden(found []string, word string) []string {
	hidden := func(file string) bool { return strings.HasPrefix(path.Base(file), ".") }
	if _, typed := path.Split(word); typed != "" || !slices.ContainsFunc(found, func(file string) bool { return !hidden(file) }) {
		return found
	}
	return slices.DeleteFunc(found, hidden)
}

// paths makes candidates of files, for the text from an offset to the cursor.
func (p place) paths(sh *interp.Shell, start int, files []string) Result {
	r := Result{Start: start}
	// A root stays outside the quoting only if it was typed so, and is not part of a file's name.
	typed := p.line[start:p.cursor]
	opening := typed[:len(typed)-len(strings.TrimPrefix(typed, `"`))]
	kept := root().FindString(typed[len(opening):])
	for _, file := range files {
		rest, rooted := strings.CutPrefix(file, kept)
		isDir := strings.HasSuffix(file, "/") || sh.IsDir(expandRoot(sh, file))
		display := path.Base(file)
		if isDir {
			rest, display = strings.TrimSuffix(rest, "/")+"/", display+"/"
		}
		c := p.quoted(rest, display)
		if rooted && opening != "" && p.quote == '"' && strings.HasPrefix(c.Text, opening) {
			c.Text = opening + kept + c.Text[1:]
		} else if rooted {
			c.Text = kept + c.Text
		}
		if isDir {
			c.Ending = ""
		}
		r.Candidates = append(r.Candidates, c)
	}
	return r
}

// quoted quotes a completion in the way that the word was begun.
func (p place) quoted(s, display string) Candidate {
	c := Candidate{Display: display, Ending: " "}
	switch {
	case !utf8.ValidString(s) || strings.ContainsFunc(s, unicode.IsControl):
		locale := text.Locale{UTF8: true}
		c.Text, c.Display = locale.Backslashes(s), locale.Backslashes(display)
	case p.quote == '\'':
		c.Text, c.Ending = "'"+strings.ReplaceAll(s, "'", `'\''`), "' "
	case p.quote == '"':
		// Between double quotes a backslash would stay in front of !.
		c.Text, c.Ending = `"`+strings.ReplaceAll(escape(s, "\"$\\`"), "!", `"\!"`), `" `
	default:
		c.Text = escape(s, " !\"#$&'()*;<>?[\\]`{|}~")
	}
	return c
}

func escape(s, special string) string {
	var out strings.Builder
	for _, r := range s {
		if strings.ContainsRune(special, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
