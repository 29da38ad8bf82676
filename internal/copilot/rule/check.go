package rule

import (
	"cmp"
	"fmt"

	"copsh/internal/sys/probe"
)

// CheckInstalled checks that a program is there, and names its version if some arguments print that.
func CheckInstalled(c Command, program, hint string, args ...string) Finding {
	if c.Which(program) == "" {
		return Fail(program+" is not installed", hint)
	}
	return Pass(cmp.Or(probe.Named(program, probe.Version(c, program, args...)), program+" is installed"))
}

// CheckPorts checks that the ports which a server will want are free.
func CheckPorts(c Command, ports ...int) (finding Finding) {
	for _, port := range ports {
		if port <= 0 || port > 0xffff {
			continue
		}
		if finding = Pass(fmt.Sprintf("port %d is free", port)); !probe.IsTaken(port) {
			continue
		}
		if pid, name := probe.Holder(c, port); pid != "" {
			return Fail(fmt.Sprintf("port %d is in use by %s (pid %s)", port, name, pid), "stop it with kill "+pid+", or choose another port")
		}
		return Fail(fmt.Sprintf("port %d is in use by another user's process", port), "choose another port")
	}
	return finding
}
