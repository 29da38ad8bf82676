package sandbox

import (
	"slices"
	"strings"
)

const (
	// essentialVariables are kept even if a part of their value looks like a secret.
	essentialVariables = "PATH HOME PWD USER LOGNAME SHELL TERM LANG LC_* GOPATH CARGO_HOME " + toolchainVariables
	// unreachableVariables lead to what the sandbox does not have. Without them a program does not look for it.
	unreachableVariables = "SSH_AUTH_SOCK SSH_AGENT_PID GPG_AGENT_INFO GPG_TTY DBUS_* DISPLAY WAYLAND_DISPLAY TMUX " +
		"TMUX_PANE STY DOCKER_HOST XDG_RUNTIME_DIR COPSH_RELAY_FD RUSTC_WRAPPER GOCACHEPROG GOTMPDIR TMP TEMP " +
		"GIT_CONFIG_COUNT GIT_CONFIG_KEY_* GIT_CONFIG_VALUE_*"
	// cacheVariables name a tool's cache. Without them it goes by XDG_CACHE_HOME, or builds inside the project.
	cacheVariables = "GOCACHE PIP_CACHE_DIR UV_CACHE_DIR NPM_CONFIG_CACHE CARGO_TARGET_DIR PYTHONPYCACHEPREFIX"
)

// ownVariables replace the user's.
var ownVariables = []string{
	"TMPDIR=" + tempDir,
	"XDG_CACHE_HOME=" + tempDir + "/.cache",
	"GOCACHE=" + tempDir + "/.cache/go-build",
	"npm_config_cache=" + tempDir + "/.cache/npm",
	"CARGO_NET_OFFLINE=true",
	"GIT_CONFIG_GLOBAL=" + gitConfigPath,
}

// confineVariables returns the variables for the sandbox. Where a name comes twice, the last one counts.
func (s *Sandbox) confineVariables(environ []string) []string {
	kept := slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, value, isValid := strings.Cut(entry, "=")
		switch {
		case !isValid || name == "" || isListed(unreachableVariables, name):
			return true
		case isListed(cacheVariables, name):
			return s.view.at(resolve(s.config.Here.Dir.Path(value))) != writable
		case isListed(essentialVariables, name):
			return false
		default:
			return s.config.IsSecretName(name) || s.config.Mask(entry) != entry
		}
	})
	return append(kept, ownVariables...)
}
