package config

import (
	"os"
	"slices"
	"strings"

	"copsh/internal/sys/workdir"
)

// A .env file has no standard. Given DB_PASSWORD=ab$CD#1, godotenv and the shell expand $CD, Node's dotenv stops at the
// #, and python-dotenv and docker's --env-file take it all. A program prints the value as its own library has read it,
// so each reading has to be masked.

// EnvReading is a value that some library gives a name of a .env file.
type EnvReading struct{ Name, Value string }

// DotEnvReadings returns the readings of each entry in the files that [DotEnv] reads, and in the other .env files
// beside them. get gives the values of the variables that an entry may refer to.
func DotEnvReadings(dir string, isDotEnv func(name string) bool, get func(name string) string) (all []EnvReading) {
	for _, candidate := range dirsUpToProject(dir) {
		for _, name := range envFilesIn(candidate, isDotEnv) {
			content, _ := workdir.Dir(candidate).Load(name) // DotEnv reports a file that cannot be read
			all = append(all, EnvReadings(content, get)...)
		}
	}
	return all
}

// envFilesIn returns the names in a directory that a test accepts. This runs after every line, so of a large directory
// it only looks at the start, and for the usual names.
func envFilesIn(dir string, accept func(name string) bool) []string {
	const maxEntries = 256
	var names []string
	if file, err := os.Open(dir); err == nil {
		names, _ = file.Readdirnames(maxEntries) // an empty directory gives an error
		file.Close()
	}
	if len(names) == maxEntries {
		names = append(names, envFileNames...)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !accept(name) || !workdir.Dir(dir).IsFile(name) })
	slices.Sort(names)
	return slices.Compact(names)
}

// EnvReadings returns the readings of each entry in the text of a .env file.
func EnvReadings(content string, get func(name string) string) (all []EnvReading) {
	earlier := map[string]string{}
	lookup := func(name string) string {
		if value, found := earlier[name]; found {
			return value
		}
		return get(name)
	}
	rest := strings.ReplaceAll(strings.TrimPrefix(content, "\ufeff"), "\r\n", "\n")
	for rest != "" {
		line, next, _ := strings.Cut(rest, "\n")
		if name, start := envEntry(line); name != "" {
			values := readValue(rest[start:], lookup)
			earlier[name] = values[0]
			slices.Sort(values)
			for _, value := range slices.Compact(values) {
				all = append(all, EnvReading{Name: name, Value: value})
			}
		}
		rest = next
	}
	return all
}

// envEntry returns the name that a line sets and the offset of its value, or "" if it sets none.
func envEntry(line string) (name string, start int) {
	separator := strings.IndexAny(line, "=:")
	if separator < 0 {
		return "", 0
	}
	words := strings.Fields(line[:separator])
	isEntry := len(words) == 1 || len(words) == 2 && words[0] == "export"
	if !isEntry || strings.HasPrefix(words[0], "#") {
		return "", 0
	}
	return words[len(words)-1], len(line) - len(strings.TrimLeft(line[separator+1:], " \t"))
}

// maxEnvValue bounds a value. Entries that refer to each other could otherwise double it on each line.
const maxEnvValue = 16 << 10

// readValue returns the readings of the value at the start of a text. The first is the shell's.
func readValue(text string, lookup func(string) string) []string {
	text = text[:min(len(text), maxEnvValue)]
	line, _, _ := strings.Cut(text, "\n")
	line = strings.TrimSpace(line)
	values := []string{shellWord(text, lookup), line}

	literal, isQuoted := quotedValue(text)
	if isQuoted {
		onlyNewlines := strings.NewReplacer(`\n`, "\n", `\r`, "\r")
		allEscapes := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\\`, `\`, `\"`, `"`, `\'`, `'`)
		values = append(values, onlyNewlines.Replace(literal), allEscapes.Replace(literal))
	} else {
		beforeHash, _, _ := strings.Cut(line, "#")
		values = append(values, strings.TrimSpace(beforeHash), expandVariables(strings.TrimSpace(beforeHash), lookup))
		literal, _, _ = strings.Cut(strings.ReplaceAll(line, "\t#", " #"), " #")
		literal = strings.TrimSpace(literal)
	}
	// Docker Compose reads $$ as one dollar sign, and dotenv-expand reads \$ so.
	plainDollars := strings.NewReplacer("$$", "$", `\$`, "$")
	return append(values, literal, plainDollars.Replace(literal), expandVariables(literal, lookup))
}

// quotedValue returns what is between the quotes that a text starts with. That may be several lines.
func quotedValue(text string) (value string, ok bool) {
	if text == "" || !strings.ContainsAny(text[:1], "\"'`") {
		return "", false
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return text[1:i], true
		}
	}
	return "", false
}

func expandVariables(text string, lookup func(string) string) string {
	length := len(text)
	return os.Expand(text, func(name string) string {
		value := lookup(name)
		length += len(value)
		if length > maxEnvValue {
			return ""
		}
		return value
	})
}

// shellWord returns the value that a shell which sources the file would get, leaving out any command substitution.
func shellWord(text string, lookup func(string) string) string {
	const escapedDollar = "\x00"
	var word strings.Builder
	var quote byte
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case quote == 0 && strings.IndexByte(" \t\n;&|<>()", b) >= 0:
			i = len(text)
		case quote == 0 && (b == '"' || b == '\''):
			quote = b
		case quote != 0 && b == quote:
			quote = 0
		case b == '$' && quote == '\'':
			word.WriteString(escapedDollar)
		case b == '\\' && i+1 < len(text) && isEscapable(text[i+1], quote):
			i++
			word.WriteString(strings.ReplaceAll(text[i:i+1], "$", escapedDollar))
		default:
			word.WriteByte(b)
		}
	}
	return strings.ReplaceAll(expandVariables(word.String(), lookup), escapedDollar, "$")
}

// isEscapable reports whether the shell drops a backslash before a byte, inside some quote or none.
func isEscapable(b, quote byte) bool {
	return quote == 0 || quote == '"' && strings.IndexByte("$\"\\`", b) >= 0
}
