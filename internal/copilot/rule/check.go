package rule

import (
	"cmp"
	"fmt"
	"math"

	"copsh/internal/sys/probe"
)

// CheckInstalled checks that a program is on PATH. The finding names its version, if versionArgs make it print that,
// or else has the hint on how to install it.
func CheckInstalled(c Command, program, hint string, versionArgs ...string) Finding {
	if c.Which(program) == "" {
		return Fail(program+" is not installed", hint)
	}
	version := probe.Version(c, program, versionArgs...)
	return Pass(cmp.Or(probe.NameWithVersion(program, version), program+" is installed"))
}

// CheckPorts checks that the ports which a server will want are free. It reports the first that is taken, or else the
// last. Numbers that are not ports are ignored.
func CheckPorts(c Command, ports ...int) Finding {
	var finding Finding
	for _, port := range ports {
		if port <= 0 || port > math.MaxUint16 {
			continue
		}
		if probe.IsPortInUse(port) {
			return portInUse(c, port)
		}
		finding = Pass(fmt.Sprintf("port %d is free", port))
	}
	return finding
}

func portInUse(c Command, port int) Finding {
	pid, name := probe.PortOwner(c, port)
	if pid == "" {
		return Fail(fmt.Sprintf("port %d is in use by another user's process", port), "choose another port")
	}
	message := fmt.Sprintf("port %d is in use by %s (pid %s)", port, name, pid)
	return Fail(message, "stop it with kill "+pid+", or choose another port")
}
