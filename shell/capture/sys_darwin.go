package capture

import "errors"

// setForeground is not supported. It only serves to show tmux another name, and on Darwin a process cannot change its
// name.
func setForeground(int, int) error { return errors.ErrUnsupported }
