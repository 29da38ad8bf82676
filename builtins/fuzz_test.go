package builtins

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"copsh/interp"
	"copsh/interp/text"
)

// sprintf runs printf in a shell that has no descriptor, builtin or $PATH. All that printf ever expands is the
// subscript after -v, and here that is a fixed name, so no input can run a command or open a file.
func sprintf(utf8 bool, format string, args ...string) (string, int) {
	sh := new(interp.Shell)
	if utf8 {
		sh.Set("LC_ALL", "C.UTF-8")
	}
	status := printf(sh, append([]string{"printf", "-v", "out", "--", format}, args...))
	return sh.Get("out"), status
}

func FuzzPrintf(f *testing.F) {
	for _, format := range []string{
		`%s|%-5.2s|%c%%\n`, "%+05d %#x %#o %u %.0i", "%*.*f %#g %e %A", `%b\c%q %.2Q`, `\101\x4\u00e9\U7fffffff\"\`,
		"%(%F %-d %^a %)T", "%", "%z", "%(",
		"%9999999999s", "%.*s", "%'ld",
	} {
		f.Add(format, "-0x1f", `a\0101\c'é`, true)
		f.Add(format, "'é", "1.5e-3", false)
	}
	f.Fuzz(func(t *testing.T, format, a, b string, utf8 bool) {
		// Fields of many megabytes are allowed, and would take all of the fuzzer's time.
		wideArgument := hasWideNumber(a) || hasWideNumber(b) || strings.ContainsAny(a+b, "xX")
		if hasWideNumber(format) || strings.Contains(format, "*") && wideArgument {
			return
		}
		out, status := sprintf(utf8, format, a, b)
		if status > 1 || strings.Contains(out, "%!(") && !strings.Contains(format+a+b, "!") {
			t.Errorf("status %d, with %q", status, out)
		}
		if strings.Contains(a, "\x00") {
			return
		}
		escaped := strings.ReplaceAll(a, `\`, `\\`)
		for _, args := range [][]string{{"%s", a}, {"%b", escaped}, {strings.ReplaceAll(escaped, "%", "%%")}} {
			out, status := sprintf(utf8, args[0], args[1:]...)
			if out != a || status != 0 {
				t.Errorf("%q gives %q and status %d", args, out, status)
			}
		}
	})
}

// hasWideNumber reports whether s holds a number from 100,000 up to the limit of a width.
func hasWideNumber(s string) bool {
	for _, digits := range strings.FieldsFunc(s, func(r rune) bool { return r < '0' || r > '9' }) {
		n := len(strings.TrimLeft(digits, "0"))
		if 5 < n && n < 11 && digits != "9999999999" {
			return true
		}
	}
	return false
}

func TestAPrecisionMayBeLongerThanGoAllows(t *testing.T) {
	out, _ := sprintf(true, "%#.2000000f", "1")
	if out != "1."+strings.Repeat("0", 2000000) {
		t.Errorf("the number starts with %.30q", out)
	}
}

func FuzzPrintedNumbersAndEscapes(f *testing.F) {
	f.Add(int64(-1<<63), 0.1, uint8(30), `a\tb\0101\x4g\u00e9\cA\`)
	f.Add(int64(255), -1e300, uint8(0), "é\xff'\n")
	f.Fuzz(func(t *testing.T, n int64, x float64, width uint8, s string) {
		widthArg := fmt.Sprint(width)
		numberArg := fmt.Sprint(n)
		got, _ := sprintf(true, "%0*d|%-*x|%#o", widthArg, numberArg, widthArg, numberArg, numberArg)
		want := fmt.Sprintf("%0*d|%-*x|%#o", int(width), n, int(width), uint64(n), uint64(n))
		if got != want {
			t.Errorf("%q is not %q", got, want)
		}
		for _, format := range []string{"%.17g", "%#.17e", "%a"} {
			got, _ = sprintf(true, format, strconv.FormatFloat(x, 'x', -1, 64))
			if back, err := strconv.ParseFloat(got, 64); err != nil || fmt.Sprint(back) != fmt.Sprint(x) {
				t.Errorf("%s prints %v as %s", format, x, got)
			}
		}
		for _, locale := range []text.Locale{{}, {UTF8: true}} {
			for _, dialect := range []text.Dialect{text.Dollar, text.Echo, text.Format, text.Argument} {
				out, _ := locale.Unescape(nil, s, dialect)
				if len(out) > 2*len(s) {
					t.Errorf("dialect %d makes %q", dialect, out)
				}
			}
			if quoted, ok := strings.CutPrefix(locale.BackslashQuote(s), "$'"); ok {
				out, _ := locale.Unescape(nil, strings.TrimSuffix(quoted, "'"), text.Dollar)
				if string(out) != s {
					t.Errorf("$'%s reads back as %q", quoted, out)
				}
			}
		}
	})
}
