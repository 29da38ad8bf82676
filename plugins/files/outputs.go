package files

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// outputs returns the paths that a command makes.
func outputs(f rule.Failure) []string {
	operands := f.Operands()
	switch {
	case f.Is("touch", "tee", "mkdir"):
		return operands
	case f.Is("cp", "mv", "ln", "install", "rsync") && len(operands) > 1 || f.Is("git") && f.HasVerb("mv"):
		return operands[len(operands)-1:]
	case f.Is("zip") || f.Is("tar") && strings.Contains(f.Arg(1), "c"):
		return slices.DeleteFunc(operands, func(path string) bool { return !strings.Contains(path, "/") || !isArchive(path) })
	}
	return slices.DeleteFunc([]string{f.Value("-o", "-O", "--output", "--out", "--outfile", "of")}, func(path string) bool { return !strings.Contains(path, "/") })
}

// missingDirectory returns the directory that a path would be in, if that is not there, and nothing near it is.
func missingDirectory(f rule.Failure, path string) string {
	if dir := filepath.Dir(path); !f.Dir.Exists(dir) && !f.Dir.Exists(strings.ReplaceAll(dir, "~", f.Getenv("HOME"))) {
		return workdir.Operand(dir)
	}
	return ""
}

// creating returns the lines for a path whose directory is missing: with a near directory, and with that one made.
func creating(f rule.Failure, path string, respell func(path string) rule.Lines) (lines rule.Lines) {
	dir := missingDirectory(f, path)
	if dir == "" {
		return nil
	}
	if near := rule.NearPaths(f.Dir, dir+"/"); near != nil {
		if other := near[0] + path[strings.LastIndexByte(path, '/')+1:]; !f.Dir.IsFile(other) {
			lines = respell(other)
		}
	}
	if f.Is("mkdir") && slices.Contains(f.Args, path) {
		return append(lines, f.Inserting(1, "-p")...)
	}
	return append(lines, f.After("mkdir", "-p", dir)...)
}

func missingParent(f rule.Failure) rule.Lines {
	made := outputs(f)
	if f.Is("cp", "mv", "ln") && !f.Has("-s") &&
		slices.ContainsFunc(f.Operands(), func(path string) bool { return !f.Dir.Exists(path) && !slices.Contains(made, path) }) {
		return nil
	}
	if f.Output != "" && f.Says(`(?i)no such file|not a directory|does not exist|could not create|failed`) == nil {
		return nil
	}
	for _, path := range made {
		whole := path
		if f.Is("mkdir") {
			whole = filepath.Clean(path)
		} else if f.Is("cp", "mv") && len(f.Operands()) > 2 && !strings.HasSuffix(path, "/") {
			whole += "/"
		}
		if lines := creating(f, whole, func(other string) rule.Lines { return f.Respelling(path, []string{other}) }); lines != nil {
			return lines
		}
	}
	return nil
}

// redirection returns a rule's Fix for the path that the shell could not open for one kind of redirection.
func redirection(sign string, correct func(f rule.Failure, path string, respell func(string) rule.Lines) rule.Lines) func(rule.Failure) rule.Lines {
	return func(f rule.Failure) rule.Lines {
		stmt, _ := f.Step()
		for i := 0; stmt != nil && i < len(stmt.Redirs); i++ {
			r := stmt.Redirs[i]
			if paths := f.Fields(r.Word); len(paths) == 1 && strings.Contains(r.Op.String(), sign) && !f.Dir.Exists(paths[0]) &&
				(f.Output == "" || strings.Contains(f.Output, paths[0]+": No such")) {
				return correct(f, paths[0], func(other string) rule.Lines {
					return rule.Lines{f.Line[:r.Word.Pos().Offset()] + cmdline.Quote(other) + f.Line[r.Word.End().Offset():]}
				})
			}
		}
		return nil
	}
}
