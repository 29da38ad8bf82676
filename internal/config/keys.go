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

// Keys finds and keeps API keys.
type Keys struct {
	Env    Env
	DotEnv EnvFiles
}

// Rank orders the places that a key can come from. The lowest is used.
type Rank int

// The places.
const (
	inOwnVariable Rank = iota
	inUsualVariable
	inSaved
	inDotEnv
	Nowhere
)

// saved is a provider's entry in the file. The keyring is only asked for a key that is known to be there,
// since it may be locked and ask for a password.
type saved struct {
	Key     string `json:"key,omitempty"`
	Keyring bool   `json:"keyring,omitempty"`
}

// Path returns the file of saved keys. It is not beside the settings, which people put into public repositories.
func (k Keys) Path() string { return filepath.Join(StateDir(k.Env), "keys.json") }

func (k Keys) load() (map[string]saved, error) {
	entries := map[string]saved{}
	content, err := os.ReadFile(k.Path())
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		return entries, nil
	}
	// The library's message may quote a key.
	if err == nil && (json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\ufeff")), &entries) != nil || entries == nil) {
		err = fmt.Errorf("%s is not a JSON object of keys; mend it, or remove it and run copsh auth", k.Path())
	}
	return entries, err
}

// InFile returns the keys that the file itself holds.
func (k Keys) InFile() (keys []string) {
	entries, _ := k.load() // it is reported when a key is needed
	for _, entry := range entries {
		keys = append(keys, split(entry.Key)...)
	}
	return keys
}

func split(keys string) []string { return strings.Fields(strings.ReplaceAll(keys, ",", " ")) }

// Source says where a provider's keys would come from, given its usual variable.
func (k Keys) Source(provider, variable string) (Rank, string) {
	rank, source, _, _ := k.find(provider, variable)
	return rank, source
}

func (k Keys) find(provider, variable string) (rank Rank, source string, entry saved, err error) {
	names := []string{"COPSH_API_KEY", variable}
	for i, name := range names {
		if len(split(k.Env(name))) > 0 {
			return inOwnVariable + Rank(i), "$" + name, saved{Key: k.Env(name)}, nil
		}
	}
	entries, err := k.load()
	if entry = entries[provider]; entry.Keyring {
		return inSaved, keyringName, entry, nil
	} else if entry.Key != "" {
		return inSaved, k.Path(), entry, nil
	}
	for _, name := range names {
		if len(split(k.DotEnv.Get(name))) > 0 {
			return inDotEnv, name + " in .env", saved{Key: k.DotEnv.Get(name)}, err
		}
	}
	return Nowhere, "", entry, err
}

// Of returns a provider's keys, from the first place that has any.
func (k Keys) Of(ctx context.Context, provider, variable string) ([]string, error) {
	_, _, entry, err := k.find(provider, variable)
	if entry.Keyring {
		if entry.Key, err = (ring{k.Env, provider}).get(ctx); err != nil {
			err = fmt.Errorf("the key cannot be read from %s: %w; unlock that, or run copsh auth again", keyringName, err)
		}
	}
	return split(entry.Key), err
}

// Save keeps a provider's keys in the keyring if one answers, and else in the file. It says which. With no key,
// it forgets those that it has kept.
func (k Keys) Save(ctx context.Context, provider, key string) (where string, err error) {
	entries, err := k.load()
	if err != nil {
		return "", err
	}
	switch r := (ring{k.Env, provider}); {
	case key == "" && entries[provider].Keyring:
		if err := r.delete(ctx); err != nil {
			return "", fmt.Errorf("the key cannot be removed from %s: %w", keyringName, err)
		}
		fallthrough
	case key == "":
		delete(entries, provider)
	case r.set(ctx, key) == nil:
		entries[provider], where = saved{Keyring: true}, keyringName
	case ctx.Err() != nil:
		return "", ctx.Err()
	default:
		entries[provider], where = saved{Key: key}, k.Path()
	}
	content, _ := json.MarshalIndent(entries, "", "  ") // text cannot fail
	return where, replaceFile(k.Path(), append(content, '\n'), 0o600)
}
