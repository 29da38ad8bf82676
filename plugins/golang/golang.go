// Package golang knows the go command.
package golang

import (
	"cmp"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/probe"
)

// Plugin returns what copsh knows of Go.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name: "go", Programs: strings.Fields("go gofmt"),
		Subcommands: []rule.Subcommands{
			{After: "go", Words: strings.Fields("build run test mod get install fmt vet generate list env version doc work tool clean fix")},
			{After: "go mod", Words: strings.Fields("tidy init download vendor edit graph verify why")},
			{After: "go work", Words: strings.Fields("init use sync edit vendor")},
			{After: "go -", Words: strings.Fields("-race -cover -coverprofile -count -run -bench -benchmem -timeout -tags -ldflags " +
				"-gcflags -trimpath -short -json -failfast")},
		},
		Projects: []rule.Project{{Kind: "Go", Markers: []string{"go.mod", "go.work"}}},
		Watched:  []string{"go.mod", "go.sum", "go.work"},
		Version:  func(c rule.Command) string { return probe.Named("go", probe.Version(c, "go", "version")) },
		Outline: func(c rule.Command) (_, dependencies []string) {
			return nil, plaintext.AllMatches(`(?m)^(?:require)?[ \t]+(\S+) v\S+\s*$`, c.Dir.Read(c.Dir.Above("go.mod"), "go.mod"))
		},
		Checks: []rule.Check{
			{Name: "go", Matters: builds, Required: true, Run: checkVersion},
			{
				Name:     "go.mod",
				Matters:  func(c rule.Command) bool { return builds(c) && len(sources(c)) == 0 },
				Required: true,
				Run:      checkModule,
			},
			{Name: "port", Matters: func(c rule.Command) bool { return c.Is("go") && c.HasVerb("run") },
				Run: func(c rule.Command) rule.Finding {
					target := append(c.Objects(), ".")[0]
					return rule.CheckPorts(c, probe.PortOf(c, c.Dir.Read(target)+c.Dir.Read(target, "main.go")))
				}},
		},
		Rules: rules,
	}
}

// builds reports whether a command works on the module around it.
func builds(c rule.Command) bool {
	return c.Is("go") && c.HasVerb("build", "run", "test", "vet", "install", "generate") && !c.Has("-C") && c.Getenv("GO111MODULE") != "off" &&
		!slices.ContainsFunc(c.Objects(), func(arg string) bool { return strings.Contains(arg, "@") })
}

// sources returns the Go files that a command names.
func sources(c rule.Command) []string {
	return slices.DeleteFunc(c.Objects(), func(arg string) bool { return filepath.Ext(arg) != ".go" })
}

// required returns the version of Go that the module asks for.
func required(c rule.Command) (string, error) {
	dir := c.Dir.Above("go.mod")
	if dir == "" {
		return "", nil
	}
	text, err := c.Dir.Load(dir, "go.mod")
	if err != nil {
		return "", err
	}
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil || file.Go == nil {
		return "", err
	}
	return file.Go.Version, nil
}

func checkModule(c rule.Command) rule.Finding {
	dir := c.Dir.Above("go.mod", "go.work")
	if dir == "" {
		return rule.Fail("there is no go.mod here or above", "change to the module's directory, or run go mod init")
	}
	if _, err := required(c); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return rule.Fail("go.mod cannot be read", first)
	}
	return rule.Pass("found " + c.Dir.Relative(filepath.Join(dir, c.In(dir).Dir.FirstOf("go.mod", "go.work"))))
}

func checkVersion(c rule.Command) rule.Finding {
	wanted, _ := required(c)
	if wanted == "" || c.Which("go") == "" {
		return rule.CheckInstalled(c, "go", "see go.dev/dl", "version")
	}
	has := probe.Version(c, "go", "version")
	switch {
	case has == "" || probe.IsShimmed(c, "go", ".go-version"):
		return rule.Pass("the version of go is not known; go.mod asks for " + wanted)
	case version.Compare("go"+has, "go"+wanted) >= 0:
		return rule.Pass("go " + has + " meets go.mod (" + wanted + ")")
	}
	// Since 1.21, go fetches a newer toolchain itself unless it is told not to, and keeps it.
	cache := cmp.Or(c.Getenv("GOMODCACHE"), cmp.Or(c.Getenv("GOPATH"), c.Getenv("HOME")+"/go")+"/pkg/mod")
	fetched := slices.ContainsFunc(c.Dir.List(cache+"/golang.org"), func(name string) bool {
		return version.Compare(plaintext.FirstMatch(`^toolchain@v[\d.]+-(go[\w.]+?)\.[a-z]+-`, name), "go"+wanted) >= 0
	})
	if fetched && c.Getenv("GOTOOLCHAIN") != "local" {
		return rule.Pass("go " + has + " has fetched a toolchain for go.mod (" + wanted + ")")
	}
	return rule.Fail("go is "+has+", and go.mod asks for "+wanted, "install a newer Go, or let go fetch one")
}
