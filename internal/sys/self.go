package sys

import (
	"fmt"
	"os"
	"strings"
)

// Self returns a path by which to start this executable again. On Linux it leads there even after the file has been
// replaced or removed, and the new process should call [SetName], since the system names it after that path.
func Self() (string, error) {
	const link = "/proc/self/exe"
	_, err := os.Stat(link)
	if err == nil {
		return link, nil
	}
	return os.Executable()
}

// SetName sets the name that ps and pgrep give this process, where the system allows it.
func SetName(name string) {
	file, err := os.OpenFile("/proc/self/comm", os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = file.WriteString(name)
}

// NamesakeVariable is the only variable in the environment of a namesake, and holds its name.
//
// Programs that copsh runs are on the relay's inner terminal, where tmux cannot see them. So while vim runs, the relay
// keeps an idle process that is also called vim on the outer terminal. That process is the namesake.
const NamesakeVariable = "COPSH_RELAY_NAMESAKE"

// IsNamesake reports whether a process is a namesake, and not the real program of that name.
func IsNamesake(pid int) bool {
	environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	name, found := strings.CutPrefix(string(environ), NamesakeVariable+"=")
	return found && name != ""
}
