package builtins

import (
	"os"
	"os/signal"
	"syscall"

	"copsh/internal/sys"
	"copsh/interp"
)

// suspend stops the shell until it is sent SIGCONT. -f does that even to a login shell, or without job control.
func suspend(sh *interp.Shell, args []string) int {
	flags, _, ok := sh.ParseFlags(args, "f")
	switch {
	case !ok:
		return statusUsage
	case !flags.Has('f') && !sh.ControlsJobs():
		return sh.Errorf("suspend: cannot suspend: no job control")
	case !flags.Has('f') && sh.Option("login_shell"):
		return sh.Errorf("suspend: cannot suspend a login shell")
	}
	// Another thread may receive the SIGSTOP a moment later, so wait for SIGCONT before going back to the prompt.
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if err := sys.SignalOwnGroup(syscall.SIGSTOP); err != nil {
		return sh.Errorf("suspend: %s", interp.ErrorText(err))
	}
	<-continued
	return 0
}
