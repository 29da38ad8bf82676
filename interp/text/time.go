package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Strftime formats a time as C's strftime does in the C locale.
func Strftime(format string, t time.Time) string {
	var b strings.Builder
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i+1 == len(format) {
			b.WriteByte(format[i])
			continue
		}
		i++
		var flag byte
		if strings.IndexByte("-_0^EO", format[i]) >= 0 && i+1 < len(format) {
			flag = format[i]
			i++
		}
		width := 0
		for isDigit(format[i]) && i+1 < len(format) && width < maxTimeWidth {
			width = width*10 + int(format[i]-'0')
			i++
		}
		field := applyFlag(timeField(format[i], t), flag)
		b.WriteString(padToWidth(field, width, flag))
	}
	return b.String()
}

// maxTimeWidth is the width, as in %10d, after which no more of its digits are read.
const maxTimeWidth = 1000

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// padToWidth pads a field to a width: a number with zeros, and anything else with spaces.
func padToWidth(field string, width int, flag byte) string {
	padding := " "
	if flag != '_' && flag != '-' && strings.Trim(field, "0123456789") == "" {
		padding = "0"
	}
	return strings.Repeat(padding, max(width-len(field), 0)) + field
}

// applyFlag applies GNU's flags for padding and case.
func applyFlag(field string, flag byte) string {
	// The last character is never padding, so that 00 becomes 0.
	last := max(len(field)-1, 0)
	bare := strings.TrimLeft(field[:last], "0 ") + field[last:]
	switch flag {
	case '-':
		return bare
	case '_':
		return strings.Repeat(" ", len(field)-len(bare)) + bare
	case '0':
		return strings.Repeat("0", len(field)-len(bare)) + bare
	case '^':
		return strings.ToUpper(field)
	}
	return field
}

// timeField returns the value of one verb, such as the Y of %Y. An unknown verb stands for itself.
func timeField(verb byte, t time.Time) string {
	layouts := [...]string{
		'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': "Mon Jan _2 15:04:05 2006",
		'd': "02", 'D': "01/02/06", 'x': "01/02/06", 'e': "_2", 'F': "2006-01-02", 'H': "15", 'I': "03", 'j': "002",
		'm': "01", 'M': "04", 'p': "PM", 'P': "pm", 'r': "03:04:05 PM", 'R': "15:04", 'S': "05", 'T': "15:04:05",
		'X': "15:04:05", 'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "MST", 'n': "\n", 't': "\t", '%': "%",
	}
	if int(verb) < len(layouts) && layouts[verb] != "" {
		return t.Format(layouts[verb])
	}
	year, week := t.ISOWeek()
	fromSunday := int(t.Weekday())
	fromMonday := (fromSunday + 6) % 7
	switch verb {
	case 'C':
		return fmt.Sprintf("%02d", t.Year()/100)
	case 'k':
		return fmt.Sprintf("%2d", t.Hour())
	case 'l':
		return fmt.Sprintf("%2s", t.Format("3"))
	case 's':
		return strconv.FormatInt(t.Unix(), 10)
	case 'u':
		return strconv.Itoa(fromMonday + 1)
	case 'w':
		return strconv.Itoa(fromSunday)
	case 'G':
		return strconv.Itoa(year)
	case 'g':
		return fmt.Sprintf("%02d", year%100)
	case 'V':
		return fmt.Sprintf("%02d", week)
	case 'U':
		return fmt.Sprintf("%02d", (t.YearDay()+6-fromSunday)/7)
	case 'W':
		return fmt.Sprintf("%02d", (t.YearDay()+6-fromMonday)/7)
	}
	return string([]byte{'%', verb})
}

// Zone returns the zone that a value of $TZ stands for: a name, or a rule such as EST5EDT. Anything else is UTC.
func Zone(tz string) *time.Location {
	if zone, err := time.LoadLocation(strings.TrimPrefix(tz, ":")); err == nil {
		return zone
	}
	// Go only reads a rule as the footer of a zone file (RFC 8536). This one has a single type and no transition.
	block := "TZif2" + strings.Repeat("\x00", 34) + "\x01\x00\x00\x00\x04" + strings.Repeat("\x00", 6) + "UTC\x00"
	if zone, err := time.LoadLocationFromTZData(tz, []byte(block+block+"\n"+tz+"\n")); err == nil {
		return zone
	}
	return time.UTC
}
