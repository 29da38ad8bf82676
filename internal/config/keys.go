package config

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Keys finds and saves API keys. Wherever a key can stand, so can several with commas between them.
type Keys struct {
	Env    Env
	DotEnv EnvFiles
}

// Rank orders the places that a key can come from. The lowest that has one is used.
type Rank int

// The places that a key can come from.
const (
	inOwnVariable      Rank = iota // $COPSH_API_KEY
	inProviderVariable             // such as $GEMINI_API_KEY
	inSaved                        // where `copsh auth` has put it
	inDotEnv                       // either variable, in the project's .env
	Nowhere
)

// ownVariable holds the key for whichever provider is chosen.
const ownVariable = "COPSH_API_KEY"

// savedKey is a provider's entry in keys.json: either the key, or a note that the keyring has it. The keyring is only
// asked for a key that is known to be there, since it may be locked and ask for a password.
type savedKey struct {
	Key       string `json:"key,omitempty"`
	InKeyring bool   `json:"keyring,omitempty"`
}

// Path returns the file of saved keys. It is not beside the settings, which people put into public repositories.
func (k Keys) Path() string { return filepath.Join(StateDir(k.Env), "keys.json") }

// load returns the entries of keys.json by provider. The file need not exist.
func (k Keys) load() (map[string]savedKey, error) {
	entries := map[string]savedKey{}
	content, err := os.ReadFile(k.Path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return entries, err
	}
	if len(content) == 0 {
		return entries, nil
	}
	err = json.Unmarshal([]byte(strings.TrimPrefix(string(content), byteOrderMark)), &entries)
	if err != nil || entries == nil {
		// The library's own message may quote a key.
		const format = "%s is not a JSON object of keys; mend it, or remove it and run copsh auth"
		return entries, fmt.Errorf(format, k.Path())
	}
	return entries, nil
}

// SavedInFile returns the keys of all providers that keys.json itself holds, so that they can be masked.
func (k Keys) SavedInFile() []string {
	entries, _ := k.load() // a problem is reported when a key is needed
	var keys []string
	for _, entry := range entries {
		keys = append(keys, splitList(entry.Key)...)
	}
	return keys
}

// Source says where a provider's keys would come from, as a rank and in words for the user.
// The variable is the provider's usual one, such as GEMINI_API_KEY.
func (k Keys) Source(provider, variable string) (Rank, string) {
	found, _ := k.find(provider, variable)
	return found.rank, found.source
}

// foundKey is the first place that has keys for a provider.
type foundKey struct {
	rank   Rank
	source string
	entry  savedKey
}

// find goes through the places in order. The error is that of keys.json, and may come with a key from a .env.
func (k Keys) find(provider, variable string) (foundKey, error) {
	if value := k.Env(ownVariable); hasKey(value) {
		return foundKey{rank: inOwnVariable, source: "$" + ownVariable, entry: savedKey{Key: value}}, nil
	}
	if value := k.Env(variable); hasKey(value) {
		return foundKey{rank: inProviderVariable, source: "$" + variable, entry: savedKey{Key: value}}, nil
	}
	entries, err := k.load()
	entry := entries[provider]
	if entry.InKeyring {
		return foundKey{rank: inSaved, source: keyringName, entry: entry}, nil
	}
	if entry.Key != "" {
		return foundKey{rank: inSaved, source: k.Path(), entry: entry}, nil
	}
	for _, name := range []string{ownVariable, variable} {
		if value := k.DotEnv.Get(name); hasKey(value) {
			return foundKey{rank: inDotEnv, source: name + " in .env", entry: savedKey{Key: value}}, err
		}
	}
	return foundKey{rank: Nowhere}, err
}

func hasKey(value string) bool { return len(splitList(value)) > 0 }

// Lookup returns a provider's keys, from the first place that has any. It may have to wait for the keyring.
func (k Keys) Lookup(ctx context.Context, provider, variable string) ([]string, error) {
	found, err := k.find(provider, variable)
	if !found.entry.InKeyring {
		return splitList(found.entry.Key), err
	}
	keys, err := k.keyringItem(provider).get(ctx)
	if err != nil {
		err = fmt.Errorf("the key cannot be read from %s: %w; unlock that, or run copsh auth again", keyringName, err)
	}
	return splitList(keys), err
}

// Save puts a provider's key in the keyring if one answers, and otherwise in keys.json. It returns which, in words
// for the user. An empty key removes the one that was saved.
func (k Keys) Save(ctx context.Context, provider, key string) (where string, err error) {
	entries, err := k.load()
	if err != nil {
		return "", err
	}
	if key == "" {
		return "", k.remove(ctx, entries, provider)
	}
	err = k.keyringItem(provider).set(ctx, key)
	if err == nil {
		entries[provider] = savedKey{InKeyring: true}
		return keyringName, k.write(entries)
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	entries[provider] = savedKey{Key: key}
	return k.Path(), k.write(entries)
}

func (k Keys) remove(ctx context.Context, entries map[string]savedKey, provider string) error {
	if entries[provider].InKeyring {
		if err := k.keyringItem(provider).delete(ctx); err != nil {
			return fmt.Errorf("the key cannot be removed from %s: %w", keyringName, err)
		}
	}
	delete(entries, provider)
	return k.write(entries)
}

func (k Keys) write(entries map[string]savedKey) error {
	content, _ := json.MarshalIndent(entries, "", "  ") // strings and booleans cannot fail
	return replaceFile(k.Path(), append(content, '\n'), privateMode)
}
