package repair

import (
	"runtime"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/sys/cmdline"
)

// packagedPrograms are well-known programs whose package has the same name.
var packagedPrograms = []string{
	"htop", "btop", "tree", "jq", "yq", "tmux", "screen", "vim", "emacs", "nano", "git", "curl", "wget", "rsync",
	"zip", "unzip", "zstd", "make", "cmake", "meson", "autoconf", "automake", "gcc", "clang", "gdb", "lldb",
	"valgrind", "strace", "ltrace", "lsof", "nmap", "socat", "mtr", "traceroute", "whois", "tcpdump", "fzf", "bat",
	"ncdu", "pv", "parallel", "entr", "direnv", "shellcheck", "shfmt", "pandoc", "ffmpeg", "npm", "python3", "pipx",
	"ruby", "perl", "php", "gradle", "docker-compose", "podman", "gh", "openssl", "nginx", "zsh", "fish", "less",
	"file", "bc", "dos2unix", "xclip", "pkg-config", "ansible", "cowsay", "figlet", "hyperfine", "sudo",
}

// systemPackage names the package of a program: on Debian, and as Homebrew, Fedora, Arch and Alpine mostly call it.
type systemPackage struct {
	program, debian, others string
}

// renamedPackages are those that are not called after their program everywhere.
var renamedPackages = []systemPackage{
	{program: "nvim", debian: "neovim", others: "neovim"},
	{program: "xz", debian: "xz-utils", others: "xz"},
	{program: "7z", debian: "p7zip-full", others: "p7zip"},
	{program: "ninja", debian: "ninja-build", others: "ninja"},
	{program: "g++", debian: "g++", others: "gcc"},
	{program: "nc", debian: "netcat-openbsd", others: "netcat"},
	{program: "dig", debian: "dnsutils", others: "bind"},
	{program: "rg", debian: "ripgrep", others: "ripgrep"},
	{program: "fd", debian: "fd-find", others: "fd"},
	{program: "ag", debian: "silversearcher-ag", others: "the_silver_searcher"},
	{program: "watch", debian: "procps", others: "watch"},
	{program: "convert", debian: "imagemagick", others: "imagemagick"},
	{program: "dot", debian: "graphviz", others: "graphviz"},
	{program: "sqlite3", debian: "sqlite3", others: "sqlite"},
	{program: "psql", debian: "postgresql-client", others: "postgresql"},
	{program: "mysql", debian: "default-mysql-client", others: "mariadb"},
	{program: "redis-cli", debian: "redis-tools", others: "redis"},
	{program: "node", debian: "nodejs", others: "nodejs"},
	{program: "lua", debian: "lua5.4", others: "lua"},
	{program: "go", debian: "golang", others: "go"},
	{program: "java", debian: "default-jre", others: "openjdk"},
	{program: "javac", debian: "default-jdk", others: "openjdk"},
	{program: "mvn", debian: "maven", others: "maven"},
	{program: "docker", debian: "docker.io", others: "docker"},
	{program: "hg", debian: "mercurial", others: "mercurial"},
	{program: "svn", debian: "subversion", others: "subversion"},
	{program: "ssh", debian: "openssh-client", others: "openssh"},
	{program: "gpg", debian: "gnupg", others: "gnupg"},
	{program: "man", debian: "man-db", others: "man-db"},
	{program: "protoc", debian: "protobuf-compiler", others: "protobuf"},
	{program: "magick", debian: "imagemagick", others: "imagemagick"},
	{program: "mogrify", debian: "imagemagick", others: "imagemagick"},
	{program: "ffprobe", debian: "ffmpeg", others: "ffmpeg"},
	{program: "pdftotext", debian: "poppler-utils", others: "poppler"},
	{program: "pdfunite", debian: "poppler-utils", others: "poppler"},
	{program: "gs", debian: "ghostscript", others: "ghostscript"},
	{program: "xmllint", debian: "libxml2-utils", others: "libxml2"},
	{program: "netstat", debian: "net-tools", others: "net-tools"},
	{program: "ifconfig", debian: "net-tools", others: "net-tools"},
	{program: "fuser", debian: "psmisc", others: "psmisc"},
	{program: "nslookup", debian: "dnsutils", others: "bind"},
	{program: "wl-copy", debian: "wl-clipboard", others: "wl-clipboard"},
	{program: "inotifywait", debian: "inotify-tools", others: "inotify-tools"},
	{program: "mlr", debian: "miller", others: "miller"},
	{program: "http", debian: "httpie", others: "httpie"},
}

func findPackage(program string) (systemPackage, bool) {
	for _, p := range renamedPackages {
		if p.program == program {
			return p, true
		}
	}
	return systemPackage{program: program, debian: program, others: program}, slices.Contains(packagedPrograms, program)
}

// installCommands are those of the system's package managers. The first that is installed is used.
var installCommands = []string{"apt install", "dnf install", "pacman -S", "apk add", "zypper install", "brew install"}

// installHint is [NotInstalled] for a well-known program that was not found. The command in it is not offered as a fix,
// since installing is the user's decision.
func installHint(f rule.Failure) string {
	if !isNotOnPath(f) || !IsWellKnown(f.Args[0]) {
		return ""
	}
	return NotInstalled(f.Shell, f.Args[0])
}

// IsWellKnown reports whether copsh knows where a program comes from.
func IsWellKnown(program string) bool {
	_, isPackaged := findPackage(program)
	return isPackaged || unpackagedHint(program) != ""
}

// NotInstalled says that a program is missing, and how to get it: "rg is not installed: sudo apt install ripgrep".
func NotInstalled(sh rule.Shell, program string) string {
	message := program + " is not installed"
	if hint := unpackagedHint(program); hint != "" {
		return message + ": " + hint
	}
	command := InstallCommand(sh)
	if command == "" {
		return message
	}
	p, isKnown := findPackage(program)
	switch {
	case !isKnown:
		return message + "; its package may have the same name: " + command + " " + cmdline.Quote(program)
	case strings.HasSuffix(command, "apt install"):
		return message + ": " + command + " " + p.debian
	}
	return message + ": " + command + " " + p.others
}

// InstallCommand returns what comes before a package's name to install it here, such as "sudo apt install", or "" if
// the machine has no known package manager.
func InstallCommand(sh rule.Shell) string {
	for _, command := range installCommands {
		manager, _, _ := strings.Cut(command, " ")
		// macOS has a stub of Java's annotation tool by the name of apt.
		isNamesake := manager == "apt" && runtime.GOOS == "darwin"
		if isNamesake || !sh.IsCommandWord(manager) {
			continue
		}
		if manager == "brew" || isRoot(sh) {
			return command
		}
		return "sudo " + command
	}
	return ""
}

// unpackagedHint says how to get a program that comes from a language's own registry or from its makers, or returns "".
func unpackagedHint(program string) string {
	switch program {
	case "yarn", "pnpm", "eslint", "prettier", "vite", "nodemon", "tsx", "ts-node", "vercel", "pm2":
		return "npm install -g " + program
	case "tsc":
		return "npm install -g typescript"
	case "black", "ruff", "flake8", "mypy", "poetry", "uv", "tox", "pre-commit", "yt-dlp", "ipython", "pylint":
		return "pipx install " + program
	case "cargo", "rustc", "rustup":
		return "see rustup.rs"
	case "kubectl":
		return "see kubernetes.io/docs/tasks/tools"
	case "helm":
		return "see helm.sh"
	case "terraform":
		return "see developer.hashicorp.com/terraform"
	case "aws":
		return "see aws.amazon.com/cli"
	case "brew":
		return "see brew.sh"
	case "deno":
		return "see deno.com"
	case "bun":
		return "see bun.sh"
	}
	return ""
}
