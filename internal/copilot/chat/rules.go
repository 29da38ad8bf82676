package chat

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/web"
)

//go:embed personas
var personas embed.FS

const (
	defaultPersona = "ponytail"
	largestRule    = 64 << 10
)

// Rule is a standing instruction.
type Rule struct {
	Name, Text string

	isPersona, isDefault bool
	// isFetched is set for text from a file or a URL, which the user may not have seen.
	isFetched bool
}

// Rules finds rules.
type Rules struct {
	// Dir holds rules.json and the default persona.
	Dir  string
	Here cmdline.Command
	Env  func(name string) string
}

// Default returns the default persona. Its file is written at first use, for the user to edit or empty.
func (r Rules) Default() (Rule, error) {
	path := filepath.Join(r.Dir, defaultPersona+".md")
	rule, err := r.fromFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		content, _ := personas.ReadFile("personas/" + defaultPersona + ".md") // it is built in
		// A home that cannot be written to can still chat.
		_, _ = os.MkdirAll(r.Dir, 0o700), os.WriteFile(path, content, 0o600)
		rule, err = ruleOf(path, content)
	}
	return Rule{Name: defaultPersona, Text: rule.Text, isPersona: true, isDefault: true}, err
}

func ruleOf(name string, content []byte) (Rule, error) {
	text := strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n"))
	switch {
	case len(content) > largestRule:
		return Rule{}, fmt.Errorf("%s is larger than 64 KiB, too much for a rule", name)
	case strings.Contains(text, "\x00") || !utf8.ValidString(text):
		return Rule{}, fmt.Errorf("%s is binary, or not UTF-8", name)
	}
	return Rule{Name: name, Text: text, isFetched: true}, nil
}

func (r Rules) fromFile(path string) (Rule, error) {
	content, err := r.Here.Dir.Load(path)
	if err != nil {
		return Rule{}, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return ruleOf(path, []byte(content))
}

// aliases reads rules.json, with the names in lower case.
func (r Rules) aliases() (map[string]string, error) {
	path := filepath.Join(r.Dir, "rules.json")
	content, err := r.Here.Dir.Load(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(content) == "" {
		return nil, nil
	}
	var written map[string]string
	if err == nil {
		err = json.Unmarshal([]byte(content), &written)
	}
	if err != nil {
		return nil, fmt.Errorf(`%s must be one JSON object of the form {"alias": "persona, file, URL or text"}: %w`, path, err)
	}
	aliases := map[string]string{}
	for name, target := range written {
		if _, twice := aliases[strings.ToLower(name)]; twice {
			return nil, fmt.Errorf("%s has the alias %s twice, in different cases", path, strings.ToLower(name))
		}
		aliases[strings.ToLower(name)] = strings.TrimSpace(target)
	}
	return aliases, nil
}

// Names returns those of the personas and the aliases.
func (r Rules) Names() (names []string, err error) {
	entries, _ := personas.ReadDir("personas") // they are built in
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".md"))
	}
	aliases, err := r.aliases()
	return append(names, slices.Sorted(maps.Keys(aliases))...), err
}

// Find returns the rule of an alias, a persona, a URL or a file, in that order. An alias may also give the text itself.
func (r Rules) Find(ctx context.Context, name string) (Rule, error) {
	aliases, unreadable := r.aliases()
	target, isAlias := aliases[strings.ToLower(name)]
	if !isAlias {
		target = name
	} else if rest, inHome := strings.CutPrefix(target, "~/"); inHome {
		target = filepath.Join(r.Env("HOME"), rest)
	} else {
		r.Here = r.Here.In(r.Dir)
	}
	rule, err := r.resolve(ctx, target)
	switch {
	case !errors.Is(err, errNoRule):
	case isAlias && target == "":
		err = fmt.Errorf("the alias %s is empty in rules.json", name)
	// What looks like a name or a path has more likely been mistyped.
	case isAlias && plaintext.FirstMatch(`^([\w./-]+|/.*|.*\.(?:md|txt))$`, target) == "":
		rule, err = Rule{Text: target}, nil
	case unreadable != nil:
		err = unreadable
	default:
		names, _ := r.Names()
		err = fmt.Errorf("%s %w, nor one of %s", target, err, strings.Join(names, ", "))
	}
	if isAlias {
		rule.Name = strings.ToLower(name)
	}
	return rule, err
}

var errNoRule = errors.New("is neither a file nor a URL")

func (r Rules) resolve(ctx context.Context, target string) (Rule, error) {
	persona := strings.ToLower(target)
	switch content, unknown := personas.ReadFile("personas/" + persona + ".md"); {
	case persona == defaultPersona:
		rule, err := r.Default()
		rule.isDefault = false
		return rule, err
	case unknown == nil:
		return Rule{Name: persona, Text: strings.TrimSpace(string(content)), isPersona: true}, nil
	case web.IsAddress(target):
		body, err := web.Get(ctx, r.Env, target, nil, largestRule)
		if err != nil {
			return Rule{}, err
		}
		return ruleOf(target, body)
	case target != "" && r.Here.Dir.Exists(target):
		return r.fromFile(target)
	}
	return Rule{}, errNoRule
}
