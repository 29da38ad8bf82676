// Package lscolors colours the names of files as GNU ls does, by $LS_COLORS. Start at [Parse].
//
// A style is the parameters of the escape sequence that sets it, such as "01;34". It has only digits and semicolons.
package lscolors

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

// builtIn is what ls uses for the kinds of file that $LS_COLORS does not name.
const builtIn = "di=01;34:ln=01;36:pi=33:so=01;35:bd=01;33:cd=01;33:ex=01;32:" +
	"su=37;41:sg=30;43:st=37;44:ow=34;42:tw=30;42"

// Colours is a parsed $LS_COLORS.
type Colours struct {
	byKind       map[string]string // by two letters, such as di for a directory
	bySuffix     []suffixStyle     // the last entry comes first, since that one wins
	followsLinks bool              // a link has the style of its target
}

type suffixStyle struct{ suffix, style string }

// Parse reads a value of $LS_COLORS, which may be empty. It skips an entry that is anything but a style.
func Parse(value string) Colours {
	c := Colours{byKind: map[string]string{}}
	for entry := range strings.SplitSeq(builtIn+":"+value, ":") {
		key, style, _ := strings.Cut(entry, "=")
		suffix, isSuffix := strings.CutPrefix(key, "*")
		switch {
		case entry == "ln=target":
			c.followsLinks = true
		case strings.Trim(style, "0123456789;") != "":
			continue
		case isSuffix:
			c.bySuffix = append(c.bySuffix, suffixStyle{suffix: suffix, style: style})
		case strings.Trim(style, "0") == "":
			delete(c.byKind, key)
		default:
			c.byKind[key] = style
		}
	}
	slices.Reverse(c.bySuffix)
	return c
}

// Of returns the style of a file, or "" if it has none.
func (c Colours) Of(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	if info.Mode().Type() == fs.ModeSymlink {
		info, err = os.Stat(path)
		if err != nil {
			return c.first("or", "ln")
		}
		if !c.followsLinks {
			return c.first("ln")
		}
	}
	if style := c.first(kindsOf(info.Mode())...); style != "" || !info.Mode().IsRegular() {
		return style
	}
	if style, found := c.ofSuffix(path); found {
		return style
	}
	return c.first("fi")
}

// SharedPrefix returns the style that readline gives to the start that all completions share.
func (c Colours) SharedPrefix() string {
	if style, found := c.ofSuffix(".readline-colored-completion-prefix"); found {
		return style
	}
	return c.first("so")
}

// first returns the style of the first of some kinds that has one.
func (c Colours) first(kinds ...string) string {
	for _, kind := range kinds {
		if style, found := c.byKind[kind]; found {
			return style
		}
	}
	return ""
}

// ofSuffix returns the style for the end of a name. A suffix in the same case is preferred to one in another.
func (c Colours) ofSuffix(name string) (style string, found bool) {
	for _, entry := range c.bySuffix {
		end := name[max(len(name)-len(entry.suffix), 0):]
		if end == entry.suffix {
			return entry.style, true
		}
		if !found && strings.EqualFold(end, entry.suffix) {
			style, found = entry.style, true
		}
	}
	return style, found
}

// kindsOf returns the kinds that a file is of, the most particular first. A plain file is of none.
func kindsOf(mode fs.FileMode) (kinds []string) {
	const (
		writableByOthers = 0o002
		executable       = 0o111
	)
	add := func(kind string, applies bool) {
		if applies {
			kinds = append(kinds, kind)
		}
	}
	add("tw", mode.IsDir() && mode&fs.ModeSticky != 0 && mode&writableByOthers != 0)
	add("ow", mode.IsDir() && mode&writableByOthers != 0)
	add("st", mode.IsDir() && mode&fs.ModeSticky != 0)
	add("di", mode.IsDir())
	add("su", mode.IsRegular() && mode&fs.ModeSetuid != 0)
	add("sg", mode.IsRegular() && mode&fs.ModeSetgid != 0)
	add("ex", mode.IsRegular() && mode&executable != 0)
	add("pi", mode.Type() == fs.ModeNamedPipe)
	add("so", mode.Type() == fs.ModeSocket)
	add("bd", mode.Type() == fs.ModeDevice)
	add("cd", mode.Type() == fs.ModeDevice|fs.ModeCharDevice)
	return kinds
}
