// Package files knows the commands that work on files, and the paths that any command is given.
package files

import (
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// Plugin returns what copsh knows of files.
func Plugin() rule.Plugin {
	return rule.Plugin{
		Name: "files",
		Programs: strings.Fields("ls cat less head tail cp mv rm mkdir rmdir touch ln chmod chown find grep sed tar zip " +
			"unzip gzip gunzip wc sort stat"),
		Subcommands: []rule.Subcommands{
			{After: "find -", Words: strings.Fields("-name -iname -type -path -size -mtime -mmin -newer -maxdepth -mindepth -exec -print " +
				"-print0 -perm -user -empty -regex")},
		},
		Rules: slices.Concat(programRules, archiveRules, textRules, utilityRules, pathRules),
	}
}
