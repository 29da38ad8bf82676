package classify

import (
	"os"
	"slices"
	"strings"
	"testing"
)

const (
	// builtins and coreutils are what the barest machine knows.
	builtins = `. : [ [[ { ! alias bg bind break builtin caller case cd command compgen complete continue coproc
		declare dirs disown do done echo elif else enable esac eval exec exit export false fc fg fi for function
		getopts hash help history if in jobs kill let local logout mapfile popd printf pushd pwd read readarray
		readonly return select set shift shopt source suspend test then time times trap true type typeset ulimit umask
		unalias unset until wait while `
	coreutils = `arch base64 basename cat chgrp chmod chown chroot cksum comm cp csplit cut date dd df dir dirname du
		env expand expr factor fmt fold groups head id install join link ln logname ls md5sum mkdir mkfifo mktemp mv
		nice nl nohup nproc od paste pr printenv readlink realpath rm rmdir seq sha256sum shred shuf sleep sort split
		stat stty sum sync tac tail tee timeout touch tr truncate tsort tty uname unexpand uniq unlink users wc who
		whoami yes `
	usual = `apropos apt ar at awk cal cargo clear code column compress convert crontab curl diff dig display docker
		eject file find free gcc gh git go gpg grep gzip host hostname identify import ip killall last less locate
		logger look mail make man more mount nc nginx node npm open openssl ping pip pkill print ps python reboot
		rename reset rg route rsync scp screen script sed service shutdown ssh strip sudo systemctl tar tcpdump tmux
		top tree unzip uptime view vim wall watch wget whatis whereis which write xargs zip`
)

var (
	bare      = knowing(builtins + coreutils)
	realistic = knowing(builtins + coreutils + usual)
)

func knowing(names string) func(string) bool {
	list := strings.Fields(names)
	return func(name string) bool { return slices.Contains(list, name) }
}

// samples returns the lines of a file after its two lines of header, each with whether it is marked as a known miss.
func samples(t *testing.T, name string) map[string]bool {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	misses := map[string]bool{}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[2:] {
		line, miss := strings.CutPrefix(line, "MISS ")
		misses[line] = miss
	}
	return misses
}

func TestCommands(t *testing.T) {
	for line, miss := range samples(t, "commands.txt") {
		onBare := Classify(line, bare)
		onRealistic := Classify(line, realistic)
		if miss != (onBare != Command || onRealistic != Command) {
			t.Errorf("%s: %s on a bare machine, %s on a realistic one; marked as a miss: %t",
				line, onBare, onRealistic, miss)
		}
	}
}

func TestRequests(t *testing.T) {
	for line, miss := range samples(t, "requests.txt") {
		missed := false
		for _, known := range []func(string) bool{bare, realistic} {
			want := Question
			if known(strings.Fields(line)[0]) {
				want = Unsure
			}
			got := Classify(line, known)
			if got == Command {
				missed = true
			} else if got != want {
				t.Errorf("%s: %s, want %s", line, got, want)
			}
		}
		if missed != miss {
			t.Errorf("%s: missed: %t, marked as a miss: %t", line, missed, miss)
		}
	}
}

func TestOddInput(t *testing.T) {
	for _, line := range []string{
		"", " \t", "\xff\xfe the files", "\x00", "'", `\`, "() ", "\n\r\n", "\\\n",
		strings.Repeat("'a ", 1<<20), strings.Repeat("$(", 1<<20), strings.Repeat("re", 1<<20),
	} {
		if got := Classify(line, realistic); got != Command {
			t.Errorf("%.40q: %s", line, got)
		}
	}
}

func FuzzRealCommandIsNeverQuestion(f *testing.F) {
	f.Add("why doesn't it work?")
	f.Add(`(GNU only) Find "a b" in $(pwd) | wc -l`)
	f.Add("what’s \xff this\\")
	f.Fuzz(func(t *testing.T, line string) {
		Classify(line, bare)
		if Classify(line, func(string) bool { return true }) == Question && !strings.Contains(line, "(") {
			t.Errorf("%q is a Question", line)
		}
	})
}
