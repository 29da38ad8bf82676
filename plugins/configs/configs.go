// Package configs mends the form of JSON, YAML and TOML files, whichever program has refused them. An edit is offered
// only if the file does not parse now, and does afterwards.
//
// Start at [Plugin]. This file finds the file that was refused, and each format has one of its own.
package configs

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// Plugin returns what copsh knows of configuration files.
func Plugin() rule.Plugin {
	return rule.Plugin{Name: "configs", Rules: []rule.Rule{
		{Name: "malformed JSON", Edits: mendJSON},
		{Name: "tabs in YAML", Edits: mendYAML},
		{Name: "malformed TOML", Edits: mendTOML},
	}}
}

// suspects returns the files with an extension that the failed program may have been reading: those that the output or
// the line names, some that it reads unasked, and those that are named in the sources of a traceback. The extension is
// a regular expression.
func suspects(f rule.Failure, extension string, usual ...string) []*rule.Source {
	const maxSuspects = 20
	const barePath = `([\pL\w./@+~-]+\.`
	sources := f.Sources()
	namesIn := func(text string) []string {
		quoted := plaintext.AllMatches(`["'\x60]([^"'\x60\n]+\.(?:`+extension+`))["'\x60]`, text)
		return append(quoted, plaintext.AllMatches(barePath+`(?:`+extension+`))\b`, text)...)
	}
	names := slices.Concat(namesIn(f.Output), namesIn(f.Line), namesIn(`"`+strings.Join(f.Args, `" "`)+`"`), usual)
	programs := plaintext.AllMatches(barePath+`(?:py|[cm]?js|ts|rb|php|sh))\b`, f.Line+"\n"+f.Output)
	for _, name := range programs[:min(len(programs), maxSuspects)] {
		if program := sources.Find(name, rule.AnySource); program != nil {
			names = append(names, namesIn(program.Text())...)
		}
	}
	var found []*rule.Source
	for _, name := range names[:min(len(names), maxSuspects)] {
		source := sources.Find(name, rule.AnySource)
		if source == nil {
			// It may be only the end of a path that has odd characters, or that a program puts together.
			source = sources.Find(filepath.Base(name), rule.AnySource)
		}
		if source != nil && !slices.Contains(found, source) {
			found = append(found, source)
		}
	}
	return found
}

// namesLine reports whether an output points at one of some lines, in any of the ways that parsers have.
func namesLine(output string, first, last int) bool {
	place := regexp.MustCompile(`(?i)\bline:? (\d+)|\.\w+:(\d+)\b|[(\[](\d+):\d+[)\]]|\bL(\d+)\.C`)
	for _, match := range place.FindAllStringSubmatch(output, -1) {
		line := rule.Number(strings.Join(match[1:], ""))
		if first <= line && line <= last {
			return true
		}
	}
	return false
}
