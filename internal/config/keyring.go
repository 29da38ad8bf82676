package config

import (
	"context"
	"errors"
	"os"
	"runtime"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	keyringName    = "the system's keyring"
	keyringService = "copsh"
	// keyringTimeout leaves time to type the password of a keyring that is locked.
	keyringTimeout = time.Minute
)

// keyringItem is a provider's item in the system's keyring.
type keyringItem struct {
	env      Env
	provider string
}

func (k Keys) keyringItem(provider string) keyringItem {
	return keyringItem{env: k.Env, provider: provider}
}

func (r keyringItem) get(ctx context.Context) (string, error) {
	return r.call(ctx, func() (string, error) { return keyring.Get(keyringService, r.provider) })
}

func (r keyringItem) set(ctx context.Context, key string) error {
	_, err := r.call(ctx, func() (string, error) { return "", keyring.Set(keyringService, r.provider, key) })
	return err
}

func (r keyringItem) delete(ctx context.Context) error {
	_, err := r.call(ctx, func() (string, error) { return "", keyring.Delete(keyringService, r.provider) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}

// call runs a function of the library, and gives up if the keyring does not answer. The library has no timeout.
func (r keyringItem) call(ctx context.Context, f func() (string, error)) (string, error) {
	if runtime.GOOS != "darwin" && !r.exportBusAddress() {
		return "", errors.New("there is no session bus")
	}
	type result struct {
		value string
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := f()
		done <- result{value: value, err: err}
	}()
	select {
	case got := <-done:
		return got.value, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(keyringTimeout):
		return "", errors.New("it does not answer")
	}
}

// exportBusAddress copies the address of D-Bus from the shell's variables to the process's environment, where the
// library looks for it. It reports false if there is none, since the library would then start a bus that never ends.
func (r keyringItem) exportBusAddress() bool {
	const variable = "DBUS_SESSION_BUS_ADDRESS"
	address := r.env(variable)
	if address == "" {
		return false
	}
	return os.Setenv(variable, address) == nil
}
