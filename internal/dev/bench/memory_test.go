package bench_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

// BenchmarkMemory reports the peak memory of a shell that has searched its whole history: at its first start, when
// copsh imports the history, and at a later one. It also reports how long the first start takes to its prompt.
func BenchmarkMemory(b *testing.B) {
	for _, size := range historySizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			each(b, interactiveShells, func(b *testing.B, h *harness.Home, shell string) {
				prepare(h, shell, size)
				for _, name := range []string{"first", "later"} {
					started := time.Now()
					c := open(b, h, shell)
					b.ReportMetric(1000*time.Since(started).Seconds(), name+"-prompt-ms")
					c.awaitRest()
					c.press(startSearch + "z")
					c.await("ж")
					b.ReportMetric(c.peakMegabytes(), name+"-MB")
					c.leaveSearch()
					c.close()
				}
				b.ReportMetric(0, "ns/op")
			})
		})
	}
}

// shellDir returns the shell's directory in /proc. copsh's first process is only the relay, and its child is the shell.
func (c *console) shellDir() string {
	pid := strconv.Itoa(c.cmd.Process.Pid)
	threads, _ := os.ReadDir("/proc/" + pid + "/task")
	for _, thread := range threads {
		children, _ := os.ReadFile("/proc/" + pid + "/task/" + thread.Name() + "/children")
		for child := range strings.FieldsSeq(string(children)) {
			if name, _ := os.ReadFile("/proc/" + child + "/comm"); strings.HasPrefix(string(name), "copsh") {
				return "/proc/" + child
			}
		}
	}
	return "/proc/" + pid
}

func (c *console) readProc(name string) string {
	text, err := os.ReadFile(c.shellDir() + "/" + name)
	if err != nil {
		c.b.Skip("this needs Linux's /proc: ", err)
	}
	return string(text)
}

func (c *console) peakMegabytes() float64 {
	_, rest, _ := strings.Cut(c.readProc("status"), "VmHWM:")
	kilobytes, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	return kilobytes / 1024
}

// awaitRest waits until the shell uses no more CPU, and so has drawn the keys and ended any work in the background.
func (c *console) awaitRest() {
	const interval = 150 * time.Millisecond
	cpuTime := func() string {
		_, afterName, _ := strings.Cut(c.readProc("stat"), ") ")
		const user, system = 11, 12
		fields := strings.Fields(afterName)
		return fields[user] + " " + fields[system]
	}
	for before := ""; before != cpuTime(); {
		before = cpuTime()
		time.Sleep(interval)
	}
}
