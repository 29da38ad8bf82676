package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"copsh/internal/sys/workdir"
)

// kind is what the sandbox has at a path.
type kind int

const (
	readOnly kind = iota // the real file or directory
	writable             // the same, and it can be written
	hidden               // an empty directory that cannot be written
	scratch              // an empty directory that can be written, and is lost at the end
	replaced             // a file with another content, which cannot be written
	link                 // a symbolic link, made again inside a hidden directory
)

// mount is what the sandbox has at a path, and below it up to the next mount.
type mount struct {
	kind kind
	// text is the content of a replaced file, or the target of a link.
	text string
}

// view has the mounts of a sandbox, by paths whose links are resolved. Unless it is nil it has one for the root.
type view map[string]mount

// at returns the kind of the nearest mount that a path is in.
func (v view) at(path string) kind {
	for ; filepath.IsAbs(path) && v != nil; path = filepath.Dir(path) {
		if m, isMounted := v[path]; isMounted {
			return m.kind
		}
	}
	return hidden
}

// shows reports whether a path leads to the same file inside the sandbox as outside.
func (v view) shows(path string) bool {
	kind := v.at(path)
	return kind == readOnly || kind == writable
}

// builder fills in the view of a sandbox, for a plan.
type builder struct {
	*Sandbox
	plan *Plan
	// errs are the reasons why the plan would not be safe.
	errs []error
}

// check returns an error if the plan cannot be used.
func (b *builder) check() error {
	// The time that bubblewrap takes grows with the square of this.
	const maxMounts = 900
	if len(b.view) > maxMounts {
		return fmt.Errorf("the project has too many repositories and credential files: guarding them would take %d "+
			"mounts, and the limit is %d", len(b.view), maxMounts)
	}
	// A plan is sent as JSON.
	for _, path := range append(slices.Clone(b.plan.GitDirs), b.plan.Project) {
		if !utf8.ValidString(path) {
			return fmt.Errorf("the name %q is not UTF-8", path)
		}
	}
	return errors.Join(b.errs...)
}

// show makes a file readable by the same path as outside, if it exists.
func (b *builder) show(path string) {
	target, links := trace(path)
	if !exists(target) || b.isChosenByProject(path) {
		return
	}
	// A directory that is hidden on purpose stays so, even if a variable such as PATH names it.
	if _, isMounted := b.view[target]; !isMounted && !b.view.shows(target) {
		b.closeTempDirAbove(target)
		b.view[target] = mount{kind: readOnly}
	}
	b.keepLinks(links)
}

// isChosenByProject reports whether the way to a file leads through the project. Whatever has run in the sandbox could
// then have pointed it anywhere.
func (b *builder) isChosenByProject(path string) bool {
	target, links := trace(path)
	isInProject := func(step string) bool { return workdir.IsInside(step, b.Project()) }
	return slices.ContainsFunc(append(links, target), isInProject)
}

// keepLinks makes again those of some links that are hidden.
func (b *builder) keepLinks(links []string) {
	for _, path := range links {
		target, err := os.Readlink(path)
		if err == nil && !b.view.shows(path) {
			b.view[path] = mount{kind: link, text: target}
		}
	}
}

// closeTempDirAbove makes the directories that lead to a path in /tmp read-only. Otherwise a write to one of them would
// seem to work, and be lost.
func (b *builder) closeTempDirAbove(path string) {
	temp := resolve(tempDir)
	below, isTemporary := strings.CutPrefix(path, temp+"/")
	top, _, isNested := strings.Cut(below, "/")
	if isTemporary && isNested && b.view.at(temp+"/"+top) == scratch {
		b.view[temp+"/"+top] = mount{kind: hidden}
	}
}

// hide puts a blank file or an empty directory in the place of one that the sandbox would show.
func (b *builder) hide(path string) {
	const maxBlankBytes = 64 << 10
	target := resolve(path)
	info, err := os.Stat(target)
	switch {
	case err != nil || !b.view.shows(target) || target == "/" || target == b.Project():
	case info.IsDir():
		b.cover(target, mount{kind: hidden})
	case info.Mode().IsRegular() && workdir.IsInside(target, b.Project()) && info.Size() <= maxBlankBytes:
		// Git takes a file of another size for changed, without asking the filter in gitconfig.go.
		b.cover(target, mount{kind: replaced, text: strings.Repeat(" ", int(info.Size()))})
	case info.Mode().IsRegular():
		b.cover(target, mount{kind: replaced})
	}
}

// cover mounts something on a file that exists, and notes the file if it is the sandbox's only guard.
func (b *builder) cover(path string, m mount) {
	if info, err := os.Lstat(path); err == nil && b.view.at(path) == writable {
		b.plan.guarded[path] = info
	}
	b.view[path] = m
}

// trace follows a path as the system does, as far as it exists. It returns where that leads, and the links on the way.
func trace(path string) (target string, links []string) {
	const maxLinks = 40 // as in Linux
	if !filepath.IsAbs(path) {
		return "", nil
	}
	target = "/"
	for parts := strings.Split(path, "/"); len(parts) > 0; {
		next := filepath.Join(target, parts[0])
		parts = parts[1:]
		text, err := os.Readlink(next)
		if err != nil || len(links) == maxLinks {
			target = next
			continue
		}
		links = append(links, next)
		parts = append(strings.Split(text, "/"), parts...)
		if filepath.IsAbs(text) {
			target = "/"
		}
	}
	return target, links
}

// resolve returns a path with its links resolved, or "" if it is not absolute. The file need not exist.
func resolve(path string) string {
	target, _ := trace(path)
	return target
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
