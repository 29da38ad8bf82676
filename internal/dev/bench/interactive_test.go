package bench_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

var (
	interactiveShells = []string{"bash", "fish", "copsh"}
	historySizes      = []int{100_000, 1_000_000}
)

// oldestLine is the first line of every history, and no other has its words.
const oldestLine = "zpool scrub tank #ж"

// prepare gives each shell the same history, in which no two lines are alike, and nothing else but a prompt to wait
// for. The file "done" holds the word DONE.
func prepare(h *harness.Home, shell string, historySize int) {
	var lines, fish strings.Builder
	for i := range historySize {
		line := fmt.Sprintf("git commit -m 'change number %d' src/part%d.go", i, i%977)
		if i == 0 {
			line = oldestLine
		}
		fmt.Fprintln(&lines, line)
		fmt.Fprintf(&fish, "- cmd: %s\n  when: %d\n", line, 1700000000+i)
	}
	h.Write(".bash_history", lines.String())
	h.Write(".local/share/fish/fish_history", fish.String())
	h.Write(".local/share/fish/generated_completions/none", "")
	h.Write(".config/fish/config.fish", "set fish_greeting; function fish_prompt; echo -n '"+prompt+" '; end")
	h.Write("done", "DONE\n")
	h.Setenv("PS1="+prompt+" ", "PAGER=cat")
	if filepath.Base(shell) == "bash" {
		// By default bash keeps 500 lines. copsh searches its whole history, whatever these are set to.
		h.Setenv("HISTSIZE=-1", "HISTFILESIZE=-1")
	}
}

// eachHistory runs a benchmark for each shell and each size of history. The shell has been started once before.
func eachHistory(b *testing.B, f func(b *testing.B, h *harness.Home, shell string)) {
	for _, size := range historySizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			each(b, interactiveShells, func(b *testing.B, h *harness.Home, shell string) {
				prepare(h, shell, size)
				c := open(b, h, shell)
				c.awaitRest()
				c.close()
				f(b, h, shell)
			})
		})
	}
}

// eachConsole is eachHistory for a benchmark at the prompt.
func eachConsole(b *testing.B, f func(b *testing.B, h *harness.Home, c *console)) {
	eachHistory(b, func(b *testing.B, h *harness.Home, shell string) {
		c := open(b, h, shell)
		defer c.close()
		f(b, h, c)
	})
}

// startAfresh gives up the line that is being typed, and waits for a new prompt. The space keeps fish from saving,
// which now and then shortens a long history.
func (c *console) startAfresh() {
	c.press(killLine + " cat ~/done\r")
	c.await("DONE")
	c.await(prompt)
}

func BenchmarkFirstPrompt(b *testing.B) {
	eachHistory(b, func(b *testing.B, h *harness.Home, shell string) {
		for b.Loop() {
			c := open(b, h, shell)
			b.StopTimer()
			c.close()
			b.StartTimer()
		}
	})
}

// BenchmarkFirstPromptInRepository starts each shell with its own default prompt, among 50,000 committed files.
func BenchmarkFirstPromptInRepository(b *testing.B) {
	harness.Need(b, "git")
	eachHistory(b, func(b *testing.B, h *harness.Home, shell string) {
		writeRepository(h, 50_000)
		h.Write(".config/fish/config.fish", "set fish_greeting")
		h.Env = slices.DeleteFunc(h.Env, func(variable string) bool { return strings.HasPrefix(variable, "PS1=") })
		ending := "$ "
		if filepath.Base(shell) == "fish" {
			ending = "> "
		}
		for b.Loop() {
			c := start(b, h, shell, "p")
			c.await(ending)
			b.StopTimer()
			c.close()
			b.StartTimer()
		}
	})
}

func BenchmarkCommand(b *testing.B) {
	eachConsole(b, func(b *testing.B, _ *harness.Home, c *console) {
		for b.Loop() {
			c.run("cat done")
		}
	})
}

// BenchmarkKey types letters that no earlier line starts with, so that a search for a suggestion passes them all.
func BenchmarkKey(b *testing.B) {
	eachConsole(b, func(b *testing.B, _ *harness.Home, c *console) {
		letters := []rune("абвгдежзиклмнопрстуф")
		typed := 0
		for b.Loop() {
			letter := string(letters[typed%len(letters)])
			startsLine := typed%len(letters) == 0
			typed++
			if startsLine {
				b.StopTimer()
				c.startAfresh()
				c.press("git commit -m ø")
				c.await("ø")
				b.StartTimer()
			}
			c.press(letter)
			c.await(letter)
		}
	})
}

const startSearch = "\x12" // Ctrl-R

// leaveSearch ends Ctrl-R and runs nothing. In fish Enter does that, and Ctrl-G does not.
func (c *console) leaveSearch() {
	key := "\x07"
	if filepath.Base(c.cmd.Path) == "fish" {
		key = "\r"
	}
	c.press(key)
	c.awaitRest()
}

// BenchmarkSearch times the key in Ctrl-R that finds the oldest line, so that all others have to be ruled out.
func BenchmarkSearch(b *testing.B) {
	eachConsole(b, func(b *testing.B, _ *harness.Home, c *console) {
		for b.Loop() {
			b.StopTimer()
			c.press(startSearch)
			c.await("earch")
			c.awaitRest()
			b.StartTimer()
			c.press("z")
			c.await("ж")
			b.StopTimer()
			c.leaveSearch()
			c.startAfresh()
			b.StartTimer()
		}
	})
}

// BenchmarkTab times a Tab that has one answer, once the shell has loaded what it needs. bash has bash-completion.
func BenchmarkTab(b *testing.B) {
	const bashCompletion = "/usr/share/bash-completion/bash_completion"
	harness.Need(b, "git", "make")
	eachConsole(b, func(b *testing.B, h *harness.Home, c *console) {
		writeRepository(h, 1000)
		h.Write("p/Makefile", "all:\ndistclean:\n")
		h.Prepare("git -C p branch feature-cart")
		c.press("cd p\r")
		if filepath.Base(c.cmd.Path) == "bash" {
			c.press(". " + bashCompletion + "\r")
		}
		for _, tab := range []struct{ name, typed, whole string }{
			{"file", "cat Makef", "cat Makefile"},
			{"option", "ls --human", "ls --human-readable"},
			{"target", "make dist", "make distclean"},
			{"branch", "git checkout feat", "git checkout feature-cart"},
		} {
			b.Run(tab.name, func(b *testing.B) { c.timeTab(b, tab.typed, tab.whole) })
		}
	})
}

// timeTab times the completion of a line, and checks the result. A suggestion may show that before Tab is pressed,
// so it waits for a mark that is typed after Tab.
func (c *console) timeTab(b *testing.B, typed, whole string) {
	c.startAfresh()
	c.press(typed + "\tø")
	c.await("ø")
	for b.Loop() {
		b.StopTimer()
		c.startAfresh()
		c.press(typed)
		c.awaitRest()
		b.StartTimer()
		c.press("\tø")
		c.await("ø")
	}
	c.press("\x01printf '<%s>\\n' \"\x05\"\r")
	c.await("<" + whole + " ø>")
}

func BenchmarkCat100MB(b *testing.B) {
	each(b, interactiveShells, func(b *testing.B, h *harness.Home, shell string) {
		prepare(h, shell, 1)
		c := open(b, h, shell)
		defer c.close()
		h.Write("large", strings.Repeat(strings.Repeat("x", 79)+"\n", 100_000_000/80))
		for b.Loop() {
			c.run("cat large done")
		}
	})
}
