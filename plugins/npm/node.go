package npm

import (
	"path/filepath"
	"strings"

	"copsh/internal/copilot/rule"
)

// nodeRules are for errors of node itself, whether it was typed or a script started it.
var nodeRules = []rule.Rule{
	{
		Name: "not built", On: managers + " node",
		Says:  `Cannot find module '[^']*\b((?:dist|build|out|lib)/[^']*)'`,
		Cause: "$1 has not been built", Why: "build first",
		Fix: buildFirst,
	},
	{
		Name: "TypeScript for node", On: "node",
		Says:  `ERR_UNKNOWN_FILE_EXTENSION|SyntaxError`,
		Cause: "this node does not run TypeScript", Why: "use the project's runner",
		Fix: useTypeScriptRunner,
	},
	{
		Name: "require in a module", On: managers + " node",
		Says:  `require is not defined in ES module scope`,
		Cause: "package.json makes .js files ES modules; use import, or the extension .cjs",
	},
	{
		Name: "old OpenSSL", On: managers + " node npx",
		Says:  `ERR_OSSL_EVP_UNSUPPORTED`,
		Cause: "it uses a hash that OpenSSL 3 has turned off", Why: "turn the old ones on",
		Fix: func(f rule.Failure) rule.Lines { return withNodeOption(f, "--openssl-legacy-provider") },
	},
	{
		Name: "heap exhausted", On: managers + " node npx",
		Says:  `JavaScript heap out of memory`,
		Cause: "node has reached its limit of memory", Why: "raise it",
		Fix: func(f rule.Failure) rule.Lines { return withNodeOption(f, "--max-old-space-size=8192") },
	},
}

// buildFirst runs the build script first, unless that is what failed or the missing path looks like a typo.
func buildFirst(f rule.Failure) rule.Lines {
	p := findProject(f.Command)
	if !p.hasScript("build") || scriptName(f.Command) == "build" {
		return nil
	}
	if rule.NearPaths(f.Dir.In(p.dir), f.Match[1]) != nil {
		return nil
	}
	return f.After(p.manager(f.Command), "run", "build")
}

// useTypeScriptRunner turns `node app.ts` into `npx tsx app.ts`, for each such runner that is installed.
func useTypeScriptRunner(f rule.Failure) rule.Lines {
	if filepath.Ext(f.Verb()) != ".ts" {
		return nil
	}
	// This needs only a node_modules, and no package.json.
	here := project{dir: string(f.Dir)}
	var lines rule.Lines
	for _, runner := range []string{"tsx", "ts-node"} {
		if here.hasProgram(runner) {
			lines = append(lines, f.Splicing(0, 1, "npx", runner)...)
		}
	}
	return lines
}

// withNodeOption adds an option to NODE_OPTIONS, so that it reaches each node that the step starts. It gives no fix if
// the line already mentions the option.
func withNodeOption(f rule.Failure, option string) rule.Lines {
	name, _, _ := strings.Cut(option, "=")
	if strings.Contains(f.Line, name) {
		return nil
	}
	options := strings.TrimSpace(f.Getenv("NODE_OPTIONS") + " " + option)
	return f.Setting("NODE_OPTIONS", options)
}
