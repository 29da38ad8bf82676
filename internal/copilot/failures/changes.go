package failures

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/probe"
)

// Facts are how things stand around a command.
type Facts struct {
	Program     string            `json:"program"`
	Stamp       string            `json:"stamp"`
	Version     string            `json:"version"`
	Commit      string            `json:"commit"`
	Environment string            `json:"environment"`
	Files       map[string]string `json:"files"`
}

// Gather returns the facts but for the version, which may be slow to learn, given the files that are watched.
func Gather(c cmdline.Command, watched []string) Facts {
	facts := Facts{Program: c.Which(c.Args[0]), Commit: gitdir.Find(string(c.Dir)).Commit(), Files: map[string]string{}}
	if facts.Program != "" {
		facts.Stamp = probe.Stamp(c.Dir.Path(facts.Program))
	}
	facts.Environment = cmp.Or(c.Getenv("VIRTUAL_ENV"), c.Getenv("CONDA_DEFAULT_ENV"))
	for _, path := range watched {
		facts.Files[filepath.Base(path)] = fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(c.Dir.Read(path))))
	}
	return facts
}

// Passed stores the facts of a success. command is masked already.
func (m *Memory) Passed(dir, command string, facts Facts) error {
	text, _ := json.Marshal(facts) // text cannot fail
	return m.NotePass(dir, command, string(text))
}

// Changes returns what differs from when a command last succeeded. gather is only called if it has.
func (m *Memory) Changes(dir, command string, gather func() Facts) (changes []string, err error) {
	text, err := m.Pass(dir, command)
	var was Facts
	if text == "" || json.Unmarshal([]byte(text), &was) != nil {
		return nil, err
	}
	is := gather()
	differs := func(what, was, is string) bool {
		if was != is {
			changes = append(changes, what+" went from "+cmp.Or(was, "none")+" to "+cmp.Or(is, "none"))
		}
		return was != is
	}
	moved := differs("the program", was.Program, is.Program)
	if tool, version, _ := strings.Cut(was.Version, " "); version != "" && is.Version != "" {
		moved = differs(tool, version, strings.TrimPrefix(is.Version, tool+" ")) || moved
	}
	if !moved && was.Stamp != is.Stamp {
		changes = append(changes, is.Program+" has changed")
	}
	differs("the active environment", was.Environment, is.Environment)
	differs("the git commit", was.Commit, is.Commit)
	all := maps.Clone(is.Files)
	maps.Copy(all, was.Files)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch {
		case is.Files[name] == "":
			changes = append(changes, name+" is gone")
		case was.Files[name] == "":
			changes = append(changes, name+" is new")
		case was.Files[name] != is.Files[name]:
			changes = append(changes, name+" has changed")
		}
	}
	return changes, nil
}
