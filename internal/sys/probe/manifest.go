package probe

import (
	"errors"
	"fmt"

	"copsh/internal/sys/cmdline"

	"github.com/pelletier/go-toml/v2"
)

// TOML reads a manifest in a directory into a value. An error in its text names the line.
func TOML(c cmdline.Command, dir, name string, value any) error {
	text, err := c.Dir.Load(dir, name)
	if err == nil {
		err = toml.Unmarshal([]byte(text), value)
	}
	if place, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := place.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return err
}
