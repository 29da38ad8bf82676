package text

import (
	"cmp"
	"os"
	"strings"
	"syscall"
)

// How far a name is from what was typed. Bash prefers swapped neighbours to any other slip.
const (
	sameName = iota
	swappedBytes
	oneWrongByte // it is missing, extra, or in the place of another
	differentName
)

// CorrectPath mends one slip in each name of a path, as bash does for cdspell and dirspell. A relative path is looked
// up from dir, and stays relative. It reports false if some name is too far from every file, or is ".".
// The result may be the path itself, and need not be a directory.
func CorrectPath(dir, path string) (corrected string, ok bool) {
	base := cmp.Or(dir, ".") + "/"
	if strings.HasPrefix(path, "/") {
		base = ""
	}
	for piece := range strings.SplitAfterSeq(path, "/") {
		typed := strings.TrimSuffix(piece, "/")
		if typed == "" {
			corrected += piece
			continue
		}
		name := nearestName(base+corrected, typed)
		if name == "" || name == "." {
			return "", false
		}
		corrected += name + piece[len(typed):]
	}
	return corrected, true
}

// nearestName returns the name in a directory that is nearest to what was typed, or "". Of two that are equally near,
// bash takes the one that the system lists last.
func nearestName(dir, typed string) string {
	file, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	names, _ := file.Readdirnames(0) // the names before an error still count

	nearest, least := "", oneWrongByte
	for _, name := range append([]string{".", ".."}, names...) {
		if distance := spellingDistance(name, typed); distance <= least {
			nearest, least = name, distance
		}
	}
	return nearest
}

// spellingDistance compares bytes and not characters, as bash does.
func spellingDistance(name, typed string) int {
	for name != "" && typed != "" && name[0] == typed[0] {
		name, typed = name[1:], typed[1:]
	}
	switch {
	case name == typed:
		return sameName
	case len(name) > 1 && typed == name[1:2]+name[:1]+name[2:]:
		return swappedBytes
	case name != "" && name[1:] == typed, typed != "" && typed[1:] == name:
		return oneWrongByte
	case name != "" && typed != "" && name[1:] == typed[1:]:
		return oneWrongByte
	}
	return differentName
}
