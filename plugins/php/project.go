package php

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/workdir"
)

// project is what composer.json says.
type project struct {
	dir          workdir.Dir // empty if there is none
	Require      map[string]string
	RequireDev   map[string]string `json:"require-dev"`
	Scripts      map[string]any
	Descriptions map[string]string `json:"scripts-descriptions"`
	Config       struct {
		VendorDir string `json:"vendor-dir"`
		Platform  map[string]any
	}
}

// readProject returns the project that a command runs in.
func readProject(c rule.Command) project {
	start := c.Dir
	if c.Is("composer", "composer.phar") {
		start = c.Dir.In(c.Value("-d", "--working-dir"))
	}
	p := project{dir: workdir.Dir(start.Above("composer.json"))}
	if p.dir != "" {
		// PHP writes an empty object as [], which leaves only that field unread.
		_ = json.Unmarshal([]byte(p.dir.Read("composer.json")), &p)
	}
	return p
}

// packages returns the names of the dependencies, without PHP and its extensions.
func (p project) packages() []string {
	names := slices.Concat(slices.Sorted(maps.Keys(p.Require)), slices.Sorted(maps.Keys(p.RequireDev)))
	return slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, "/") })
}

// scripts returns the names of the scripts, without those that Composer's events run.
func (p project) scripts() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Scripts)), func(name string) bool {
		return strings.HasPrefix(name, "pre-") || strings.HasPrefix(name, "post-")
	})
}

// isInstalled reports whether Composer has written the project's autoloader.
func (p project) isInstalled() bool {
	return p.dir.IsFile(rule.Either(p.Config.VendorDir == "", "vendor", p.Config.VendorDir), "autoload.php")
}

// composer returns a command of Composer's for the project, as it would be typed where another command runs.
func (p project) composer(c rule.Command, args ...string) []string {
	command := []string{"composer"}
	if phar := p.dir.Path("composer.phar"); c.Which("composer") == "" && c.Dir.IsFile(phar) {
		command = []string{"php", c.Dir.Relative(phar)}
	}
	if p.dir != c.Dir {
		args = append(args, "--working-dir", c.Dir.Relative(string(p.dir)))
	}
	return append(command, args...)
}

func outline(c rule.Command) (scripts, dependencies []string) {
	p := readProject(c)
	return p.scripts(), p.packages()
}

// describe tells a model of the framework, the test runner and the scripts.
func describe(c rule.Command) []rule.Fact {
	found := rule.ProjectDir(c, "composer.json")
	if found == "" {
		return nil
	}
	p := readProject(c)
	kind := "PHP"
	switch {
	case p.dir.IsFile("artisan"):
		kind = "PHP, Laravel (artisan)"
	case p.dir.IsFile("bin/console"):
		kind = "PHP, Symfony (bin/console)"
	}
	testRunner := ""
	switch {
	case p.RequireDev["pestphp/pest"] != "":
		testRunner = "vendor/bin/pest"
	case p.RequireDev["phpunit/phpunit"] != "":
		testRunner = "vendor/bin/phpunit"
	}
	return []rule.Fact{
		rule.ProjectFact(c, kind, found),
		rule.NewFact("Package manager", "composer"),
		rule.NewFact("Tests are run by", testRunner),
		rule.NewFact("Composer's scripts", p.scripts()...),
	}
}
