package rule

import (
	"slices"
	"strings"
)

// ToolIndex returns the index of the tool that a launcher runs: that of eslint in `npx -y eslint .`, and that of black
// in `uv run python -m black .`. It is 0 for a command that has no launcher.
func ToolIndex(args []string) int {
	at := 0
	for {
		length := launcherLength(Command{Args: args[at:]})
		if length == 0 {
			return at
		}
		tool := skipLauncherOptions(args, at+length)
		if tool >= len(args) {
			return at
		}
		at = tool
	}
}

// Tool returns the command behind any launcher, without the version in a name such as prettier@3.
func Tool(c Command) Command {
	c.Args = slices.Clone(c.Args[ToolIndex(c.Args):])
	if version := strings.LastIndexByte(c.Arg(0), '@'); version > 0 && !strings.Contains(c.Args[0][version:], "/") {
		c.Args[0] = c.Args[0][:version]
	}
	return c
}

// launcherLength returns how many words name the launcher that a command starts with, or 0.
func launcherLength(c Command) int {
	switch {
	case c.Is("npx", "pnpx", "bunx", "uvx"):
		return 1
	case c.Is("python"):
		return c.Index("-m") + 1
	case c.Is("uv") && c.Arg(1) == "tool" && c.Arg(2) == "run":
		return 3
	case c.Is("uv", "poetry", "pdm", "pipenv", "pipx", "hatch", "rye", "pixi") && c.Arg(1) == "run",
		c.Is("npm", "pnpm", "yarn", "bun", "bundle", "composer") &&
			slices.Contains([]string{"exec", "dlx", "x"}, c.Arg(1)):
		return 2
	case c.Is("pnpm", "yarn") && slices.Contains([]string{"eslint", "prettier", "stylelint", "biome"}, c.Arg(1)):
		return 1
	}
	return 0
}

// skipLauncherOptions returns the index of the first argument, from one on, that is neither an option nor its value.
func skipLauncherOptions(args []string, at int) int {
	takeValues := []string{
		"-p", "--package", "-w", "--workspace", "--with", "--from", "--python", "--group", "--only-group", "--extra",
		"--project", "--directory", "--spec", "--env-file",
	}
	for at < len(args) && strings.HasPrefix(args[at], "-") {
		if slices.Contains(takeValues, args[at]) {
			at++
		}
		at++
	}
	return at
}
