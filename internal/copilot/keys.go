package copilot

import (
	"context"
	"errors"
	"strings"

	"copsh/internal/config"
	"copsh/internal/llm"
)

// maxKeyBytes is far more than any provider's keys need.
const maxKeyBytes = 16 << 10

// Provider returns the provider of some name. For "" it is the one that would be used if the settings named none.
func (c *Copilot) Provider(name string) (llm.Provider, error) {
	settings := c.Settings()
	settings.Provider = name
	provider, err := llm.Chosen(settings, c.keys())
	if err != nil {
		// The name is not repeated, since it may well be the key.
		return provider, errors.New("the provider must be one of " + llm.Names() +
			"; a key is typed at the hidden prompt, or piped in")
	}
	return provider, nil
}

// AskForKey has the user type a provider's key, and saves it.
func (c *Copilot) AskForKey(provider llm.Provider) error {
	if provider.KeyPage != "" {
		c.note("Get a key from " + provider.KeyPage + ". Separate several with commas.")
	}
	typed, ok := c.user.ReadLine("API key for "+provider.Name+" (hidden):", true)
	if !c.user.Presence().CanAsk {
		return errors.New("a key can only be typed in the foreground of a terminal, or piped in")
	}
	if !ok {
		return ErrDeclined
	}
	return c.SaveKey(provider, typed)
}

// SaveKey saves the keys in a text that was typed or piped in.
func (c *Copilot) SaveKey(provider llm.Provider, text string) error {
	keys := cleanKeys(text, provider.Variable)
	if keys == "" {
		return errors.New("no key was given, and nothing has changed")
	}
	isInvalid := func(r rune) bool { return r <= ' ' || r > '~' }
	if len(keys) > maxKeyBytes || strings.ContainsFunc(keys, isInvalid) {
		return errors.New("that is not a key: it is too long, or has a space or a character beyond ASCII; " +
			"nothing has changed")
	}
	return c.storeKey(provider, keys)
}

// RemoveKey forgets the keys that are saved for a provider.
func (c *Copilot) RemoveKey(provider llm.Provider) error { return c.storeKey(provider, "") }

// cleanKeys returns the keys in a text, separated by commas. The text may have one key to a line, with comments, or
// be a line of a .env file, such as export GEMINI_API_KEY="abc".
func cleanKeys(text, variable string) string {
	text = strings.Trim(text, "\ufeff \t\n")
	text = strings.TrimPrefix(text, "export ")
	text = strings.TrimPrefix(text, variable+"=")

	isSeparator := func(r rune) bool { return strings.ContainsRune(",\n\"'", r) }
	var keys []string
	for _, field := range strings.FieldsFunc(text, isSeparator) {
		key := strings.TrimSpace(field)
		if key != "" && !strings.HasPrefix(key, "#") {
			keys = append(keys, key)
		}
	}
	return strings.Join(keys, ",")
}

func (c *Copilot) storeKey(provider llm.Provider, key string) error {
	keys := c.keys()
	c.session.secretFiles = nil
	var place string
	err := c.cancellable(func(ctx context.Context) (err error) {
		place, err = keys.Save(ctx, provider.Name, key)
		return err
	})
	if err != nil {
		return err
	}

	message := "no key is saved for " + provider.Name
	if key != "" {
		message = "the key for " + provider.Name + " is saved in " + c.abbreviate(place)
	}
	c.user.Notify(Notice{Kind: Success, Text: message})
	if rank, source := keys.Source(provider.Name, provider.Variable); rank != config.Nowhere && source != place {
		c.warn("the key in "+source+" is the one that is used", "")
	}
	return nil
}
