package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// byteOrderMark is what some editors on Windows put at the start of a file.
const byteOrderMark = "\ufeff"

// Set changes one setting in the file, or removes it if the value is empty. The other lines stay as they are.
func Set(env Env, key, value string) error {
	line, err := formatEntry(key, value)
	if err != nil {
		return fmt.Errorf("%s %w", key, err)
	}
	content, err := os.ReadFile(Path(env))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	edited, err := replaceEntry(string(content), key, line)
	if err != nil {
		return fmt.Errorf("%s has to be changed in an editor: %w", Path(env), err)
	}
	return replaceFile(Path(env), []byte(edited), keepMode)
}

// formatEntry checks a key and its value, and returns their line without a newline. An empty value has no line.
func formatEntry(key, value string) (string, error) {
	setting, err := new(Settings).lookUp(key)
	if err != nil || value == "" {
		return "", err
	}
	if err := setting.set(value); err != nil {
		return "", err
	}
	line, err := yaml.Marshal(map[string]any{key: setting.value()})
	return strings.TrimSuffix(string(line), "\n"), err
}

// replaceEntry puts a line in the place of a key's entry, or at the end if there is none. An empty line removes the
// entry. It edits the text and not the YAML tree, so that the user's comments, indentation and line endings stay.
func replaceEntry(content, key, line string) (string, error) {
	entries, err := parseFile([]byte(content))
	if err != nil {
		return "", err
	}
	text, hasMark := strings.CutPrefix(content, byteOrderMark)
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	lines := slices.Collect(strings.Lines(text))

	// The lines from:to are replaced.
	from := len(lines)
	to := len(lines)
	wantEntries := len(entries)
	comment := ""
	old := slices.IndexFunc(entries, func(e fileEntry) bool { return strings.EqualFold(e.key.Value, key) })
	if old >= 0 {
		to = min(entries[old].lastLine(), len(lines))
		from = min(entries[old].key.Line-1, to)
		comment = entries[old].value.LineComment
		wantEntries--
	}
	if line != "" {
		if comment != "" {
			line += " " + comment
		}
		line = indentOf(entries) + line + newline
		wantEntries++
	}
	text = strings.Join(slices.Replace(lines, from, to, line), "")

	// In a file such as `{model: a, assist: no}`, replacing a line would take other entries with it.
	after, err := parseFile([]byte(text))
	if err != nil || len(after) != wantEntries {
		return "", errors.New("its entries are not each on lines of their own")
	}
	if hasMark {
		text = byteOrderMark + text
	}
	return text, nil
}

// lastLine returns the number of the line on which the value starts, or for a list its last item.
func (e fileEntry) lastLine() int {
	if items := e.value.Content; len(items) > 0 {
		return items[len(items)-1].Line
	}
	return e.value.Line
}

// indentOf returns the blanks that stand before the keys of a file.
func indentOf(entries []fileEntry) string {
	if len(entries) == 0 {
		return ""
	}
	return strings.Repeat(" ", entries[len(entries)-1].key.Column-1)
}

const (
	// keepMode tells replaceFile to keep a file's permissions. A new file gets privateMode.
	keepMode    fs.FileMode = 0
	privateMode fs.FileMode = 0o600
)

// replaceFile writes a file whole or not at all. If the path is a symbolic link, as into a repository of dotfiles,
// the link stays and its target is replaced.
func replaceFile(path string, content []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && mode == keepMode {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".copsh")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := writeAndClose(file, content, cmp.Or(mode, privateMode)); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func writeAndClose(file *os.File, content []byte, mode fs.FileMode) error {
	defer file.Close()
	if _, err := file.Write(content); err != nil {
		return err
	}
	if err := file.Chmod(mode); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}
