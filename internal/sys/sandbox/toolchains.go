package sandbox

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/workdir"
)

// This file shows the compilers, interpreters and libraries that are installed in hidden directories.

const (
	// homeToolchains are paths from the home directory.
	homeToolchains = ".rustup .pyenv .nvm .rbenv .nodenv .goenv .asdf .tool-versions .volta .fnm .sdkman .rvm .ghcup " +
		".opam .nix-profile .virtualenvs .m2/repository .nuget/packages .gem/ruby .local/lib .local/pipx " +
		".local/share/uv/python .local/share/uv/tools .local/share/pipx .local/share/mise .local/share/fnm " +
		".local/share/pnpm .local/share/gem/ruby .local/share/virtualenvs"
	// toolchainVariables name such directories.
	toolchainVariables = "RUSTUP_HOME PYENV_ROOT NVM_DIR RBENV_ROOT ASDF_DATA_DIR VOLTA_HOME SDKMAN_DIR GOROOT " +
		"GOMODCACHE JAVA_HOME VIRTUAL_ENV CONDA_PREFIX"

	// installationMarkers are files that show that the directory above a bin has nothing but an installation.
	installationMarkers = "pyvenv.cfg conda-meta go.env lib/jvm.cfg Cellar"
	// besideBin are the directories that the programs in any other bin may need.
	besideBin = "lib lib64 libexec include"
)

func (b *builder) showToolchains() {
	getenv := b.config.Here.Getenv
	for _, home := range homes(b.config.Here) {
		for path := range strings.FieldsSeq(homeToolchains) {
			b.show(home + "/" + path)
		}
	}
	for name := range strings.FieldsSeq(toolchainVariables) {
		b.show(getenv(name))
	}

	home := getenv("HOME")
	for _, workspace := range filepath.SplitList(cmp.Or(getenv("GOPATH"), home+"/go")) {
		b.show(workspace + "/pkg/mod")
	}
	b.showMasked(cmp.Or(getenv("GOENV"), b.configHome()+"/go/env"))

	// Cargo keeps its credentials beside its programs and its libraries.
	cargo := cmp.Or(getenv("CARGO_HOME"), home+"/.cargo")
	for _, name := range []string{"bin", "registry", "git/db", "git/checkouts"} {
		b.show(cargo + "/" + name)
	}
	b.showMasked(cargo + "/config.toml")
	b.hideCredentialsIn(resolve(cargo))

	for _, dir := range filepath.SplitList(getenv("PATH")) {
		b.showPrograms(dir)
	}
}

func (b *builder) configHome() string {
	return cmp.Or(b.config.Here.Getenv("XDG_CONFIG_HOME"), b.config.Here.Getenv("HOME")+"/.config")
}

// showPrograms shows a directory of PATH, with the installations that its programs belong to.
func (b *builder) showPrograms(dir string) {
	target := resolve(dir)
	wasShown := b.view.shows(target)
	b.show(dir)
	if wasShown || !b.view.shows(target) {
		return
	}
	b.showInstallation(target)
	b.hideCredentialsIn(target)
	entries, _ := os.ReadDir(target)
	for _, entry := range entries {
		path := filepath.Join(target, entry.Name())
		if entry.Type() == fs.ModeSymlink && workdir.Dir("/").IsProgram(path) && !b.isChosenByProject(path) {
			b.showInstallation(filepath.Dir(resolve(path)))
			b.show(path)
		}
	}
}

// showInstallation shows what the programs in a directory may need from beside it.
func (b *builder) showInstallation(bin string) {
	prefix := workdir.Dir(filepath.Dir(bin))
	if filepath.Base(bin) != "bin" {
		return
	}
	isThere := func(marker string) bool { return prefix.Exists(marker) }
	if slices.ContainsFunc(strings.Fields(installationMarkers), isThere) {
		b.show(string(prefix))
	}
	for name := range strings.FieldsSeq(besideBin) {
		b.show(prefix.Path(name))
	}
}

// showMasked shows a file of settings without the secrets in it.
func (b *builder) showMasked(path string) {
	b.show(path)
	b.maskFile(resolve(path))
}

// maskFile replaces a file that the sandbox shows with a masked copy, if it has secrets.
func (b *builder) maskFile(path string) {
	content := workdir.Dir("/").Read(path)
	if masked := b.config.Mask(content); masked != content && b.view.shows(path) {
		b.cover(path, mount{kind: replaced, text: masked})
	}
}
