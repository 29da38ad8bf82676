package interp

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/text"
	"copsh/interp/vars"
)

// fieldsOf expands the arguments of a command, which it does not run.
func (sh expansionShell) fieldsOf(t *testing.T, source string) (fields []string, ok bool) {
	unit, err := parse.NewReader(parse.LinesOf(": "+source+"\n"), 1).Next(sh.ParseOptions())
	if err != nil {
		return nil, false
	}
	call, ok := unit.Stmts[0].Cmd.(*syntax.CallExpr)
	return fields, ok && sh.try(t, func() {
		for _, w := range call.Args[1:] {
			fields = compiler{unit}.argument(w).fields(sh.Shell, fields)
		}
	})
}

func localeName(utf8 bool) string {
	if utf8 {
		return "C.UTF-8"
	}
	return "C"
}

// shorthand lets a change of one byte bring in a whole construct, which the fuzzer would seldom spell by chance.
var shorthand = strings.NewReplacer(
	"\x01", "${x", "\x02", "${a[@]", "\x03", "${!", "\x04", "${#",
	"\x05", "${m[", "\x06", "${@", "\x07", "$((", "\x08", "))",
	"\x0b", ":-", "\x0c", "@P}", "\x0e", "@A}", "\x0f", "//",
	"\x10", "{a,b}", "\x11", "{1..3}", "\x12", `"$@"`, "\x13", "${r",
	"\x14", "${u=", "\x15", "9223372036854775807", "\x16", "${g[*]: -", "\x17", "${x}",
	"\x18", "a[i]", "\x19", "${IFS=", "\x1a", "@K}", "\x1b", "+(",
)

func FuzzWordsExpand(f *testing.F) {
	for _, source := range []string{
		`a{b,c{1..3}}{a..e..2} {-01..2} {$x,"y"}z`, `~ ~+/a ~-1 ~nobody v=~:~/b`,
		`$x"$@"$* "${a[*]}" ${!a[@]} ${#g[@]} ${!s*} $r ${!r} ${!1} $- $#`,
		`${u:-a "b"} ${u=$x} "${e:+'c'}" ${a[i++]=1} ${m[$x]} ${u2?no}`,
		`${s:1:2} ${s: -2} ${@:0:2} ${a[@]:i:1} ${g[@]: -1} ${x:1:-9}`,
		`${s#*[ b]} ${s%%+(é|\*)} ${s/#a/&&} ${a[@]//?/\&} ${s////c} ${s^^[ab]} ${##1}`,
		`${x@Q} ${x@E} ${x@P} ${a[@]@A} ${m[@]@K} ${r@a} ${@@k} ${s@U}`,
		`$((i += 2, a[i] ** 2 ? x : 0x1f)) $[a[-1]] $(($i$e + "1")) $((RANDOM = 1))`,
		`$'\x41\u00e9\cA\0' @(a|$x) $(a) <(b) ${HISTFILESIZE:=0}`,
	} {
		for word := range strings.SplitSeq(source, " $") {
			f.Add("$"+strings.TrimPrefix(word, "$"), "a[i]", true)
		}
		f.Add(source, `1 + a[i]`, true)
		f.Add(source, `\w\D{%c}\101\[\$ ${s:1} `+"\xff", false)
	}
	for _, open := range []string{"${x///", "${###", "${x:", "${a[", `"${u-`} {
		f.Add(strings.Repeat(open, 40)+strings.Repeat("}", 40), "", true)
	}
	dir := emptyTestDir(f)
	f.Fuzz(func(t *testing.T, source, x string, utf8 bool) {
		source = shorthand.Replace(source)
		sh := newExpansionShell(dir, localeName(utf8), shorthand.Replace(x))
		sh.try(t, func() { sh.ExpandPrompt(source) })
		sh.try(t, func() { sh.ExpandWords(source) })
		if _, ok := sh.fieldsOf(t, source); !ok {
			// An error must leave nothing behind that the next command would trip over.
			fields, _ := sh.fieldsOf(t, `"$(($# + 1))$3"`)
			if !slices.Equal(fields, []string{"4b c"}) {
				t.Errorf("after an error, a word gives %q", fields)
			}
		}
		if sh.depth != 0 || len(sh.scratch.holes) != 0 {
			t.Errorf("the depth is left at %d, with %d holes", sh.depth, len(sh.scratch.holes))
		}
	})
}

func FuzzValuesSurviveExpansion(f *testing.F) {
	for _, x := range []string{
		"", "a b", `'"\$x*[a]{b,c}&`, "~/a=~:~", "#é\xff\xc3\r\n\x01\x7f", "$(a)`b`", "\xff", "%!(a)\U0010FF00",
	} {
		f.Add(x, uint8(2), true)
		f.Add(x, uint8(0), false)
	}
	dir := emptyTestDir(f)
	f.Fuzz(func(t *testing.T, x string, cut uint8, utf8 bool) {
		x = strings.ReplaceAll(x, "\x00", "")
		sh := newExpansionShell(dir, localeName(utf8), x)
		sh.storeNumber(varRef{sym: vars.Intern("n")}, int64(cut))
		l := sh.locale
		for _, source := range []string{
			text.SingleQuote(x), l.QuoteAlways(x), l.DoubleQuote(x), l.BackslashQuote(x),
			l.QuoteForTrace(x), "''" + l.QuoteIfNeeded(x),
			"{" + l.BackslashQuote(x) + ",}", `"${x:0:n}${x:n}"`, `"${x#"$x"}$x${x%%"$x"}"`, `"${x/"$x"/"$x"}"`,
			`"${x//?/&}"`, `"${s/*/"$x"}"`, `"${u-"$x"}"`, `"${@:1:1}"`, `"$r"`,
		} {
			fields, _ := sh.fieldsOf(t, source)
			if !slices.Equal(fields, []string{x}) {
				t.Errorf("%s gives %q %s", source, fields, sh.proc.Collect(sh.stderr, func() {}))
			}
		}
		// A directory's name is data to a prompt, whatever it holds.
		sh.Set("PWD", "/"+x)
		if !strings.ContainsFunc(x, func(r rune) bool { return r < ' ' || r == 0x7f }) {
			prompt := sh.ExpandPrompt(`\w`)
			if prompt != sh.AbbreviateHome("/"+x) {
				t.Errorf("the prompt is %q", prompt)
			}
		}
	})
}
