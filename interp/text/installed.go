package text

import (
	"bytes"
	"encoding/binary"
	"os"
	"strings"
	"sync"
)

// localeDir is where glibc keeps locales, each as a directory or all in one archive.
const localeDir = "/usr/lib/locale"

// installed caches the answers of Installed, by the name of the locale.
var installed sync.Map

// Installed reports whether the C library would accept the name of a locale.
// Where locales are not kept in glibc's usual place, as on macOS, with musl or under Nix, it trusts the name.
func Installed(name string) bool {
	switch name {
	case "", "C", "POSIX", "C.UTF-8", "C.utf8":
		return true
	}
	if known, ok := installed.Load(name); ok {
		return known.(bool)
	}
	keptElsewhere := os.Getenv("LOCPATH") != "" || os.Getenv("LOCALE_ARCHIVE") != ""
	found := keptElsewhere || installedIn(localeDir, name)
	installed.Store(name, found)
	return found
}

// installedIn reports whether a directory of locales holds one. If there is no such directory, it trusts the name.
func installedIn(dir, name string) bool {
	normal := normalName(name)
	if archiveHolds(dir+"/locale-archive", normal) {
		return true
	}
	hasOwnDirectory := exists(dir+"/"+normal+"/LC_CTYPE") || exists(dir+"/"+name+"/LC_CTYPE")
	return hasOwnDirectory || !exists(dir)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// normalName spells the character set in a name as glibc stores it: en_US.UTF-8 is en_US.utf8.
func normalName(name string) string {
	language, rest, found := strings.Cut(name, ".")
	if !found {
		return name
	}
	charset, _, _ := strings.Cut(rest, "@")
	modifier := rest[len(charset):]
	return language + "." + strings.ToLower(strings.ReplaceAll(charset, "-", "")) + modifier
}

// archiveHolds looks for a name in the table of strings of a locale archive.
func archiveHolds(path, name string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	// The header is a row of 32-bit numbers, of which the sixth and seventh locate the table.
	const tableField = 5 * 4
	const maxTable = 1 << 20
	var field [8]byte
	if _, err := f.ReadAt(field[:], tableField); err != nil {
		return false
	}
	offset := binary.NativeEndian.Uint32(field[:])
	size := binary.NativeEndian.Uint32(field[4:])
	// The extra byte at the start gives the first name a NUL before it, like all the others.
	table := make([]byte, 1+min(size, maxTable))
	n, _ := f.ReadAt(table[1:], int64(offset))
	return bytes.Contains(table[:1+n], []byte("\x00"+name+"\x00"))
}
