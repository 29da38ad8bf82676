package copsh

import (
	"copsh/internal/config"
	"copsh/internal/copilot"
	"copsh/internal/copilot/mcp"
	"copsh/internal/copilot/tools"
	"copsh/internal/secret"
	"copsh/interp"
)

func serveMCP(env Env, args []string) int {
	if len(args) > 0 {
		return env.misuse("mcp")
	}
	sh := env.Shell
	if sh.UnaryTest('t', "0") {
		printError(sh, "mcp: waiting for an MCP client's messages on stdin; see copsh help mcp, or press Ctrl-D")
	}
	server := mcp.Server{
		Version: Version,
		Env: tools.Env{
			Home:     sh.ExpandTilde("~"),
			Dir:      sh.Dir(false),
			StateDir: config.StateDir(sh.Get),
			Advisor:  advisor{core: env.Copilot},
		},
	}
	if err := server.Serve(sh.Input(0), sh.Writer(1)); err != nil {
		printError(sh, "mcp: "+interp.ErrorText(err))
		return 1
	}
	return 0
}

// advisor is the core as a [tools.Advisor].
type advisor struct{ core *copilot.Copilot }

func (a advisor) Masker(dir string) *secret.Masker { return a.core.MaskerIn(dir) }

func (a advisor) Check(dir, line string) any {
	guest, done := a.core.ForGuest(dir)
	defer done()
	return newVerdictJSON(guest.Check(line))
}

func (a advisor) Fix(dir, line string, status int, output string) any {
	guest, done := a.core.ForGuest(dir)
	defer done()
	diagnosis := newDiagnosisJSON(guest.Diagnose(line, status, output))
	// A diff would show lines of any file that an output names, and the tools show only the terminal.
	for i := range diagnosis.Fixes {
		diagnosis.Fixes[i].Diff = ""
	}
	return diagnosis
}
