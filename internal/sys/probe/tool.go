package probe

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"copsh/internal/sys"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// toolTimeout is how long a tool may take to answer before it is killed.
const toolTimeout = 5 * time.Second

// project is the directory that a command runs in, and the top of the project around it. The user's home, and any
// directory above it, does not count as a project.
type project []string

func projectOf(c cmdline.Command) (p project) {
	top := c.Dir.Above(".git", "package.json", "pyproject.toml", "Cargo.toml", "go.mod")
	for _, dir := range []string{string(c.Dir), top} {
		if dir != "" && !workdir.IsInside(c.Getenv("HOME"), dir) {
			p = append(p, dir)
		}
	}
	return p
}

func (p project) has(path string) bool {
	isInside := slices.ContainsFunc(p, func(dir string) bool { return workdir.IsInside(filepath.Clean(path), dir) })
	return isInside || !filepath.IsAbs(path) || strings.Contains(path, "/node_modules/.bin/")
}

// removeFrom returns a list such as PATH without the project's directories.
func (p project) removeFrom(list string) string {
	dirs := strings.Split(list, ":")
	return strings.Join(slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" || p.has(dir+"/") }), ":")
}

// BelongsToProject reports whether a path came with the directory that a command runs in, and not with the machine.
func BelongsToProject(c cmdline.Command, path string) bool { return projectOf(c).has(path) }

// PathWithoutProject returns PATH without the project's directories, where a version manager's shim might otherwise
// find the program to run.
func PathWithoutProject(c cmdline.Command) string { return projectOf(c).removeFrom(c.Getenv("PATH")) }

// EmptyDir returns a directory of the system's that has no files, and no project above it. If there is none, it
// returns the root.
func EmptyDir() workdir.Dir {
	for _, dir := range []workdir.Dir{"/var/empty", "/usr/share/empty", "/var/opt", "/etc/opt", "/var/local"} {
		if dir.IsDir(".") && dir.List(".") == nil {
			return dir
		}
	}
	return "/"
}

// ToolEnv returns a command's environment for a tool that copsh runs in another directory on its own account. PATH,
// PYTHONPATH and the like lose the project's directories.
func ToolEnv(c cmdline.Command, dir workdir.Dir) []string {
	// A question to a tool must not download a toolchain.
	env := []string{"PWD=" + string(dir), "GOTOOLCHAIN=local", "RUSTUP_AUTO_INSTALL=0", "COREPACK_ENABLE_NETWORK=0"}
	replaced := cmdline.Command{Env: env}
	p := projectOf(c)
	for _, entry := range c.Env {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasSuffix(name, "PATH") {
			entry = name + "=" + p.removeFrom(value)
		}
		if replaced.Getenv(name) == "" {
			env = append(env, entry)
		}
	}
	return env
}

// RunTool runs one of the machine's programs in a directory, and returns its standard output, or "" if it fails or
// takes too long.
func RunTool(ctx context.Context, c cmdline.Command, dir workdir.Dir, path string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	cmd := sys.CommandContext(ctx, path, args...)
	cmd.Dir = string(dir)
	cmd.Env = ToolEnv(c, dir)
	// In a session of its own the tool has no terminal to ask on, and can be killed together with its children.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return sys.SignalGroup(cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(output)
}
