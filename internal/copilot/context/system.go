package context

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"copsh/internal/copilot/repair"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// platform returns a line on the operating system and one on the shell.
func platform() string {
	return "OS: " + operatingSystem() + "\nShell: copsh, which runs the language of bash 5.2\n"
}

// system describes the machine, and the tools that matter to the topic or to some command lines.
func system(s Situation, lines []string) string {
	text := platform()
	text += "Standard tools: " + toolFlavours(s.Here, runtime.GOOS) + "\n"
	text += labelledList("Packages are installed with", repair.InstallCommand(s.Shell))
	return text + relevantTools(s, lines)
}

// operatingSystem returns a description such as "Debian GNU/Linux 12 (bookworm) (linux, amd64)".
func operatingSystem() string {
	// This matches the value in a line such as PRETTY_NAME="Ubuntu 24.04 LTS".
	const prettyName = `(?m)^PRETTY_NAME="?([^"\n]+)`
	name := plaintext.FirstMatch(prettyName, workdir.Dir("/etc").Read("os-release"))
	kernel := runtime.GOOS
	if kernel == "darwin" {
		kernel = "macOS"
	}
	return strings.TrimSpace(name + " (" + kernel + ", " + runtime.GOARCH + ")")
}

// toolFlavours says whose are the tools whose options differ between systems: "GNU sed, date; BSD find, tar".
func toolFlavours(here cmdline.Command, system string) string {
	var groups []string
	tools := map[string][]string{}
	for _, tool := range []string{"sed", "grep", "find", "date", "stat", "tar"} {
		if path := here.Which(tool); path != "" {
			flavour := flavourOf(here.Dir.Path(path), system)
			tools[flavour] = append(tools[flavour], tool)
		}
	}
	for _, flavour := range []string{"GNU", "BSD", "BusyBox"} {
		if len(tools[flavour]) > 0 {
			groups = append(groups, flavour+" "+strings.Join(tools[flavour], ", "))
		}
	}
	if len(groups) == 0 {
		return "none is on PATH"
	}
	return strings.Join(groups, "; ")
}

// flavourOf tells a tool's maker from where it is installed, without running it.
func flavourOf(path, system string) string {
	target, _ := filepath.EvalSymlinks(path) // if that fails, the system's own kind is assumed
	name := filepath.Base(target)
	// Homebrew and MacPorts install GNU's sed as gsed, with a link of the usual name in a directory named gnubin.
	isAddedGNU := name == "g"+filepath.Base(path) || strings.Contains(path, "/gnubin/") ||
		strings.HasPrefix(target, "/nix/store/")
	switch {
	case name == "busybox":
		return "BusyBox"
	case strings.HasPrefix(name, "bsd"), system == "darwin" && !isAddedGNU:
		return "BSD"
	}
	return "GNU"
}

// toolsBySubject lists the programs between which an answer has to choose, after the words that bring them up.
var toolsBySubject = []struct{ words, programs string }{
	{"json", "jq python3 node"},
	{"yaml yml", "yq python3"},
	{"xml html", "xmllint python3"},
	{"csv", "mlr csvcut sqlite3 python3"},
	{"port listening socket connection", "lsof ss netstat fuser"},
	{"clipboard paste", "pbcopy wl-copy xclip xsel clip.exe"},
	{"download fetch url http https request api website", "curl wget"},
	{"search todo mention contain containing occurrence", "rg grep"},
	{"archive compress extract unpack zip unzip tarball 7z rar", "tar zip unzip 7z xz zstd"},
	{"image photo picture png jpg jpeg heic resize thumbnail", "magick convert sips ffmpeg"},
	{"video audio mp3 mp4 mov gif wav", "ffmpeg"},
	{"pdf", "pdftotext pdfunite qpdf gs"},
	{"markdown docx", "pandoc"},
	{"container compose dockerfile", "docker podman docker-compose"},
	{"pod cluster kubernetes k8s", "kubectl helm"},
	{"service daemon restart boot", "systemctl service launchctl rc-service"},
	{"schedule cron daily nightly", "crontab systemctl launchctl"},
	{"ip network interface wifi", "ip ifconfig nmcli"},
	{"dns domain", "dig host nslookup"},
	{"firewall", "ufw firewall-cmd nft iptables pfctl"},
	{"open browser", "xdg-open open wslview"},
	{"editor edit", "nano vim nvim code"},
	{"memory ram cpu process", "free vm_stat htop top ps"},
	{"disk space", "du df ncdu"},
	{"checksum hash sha256 md5", "sha256sum shasum md5sum md5 openssl"},
	{"sync backup mirror upload", "rsync scp"},
	{"serve server", "python3 node php"},
	{"python py pip venv virtualenv", "python python3 pip uv poetry conda"},
	{"node javascript typescript", "node npm pnpm yarn bun"},
	{"compile compiler", "gcc clang make cmake"},
	{"database sql postgres postgresql sqlite", "psql mysql sqlite3"},
	{"pr github", "gh"},
	{"watch whenever", "watch entr inotifywait fswatch"},
}

// relevantTools says which programs are installed of those that the topic brings up or some lines run, and what any
// alias among them stands for.
func relevantTools(s Situation, lines []string) string {
	words := wordsOf(s.Topic)
	names := programsFor(words)
	for _, line := range lines {
		names = append(names, cmdline.Programs(line)...)
	}
	for _, word := range words {
		alias, function := s.Shell.Definition(word)
		if repair.IsWellKnown(word) || alias+function != "" {
			names = append(names, word)
		}
	}

	var installed, missing, defined []string
	for i, name := range names {
		if slices.Index(names, name) < i || strings.Contains(name, "/") {
			continue
		}
		alias, function := s.Shell.Definition(name)
		switch {
		case alias != "":
			defined = append(defined, name+" is an alias for: "+alias+"\n")
		case function != "":
			defined = append(defined, name+" is a shell function\n")
		case slices.Contains([]string{"cd", "echo", "printf", "test", "true", "false", "ls", "cat"}, name):
			// Every machine has these.
		case s.Here.Which(name) != "":
			installed = append(installed, name)
		case !s.Shell.IsCommandWord(name):
			missing = append(missing, name)
		}
	}
	text := labelledList("Installed", installed...) + labelledList("Not installed", missing...)
	return text + strings.Join(defined, "")
}

// programsFor returns the programs that some words bring up. A word may be a plural.
func programsFor(words []string) []string {
	var programs []string
	for _, subject := range toolsBySubject {
		isMentioned := func(word string) bool {
			return slices.Contains(words, word) || slices.Contains(words, word+"s") || slices.Contains(words, word+"es")
		}
		if slices.ContainsFunc(strings.Fields(subject.words), isMentioned) {
			programs = append(programs, strings.Fields(subject.programs)...)
		}
	}
	return programs
}
