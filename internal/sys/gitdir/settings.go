package gitdir

import (
	"cmp"
	"strings"

	"copsh/internal/sys/cmdline"
)

// Setting is a line of a file of git's settings.
type Setting struct {
	// Name is such as "branch.Topic.remote", with its first and its last part in lower case.
	Name, Value string
}

// String returns the setting as it is written in a file, with its section.
func (s Setting) String() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	section, key, _ := strings.Cut(s.Name, ".")
	if dot := strings.LastIndexByte(key, '.'); dot >= 0 {
		section += ` "` + quote(key[:dot]) + `"`
		key = key[dot+1:]
	}
	return "[" + section + "]\n\t" + key + ` = "` + quote(s.Value) + "\"\n"
}

// SettingsIn returns the settings of one file, in their order. It does not read the files that this one includes.
func SettingsIn(path string) []Setting {
	text, _ := readUpTo(path, maxConfigBytes)
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	var settings []Setting
	section := ""
	for text != "" {
		text = strings.TrimLeft(text, " \t\n")
		if strings.HasPrefix(text, "[") {
			section, text = cutSection(text)
			continue
		}
		var key, value string
		key, value, text = cutSetting(text)
		if key != "" {
			settings = append(settings, Setting{Name: section + "." + key, Value: value})
		}
	}
	return settings
}

// SharedSettingsFiles returns the system's and the user's files of settings, which need not exist.
func SharedSettingsFiles(c cmdline.Command) []string {
	var files []string
	if !isTrue(c.Getenv("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, cmp.Or(c.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global := c.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		return append(files, global)
	}
	return append(files, configHome(c)+"/git/config", c.Getenv("HOME")+"/.gitconfig")
}

// Settings returns the value that each setting has for a command, by its name.
func (r Repository) Settings(c cmdline.Command) map[string]string { return r.settings(c).values }

// Dirs returns the directory with this working tree's own state, and the one that all its working trees share.
func (r Repository) Dirs() (own, common string) { return string(r.gitDir), string(r.commonDir) }
