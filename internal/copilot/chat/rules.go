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
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/web"
	"copsh/internal/sys/workdir"
)

// personas are the built-in rules, one Markdown file each.
//
//go:embed personas
var personas embed.FS

const (
	defaultPersona = "ponytail"
	maxRuleBytes   = 64 << 10
)

// errNoRule follows the name that was looked for.
var errNoRule = errors.New("is neither a file nor a URL")

// Rule is a standing instruction to the model, such as "Answer in French".
type Rule struct {
	Name, Text string

	isPersona bool
	// isDefault is set for the default persona when it is in force without having been asked for.
	isDefault bool
	// isFetched is set for text from a file or a URL, which the user may not have seen.
	isFetched bool
}

// Rules finds rules by name.
type Rules struct {
	// Dir holds the default persona and rules.json, in which the user may give rules short names (aliases).
	Dir string
	// Here has the directory from which the path of a rule's file is taken.
	Here cmdline.Command
	// Env looks up the shell's variables, for HOME and any proxy.
	Env func(name string) string
}

// Default returns the default persona. Its file is written at first use, so that the user can edit or empty it.
func (r Rules) Default() (Rule, error) {
	path := filepath.Join(r.Dir, defaultPersona+".md")
	rule, err := loadRule(r.Here.Dir, path)
	if errors.Is(err, fs.ErrNotExist) {
		content, _ := builtInPersona(defaultPersona)
		// Errors are ignored, so that chat still works in a home that cannot be written to.
		_ = os.MkdirAll(r.Dir, 0o700)
		_ = os.WriteFile(path, content, 0o600)
		rule, err = parseRule(path, content)
	}
	return Rule{Name: defaultPersona, Text: rule.Text, isPersona: true, isDefault: true}, err
}

func builtInPersona(name string) (content []byte, found bool) {
	content, err := personas.ReadFile("personas/" + name + ".md")
	return content, err == nil
}

// parseRule makes a rule of the content of a file or a URL.
func parseRule(name string, content []byte) (Rule, error) {
	if len(content) > maxRuleBytes {
		return Rule{}, fmt.Errorf("%s is larger than 64 KiB, too much for a rule", name)
	}
	const byteOrderMark = "\ufeff"
	text := strings.TrimPrefix(string(content), byteOrderMark)
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if strings.Contains(text, "\x00") || !utf8.ValidString(text) {
		return Rule{}, fmt.Errorf("%s is binary, or not UTF-8", name)
	}
	return Rule{Name: name, Text: text, isFetched: true}, nil
}

func loadRule(dir workdir.Dir, path string) (Rule, error) {
	content, err := dir.Load(path)
	if err != nil {
		return Rule{}, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return parseRule(path, []byte(content))
}

// aliases reads rules.json, with the names in lower case. A file that is missing or empty has none.
func (r Rules) aliases() (map[string]string, error) {
	path := filepath.Join(r.Dir, "rules.json")
	content, err := r.Here.Dir.Load(path)
	isEmpty := err == nil && strings.TrimSpace(content) == ""
	if isEmpty || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var written map[string]string
	if err == nil {
		err = json.Unmarshal([]byte(content), &written)
	}
	if err != nil {
		const form = `{"alias": "persona, file, URL or text"}`
		return nil, fmt.Errorf("%s must be one JSON object of the form %s: %w", path, form, err)
	}
	aliases := map[string]string{}
	for name, target := range written {
		name = strings.ToLower(name)
		if _, duplicate := aliases[name]; duplicate {
			return nil, fmt.Errorf("%s has the alias %s twice, in different cases", path, name)
		}
		aliases[name] = strings.TrimSpace(target)
	}
	return aliases, nil
}

// Names returns the names of the personas and then of the aliases. With an error, it still returns the personas.
func (r Rules) Names() ([]string, error) {
	var names []string
	entries, _ := personas.ReadDir("personas") // they are built in
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".md"))
	}
	aliases, err := r.aliases()
	return append(names, slices.Sorted(maps.Keys(aliases))...), err
}

// Find returns the rule that a name stands for. It is tried as an alias, a persona, a URL and a file, in that order.
func (r Rules) Find(ctx context.Context, name string) (Rule, error) {
	aliases, aliasesErr := r.aliases()
	alias := strings.ToLower(name)
	if target, ok := aliases[alias]; ok {
		rule, err := r.resolveAlias(ctx, name, target)
		rule.Name = alias
		return rule, err
	}
	rule, err := r.resolve(ctx, r.Here.Dir, name)
	if !errors.Is(err, errNoRule) {
		return rule, err
	}
	// The name may well be an alias in a rules.json that could not be read.
	if aliasesErr != nil {
		return Rule{}, aliasesErr
	}
	return Rule{}, r.notFoundError(name)
}

// nameOrPath matches a single word, an absolute path, or a name such as "my rules.md".
const nameOrPath = `^([\w./-]+|/.*|.*\.(?:md|txt))$`

// resolveAlias returns the rule of an alias. Its target may also be the text of the rule itself, and a relative path
// is taken from the directory of rules.json.
func (r Rules) resolveAlias(ctx context.Context, alias, target string) (Rule, error) {
	dir := r.Here.Dir.In(r.Dir)
	if rest, inHome := strings.CutPrefix(target, "~/"); inHome {
		dir = r.Here.Dir
		target = filepath.Join(r.Env("HOME"), rest)
	}
	rule, err := r.resolve(ctx, dir, target)
	switch {
	case !errors.Is(err, errNoRule):
		return rule, err
	case target == "":
		return Rule{}, fmt.Errorf("the alias %s is empty in rules.json", alias)
	case regexp.MustCompile(nameOrPath).MatchString(target):
		// This is more likely a mistyped name than an instruction.
		return Rule{}, r.notFoundError(target)
	default:
		return Rule{Text: target}, nil
	}
}

// resolve returns the rule of a persona, a URL or a file, or else errNoRule.
func (r Rules) resolve(ctx context.Context, dir workdir.Dir, target string) (Rule, error) {
	persona := strings.ToLower(target)
	if persona == defaultPersona {
		rule, err := r.Default()
		rule.isDefault = false
		return rule, err
	}
	if content, found := builtInPersona(persona); found {
		return Rule{Name: persona, Text: strings.TrimSpace(string(content)), isPersona: true}, nil
	}
	if web.IsAddress(target) {
		body, err := web.Get(ctx, r.Env, target, nil, maxRuleBytes)
		if err != nil {
			return Rule{}, err
		}
		return parseRule(target, body)
	}
	if target != "" && dir.Exists(target) {
		return loadRule(dir, target)
	}
	return Rule{}, errNoRule
}

func (r Rules) notFoundError(target string) error {
	names, _ := r.Names()
	return fmt.Errorf("%s %w, nor one of %s", target, errNoRule, strings.Join(names, ", "))
}
