package editor

import (
	"strings"
	"unicode"

	"copsh/internal/term"
)

// As in readline, it is the key that says whether a command is a motion, and whether the character that the motion
// ends on is a part of what an operator acts on.
const (
	motionKeys    = " hl^$0ftFT;,%wbeWBE|`"
	inclusiveKeys = "ft;,%eE"
)

func isOneOfKeys(key, keys string) bool { return len(key) == 1 && strings.Contains(keys, key) }

func isMotion(key string) bool {
	return isOneOfKeys(key, motionKeys) || key == "ge" || key == "gE" || key == term.KeyLeft || key == term.KeyRight
}

// readMotion reads what follows an operator such as d, and returns the part of the line that this stands for.
func (e *editor) readMotion() (target textRange, ok bool) {
	operator := e.pressedKeys()
	count := e.takeCount()
	factor, key := e.readCount()
	count *= factor
	if key == "g" {
		key += e.nextKey()
	}
	switch {
	case strings.HasSuffix(operator, key):
		return e.wholeRow(), true
	case key == "i" || key == "a":
		found := e.selectObject(key == "i")
		return e.takeSelection(), found
	case key == "s" && (operator == "c" || operator == "d"):
		e.editSurrounding(operator == "c")
		return target, false
	case operator == "c" && key == "w":
		return e.wordsToChange(count, viWordClass), true
	case operator == "c" && key == "W":
		return e.wordsToChange(count, viBigWordClass), true
	case isMotion(key) && e.activeKeys()[key] != "":
		return e.followMotion(key, count)
	}
	e.cancelBy(strings.TrimPrefix(key, "g"))
	return target, false
}

// readCount reads the digits before a motion, and the key after them. Without digits the count is 1.
func (e *editor) readCount() (count int, key string) {
	const maxCount = 1_000_000
	key = e.nextKey()
	for isDigitKey(key) && (key != "0" || count > 0) {
		count = min(count*10+int(key[0]-'0'), maxCount)
		key = e.nextKey()
	}
	return max(count, 1), key
}

// followMotion runs the command of a key, and returns what the cursor has passed. It puts the cursor back.
func (e *editor) followMotion(key string, count int) (target textRange, ok bool) {
	start := e.cursor()
	e.sequence = key
	e.motionFailed = false
	e.setArgument(exactly(min(count, e.length()+1)))
	e.call(e.activeKeys()[key])
	e.rl.History.Reset() // a motion asks to be no step of undo, but the operator has to be one
	end := e.cursor()
	e.moveTo(start)
	target = textRange{from: min(start, end), to: max(start, end)}
	if isOneOfKeys(key, inclusiveKeys) && end >= start {
		target.to = min(target.to+1, e.length())
	}
	return target, !e.motionFailed
}

// selectObject reads the second key of a text object such as iw or a", and selects that object.
func (e *editor) selectObject(inside bool) (found bool) {
	extent := "a"
	if inside {
		extent = "in"
	}
	selection := e.rl.Selection()
	switch key := e.nextKey(); key {
	case "w":
		e.call("select-" + extent + "-word")
	case "W":
		e.call("select-" + extent + "-blank-word")
	default:
		e.unread(key)
		pair, ok := e.readPair()
		if !ok {
			return false
		}
		if inside {
			pair = textRange{from: pair.from + 1, to: pair.to - 1}
		}
		if pair.from == pair.to {
			selection.Reset()
			e.moveTo(pair.from)
			return true
		}
		selection.Mark(pair.from)
		e.moveTo(pair.to - 1)
	}
	e.rl.History.Reset() // as after a motion
	selection.Visual(false)
	return true
}

// viWordClass returns the class that a character is in for vi's w: blanks, the characters of names, or punctuation.
func viWordClass(r rune) charClass {
	inName := func(r rune) bool { return inWord(r) || r == '_' }
	switch {
	case unicode.IsSpace(r):
		return unicode.IsSpace
	case inName(r):
		return inName
	}
	return func(r rune) bool { return !unicode.IsSpace(r) && !inName(r) }
}

// viBigWordClass returns the class that a character is in for vi's W: blanks, or everything else.
func viBigWordClass(r rune) charClass {
	if unicode.IsSpace(r) {
		return unicode.IsSpace
	}
	return not(unicode.IsSpace)
}

// wordsToChange returns what cw acts on. Unlike dw, it leaves the blanks after the last word, and on a blank
// it changes only that one.
func (e *editor) wordsToChange(count int, classOf func(rune) charClass) textRange {
	line := e.runes()
	end := e.cursor()
	if count == 1 && end < len(line) && isBlank(line[end]) {
		return textRange{from: end, to: end + 1}
	}
	for ; count > 0 && end < len(line); count-- {
		end = e.skipForward(end, classOf(line[end]))
		if count > 1 {
			end = e.skipForward(end, unicode.IsSpace)
		}
	}
	return textRange{from: e.cursor(), to: end}
}
