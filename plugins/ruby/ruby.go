// Package ruby has the checks and the repair rules for Ruby, Bundler, RubyGems, Rake, RSpec and Rails.
//
// Start at [Plugin]. project.go reads a project's files, and checks.go has the checks. The rules are in bundler.go,
// run.go and tasks.go, and the one that edits a source is in edits.go.
package ruby

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/probe"
	"copsh/plugins/internal/launched"
)

// runners are the programs that run a project's code, in the form that a rule's On takes.
const runners = "ruby rake rspec rails irb rubocop rackup puma jekyll"

const railsCommands = "server console generate new test routes runner dbconsole about credentials:edit " +
	"db:migrate db:create db:seed db:prepare db:rollback db:migrate:status assets:precompile"

// Plugin returns what copsh knows of Ruby.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name:     "ruby",
		Programs: strings.Fields("ruby bundle bundler gem rake rspec rails irb"),
		Subcommands: []rule.Subcommands{
			{After: "bundle", Words: strings.Fields("install exec add update remove init config check list info " +
				"outdated lock binstubs cache clean open gem platform pristine doctor env version")},
			{After: "gem", Words: strings.Fields("install list update uninstall build push search info env " +
				"outdated contents which sources pristine cleanup")},
			{After: "rails", Words: strings.Fields(railsCommands)},
		},
		Projects: []rule.Project{{Kind: "Ruby", Markers: []string{"Gemfile", "gems.rb", "Rakefile"}}},
		Watched:  []string{"Gemfile", "Gemfile.lock", ".ruby-version"},
		Version:  func(c rule.Command) string { return probe.NameWithVersion("ruby", rubyVersion(c)) },
		Outline:  func(c rule.Command) (scripts, dependencies []string) { return tasks(c), declaredGems(c) },
		Describe: describe,
		Checks:   checks(),
		Complete: completions().Complete,
		Rules: slices.Concat(
			// This one is for any program, since scripts run Ruby too.
			[]rule.Rule{{Name: "Ruby's suggestion", Edits: mendSource}},
			bundlerRules(),
			runRules(),
			launched.By("bundle", slices.Concat(rspecRules(), taskRules())),
		),
		Risks: risks(),
	}
}
