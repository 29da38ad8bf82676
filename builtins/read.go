package builtins

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"copsh/interp"
)

// read reads a line, splits it at $IFS, and assigns the fields to variables. At the end of the input and after a
// timeout it fails, but still assigns what it has read.
func read(sh *interp.Shell, args []string) int {
	flags, names, ok := sh.ParseFlags(args, "a:d:ei:n:N:p:rst:u:")
	if !ok {
		return statusUsage
	}
	in, fd := inputOf(sh, "read", flags)
	r := lineReader{
		sh:        sh,
		in:        in,
		delimiter: delimiterOf(flags),
		raw:       flags.Has('r'),
		limit:     -1,
		exact:     flags.Has('N'),
	}
	if letter := flags.Last("nN"); letter != 0 {
		r.limit, ok = parseCount(sh, "read", flags.Value(letter), "number")
	}
	if !ok || in == nil {
		return 1
	}
	// $TMOUT is the default for -t.
	if tmout := sh.Get("TMOUT"); isTimeout(tmout) && !flags.Has('t') {
		flags = append(flags, interp.Flag{Letter: 't', Value: tmout})
	}
	if flags.Has('t') {
		seconds, valid := parseSeconds(flags.Value('t'))
		if !valid {
			return sh.Errorf("read: %s: invalid timeout specification", flags.Value('t'))
		}
		if seconds == 0 {
			// -t 0 reads nothing, and only asks whether there is input.
			if in.Ready() {
				return 0
			}
			return 1
		}
		const maxSeconds = 1e9 // keeps a time.Duration from overflowing
		in.Deadline = time.Now().Add(time.Duration(min(seconds, maxSeconds) * float64(time.Second)))
	}
	if len(names) > 0 && !sh.IsReference(names[0]) {
		return sh.ReportInvalidName(names[0])
	}
	return r.readAndAssign(names, flags, fd)
}

// readAndAssign does the work of read once its options are checked, and returns its status. fd is for error messages.
func (r *lineReader) readAndAssign(names []string, flags interp.Flags, fd int) int {
	line, err := r.promptAndRead(flags)
	status := 0
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		status = signalStatusBase + int(syscall.SIGALRM)
	case errors.Is(err, io.EOF):
		status = 1
	case errors.Is(err, syscall.EINTR):
		return signalStatusBase + int(syscall.SIGINT)
	case err != nil:
		return r.sh.Errorf("read: read error: %d: %s", fd, interp.ErrorText(err))
	}
	ok := r.assign(line, names, flags)
	if !ok {
		return 1
	}
	return status
}

// delimiterOf returns the byte that ends a line for read and mapfile. An empty argument of -d means the null byte.
func delimiterOf(flags interp.Flags) byte {
	if flags.Has('d') {
		return firstByte(flags.Value('d'))
	}
	return '\n'
}

// inputOf returns the input that -u names, or else stdin, and its number. It reports a bad one, and then returns nil.
func inputOf(sh *interp.Shell, builtin string, flags interp.Flags) (in *interp.Input, fd int) {
	if !flags.Has('u') {
		return sh.Input(0), 0
	}
	fd, ok := parseCount(sh, builtin, flags.Value('u'), "file descriptor specification")
	if !ok {
		return nil, 0
	}
	in = sh.Input(fd)
	if in.Fd() < 0 {
		sh.Errorf("%s: %d: invalid file descriptor: Bad file descriptor", builtin, fd)
		return nil, 0
	}
	return in, fd
}

// parseSeconds reads a timeout, which is digits with at most one point. The empty string is 0.
func parseSeconds(s string) (float64, bool) {
	s = strings.TrimPrefix(s, "+")
	seconds, err := strconv.ParseFloat("0"+s, 64)
	// ParseFloat also accepts forms such as 1e3, which bash does not.
	isPlain := strings.Trim(s, decimalDigits+".") == ""
	return seconds, err == nil && isPlain
}

// isTimeout reports whether s is a number of seconds above 0.
func isTimeout(s string) bool {
	if s == "" {
		return false
	}
	seconds, valid := parseSeconds(s)
	return valid && seconds > 0
}

// lineReader reads what one call of read takes.
type lineReader struct {
	sh        *interp.Shell
	in        *interp.Input
	delimiter byte
	raw       bool // -r: a backslash escapes nothing
	limit     int  // -n or -N: how many characters to read at most; negative for no limit
	exact     bool // -N: the delimiter does not end the input, and the input is not split
}

// read returns the input without its null bytes. It still has the backslashes that escape a character.
func (r *lineReader) read() (string, error) {
	var line []byte
	var err error
	if r.limit >= 0 {
		line, err = r.readCharacters()
	} else {
		line, err = r.readLine()
	}
	if bytes.IndexByte(line, 0) >= 0 {
		line = bytes.ReplaceAll(line, []byte{0}, nil)
	}
	return string(line), err
}

// readLine reads up to the first delimiter that is not escaped. A backslash and a newline are dropped as a pair.
func (r *lineReader) readLine() (line []byte, err error) {
	const usualSize = 128
	line = make([]byte, 0, usualSize)
	for {
		start := len(line)
		line, err = r.in.ReadUntil(line, r.delimiter)
		if r.raw {
			return line, err
		}
		piece := line[start:]
		if r.delimiter != '\n' {
			piece = bytes.ReplaceAll(piece, []byte("\\\n"), nil)
			line = append(line[:start], piece...)
		}
		trailingBackslashes := len(piece) - len(bytes.TrimRight(piece, `\`))
		if trailingBackslashes%2 == 0 {
			return line, err
		}
		// The last backslash escapes the delimiter, or at the end of the input nothing.
		switch {
		case err != nil:
			return line[:len(line)-1], err
		case r.delimiter == '\n':
			line = line[:len(line)-1]
		default:
			line = append(line, r.delimiter)
		}
	}
}

// readCharacters is readLine with a limit. Null bytes and the backslashes that escape do not count towards it.
func (r *lineReader) readCharacters() (line []byte, err error) {
	escaped := false
	for count := 0; count < r.limit; {
		var buf [utf8.UTFMax]byte
		char, err := r.readCharacter(buf[:0])
		if err != nil {
			return append(line, char...), err
		}
		first := char[0]
		startsEscape := !escaped && !r.raw && first == '\\'
		switch {
		case escaped && first == '\n':
			// The line is continued.
		case escaped:
			line = append(line, '\\')
			line = append(line, char...)
			count++
		case first == r.delimiter && !r.exact:
			return line, nil
		case first != 0 && !startsEscape:
			line = append(line, char...)
			count++
		}
		escaped = startsEscape
	}
	return line, nil
}

// readCharacter appends the bytes of one character to char, which is empty. After an error, it returns those that it
// has.
func (r *lineReader) readCharacter(char []byte) ([]byte, error) {
	for {
		var b [1]byte
		if _, err := r.in.Read(b[:]); err != nil {
			return char, err
		}
		char = append(char, b[0])
		if !r.sh.Locale().UTF8 || utf8.FullRune(char) {
			return char, nil
		}
	}
}

// assign stores a line in the array of -a, in the named variables, or else whole in $REPLY. The last name gets all that
// is left. It reports what goes wrong, and then returns false.
func (r *lineReader) assign(line string, names []string, flags interp.Flags) bool {
	s := splitter{sh: r.sh, rest: line, raw: r.raw}
	if flags.Has('a') {
		if r.exact && line != "" {
			return r.sh.SetArray(flags.Value('a'), []string{s.unescape(line)})
		}
		var fields []string
		s.skipBlanks()
		for s.rest != "" {
			fields = append(fields, s.field())
		}
		return r.sh.SetArray(flags.Value('a'), fields)
	}
	if len(names) == 0 {
		return r.sh.Set("REPLY", s.unescape(line))
	}
	if !r.exact {
		s.skipBlanks()
	}
	for i, name := range names {
		var value string
		switch {
		case r.exact:
			value = s.unescape(s.rest)
			s.rest = ""
		case i < len(names)-1:
			value = s.field()
		default:
			value = s.remainder()
		}
		ok := r.sh.Set(name, value)
		if !ok {
			return false
		}
	}
	return true
}
