package gitdir

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

const (
	maxConfigFiles = 20 // with those that are included
	maxConfigBytes = 2 << 20
)

// config holds git's settings, as git-config(1) describes them. They are only looked up: no program that one of them
// names is ever run.
type config struct {
	// values are by names such as "branch.Topic.remote", in which the first and the last part are in lower case.
	values  map[string]string
	remotes []string

	repository Repository
	home       string
	filesRead  int
}

// settings returns the system's, the user's and the repository's settings, as a command would see them.
func (r Repository) settings(c cmdline.Command) *config {
	s := &config{values: map[string]string{}, repository: r, home: c.Getenv("HOME")}
	for _, path := range SharedSettingsFiles(c) {
		s.read(path)
	}
	if r.Top == "" {
		return s
	}
	s.read(r.commonDir.Path("config"))
	if s.isOn("extensions.worktreeconfig", false) {
		s.read(r.gitDir.Path("config.worktree"))
	}
	return s
}

func configHome(c cmdline.Command) string {
	return cmp.Or(c.Getenv("XDG_CONFIG_HOME"), c.Getenv("HOME")+"/.config")
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

func (s *config) isOn(name string, byDefault bool) bool {
	if value, ok := s.values[name]; ok {
		return isTrue(value)
	}
	return byDefault
}

func (s *config) hashSize() int {
	if strings.EqualFold(s.values["extensions.objectformat"], "sha256") {
		return sha256Size
	}
	return sha1Size
}

func (s *config) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return s.home + "/" + rest
	}
	return path
}

// read adds the settings of a file, and of those that it includes.
func (s *config) read(path string) {
	s.filesRead++
	if s.filesRead > maxConfigFiles {
		return
	}
	dir := workdir.Dir(filepath.Dir(path))
	for _, setting := range SettingsIn(path) {
		s.values[setting.Name] = setting.Value
		section, isURL := strings.CutSuffix(setting.Name, ".url")
		remote, isRemote := strings.CutPrefix(section, "remote.")
		if isRemote && isURL && len(s.remotes) < maxListed && !slices.Contains(s.remotes, remote) {
			s.remotes = append(s.remotes, remote)
		}
		if section, isPath := strings.CutSuffix(setting.Name, ".path"); isPath && s.includes(section, dir) {
			s.read(dir.Path(s.expandHome(setting.Value)))
		}
	}
}

// cutSection reads a header such as [core] or [branch "main"], and returns "core" or "branch.main".
func cutSection(text string) (section, rest string) {
	end := strings.IndexAny(text, "\"]\n")
	if end < 0 {
		return "", ""
	}
	section = strings.ToLower(strings.TrimSpace(text[1:end]))
	if text[end] != '"' {
		return section, text[end+1:]
	}
	subsection, rest, _ := strings.Cut(text[end+1:], `"]`)
	if strings.Contains(subsection, `\`) {
		subsection = strings.NewReplacer(`\\`, `\`, `\`, "").Replace(subsection)
	}
	return section + "." + subsection, rest
}

// cutSetting reads a line such as `name = value`. A name alone means true, and a comment has no name.
func cutSetting(text string) (key, value, rest string) {
	end := strings.IndexAny(text, "=#;\n")
	if end < 0 {
		end = len(text)
	}
	key = strings.ToLower(strings.TrimSpace(text[:end]))
	if !strings.HasPrefix(text[end:], "=") {
		_, rest, _ = strings.Cut(text[end:], "\n")
		return key, "true", rest
	}
	value, rest = cutValue(strings.TrimLeft(text[end+1:], " \t"))
	return key, value, rest
}

// cutValue reads a value, which may have quotes, escapes, a comment after it, and lines that are continued.
func cutValue(text string) (value, rest string) {
	var read []byte
	kept := 0 // the length without the blanks at the end
	quoted := false
	i := 0
	for ; i < len(text) && text[i] != '\n'; i++ {
		char := text[i]
		if !quoted && (char == '#' || char == ';') {
			break
		}
		switch {
		case char == '"':
			quoted = !quoted
		case char == '\\' && i+1 < len(text):
			i++
			if at := strings.IndexByte(`ntb"\`, text[i]); at >= 0 {
				read = append(read, "\n\t\b\"\\"[at])
			}
		default:
			read = append(read, char)
		}
		if quoted || char != ' ' && char != '\t' {
			kept = len(read)
		}
	}
	_, rest, _ = strings.Cut(text[i:], "\n")
	return string(read[:kept]), rest
}

// includes reports whether a section is [include], or an [includeIf] whose directory or branch matches.
func (s *config) includes(section string, dir workdir.Dir) bool {
	kind, glob, _ := strings.Cut(section, ":")
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	glob = s.expandHome(glob)
	subject := string(s.repository.gitDir)
	switch kind {
	case "include":
		return true
	case "includeif.onbranch":
		return matchesGlob(glob, s.repository.Branch())
	case "includeif.gitdir", "includeif.gitdir/i":
		if strings.HasPrefix(glob, "./") {
			glob = dir.Path(glob)
		} else if !filepath.IsAbs(glob) {
			glob = "/**/" + glob
		}
		if strings.HasSuffix(kind, "/i") {
			return matchesGlob(strings.ToLower(glob), strings.ToLower(subject))
		}
		return matchesGlob(glob, subject)
	}
	return false
}

func matchesGlob(glob, path string) bool {
	expr := compileGlob(glob)
	return expr != nil && expr.MatchString(path)
}

// compileGlob returns nil for a malformed pattern, which in git matches nothing.
func compileGlob(glob string) *regexp.Regexp {
	expr, err := pattern.Regexp(glob, pattern.Filenames|pattern.EntireString|pattern.GlobLeadingDot)
	if err != nil {
		return nil
	}
	compiled, _ := regexp.Compile(expr)
	return compiled
}
