//go:build !lean

package gemini

import (
	"context"
	"errors"

	"copsh/internal/llm/wire"
	"copsh/internal/sys/lateinit"
)

// stream waits until the SDK's packages have initialised, which they do after the shell has started.
func stream(ctx context.Context, e wire.Endpoint, r wire.Request, emit func(string)) (int, error) {
	lateinit.Wait()
	if SDK == nil {
		return 0, errors.New("this program was built without the Gemini SDK")
	}
	e.BaseURL = root(e)
	return SDK(ctx, e, r, emit)
}
