package arith

import (
	"errors"
	"maps"
	"strconv"
	"strings"
	"testing"

	"copsh/interp/parse"
)

// numbers is all the state there is. A subscript is only part of a name here, so nothing is expanded or run.
type numbers map[string]int64

type name string

func (n name) Get(s numbers) int64               { return s[string(n)] }
func (n name) Set(s numbers, value int64)        { s[string(n)] = value }
func (n name) Resolve(numbers) Variable[numbers] { return n }

type binder struct{}

func (binder) Variable(reference string) Variable[numbers] { return name(reference) }
func (binder) Hole(int) Expr[numbers]                      { return constant[numbers](3) }

func (binder) SubscriptEnd(text string, open int) int { return parse.Closing(text, open) }

func evaluate(text string, state numbers) (n int64, err error) {
	expr, err := Compile(text, binder{})
	if err != nil {
		return 0, err
	}
	defer func() {
		if r := recover(); r != nil {
			err, _ = r.(error)
			if !errors.As(err, new(*Error)) {
				panic(r)
			}
		}
	}()
	return expr(state), nil
}

func FuzzExpressions(f *testing.F) {
	for _, text := range []string{
		"1 + 2 * -3 ** 2 % 5", "x++ + --y, a[x] <<= 65", "x ? y = 1 : z ? 2 : 3", "0x1F | 017 ^ 64#_@ & ~36#z",
		"x / 0", "2 ** -1", "1 = 2", "x / -1",
		"0 && x++ || !y-- >= 1", "99999999999999999999", "08", "1 +", "a[",
		"(1", Hole + "+" + Hole, "x" + strings.Repeat(" - 1 && y++ || 2 * x", 40),
	} {
		f.Add(text, int64(-1<<63))
		f.Add(text, int64(7))
	}
	f.Fuzz(func(t *testing.T, text string, x int64) {
		state := numbers{"x": x}
		n, err := evaluate(text, state)
		if short, ok := Decimal(text); ok && (err != nil || n != short) {
			t.Errorf("Decimal gives %d, and the expression %d (%v)", short, n, err)
		}
		if err != nil || strings.Trim(text, blanks) == "" {
			return
		}
		if again, err := evaluate(strconv.FormatInt(n, 10), nil); err != nil || again != n {
			t.Errorf("%d reads back as %d (%v)", n, again, err)
		}
		for _, form := range []string{"(@)", "0, @", "1 ? @ : x++", "-~(@) - 1", "0 && (@), @"} {
			same := strings.ReplaceAll(form, "@", text)
			other := numbers{"x": x}
			m, err := evaluate(same, other)
			if err != nil && strings.Contains(err.Error(), "nests deeper") {
				continue
			}
			if err != nil || m != n || !maps.Equal(other, state) {
				t.Errorf("%s gives %d and %v (%v), not %d and %v", same, m, other, err, n, state)
			}
		}
	})
}
