package sandbox

// filter returns nil, since Darwin has no seccomp. [Find] then refuses.
func filter() []byte { return nil }

// Start always fails.
func (p *Plan) Start(uintptr, ...string) (pid int, err error) { return 0, ErrUnsupported }
