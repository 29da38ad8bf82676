package ssh

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
)

// maxConfigFiles limits how many files are read, with all that they include.
const maxConfigFiles = 64

// config is what the user's configuration says of hosts.
type config struct {
	// aliases are the names after Host that are no patterns. hostNames has the HostName of each, and users its User.
	aliases          []string
	hostNames, users map[string]string
	// knownHostsFiles are those that it names, for any host.
	knownHostsFiles []string
	// paths are the files that were read.
	paths []string
}

// readConfig reads the file of -F, or else ~/.ssh/config. It runs nothing, and so follows no Match.
func readConfig(c rule.Command) config {
	found := config{hostNames: map[string]string{}, users: map[string]string{}}
	found.read(c, inHome(c, cmp.Or(sshArgs(c).Value("-F").Text, "~/.ssh/config")))
	return found
}

func (found *config) read(c rule.Command, path string) {
	path = c.Dir.Path(path)
	if len(found.paths) == maxConfigFiles || slices.Contains(found.paths, path) {
		return
	}
	found.paths = append(found.paths, path)
	var current []string
	for line := range strings.Lines(c.Dir.Read(path)) {
		keyword, values := splitSetting(line)
		switch strings.ToLower(keyword) {
		case "host":
			current = slices.DeleteFunc(values, func(name string) bool { return strings.ContainsAny(name, "*?!") })
			found.aliases = append(found.aliases, current...)
		case "match":
			current = nil
		case "hostname":
			for _, alias := range current {
				found.hostNames[alias] = cmp.Or(found.hostNames[alias], strings.Join(values, " "))
			}
		case "user":
			for _, alias := range current {
				found.users[alias] = cmp.Or(found.users[alias], strings.Join(values, " "))
			}
		case "userknownhostsfile", "globalknownhostsfile":
			found.knownHostsFiles = append(found.knownHostsFiles, values...)
		case "include":
			for _, pattern := range values {
				// A relative path starts from ~/.ssh, whichever file has it.
				pattern = c.Dir.In(inHome(c, "~/.ssh")).Path(inHome(c, pattern))
				included, _ := filepath.Glob(pattern) // a bad pattern includes nothing
				for _, other := range included {
					found.read(c, other)
				}
			}
		}
	}
}

// splitSetting splits a line such as `Host a "b" # ours` or `Port=22`.
func splitSetting(line string) (keyword string, values []string) {
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line, " \t=")
	if end < 0 {
		return line, nil
	}
	isQuoted := false
	isSeparator := func(r rune) bool {
		isQuoted = isQuoted != (r == '"')
		return r == '"' || !isQuoted && (r == ' ' || r == '\t')
	}
	for value := range strings.FieldsFuncSeq(strings.TrimLeft(line[end:], " \t="), isSeparator) {
		if strings.HasPrefix(value, "#") {
			break
		}
		values = append(values, value)
	}
	return line[:end], values
}

// knownHosts returns the hosts whose keys have been accepted, as far as their names are neither hashed nor patterns.
func (found *config) knownHosts(c rule.Command) []string {
	files := slices.Concat([]string{"~/.ssh/known_hosts", "/etc/ssh/ssh_known_hosts"}, found.knownHostsFiles)
	slices.Sort(files)
	var hosts []string
	for _, file := range slices.Compact(files) {
		for line := range strings.Lines(c.Dir.Read(inHome(c, file))) {
			fields := strings.Fields(line)
			if len(fields) == 0 || strings.ContainsAny(fields[0], "|#@") {
				continue
			}
			for name := range strings.SplitSeq(fields[0], ",") {
				// With a port, a name is written as [box]:2222.
				name, _, _ = strings.Cut(strings.TrimPrefix(name, "["), "]")
				if !strings.ContainsAny(name, "*?!") {
					hosts = append(hosts, name)
				}
			}
		}
	}
	return hosts
}

// nearestHosts returns the configured hosts that a name may be a typo for, but none that leads to production.
func nearestHosts(c rule.Command, typed string) []string {
	found := readConfig(c)
	near := rule.NearestTarget(typed, slices.Concat(found.aliases, found.knownHosts(c), []string{"localhost"}))
	isProduction := func(alias string) bool { return risk.SaysProduction(found.hostNames[alias]) }
	return rule.When(!slices.ContainsFunc(near, isProduction), near)
}
