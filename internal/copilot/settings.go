package copilot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"copsh/internal/config"
	"copsh/internal/copilot/plugin"
	"copsh/internal/llm"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/web"
)

// loadedSettings are the settings as they were read for a line.
type loadedSettings struct {
	settings    config.Settings
	plugins     plugin.Set
	settingsErr error
	pluginsErr  error
	variables   map[string]string // the variables that were consulted, with their values then
	fileStamp   string            // the size and time that the file had
}

// loadSettings reads the settings once for a line. It only reads them again if the line itself changes the file or a
// variable that they came from, as `COPSH_ASSIST=false make` does.
func (c *Copilot) loadSettings() *loadedSettings {
	if known := c.session.settings; known != nil && c.isCurrent(known) {
		return known
	}
	loaded := &loadedSettings{variables: map[string]string{}}
	noteVariable := func(name string) string {
		loaded.variables[name] = c.get(name)
		return loaded.variables[name]
	}
	loaded.fileStamp = probe.Stamp(config.Path(noteVariable))
	loaded.settings, loaded.settingsErr = config.Load(noteVariable)
	loaded.plugins, loaded.pluginsErr = c.session.allPlugins().Named(loaded.settings.Plugins)
	c.session.settings = loaded
	return loaded
}

func (c *Copilot) isCurrent(loaded *loadedSettings) bool {
	for name, value := range loaded.variables {
		if c.get(name) != value {
			return false
		}
	}
	return probe.Stamp(config.Path(c.get)) == loaded.fileStamp
}

// Settings returns the settings in force. A wrong one keeps its default, and the user is warned of it once.
func (c *Copilot) Settings() config.Settings { return c.usableSettings().settings }

// WarnOfSettings warns of any setting that is wrong, unless that has already been done.
func (c *Copilot) WarnOfSettings() { c.usableSettings() }

// plugins returns the plugins that the settings choose.
func (c *Copilot) plugins() plugin.Set { return c.usableSettings().plugins }

// usableSettings is loadSettings with a warning of any wrong setting, which is not repeated while it stays the same.
func (c *Copilot) usableSettings() *loadedSettings {
	loaded := c.loadSettings()
	err := errors.Join(loaded.settingsErr, loaded.pluginsErr)
	if err == nil {
		c.session.shownSettingsError = ""
	} else if err.Error() != c.session.shownSettingsError {
		c.session.shownSettingsError = err.Error()
		c.warn("copsh: "+err.Error(), "using the default")
	}
	return loaded
}

// strictSettings returns the settings only if all are valid. With a default in place of a wrong one, text could go
// to a provider that the user did not choose.
func (c *Copilot) strictSettings() (config.Settings, error) {
	loaded := c.loadSettings()
	if loaded.settingsErr != nil {
		return loaded.settings, fmt.Errorf("nothing is sent until the settings are mended: %w", loaded.settingsErr)
	}
	return loaded.settings, nil
}

// Setting is one setting in force.
type Setting struct {
	Key, Value string
	// Variable is the one that overrides the file, if there is any.
	Variable string
}

// ListSettings returns every setting, with the provider and the model that would be used where none is set.
func (c *Copilot) ListSettings() []Setting {
	settings := c.Settings()
	provider, err := llm.Chosen(settings, c.keys())
	if err != nil {
		c.warn(err.Error(), "")
	} else {
		settings.Provider = provider.Name
		settings.Model = cmp.Or(settings.Model, provider.Model)
	}

	var list []Setting
	for _, entry := range settings.Entries() {
		setting := Setting{Key: entry.Key, Value: entry.Value}
		if variable := config.Variable(entry.Key); c.get(variable) != "" {
			setting.Variable = variable
		}
		list = append(list, setting)
	}
	return list
}

// ChangeSetting saves a setting in the file. An empty value removes it.
func (c *Copilot) ChangeSetting(key, value string) error {
	if key == "preview_before_send" {
		c.session.skipsPreviews = false
	}
	if key == "share_transcript" {
		c.session.alwaysShares = false
	}
	if err := c.validateSetting(key, value); err != nil {
		return err
	}
	if err := c.saveSetting(key, value); err != nil {
		return err
	}
	variable := config.Variable(key)
	if override := c.get(variable); override != "" && override != value {
		c.warn("$"+variable+" overrides the file", "unset it")
	}
	return nil
}

func (c *Copilot) saveSetting(key, value string) error {
	c.session.settings = nil
	return config.Set(c.get, key, value)
}

// validateSetting checks what package config cannot: that a provider, a plugin or an address exists.
func (c *Copilot) validateSetting(key, value string) error {
	if value == "" {
		return nil
	}
	switch {
	case key == "provider":
		_, err := llm.Named(value)
		return err
	case key == "plugins":
		names := strings.Fields(strings.ToLower(strings.ReplaceAll(value, ",", " ")))
		names = slices.DeleteFunc(names, func(name string) bool { return name == "all" })
		_, err := c.session.allPlugins().Named(names)
		return err
	case strings.HasSuffix(key, "_url") && !web.IsAddress(value):
		return errors.New(key + " must be an address that starts with http:// or https://")
	}
	return nil
}
