package shell_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"copsh/internal/dev/harness"
	"copsh/internal/sys"
)

// damagingLine removes, overwrites, renames and creates files.
const damagingLine = "cd p; rm -r gone; cp -r new/. old; mv renamed away; echo short >work; rm kept"

func killHome(t *testing.T) *harness.Home {
	h := undoHome(t)
	h.Prepare(`cd p; mkdir -p gone/deep old new renamed; ln -s ../kept gone/link; echo PASS=x >renamed/.env
		for i in $(seq 15); do
			for dir in gone/deep old new renamed; do yes "$dir $i" | head -n 500 >$dir/$i; done; echo $i >new/more$i
		done; chmod 750 gone/deep; chmod 700 gone/deep/1`)
	return h
}

// runAndKill runs copsh, and kills it and its programs after a delay unless it has ended. It returns how long it ran.
// The delay only chooses the moment: the tests hold for every one.
func runAndKill(t *testing.T, h *harness.Home, delay time.Duration, args ...string) (took time.Duration, killed bool) {
	t.Helper()
	cmd := h.Command("copsh", args...)
	// With a pipe, Wait also waits for the programs.
	cmd.Stdout = &bytes.Buffer{}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	started := time.Now()
	timer := time.AfterFunc(delay, func() { _ = sys.SignalGroup(cmd.Process.Pid, syscall.SIGKILL) })
	defer timer.Stop()
	_ = cmd.Wait()
	return time.Since(started), cmd.ProcessState.ExitCode() < 0
}

func killRounds() int {
	switch {
	case harness.IsEnduranceRun():
		return 200
	case testing.Short():
		return 5
	}
	return 25
}

func mustUndo(t *testing.T, h *harness.Home, want tree) {
	t.Helper()
	result := h.Run("", "copsh", "undo", "--yes")
	checkTree(t, result.String(), h.Dir+"/p", want)
}

func TestAKillWhileSavingLosesNothing(t *testing.T) {
	h := killHome(t)
	before := readTree(t, h.Dir+"/p")
	whole, _ := runAndKill(t, h, time.Hour, "run", damagingLine)
	mustUndo(t, h, before)

	random := rand.New(rand.NewPCG(1, 15))
	kills := 0
	for range killRounds() {
		h.Run("", "copsh", "undo", "--clear")
		took, killed := runAndKill(t, h, time.Duration(random.Int64N(int64(whole))), "run", damagingLine)
		// The moments have to reach the end of a run, however busy the machine becomes.
		whole += whole / 20
		if killed {
			kills++
		} else {
			whole = took
		}
		mustUndo(t, h, before)
	}
	t.Logf("%d of %d runs were killed", kills, killRounds())
}

func TestAKillWhileRestoringLosesNothing(t *testing.T) {
	h := killHome(t)
	states := []tree{readTree(t, h.Dir+"/p")}
	h.Run("", "copsh", "run", damagingLine)
	states = append(states, readTree(t, h.Dir+"/p"))
	whole, _ := runAndKill(t, h, time.Hour, "undo", "--yes")

	random := rand.New(rand.NewPCG(2, 15))
	interrupted := 0
	// Each undo goes to the other state, so it shows that the one before has lost nothing either.
	for round := range killRounds() {
		count := countCheckpoints(h)
		runAndKill(t, h, time.Duration(random.Int64N(int64(whole))), "undo", "--yes")
		isInterrupted := strings.Contains(h.Run("", "copsh", "undo", "--list").Stdout, "(interrupted)")
		if isInterrupted {
			interrupted++
		}
		want := states[(round+1)%2]
		if isInterrupted || countCheckpoints(h) == count {
			mustUndo(t, h, want)
		}
		checkTree(t, fmt.Sprint("round ", round), h.Dir+"/p", want)
	}
	t.Logf("%d of %d undos were interrupted half way", interrupted, killRounds())
}

func TestTheCheckpointOfAKilledShellCanBeRestored(t *testing.T) {
	h := undoHome(t)
	h.Run("", "copsh", "run", "cd p; rm work kept; kill -KILL $$")
	h.Write("p/kept", "written later")
	result := h.Run("", "copsh", "undo", "--yes")
	harness.Contains(t, result.String(), "did not see this line end", "kept is left alone")
	harness.Equal(t, "files", h.Read("p/work")+h.Read("p/kept"), "my only copy\nwritten later")
}

func TestWithNoRoomTheCommandStillRuns(t *testing.T) {
	h := undoHome(t)
	h.Write("p/long", strings.Repeat("text\n", 100_000))
	result := h.Run("", "sh", "-c", `cd p; ulimit -f 200; exec copsh run 'rm long'`)
	harness.Equal(t, "status", result.Status, 0)
	harness.Equal(t, "long is there", h.Exists("p/long"), false)
	harness.Contains(t, result.Stderr, "has not saved long (the disk is full)")
}

func TestSeveralShellsShareTheCheckpoints(t *testing.T) {
	h := undoHome(t)
	const shells, lines = 3, 5
	for i := range shells * lines {
		h.Write(fmt.Sprint("p/f", i), "the same content")
	}
	before := readTree(t, h.Dir+"/p")
	var group sync.WaitGroup
	for shell := range shells {
		group.Go(func() {
			for line := range lines {
				// Each line finds an old checkpoint to prune, and so sweeps the contents while the others add theirs.
				old := fmt.Sprintf("d=~/%s/v1/records; mkdir -p $d; touch $d/0-old%d-0", undoStore, shell)
				h.Run("", "copsh", "run", fmt.Sprintf("rm p/f%d; %s", shell*lines+line, old))
			}
		})
	}
	group.Wait()
	harness.Equal(t, "checkpoints", countCheckpoints(h), shells*lines)
	harness.Equal(t, "copies", storedCopies(t, h, "the same content"), 1)
	for i := range shells * lines {
		h.Run("", "copsh", "undo", "--yes", fmt.Sprint(2*i+1))
	}
	checkTree(t, "after all undos", h.Dir+"/p", before)
}
