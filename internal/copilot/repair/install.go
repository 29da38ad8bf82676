package repair

import (
	"cmp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
)

// packaged are well-known programs, each with its Debian package after a colon where that has another name.
// A second colon brings the name that Homebrew, Fedora, Arch and Alpine mostly use, where that is not the program's.
const packaged = "htop btop tree jq yq tmux screen vim nvim:neovim:neovim emacs nano git curl wget rsync zip unzip xz:xz-utils " +
	"zstd 7z:p7zip-full:p7zip make cmake ninja:ninja-build meson autoconf automake gcc g++::gcc clang gdb lldb valgrind strace ltrace " +
	"lsof nc:netcat-openbsd:netcat nmap socat mtr traceroute dig:dnsutils:bind whois tcpdump rg:ripgrep:ripgrep fd:fd-find fzf bat " +
	"ag:silversearcher-ag:the_silver_searcher ncdu pv parallel watch:procps entr direnv shellcheck shfmt pandoc ffmpeg " +
	"convert:imagemagick:imagemagick dot:graphviz:graphviz sqlite3::sqlite psql:postgresql-client:postgresql " +
	"mysql:default-mysql-client:mariadb redis-cli:redis-tools:redis node:nodejs:nodejs npm python3 pipx ruby perl php lua:lua5.4 " +
	"go:golang java:default-jre:openjdk javac:default-jdk:openjdk mvn:maven:maven gradle docker:docker.io docker-compose podman gh hg:mercurial:mercurial " +
	"svn:subversion:subversion ssh:openssh-client:openssh gpg:gnupg:gnupg openssl nginx zsh fish less man:man-db:man-db file bc " +
	"dos2unix xclip protoc:protobuf-compiler:protobuf pkg-config ansible cowsay figlet hyperfine http:httpie:httpie sudo"

// elsewhere are programs that come from a language's own registry or from their makers.
var elsewhere = [][2]string{
	{"yarn pnpm eslint prettier vite nodemon tsx ts-node vercel pm2", "npm install -g %"}, {"tsc", "npm install -g typescript"},
	{"black ruff flake8 mypy poetry uv tox pre-commit yt-dlp ipython pylint", "pipx install %"},
	{"cargo rustc rustup", "see rustup.rs"}, {"kubectl", "see kubernetes.io/docs/tasks/tools"}, {"helm", "see helm.sh"},
	{"terraform", "see developer.hashicorp.com/terraform"}, {"aws", "see aws.amazon.com/cli"}, {"brew", "see brew.sh"},
	{"deno", "see deno.com"}, {"bun", "see bun.sh"},
}

var managers = []string{"apt install", "dnf install", "pacman -S", "apk add", "zypper install", "brew install"}

// installHint knows a real program that is not installed. It is no fix, since installing is the user's decision.
func installHint(f rule.Failure) string {
	if !isMissing(f) {
		return ""
	}
	name := f.Args[0]
	for _, source := range elsewhere {
		if slices.Contains(strings.Fields(source[0]), name) {
			return name + " is not installed: " + strings.Replace(source[1], "%", name, 1)
		}
	}
	for entry := range strings.FieldsSeq(packaged) {
		names := append(strings.Split(entry, ":"), "", "")
		if names[0] != name {
			continue
		}
		for _, manager := range managers {
			if program, _, _ := strings.Cut(manager, " "); f.Shell.IsCommandWord(program) {
				pkg := names[2]
				if program == "apt" {
					pkg = names[1]
				}
				if program != "brew" && f.Shell.Get("EUID") != "0" {
					manager = "sudo " + manager
				}
				return name + " is not installed: " + manager + " " + cmp.Or(pkg, name)
			}
		}
		return name + " is not installed"
	}
	return ""
}
