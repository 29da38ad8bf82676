package context

import (
	"unicode/utf8"

	"copsh/internal/llm"
	"copsh/internal/plaintext"
)

// A cut makes one part of a request smaller. It reports false if that part is already as small as it may be.
type cut func() bool

// fit builds a request, and cuts it down until it is within a budget of tokens. The cuts are in order of what matters
// least, and each is used up before the next is tried. The request is still too large if they do not suffice.
func fit(budget int, build func() llm.Request, cuts ...cut) llm.Request {
	request := build()
	for _, apply := range cuts {
		for request.Tokens() > budget && apply() {
			request = build()
		}
	}
	return request
}

// shrink returns a cut that lowers a limit by a quarter at a time, as far as a floor.
func shrink(limit *int, floor int) cut {
	return func() bool {
		if *limit <= floor {
			return false
		}
		*limit = max(*limit*3/4, floor)
		return true
	}
}

// maskMargin is how many bytes are masked beyond those that can be kept, so that a secret which lies across the cut
// is seen whole. Masking all of a long text would be slow.
const maskMargin = 32 << 10

// keepStart masks a text, and returns its first characters.
func (b Builder) keepStart(text string, chars int) string {
	if window := utf8.UTFMax*chars + maskMargin; len(text) > window {
		text = text[:window]
	}
	masked := []rune(b.Masker.Mask(plaintext.Safe(text)))
	if len(masked) <= chars {
		return string(masked)
	}
	return string(masked[:chars]) + "\n[the rest is left out]"
}

// keepEnd masks a text, and returns its last characters.
func (b Builder) keepEnd(text string, chars int) string {
	masked := []rune(b.Masker.Mask(lastBytes(text, utf8.UTFMax*chars+maskMargin)))
	if len(masked) <= chars {
		return string(masked)
	}
	return "[earlier output left out]\n" + string(last(masked, chars))
}

// Clip shortens a text to some characters by putting "…" in place of its middle. It does not mask, so the caller
// must first mask a text that may hold a secret.
func Clip(text string, chars int) string {
	runes := []rune(text)
	if len(runes) <= chars {
		return text
	}
	return string(first(runes, chars/2)) + "…" + string(last(runes, chars/2))
}

// first returns the first n items of a list, or all of a shorter one.
func first[T any](list []T, n int) []T {
	if len(list) <= n {
		return list
	}
	return list[:n]
}

// last returns the last n items of a list, or all of a shorter one.
func last[T any](list []T, n int) []T {
	if len(list) <= n {
		return list
	}
	return list[len(list)-n:]
}

func lastBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return text[len(text)-n:]
}
