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

// Saved returns what can be read of the file's own settings, whatever overrides them.
func Saved(env Env) Settings {
	s := Defaults()
	_ = s.readFile(Path(env)) // Load reports it
	return s
}

// Entries returns each key with its value as text.
func (s Settings) Entries() (entries [][2]string) {
	for _, f := range s.fields() {
		entries = append(entries, [2]string{f.key, fmt.Sprint(f.value())})
	}
	return entries
}

func (f setting) value() any {
	switch field := f.field.(type) {
	case *[]string:
		return cmp.Or(strings.Join(*field, ", "), "all")
	case *int:
		return *field
	case *bool:
		return *field
	}
	return *f.field.(*string)
}

// Set changes one setting in the file, or with no value removes it. The other lines stay as they are.
func Set(env Env, key, value string) error {
	f, err := new(Settings).field(key)
	var line []byte
	if err == nil && value != "" {
		if err = f.set(value); err == nil {
			line, err = yaml.Marshal(map[string]any{key: f.value()})
		}
	}
	if err != nil {
		return fmt.Errorf("%s %w", key, err)
	}
	content, err := os.ReadFile(Path(env))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	edited, err := replaceEntry(string(content), key, strings.TrimSuffix(string(line), "\n"))
	if err != nil {
		return fmt.Errorf("%s has to be changed in an editor: %w", Path(env), err)
	}
	return replaceFile(Path(env), []byte(edited), 0)
}

func replaceEntry(content, key, entry string) (string, error) {
	nodes, err := parse([]byte(content))
	if err != nil {
		return "", err
	}
	text := strings.TrimPrefix(content, "\ufeff")
	newline, indent := "\n", ""
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	lines := slices.Collect(strings.Lines(text))
	from, to, others := len(lines), len(lines), len(nodes)
	for pair := range slices.Chunk(nodes, 2) {
		if indent = strings.Repeat(" ", pair[0].Column-1); strings.EqualFold(pair[0].Value, key) && others == len(nodes) {
			last := append([]*yaml.Node{pair[1]}, pair[1].Content...)
			from, to, others = pair[0].Line-1, min(last[len(last)-1].Line, len(lines)), others-2
			if entry != "" && pair[1].LineComment != "" {
				entry += " " + pair[1].LineComment
			}
		}
	}
	if entry != "" {
		entry, others = indent+entry+newline, others+2
	}
	text = strings.Join(slices.Replace(lines, min(from, to), to, entry), "")
	if after, err := parse([]byte(text)); err != nil || len(after) != others {
		return "", errors.New("its entries are not each on lines of their own")
	}
	return content[:len(content)-len(strings.TrimPrefix(content, "\ufeff"))] + text, nil
}

// replaceFile writes a file whole or not at all, and through a link. With a mode of 0 it keeps the file's.
func replaceFile(path string, content []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && mode == 0 {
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
	_, err = file.Write(content)
	if err := cmp.Or(err, file.Chmod(cmp.Or(mode, 0o600)), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
