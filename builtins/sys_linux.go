package builtins

import "golang.org/x/sys/unix"

// systemLimits are the limits that only Linux has.
var systemLimits = []limit{
	{'R', unix.RLIMIT_RTTIME, 1, "real-time non-blocking time", "microseconds"},
	{'e', unix.RLIMIT_NICE, 1, "scheduling priority", ""},
	{'i', unix.RLIMIT_SIGPENDING, 1, "pending signals", ""},
	{'q', unix.RLIMIT_MSGQUEUE, 1, "POSIX message queues", "bytes"},
	{'r', unix.RLIMIT_RTPRIO, 1, "real-time priority", ""},
	{'x', unix.RLIMIT_LOCKS, 1, "file locks", ""},
}
