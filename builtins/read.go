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

// lineReader reads what one call of read takes.
type lineReader struct {
	sh        *interp.Shell
	in        *interp.Input
	delimiter byte
	raw       bool
	limit     int  // in characters; negative for none
	exact     bool // the delimiter does not end the input
}

func delimiterOf(flags interp.Flags) byte {
	if flags.Has('d') {
		return (flags.Value('d') + "\x00")[0]
	}
	return '\n'
}

// inputOf returns the input that -u names, and its number. It reports a bad one, and then returns nil.
func inputOf(sh *interp.Shell, name string, flags interp.Flags) (*interp.Input, int) {
	fd, ok := numberFlag(sh, name, flags, 'u', "file descriptor specification", 0)
	if !ok {
		return nil, 0
	}
	in := sh.Input(fd)
	if in.Fd() < 0 && flags.Has('u') {
		sh.Errorf("%s: %d: invalid file descriptor: Bad file descriptor", name, fd)
		return nil, 0
	}
	return in, fd
}

// parseSeconds reads a timeout, which is digits with at most one point.
func parseSeconds(s string) (float64, bool) {
	s = strings.TrimPrefix(s, "+")
	seconds, err := strconv.ParseFloat("0"+s, 64)
	return seconds, err == nil && strings.Trim(s, "0123456789.") == "" && !strings.ContainsAny(s, "eE_")
}

func isTimeout(s string) bool {
	if s == "" {
		return false
	}
	seconds, valid := parseSeconds(s)
	return valid && seconds > 0
}

func read(sh *interp.Shell, args []string) int {
	flags, names, ok := sh.Flags(args, "a:d:ei:n:N:p:rst:u:")
	if !ok {
		return misuse
	}
	in, fd := inputOf(sh, "read", flags)
	r := lineReader{sh, in, delimiterOf(flags), flags.Has('r'), -1, flags.Has('N')}
	if letter := flags.Last("nN"); letter != 0 {
		r.limit, ok = numberFlag(sh, "read", flags, letter, "number", -1)
	}
	if !ok || r.in == nil {
		return 1
	}
	if usual := sh.Get("TMOUT"); isTimeout(usual) && !flags.Has('t') {
		flags = append(flags, interp.Flag{Letter: 't', Value: usual})
	}
	if flags.Has('t') {
		switch seconds, valid := parseSeconds(flags.Value('t')); {
		case !valid:
			return sh.Errorf("read: %s: invalid timeout specification", flags.Value('t'))
		case seconds > 0:
			r.in.Deadline = time.Now().Add(time.Duration(min(seconds, 1e9) * float64(time.Second)))
		case r.in.Ready():
			return 0
		default:
			return 1
		}
	}
	if len(names) > 0 && !sh.IsReference(names[0]) {
		return sh.InvalidName(names[0])
	}
	line, err := r.prompted(flags)
	status := 0
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		status = 128 + int(syscall.SIGALRM)
	case errors.Is(err, io.EOF):
		status = 1
	case errors.Is(err, syscall.EINTR):
		return 128 + int(syscall.SIGINT)
	case err != nil:
		return sh.Errorf("read: read error: %d: %s", fd, interp.ErrorText(err))
	}
	if !r.assign(line, names, flags) {
		return 1
	}
	return status
}

// read returns the input, still with the backslashes that escape a character.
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

func (r *lineReader) readLine() (line []byte, err error) {
	for line = make([]byte, 0, 128); ; {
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
		if backslashes := len(piece) - len(bytes.TrimRight(piece, `\`)); backslashes%2 == 0 {
			return line, err
		}
		if err != nil || r.delimiter == '\n' {
			line = line[:len(line)-1]
		} else {
			line = append(line, r.delimiter)
		}
		if err != nil {
			return line, err
		}
	}
}

func (r *lineReader) readCharacters() (line []byte, err error) {
	escaped := false
	for count := 0; count < r.limit; {
		var c []byte
		for len(c) == 0 || r.sh.Locale().UTF8 && !utf8.FullRune(c) {
			var b [1]byte
			if _, err := r.in.Read(b[:]); err != nil {
				return append(line, c...), err
			}
			c = append(c, b[0])
		}
		switch {
		case escaped && c[0] == '\n':
		case escaped:
			line, count = append(append(line, '\\'), c...), count+1
		case c[0] == r.delimiter && !r.exact:
			return line, nil
		case c[0] != 0 && (c[0] != '\\' || r.raw):
			line, count = append(line, c...), count+1
		}
		escaped = !escaped && !r.raw && c[0] == '\\'
	}
	return line, nil
}

func (r *lineReader) assign(line string, names []string, flags interp.Flags) bool {
	s := splitter{r.sh, line, r.raw}
	if flags.Has('a') {
		if r.exact && line != "" {
			return r.sh.SetArray(flags.Value('a'), []string{s.unescape(line)})
		}
		var fields []string
		for s.skipBlanks(); s.rest != ""; {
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
			value, s.rest = s.unescape(s.rest), ""
		case i < len(names)-1:
			value = s.field()
		default:
			value = s.remainder()
		}
		if !r.sh.Set(name, value) {
			return false
		}
	}
	return true
}
