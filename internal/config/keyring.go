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
	// keyringPatience leaves time to type the password of one that is locked.
	keyringPatience = time.Minute
)

// ring is a provider's item in the system's keyring.
type ring struct {
	env      Env
	provider string
}

func (r ring) get(ctx context.Context) (string, error) {
	return r.call(ctx, func() (string, error) { return keyring.Get(keyringService, r.provider) })
}

func (r ring) set(ctx context.Context, key string) error {
	_, err := r.call(ctx, func() (string, error) { return "", keyring.Set(keyringService, r.provider, key) })
	return err
}

func (r ring) delete(ctx context.Context) error {
	_, err := r.call(ctx, func() (string, error) { return "", keyring.Delete(keyringService, r.provider) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}

// call gives up on a keyring that does not answer, which the library never does.
func (r ring) call(ctx context.Context, f func() (string, error)) (string, error) {
	// The library reads the process's environment, and with no address there it starts a bus that nothing ends.
	const bus = "DBUS_SESSION_BUS_ADDRESS"
	if runtime.GOOS != "darwin" && (r.env(bus) == "" || os.Setenv(bus, r.env(bus)) != nil) {
		return "", errors.New("there is no session bus")
	}
	type result struct {
		value string
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := f()
		done <- result{value, err}
	}()
	select {
	case got := <-done:
		return got.value, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(keyringPatience):
		return "", errors.New("it does not answer")
	}
}
