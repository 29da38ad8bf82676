package npm

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// withOption returns a rule's Fix that gives an option to each node that the step starts.
func withOption(option string) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		name, _, _ := strings.Cut(option, "=")
		return rule.When(!strings.Contains(f.Line, name), f.Setting("NODE_OPTIONS", strings.TrimSpace(f.Getenv("NODE_OPTIONS")+" "+option)))
	}
}

var nodeRules = []rule.Rule{
	{
		Name: "not built", On: managers + " node", Says: `Cannot find module '[^']*\b((?:dist|build|out|lib)/[^']*)'`,
		Cause: "$1 has not been built", Why: "build first",
		Fix: func(f rule.Failure) rule.Lines {
			p := governing(f.Command)
			unbuilt := slices.Contains(p.scripts(), "build") && script(f.Command) != "build" && rule.NearPaths(f.In(p.Dir).Dir, f.Match[1]) == nil
			return rule.When(unbuilt, f.After(p.manager(f.Command), "run", "build"))
		},
	},
	{
		Name: "TypeScript for node", On: "node", Says: `ERR_UNKNOWN_FILE_EXTENSION|SyntaxError`,
		Cause: "this node does not run TypeScript", Why: "use the project's runner",
		Fix: func(f rule.Failure) (lines rule.Lines) {
			for _, runner := range []string{"tsx", "ts-node"} {
				if filepath.Ext(f.Verb()) == ".ts" && (project{Dir: string(f.Dir)}).locate(".bin/"+runner) != "" {
					lines = append(lines, f.Splicing(0, 1, "npx", runner)...)
				}
			}
			return lines
		},
	},
	{
		Name: "require in a module", On: managers + " node", Says: `require is not defined in ES module scope`,
		Cause: "package.json makes .js files ES modules; use import, or the extension .cjs",
	},
	{
		Name: "old OpenSSL", On: managers + " node npx", Says: `ERR_OSSL_EVP_UNSUPPORTED`,
		Cause: "it uses a hash that OpenSSL 3 has turned off", Why: "turn the old ones on", Fix: withOption("--openssl-legacy-provider"),
	},
	{
		Name: "heap exhausted", On: managers + " node npx", Says: `JavaScript heap out of memory`,
		Cause: "node has reached its limit of memory", Why: "raise it", Fix: withOption("--max-old-space-size=8192"),
	},
}
