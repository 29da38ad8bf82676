package copsh

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/llm"
	"copsh/internal/plaintext"
	"copsh/internal/sys/web"
	"copsh/interp"
	"copsh/plugins"
)

func (c *Copilot) config(sh *interp.Shell, args []string) int {
	verb := ""
	if len(args) > 0 && slices.Contains([]string{"get", "set", "unset", "list", "path"}, args[0]) {
		verb, args = args[0], args[1:]
	}
	switch n := len(args); {
	case n == 0 && verb == "path":
		return sh.Print("copsh", config.Path(sh.Get)+"\n")
	case n == 0 && (verb == "" || verb == "list"):
		return c.showSettings(sh, "")
	case n == 1 && (verb == "" || verb == "get") && !strings.HasPrefix(args[0], "-"):
		return c.showSettings(sh, strings.ToLower(args[0]))
	case n == 1 && verb == "unset", n > 1 && (verb == "" || verb == "set"):
		return complain(sh, c.change(sh, strings.ToLower(args[0]), strings.Join(args[1:], " ")))
	}
	newFlags(sh, "config").Usage()
	return misuse
}

// showSettings prints the value of one setting, or for "" all as a settings file would have them.
func (c *Copilot) showSettings(sh *interp.Shell, only string) int {
	settings, _ := c.Settings(sh)
	if p, err := llm.Chosen(settings, secretsOf(sh).keys); err == nil {
		settings.Provider, settings.Model = p.Name, cmp.Or(settings.Model, p.Model)
	} else {
		c.UI(sh).Warn(err.Error(), "")
	}
	text := ""
	for _, entry := range settings.Entries() {
		if entry.Key == only {
			return sh.Print("copsh", plaintext.Safe(entry.Value)+"\n")
		}
		if text += strings.TrimSpace(entry.Key + ": " + entry.Value); sh.Get(config.Variable(entry.Key)) != "" {
			text += "  # from $" + config.Variable(entry.Key)
		}
		text += "\n"
	}
	if only != "" {
		return complain(sh, fmt.Errorf("%s is not a setting; copsh config lists them", only))
	}
	return sh.Print("copsh", plaintext.Safe(text))
}

// change saves a setting, if what it names exists.
func (c *Copilot) change(sh *interp.Shell, key, value string) (err error) {
	switch {
	case value == "":
	case key == "provider":
		_, err = llm.Named(value)
	case key == "plugins":
		_, err = plugins.All().Named(slices.DeleteFunc(strings.Fields(strings.ToLower(strings.ReplaceAll(value, ",", " "))),
			func(name string) bool { return name == "all" }))
	case strings.HasSuffix(key, "_url") && !web.IsAddress(value):
		err = errors.New(key + " must be an address that starts with http:// or https://")
	}
	if err == nil {
		err = config.Set(sh.Get, key, value)
	}
	if c.trusts = c.trusts && key != "preview_before_send"; err == nil && sh.Get(config.Variable(key)) != "" && sh.Get(config.Variable(key)) != value {
		c.UI(sh).Warn("$"+config.Variable(key)+" overrides the file", "unset it")
	}
	return err
}
