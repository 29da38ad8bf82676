package interp

import (
	"cmp"
	"os"
	"os/user"
	"path"
	"strconv"
	"strings"
	"time"

	"copsh/interp/text"
	"copsh/interp/vars"
)

// maxPromptDepth bounds the nesting of ${name@P}. It is far below maxDepth, because a prompt survives the errors
// that arithmetic gives near that limit: one that names itself twice would go on to try every branch.
const maxPromptDepth = 100

// The line editor is told with these bytes, which \[ and \] give, what takes up no room on the screen.
const (
	startInvisible = "\x01"
	endInvisible   = "\x02"
)

// ExpandPrompt expands a prompt such as $PS1: first its backslash escapes, and then, unless promptvars is off, its
// variables and substitutions. With a line editor, \[ and \] become the bytes 1 and 2.
func (sh *Shell) ExpandPrompt(prompt string) string {
	sh.promptDepth++
	defer func() { sh.promptDepth-- }()
	if sh.promptDepth > maxPromptDepth {
		sh.abortTooDeep(maxPromptDepth)
	}
	expands := sh.opts[optPromptvars] || sh.opts[optPosix]
	prompt = decodePrompt(sh, prompt, expands)
	if expands {
		status := sh.status
		sh.Attempt(func() { prompt = sh.Expand(prompt) })
		sh.status = status
	}
	return prompt
}

// decodePrompt replaces the backslash escapes of a prompt. If the result is going to be expanded, the data that they
// give is quoted, so that a directory named $(cmd) does not run cmd.
func decodePrompt(sh *Shell, prompt string, quoteData bool) string {
	var out strings.Builder
	for {
		before, escape, found := strings.Cut(prompt, `\`)
		if sh.opts[optPosix] {
			// In POSIX mode ! is the history number, and !! is an exclamation mark.
			before = strings.NewReplacer("!!", "!", "!", strconv.Itoa(sh.historyNumber())).Replace(before)
		}
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if escape == "" {
			return out.String() + `\`
		}
		value, size, isData := promptEscape(sh, escape)
		if isData && quoteData {
			value = strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`", `"`, `\"`).Replace(value)
		}
		out.WriteString(value)
		prompt = escape[size:]
	}
}

// promptTimeFormats are the strftime formats of the escapes that show the date or the time.
var promptTimeFormats = map[byte]string{
	'd': "%a %b %d",
	't': "%H:%M:%S",
	'T': "%I:%M:%S",
	'@': "%I:%M %p",
	'A': "%H:%M",
}

// promptEscape decodes the escape that s starts with, after its backslash. size is how much of s that takes.
// isData is set for a value that does not come from the prompt's own text, such as the directory.
func promptEscape(sh *Shell, s string) (value string, size int, isData bool) {
	if value, size, ok := promptOctal(s); ok {
		return value, size, false
	}
	if rest, ok := strings.CutPrefix(s, "D{"); ok {
		format, after, _ := strings.Cut(rest, "}")
		return text.Strftime(cmp.Or(format, "%X"), sh.LocalTime(time.Now())), len(s) - len(after), true
	}
	letter := s[0]
	if format, ok := promptTimeFormats[letter]; ok {
		return text.Strftime(format, sh.LocalTime(time.Now())), 1, true
	}
	hasEditor := sh.opts[optEmacs] || sh.opts[optVi]
	if value, ok := promptControl(letter, hasEditor); ok {
		return value, 1, false
	}
	if value, ok := promptData(sh, letter); ok {
		return sh.locale.Map(value, hideControl), 1, true
	}
	return `\` + s[:1], 1, false
}

// promptOctal decodes an escape such as \033. It has three digits, or fewer at the end of the prompt.
func promptOctal(s string) (value string, size int, ok bool) {
	size = min(len(s), len("033"))
	n, err := strconv.ParseUint(s[:size], 8, 16)
	if err != nil {
		return "", 0, false
	}
	if byte(n) == 0 {
		return "", size, true
	}
	return string([]byte{byte(n)}), size, true
}

// promptControl decodes the escapes that stand for a fixed character.
func promptControl(letter byte, hasEditor bool) (string, bool) {
	switch letter {
	case 'a':
		return "\a", true
	case 'e':
		return "\x1b", true
	case 'r':
		return "\r", true
	case '\\':
		return `\`, true
	case 'n':
		if hasEditor {
			return "\r\n", true
		}
		return "\n", true
	case '[':
		if hasEditor {
			return startInvisible, true
		}
		return "", true
	case ']':
		if hasEditor {
			return endInvisible, true
		}
		return "", true
	}
	return "", false
}

// hideControl keeps a control character, in the name of a directory for example, from reaching the terminal.
func hideControl(r rune) rune {
	if r < ' ' || r == '\x7f' {
		return '?'
	}
	return r
}

// promptData decodes the escapes that show something about the shell or the machine, such as \u and \w.
func promptData(sh *Shell, letter byte) (string, bool) {
	switch letter {
	case 'H':
		host, _ := os.Hostname()
		return host, true
	case 'h':
		host, _ := os.Hostname()
		short, _, _ := strings.Cut(host, ".")
		return short, true
	case 'u':
		if u, err := user.Current(); err == nil {
			return u.Username, true
		}
		return sh.Get("USER"), true
	case 'w':
		return promptDirectory(sh), true
	case 'W':
		return path.Base(sh.AbbreviateHome(sh.Get("PWD"))), true
	case 's':
		return path.Base(sh.name), true
	case 'v':
		return BashVersion[:len("5.2")], true
	case 'V':
		version, _, _ := strings.Cut(BashVersion, "(")
		return version, true
	case 'j':
		return strconv.Itoa(len(sh.Jobs())), true
	case 'l':
		return promptTerminal(sh), true
	case '!':
		return strconv.Itoa(sh.historyNumber()), true
	case '#':
		if sh.interactive {
			return strconv.Itoa(sh.typedLineCount + 1), true
		}
		return strconv.Itoa(sh.line), true
	case '$':
		if os.Geteuid() == 0 {
			return "#", true
		}
		return "$", true
	}
	return "", false
}

// promptTerminal returns the value of \l: the last part of the terminal's name, such as 3 for /dev/pts/3.
func promptTerminal(sh *Shell) string {
	name := sh.file(0).Name()
	if !sh.UnaryTest('t', "0") || name == "" {
		return "tty"
	}
	return path.Base(name)
}

// promptDirectory returns the value of \w. With PROMPT_DIRTRIM=2, ~/a/b/c becomes ~/.../b/c, and /a/b/c .../b/c.
func promptDirectory(sh *Shell) string {
	dir := sh.AbbreviateHome(sh.Get("PWD"))
	keep, _ := strconv.Atoi(sh.Get("PROMPT_DIRTRIM"))
	parts := strings.Split(dir, "/")
	if keep <= 0 || len(parts)-1 <= keep {
		return dir
	}
	trimmed := ".../" + strings.Join(parts[len(parts)-keep:], "/")
	if parts[0] == "" {
		return trimmed
	}
	return parts[0] + "/" + trimmed
}

// LocalTime puts a time in the zone that $TZ names. As in bash, $TZ only counts if it is exported.
func (sh *Shell) LocalTime(t time.Time) time.Time {
	sym := vars.Intern("TZ")
	if !sh.vars.Get(sym).Is(vars.Export) {
		return t
	}
	return t.In(text.Zone(sh.valueOf(sym)))
}
