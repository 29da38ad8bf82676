package plugins_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"

	"copsh/internal/copilot/plugin"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/dev/harness"
	"copsh/internal/sys/workdir"
	"copsh/plugins"
	"copsh/shell"
)

func TestMain(m *testing.M) { harness.Main(m, shell.Main) }

// trial is a line that fails, from a file in testdata. docs/plugins.md gives the format.
type trial struct {
	file      string // without its folder and its ending
	rule      string
	ruleIndex int // how many rules come before this trial's in its file
	needs     []string
	setup     string
	line      string
	nearMiss  bool   // the rule must not answer
	fix       string // the first fix that is expected, or "" for none
	isFirst   bool   // no line before it is for the same rule to answer
	runsFix   bool
	fixPrints string // a part of what the fix has to print
	cause     string // a part of the cause that is expected
	// changed are the lines that the first fix's diff removes and adds, each after its sign.
	changed []string
}

func readTrials(t *testing.T) (trials []trial) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		trials = append(trials, parseTrials(name, string(content))...)
	}
	return trials
}

func parseTrials(file, content string) (trials []trial) {
	var common trial // from the lines before the first rule
	next := trial{file: file}
	ruleCount := 0
	for line := range strings.Lines(content) {
		mark, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch mark {
		case "##":
			if ruleCount == 0 {
				common = next
			}
			next = common
			next.rule = rest
			next.isFirst = true
			next.ruleIndex = ruleCount
			ruleCount++
		case "needs":
			next.needs = slices.Concat(next.needs, strings.Fields(rest))
		case "$", "~":
			next.line = strings.ReplaceAll(rest, "⍽", "\u00a0")
			next.nearMiss = mark == "~"
			trials = append(trials, next)
			next.isFirst = next.isFirst && next.nearMiss
		case ">", ">?":
			last := &trials[len(trials)-1]
			last.fix = rest
			last.runsFix = mark == ">"
		case "-", "+":
			last := &trials[len(trials)-1]
			last.changed = append(last.changed, mark+strings.ReplaceAll(rest, "→", "\t"))
		case "prints":
			trials[len(trials)-1].fixPrints = rest
		case "=":
			trials[len(trials)-1].cause = rest
		default:
			next.setup += line
		}
	}
	return trials
}

func allRules() []rule.Rule {
	return slices.Concat(repair.RuleGroups(plugins.All())...)
}

func TestEachRuleHasATrialAndANearMiss(t *testing.T) {
	trials := readTrials(t)
	seen := map[string]bool{}
	for _, r := range allRules() {
		for _, nearMiss := range []bool{false, true} {
			isWanted := func(c trial) bool { return c.rule == r.Name && c.nearMiss == nearMiss }
			if !slices.ContainsFunc(trials, isWanted) {
				t.Errorf("%s: no trial with nearMiss %v", r.Name, nearMiss)
			}
		}
		harness.Equal(t, "a second rule called "+r.Name, seen[r.Name], false)
		seen[r.Name] = true
	}
}

func TestTheManualCountsTheRules(t *testing.T) {
	page, _ := os.ReadFile("../docs/plugins.md")
	if count := fmt.Sprintf("%d kinds of failure", len(allRules())); !strings.Contains(string(page), count) {
		t.Errorf("docs/plugins.md has to say %q", count)
	}
}

// project returns a new home with a directory "project", which a set-up script has filled. The script may use the
// functions of fixtures.sh. The test is skipped if a tool that it needs is missing; "root" asks to run as that user.
func project(t *testing.T, setup string, needs ...string) *harness.Home {
	h := harness.NewHome(t)
	for _, tool := range needs {
		if tool == "root" {
			h.AsRoot()
		} else {
			h.AsRootIfOnlyRootHas(tool)
		}
	}
	fixtures, err := os.ReadFile("testdata/fixtures.sh")
	if err != nil {
		t.Fatal(err)
	}
	h.Setenv("COPSH_USE_CACHE=false", "GIT_EDITOR=true", "GIT_CEILING_DIRECTORIES="+h.Dir,
		"GOCACHE="+h.GoCache(), "GOFLAGS=", "npm_config_audit=false", "PIP_BREAK_SYSTEM_PACKAGES=1",
		"PYTHONDONTWRITEBYTECODE=1", "TERM=dumb")
	r := h.Run("", "bash", "-ec", "mkdir project; cd project\n"+string(fixtures)+setup)
	if h.Exists("afterwards") {
		t.Cleanup(func() { h.Run("", "bash", "afterwards") })
	}
	if r.Status != 0 {
		t.Fatalf("the set-up failed: %v", r)
	}
	h.Setenv(strings.Fields(h.Read("env"))...)
	if h.Exists("daemon") {
		serveDaemon(t, h)
	}
	return h
}

// serveDaemon stands in for Docker's daemon, since none can run here. It has one container, and refuses all else
// with the status and the message in ~/daemon.
func serveDaemon(t *testing.T, h *harness.Home) {
	// A path inside the home would be too long for a socket.
	dir, _ := os.MkdirTemp("", "daemon")
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	listener, err := net.Listen("unix", dir+"/socket")
	if err != nil {
		t.Fatal(err)
	}
	h.Own(dir)
	h.Setenv("DOCKER_HOST=unix://" + dir + "/socket")
	status, message, _ := strings.Cut(strings.TrimSpace(h.Read("daemon")), " ")
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		code, _ := strconv.Atoi(status)
		switch {
		case strings.HasSuffix(r.URL.Path, "/_ping"):
			w.Header().Set("Api-Version", "1.47")
		case strings.HasSuffix(r.URL.Path, "/containers/json"):
			fmt.Fprint(w, cmp.Or(h.Read("containers"), `[{"Names": ["/webapp"]}]`))
		default:
			w.WriteHeader(code)
			_ = json.NewEncoder(w).Encode(map[string]string{"message": message})
		}
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
}

// inProject runs copsh in the project, with both streams in Stdout. If the set-up called unprivileged, permissions
// on files apply even to root.
func inProject(h *harness.Home, stdin string, args ...string) harness.Result {
	command := []string{harness.Copsh}
	if h.Exists("unprivileged") {
		setpriv, _ := exec.LookPath("setpriv")
		command = []string{setpriv, "--bounding-set=-dac_override,-dac_read_search", harness.Copsh}
	}
	wrapper := []string{"-c", `cd project && exec "$@" 2>&1`, "sh"}
	return h.Run(stdin, "/bin/sh", slices.Concat(wrapper, command, args)...)
}

// heldPort is a port of loopback that is listened on until the test ends.
type heldPort struct {
	number string
	socket *os.File
}

func holdPort(t *testing.T) heldPort {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return heldPort{number: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), socket: socket}
}

// passTo leaves the port to a process of a home's user, and returns its id. A user cannot tell which of another's
// processes holds a port.
func (p heldPort) passTo(t *testing.T, h *harness.Home) (pid int) {
	holder := h.Command("sleep", "600")
	holder.ExtraFiles = []*os.File{p.socket}
	err := holder.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = holder.Cancel()
		_ = holder.Wait()
	})
	_ = p.socket.Close()
	return holder.Process.Pid
}

// Each rule gets a real failure of the real tool, and its fix has to work.
func TestRules(t *testing.T) {
	rules := allRules()
	for _, c := range readTrials(t) {
		t.Run(c.file+"/"+c.rule, func(t *testing.T) {
			harness.Sample(t, c.ruleIndex, 40)
			t.Parallel()
			c = c.atOwnAddress()
			h := project(t, c.setup, c.needs...)
			if strings.Contains(c.line, "%PORT") {
				port := holdPort(t)
				port.passTo(t, h)
				c.line = strings.ReplaceAll(c.line, "%PORT", port.number)
			}
			failed := inProject(h, "", "-c", c.line)
			if failed.Status == 0 {
				t.Fatalf("%s did not fail: %v", c.line, failed)
			}
			// What the set-up has put in ~/meanwhile happens between the failure and its diagnosis.
			if h.Exists("meanwhile") {
				inProject(h, "", "-c", ". ~/meanwhile")
			}
			d, reply := diagnose(t, h, c.line, failed)
			var first offeredFix
			if len(d.Fixes) > 0 {
				first = d.Fixes[0]
			}
			context := fmt.Sprintf("%s\n%s%s", c.line, failed.Stdout, reply)
			if c.changed != nil && c.fix == "" {
				c.fix = "copsh --apply … && " + c.line
				c.runsFix = true
			}
			if !c.expectsFix(first.Command) {
				t.Fatalf("%swant %s", context, cmp.Or(c.fix, "no fix"))
			}
			if got := changedLines(first.Diff); !slices.Equal(bySign(got), bySign(c.changed)) {
				t.Fatalf("%sthe diff has %q, want %q", context, got, c.changed)
			}
			index := slices.IndexFunc(rules, func(r rule.Rule) bool { return r.Name == c.rule })
			hasAnswered := answered(rules[index], c, d)
			if rules[index].Edits != nil {
				hasAnswered = edits(h, rules[index], c.line, failed) && strings.Contains(d.Cause, c.cause)
			}
			if hasAnswered == c.nearMiss {
				t.Fatalf("%sthe rule answered: %v", context, c.nearMiss)
			}
			if !c.nearMiss && c.isFirst {
				survivesFewerWords(t, h, rules[index], c.line, failed)
			}
			if c.changed != nil {
				survivesGarbledOutput(t, h, rules[index], c.line, failed)
			}
			if c.runsFix || c.fixPrints != "" {
				r := inProject(h, "", "-c", first.Command)
				if (c.runsFix && r.Status != 0) || !strings.Contains(r.Stdout, c.fixPrints) {
					t.Errorf("%sthe fix failed: %v", context, r)
				}
			}
		})
	}
}

// atOwnAddress puts a random address of the loopback network in the place of %HOST. There a trial's server can have
// any port, whatever other tests are running.
func (c trial) atOwnAddress() trial {
	address := fmt.Sprintf("127.%d.%d.%d", 1+rand.IntN(254), rand.IntN(256), 1+rand.IntN(254))
	for _, text := range []*string{&c.setup, &c.line, &c.fix, &c.fixPrints, &c.cause} {
		*text = strings.ReplaceAll(*text, "%HOST", address)
	}
	return c
}

// diagnose asks copsh fix about a line that has failed. It returns the answer both decoded and as it was printed.
func diagnose(t *testing.T, h *harness.Home, line string, failed harness.Result) (d diagnosis, printed string) {
	const script = `[ -e ~/history ] && history -r ~/history; copsh fix --json --status "$0" --command "$1"`
	reply := inProject(h, failed.Stdout, "-c", script, strconv.Itoa(failed.Status), line)
	if err := json.Unmarshal([]byte(reply.Stdout), &d); err != nil {
		t.Fatal(err, reply)
	}
	// A trial expects the first entry of the menu, whichever kind that is.
	d.Fixes = append(d.Fixes, d.Choices...)
	return d, reply.Stdout
}

// expectsFix reports whether a line is the trial's fix, in which … stands for what differs from run to run.
func (c trial) expectsFix(line string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(c.fix), "…", ".+")
	return regexp.MustCompile("^" + pattern + "$").MatchString(line)
}

// diagnoseHere diagnoses a line inside the test's own process.
func diagnoseHere(h *harness.Home, set plugin.Set, line string, failed harness.Result) rule.Diagnosis {
	in := rule.Command{Dir: workdir.Dir(h.Dir + "/project"), Env: h.Env}
	f := rule.Failure{
		Command: in,
		Shell:   bareShell{Command: in, Set: set},
		Line:    line,
		Status:  failed.Status,
		Output:  failed.Stdout,
	}
	env := risk.Env{Dir: string(in.Dir), Env: expand.ListEnviron(h.Env...), Exported: h.Env, Tools: plugins.All()}
	_, d, _ := repair.DiagnoseLine(f, set, env)
	return d
}

// bareShell knows only the programs of a command's PATH.
type bareShell struct {
	rule.Command
	plugin.Set
}

func (s bareShell) Get(name string) string            { return s.Getenv(name) }
func (s bareShell) IsCommandWord(name string) bool    { return s.Which(name) != "" }
func (bareShell) Commands(func(string) bool) []string { return nil }
func (bareShell) Completion(string) string            { return "" }
func (bareShell) UsualDirs(string) []string           { return nil }
func (bareShell) WordCounts(...string) map[string]int { return map[string]int{} }

// survivesFewerWords diagnoses the same output for shortened forms of the line, since copsh fix may be given an output
// and a line that do not belong together. No rule may panic, or offer a line as its own fix.
func survivesFewerWords(t *testing.T, h *harness.Home, r rule.Rule, line string, failed harness.Result) {
	defer func() {
		if value := recover(); value != nil {
			t.Errorf("%v\n%s", value, debug.Stack())
		}
	}()
	words := strings.Fields(line)
	for i := 1; i < len(words); i++ {
		cutShort := words[:i]
		withoutOne := slices.Concat(words[:i], words[i+1:])
		endingEmpty := slices.Concat(words[:i], []string{"''"})
		for _, fewer := range [][]string{cutShort, withoutOne, endingEmpty} {
			shorter := strings.Join(fewer, " ")
			d := diagnoseHere(h, plugins.All(), shorter, failed)
			if slices.ContainsFunc(d.Fixes, func(offered rule.Fix) bool { return offered.Command == shorter }) {
				t.Errorf("%s: %s is offered as its own fix", r.Name, shorter)
			}
		}
	}
}

// diagnosis is what copsh fix --json prints.
type diagnosis struct {
	Cause          string
	Fixes, Choices []offeredFix
}

type offeredFix struct {
	Command, Why, Source, Diff string
	Risks                      []string
}

// answered reports whether a diagnosis is that of a rule.
func answered(r rule.Rule, c trial, d diagnosis) bool {
	// A rule with Explain has no fixed text to recognise it by. Its near miss therefore has to get exactly the cause
	// that the trial gives, or none.
	if r.Explain != nil && c.nearMiss {
		return d.Cause != c.cause
	}
	if r.Explain != nil {
		return c.cause != "" && strings.Contains(d.Cause, c.cause)
	}
	placeholder := regexp.MustCompile(`\\\$(program|word|\d)`)
	pattern := placeholder.ReplaceAllString(regexp.QuoteMeta(r.Cause), ".*")
	isRulesCause := regexp.MustCompile("^" + pattern + "$").MatchString(d.Cause)
	if !isRulesCause || !strings.Contains(d.Cause, c.cause) {
		return false
	}
	if r.Fix == nil {
		return true
	}
	if len(d.Fixes) == 0 {
		return false
	}
	return r.Why == "" || d.Fixes[0].Why == r.Why
}
