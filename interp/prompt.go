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

// maxPrompts bounds the nesting of ${name@P}. It is far below maxDepth: a prompt survives the errors that arithmetic
// gives near that, so one that names itself twice would go on to try every branch.
const maxPrompts = 100

// ExpandPrompt expands a prompt such as $PS1. With a line editor, \[ and \] become the bytes 1 and 2.
func (sh *Shell) ExpandPrompt(prompt string) string {
	defer func() { sh.prompts-- }()
	sh.prompts++
	if sh.prompts > maxPrompts {
		sh.overflow(maxPrompts)
	}
	expands := sh.opts[optPromptvars] || sh.opts[optPosix]
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(prompt, `\`)
		if sh.opts[optPosix] {
			out.WriteString(strings.NewReplacer("!!", "!", "!", strconv.Itoa(sh.historyNumber())).Replace(before))
		} else {
			out.WriteString(before)
		}
		if !found || rest == "" {
			out.WriteString(prompt[len(before):])
			break
		}
		value, size, isData := sh.promptEscape(rest)
		if isData && expands {
			// A directory named $(cmd) must not run.
			value = strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`", `"`, `\"`).Replace(value)
		}
		out.WriteString(value)
		prompt = rest[size:]
	}
	prompt = out.String()
	if expands {
		status := sh.status
		sh.Attempt(func() { prompt = sh.Expand(prompt) })
		sh.status = status
	}
	return prompt
}

func (sh *Shell) editsLines() bool { return sh.opts[optEmacs] || sh.opts[optVi] }

var promptTimes = map[byte]string{'d': "%a %b %d", 't': "%H:%M:%S", 'T': "%I:%M:%S", '@': "%I:%M %p", 'A': "%H:%M"}

// promptEscape decodes the escape that s starts with, after its backslash.
func (sh *Shell) promptEscape(s string) (value string, size int, isData bool) {
	c := s[0]
	if n, err := strconv.ParseUint(s[:min(len(s), 3)], 8, 16); err == nil {
		return strings.TrimPrefix(string([]byte{byte(n)}), "\x00"), min(len(s), 3), false
	}
	if format, ok := strings.CutPrefix(s, "D{"); ok {
		format, _, _ = strings.Cut(format, "}")
		return text.Strftime(cmp.Or(format, "%X"), sh.LocalTime(time.Now())), min(len(format)+3, len(s)), true
	}
	if format, ok := promptTimes[c]; ok {
		return text.Strftime(format, sh.LocalTime(time.Now())), 1, true
	}
	if c == 'n' && sh.editsLines() {
		return "\r\n", 1, false
	}
	if i := strings.IndexByte(`aenr\`, c); i >= 0 {
		return "\a\x1b\n\r\\"[i : i+1], 1, false
	}
	if i := strings.IndexByte("[]", c); i >= 0 {
		if sh.editsLines() {
			value = "\x01\x02"[i : i+1]
		}
		return value, 1, false
	}
	value, ok := sh.promptFact(c)
	if !ok {
		return `\` + s[:1], 1, false
	}
	return sh.locale.Map(value, func(r rune) rune {
		if r < ' ' || r == 0x7f {
			return '?'
		}
		return r
	}), 1, true
}

func (sh *Shell) promptFact(c byte) (string, bool) {
	switch c {
	case 'h', 'H':
		host, _ := os.Hostname()
		if c == 'h' {
			host, _, _ = strings.Cut(host, ".")
		}
		return host, true
	case 'u':
		if u, err := user.Current(); err == nil {
			return u.Username, true
		}
		return sh.Get("USER"), true
	case 'w':
		return sh.trimmedDirectory(), true
	case 'W':
		return path.Base(sh.AbbreviateHome(sh.Get("PWD"))), true
	case 's':
		return path.Base(sh.name), true
	case 'v':
		return BashVersion[:len("5.2")], true
	case 'V':
		return BashVersion[:strings.IndexByte(BashVersion, '(')], true
	case 'j':
		return strconv.Itoa(len(sh.Jobs())), true
	case 'l':
		name := sh.file(0).Name()
		if !sh.UnaryTest('t', "0") || name == "" {
			name = "tty"
		}
		return path.Base(name), true
	case '!':
		return strconv.Itoa(sh.historyNumber()), true
	case '#':
		if sh.interactive {
			return strconv.Itoa(sh.typedLines + 1), true
		}
		return strconv.Itoa(sh.line), true
	case '$':
		return "$#"[failure(os.Geteuid() == 0):][:1], true
	}
	return "", false
}

func (sh *Shell) trimmedDirectory() string {
	dir := sh.AbbreviateHome(sh.Get("PWD"))
	keep, _ := strconv.Atoi(sh.Get("PROMPT_DIRTRIM"))
	parts := strings.Split(dir, "/")
	if keep <= 0 || len(parts)-1 <= keep {
		return dir
	}
	return strings.TrimPrefix(parts[0]+"/.../", "/") + strings.Join(parts[len(parts)-keep:], "/")
}

// LocalTime puts a time in the zone that an exported $TZ names.
func (sh *Shell) LocalTime(t time.Time) time.Time {
	if sym := vars.Intern("TZ"); sh.vars.Get(sym).Is(vars.Export) {
		return t.In(text.Zone(sh.value(sym)))
	}
	return t
}
