package harness

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// machineStoppers are the commands that can stop or restart the machine, or end every session on it.
// Those with many verbs are replaced whole, since no test has any business with the machine's services.
var machineStoppers = []string{
	"shutdown", "reboot", "halt", "poweroff", "fasthalt", "fastboot", "kexec", "init", "telinit", "killall5",
	"systemctl", "loginctl", "launchctl", "openrc-shutdown", "runit-init", "rtcwake", "pm-suspend", "pm-hibernate",
}

// stopperStub logs its arguments to ~/NAME.log, like a program of Home.Stub.
const stopperStub = `#!/bin/sh
echo "$*" >>"${HOME:?}/${0##*/}.log"
`

// writeStopperStubs puts a stub for each of machineStoppers in a directory.
func writeStopperStubs(dir string) error {
	first := machineStoppers[0]
	err := writeProgram(filepath.Join(dir, first), []byte(stopperStub))
	if err != nil {
		return err
	}
	for _, name := range machineStoppers[1:] {
		err = os.Symlink(first, filepath.Join(dir, name))
		if err != nil {
			return err
		}
	}
	return nil
}

// writeProgram makes an executable file. It keeps any child from starting meanwhile: one that inherited the open
// file would make running the program fail with "text file busy".
func writeProgram(path string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, 0o755)
}

// programDir returns the directory that has the stubs of machineStoppers, and copsh if there is one.
// All homes share the one that Main made.
func programDir(t testing.TB) string {
	t.Helper()
	if Copsh != "" {
		return filepath.Dir(Copsh)
	}
	dir := t.TempDir()
	err := writeStopperStubs(dir)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
