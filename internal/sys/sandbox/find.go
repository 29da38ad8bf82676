package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"copsh/internal/plaintext"
	"copsh/internal/sys"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// The errors of [Find] are one of these.
var (
	ErrNotInstalled = errors.New("bubblewrap (bwrap) is not on PATH")
	ErrBroken       = errors.New("bubblewrap cannot make a sandbox here")
	ErrUnsupported  = errors.New("it needs bubblewrap, and Linux on amd64 or arm64")
)

// Find returns the path of a bubblewrap that works here. It passes over any that is inside the project, which may be
// "" if there is none. The error says what is wrong.
func Find(here cmdline.Command, project string) (string, error) {
	if filter() == nil {
		system := strings.Replace(runtime.GOOS, "darwin", "macOS", 1)
		return "", fmt.Errorf("%w, and this is %s on %s", ErrUnsupported, system, runtime.GOARCH)
	}
	isInProject := func(path string) bool { return project != "" && workdir.IsInside(path, project) }
	passedOver := ""
	for _, dir := range strings.Split(here.Getenv("PATH"), ":") {
		path := cmp.Or(dir, ".") + "/bwrap"
		if !here.Dir.IsProgram(path) {
			continue
		}
		target, links := trace(path)
		if filepath.IsAbs(path) && !slices.ContainsFunc(append(links, target), isInProject) {
			return target, try(target)
		}
		passedOver = ", apart from " + path + ", which the project could have put there"
	}
	return "", fmt.Errorf("%w%s", ErrNotInstalled, passedOver)
}

// try has bubblewrap make a sandbox, and print its own version in that.
func try(bwrap string) error {
	const timeout = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	// --perms is the newest of the options that a plan has.
	trial := []string{"--perms", "0555", "--dir", "/dev/shm/trial", "--", bwrap, "--version"}
	cmd := sys.CommandContext(ctx, bwrap, slices.Concat(isolation, systemMounts, trial)...)
	cmd.Env = []string{}
	cmd.Dir = "/"
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if err == nil && strings.Contains(string(output), "bubblewrap") {
		return nil
	}
	err = cmp.Or(err, errors.New("it printed no version"))
	reason, _, _ := strings.Cut(strings.TrimSpace(plaintext.Safe(string(output))), "\n")
	return fmt.Errorf("%w (%s)", ErrBroken, cmp.Or(reason, err.Error()))
}
