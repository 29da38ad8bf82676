package probe

import (
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"copsh/internal/sys/workdir"
)

// TOML reads a file such as Cargo.toml into a value. The error for a mistake in its text names the line.
func TOML(dir workdir.Dir, name string, value any) error {
	text, err := dir.Load(name)
	if err != nil {
		return err
	}
	err = toml.Unmarshal([]byte(text), value)
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decodeErr.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}
