package secret

import (
	"path"
	"strings"
)

// This file finds the passwords that a command line feeds to a program, or saves in a file.

// readsPassword reports whether a command in lower case takes a password on its standard input.
func readsPassword(command string) bool {
	command, _, _ = strings.Cut(command, "&&")
	for word := range strings.FieldsSeq(command) {
		if isListed("chpasswd passwd smbpasswd kinit cryptsetup --with-token --passphrase-fd secret secrets", word) ||
			strings.HasPrefix(word, "--pass") && strings.HasSuffix(word, "stdin") {
			return true
		}
	}
	return strings.Contains(command, "sudo -s") || strings.Contains(command, "sudo -ks") ||
		strings.Contains(command, "sudo -k -s")
}

// readPiped reads `echo x | sudo -S ...`, given the arguments of echo and where they end.
func (s *scanner) readPiped(arguments []value, end int) {
	if s.at(end) != '|' || len(arguments) == 0 {
		return
	}
	command := strings.TrimSpace(s.lower[end+1 : s.lineEnd(end)])
	last := arguments[len(arguments)-1]
	switch {
	case readsPassword(command):
		s.maskInput(last, command)
	case strings.HasPrefix(command, "base64") && strings.Contains(s.text[last.from:last.to], ":"):
		// A user and a password are being prepared for a header.
		s.maskOptionValue(program{after: ":"}, last)
	case command == "base64" && s.startsWith(arguments[0].from, "-n "):
		// This is how a value is prepared for a Kubernetes Secret.
		s.mask(last, demand{least: mixed})
	}
}

// readSaved reads `echo x > db_password.txt`, where the name of the file says what it holds.
func (s *scanner) readSaved(arguments []value) {
	for i := 1; i < len(arguments); i++ {
		file, isRedirected := strings.CutPrefix(s.text[arguments[i].from:arguments[i].to], ">")
		if !isRedirected {
			continue
		}
		if file == "" && i+1 < len(arguments) {
			file = s.text[arguments[i+1].from:arguments[i+1].to]
		}
		d := demandOfVariable(strings.TrimSuffix(path.Base(file), ".txt"))
		v := arguments[i-1]
		// With blanks or an equals sign it is a line of a longer file.
		isLine := strings.ContainsAny(strings.TrimRight(s.text[v.from:v.to], "="), " =")
		if d.exists() && !isLine {
			s.mask(v, d)
		}
		return
	}
}

// readHereString reads `sudo -S ... <<< x`.
func (s *scanner) readHereString(name token, arguments []value) {
	for _, v := range arguments {
		command := s.lower[name.from:v.from]
		if s.startsWith(v.from, "<<<") && readsPassword(command) {
			s.maskInput(s.valueAt(s.skipBlanks(v.from+len("<<<"))), command)
		}
	}
}

func (s *scanner) maskInput(v value, command string) {
	var p program
	if strings.Contains(command, "chpasswd") {
		p.after = ":"
	}
	s.maskOptionValue(p, v)
}
