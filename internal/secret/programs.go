package secret

import (
	"slices"
	"strings"
	"sync"
)

// This file finds the passwords that are given to programs on the command line. Options with a telling name, such as
// --password, need no row here.

// program says where some programs take a password. The lists have blanks between their entries.
type program struct {
	names string
	// verb, if set, has the patterns of which one has to match an argument.
	verb string
	// options take the password as the next argument, or joined to them. joined take it only in that way.
	options, joined string
	// after, if set, is the sign in an option's value at which the password starts, as in user:password.
	after string
	// isLast says that the password is the last argument, if verb is there.
	isLast bool
}

var programs = []program{
	{names: "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh", joined: "-p"},
	{names: "mariadb mariadb-dump mariadb-admin", joined: "-p"},
	{names: "7z 7za 7zz rar unrar", joined: "-p -hp"},
	{names: "redis-cli valkey-cli keydb-cli redis-benchmark", options: "-a"},
	{names: "sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell", options: "-p"},
	{names: "useradd usermod couchbase-cli rdesktop evil-winrm wsadmin", options: "-p"},
	{names: "docker podman nerdctl buildah skopeo helm oras crane az oc cf", verb: "login", options: "-p"},
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare", options: "-w"},
	{names: "ldappasswd slappasswd", options: "-w -s -a"},
	{names: "zip unzip zipcloak sqlcmd bcp osql tsql ipmitool", options: "-P"},
	{names: "mosquitto_pub mosquitto_sub", options: "-P"}, //nolint:misspell // the broker is named so
	{names: "openssl", options: "-k -K -hmac", joined: "pass:"},
	{names: "openssl", verb: "passwd", isLast: true},
	{names: "ssh-keygen", options: "-N -P"},
	{names: "security", verb: "add-generic-password add-internet-password", options: "-w"},
	{names: "security", verb: "unlock-keychain create-keychain import", options: "-p -P"},
	{names: "snmpwalk snmpget snmpset snmpbulkwalk", options: "-c -A -X"},
	{names: "smbclient rpcclient smbget net", options: "-U --user", after: "%"},
	{names: "curl", options: "-u --user -U --proxy-user -su -sSu -fu", after: ":"},
	{names: "curl", options: "-b --cookie", after: "="},
	{names: "http https xh", options: "-a --auth", after: ":"},
	{names: "etcdctl svn skopeo podman", options: "--user --creds", after: ":"},
	{names: "lftp", options: "-u", after: ","},
	{names: "snmp-server", options: "community"},
	{names: "setuser", joined: ">"},
	{names: "twine beeline", options: "-p"},
	{names: "ab", options: "-A -P", after: ":"},
	{names: "signtool", options: "/p"},
	{names: "dotnet nuget", verb: "push", options: "-k"},
	{names: "aws", verb: "SecureString", options: "--value"},
	{names: "xfreerdp wfreerdp", joined: "/p:"},
	{names: "htpasswd mosquitto_passwd", verb: "-*b*", isLast: true}, //nolint:misspell // as above
	{names: "rabbitmqctl", verb: "add_user change_password authenticate_user", isLast: true},
	{names: "vault bao", verb: "login unseal", isLast: true},
	{names: "composer poetry", verb: "http-basic.* pypi-token.* github-oauth.* gitlab-token.*", isLast: true},
	{names: "mc", verb: "alias", isLast: true},
	{names: "wpa_passphrase", isLast: true},
	{names: "convertto-securestring"},
	{names: "echo printf sudo chpasswd"},
}

var programsByName = sync.OnceValue(func() map[string][]program {
	table := map[string][]program{}
	for _, p := range programs {
		for name := range strings.FieldsSeq(p.names) {
			table[name] = append(table[name], p)
		}
	}
	return table
})

// readCommand reads the arguments after a token, if that is the name of a program in the table.
func (s *scanner) readCommand(t token) {
	name := strings.TrimSuffix(s.lowerOf(t), ".exe")
	rows := programsByName()[name]
	if rows == nil || !isOneOf(s.at(t.to), " \t\"'") {
		return
	}
	arguments, end := s.arguments(s.skipAny(t.to, `"',`))
	switch name {
	case "echo", "printf":
		s.readPiped(arguments, end)
		s.readSaved(arguments)
	case "sudo", "chpasswd":
		s.readHereString(t, arguments)
	case "convertto-securestring":
		s.maskArguments(slices.DeleteFunc(arguments, func(v value) bool { return !v.isQuoted }), anyPassword)
	case "net":
		if len(arguments) > 2 && s.startsWith(arguments[0].from, "user ") {
			s.mask(arguments[2], anyPassword.atLeast(mixed))
		}
		if len(arguments) > 2 && s.startsWith(arguments[0].from, "use ") {
			operands := slices.DeleteFunc(slices.Clone(arguments[2:]), s.isSwitchOrShare)
			s.maskArguments(operands, anyPassword.atLeast(mixed))
		}
		s.readOptions(rows[0], arguments)
	case "sshpass":
		// Any later -p is that of ssh.
		s.readOptions(rows[0], arguments[:min(len(arguments), 2)])
	default:
		for _, p := range rows {
			s.readOptions(p, arguments)
		}
	}
}

// isSwitchOrShare recognises Windows' /user:me and \\host\share.
func (s *scanner) isSwitchOrShare(v value) bool { return isOneOf(s.at(v.from), `/\`) }

// arguments returns the words of a command, which may also be written as a list of strings, and where it ends. The
// text around it is not shell source, so this goes by blanks and quotes alone.
func (s *scanner) arguments(start int) (words []value, end int) {
	const maxArguments = 48
	i := start
	for len(words) < maxArguments && i < start+reach {
		i = s.skipAny(i, " \t")
		if s.at(i) == '\\' && s.endsLine(i+1) {
			i = s.skip(i+1, isSpace)
		}
		if isLineEnd(s.at(i)) || isOneOf(s.at(i), "|;&") {
			break
		}
		v, isQuoted := s.quotedAt(i)
		if !isQuoted {
			v = s.wordAt(i)
		}
		words = append(words, v)
		i = s.skipAny(max(v.next, i+1), ",")
	}
	return words, i
}

// wordAt reads an argument that does not start with a quote, but may have a quoted end, as -p'a b' does.
func (s *scanner) wordAt(from int) value {
	to := s.fieldEnd(from)
	if quote := strings.IndexAny(s.text[from:to], `"'`); quote > 0 {
		if v, ok := s.quotedAt(from + quote); ok && !isSpace(s.at(v.from)) {
			return value{from: from, to: v.next, next: v.next}
		}
	}
	to = from + len(strings.TrimRight(s.text[from:to], ";\"'`"))
	return value{from: from, to: to, next: to}
}

func (s *scanner) readOptions(p program, arguments []value) {
	isVerb := func(v value) bool { return matchesEnd(s.text[v.from:v.to], p.verb) }
	if p.verb != "" && !slices.ContainsFunc(arguments, isVerb) {
		return
	}
	if p.isLast && len(arguments) > 1 && !s.isProse(arguments) {
		last := s.lastOperand(arguments)
		if !isVerb(last) && !hasPrefixIn(s.text[last.from:last.to], "- username= role=") {
			s.mask(last, anyPassword)
		}
	}
	prefixes := strings.Fields(p.options + " " + p.joined)
	for i, v := range arguments {
		word := s.text[v.from:v.to]
		if isListed(p.options, word) && i+1 < len(arguments) {
			s.maskOptionValue(p, arguments[i+1])
			continue
		}
		for _, option := range prefixes {
			rest, found := strings.CutPrefix(word, option)
			isLong := len(option) > 2 && option[0] == '-' && option != "-hp"
			if found && rest != "" && (!isLong || rest[0] == '=') && !isOtherOption(p, word) {
				s.maskOptionValue(p, value{from: v.to - len(strings.TrimPrefix(rest, "=")), to: v.to})
			}
		}
	}
}

// isOtherOption recognises a long option with one dash, such as openssl's -key, that only starts like one of p's.
func isOtherOption(p program, word string) bool {
	return p.names == "openssl" && word[0] == '-'
}

// lastOperand returns the last argument before any redirection.
func (s *scanner) lastOperand(arguments []value) value {
	last := arguments[0]
	for _, v := range arguments {
		if !v.isQuoted && hasPrefixIn(s.text[v.from:v.to], "> 2> < #") {
			break
		}
		last = v
	}
	return last
}

// isProse reports whether the words after a program's name are those of a sentence about it.
func (s *scanner) isProse(arguments []value) bool {
	return slices.ContainsFunc(arguments, func(v value) bool {
		return isListed("the to is a and with for failed", s.lower[v.from:v.to])
	})
}

func (s *scanner) maskOptionValue(p program, v value) {
	if inner, ok := s.quotedAt(v.from); ok && inner.next == v.to {
		v = inner
	}
	if p.after != "" {
		before, _, found := strings.Cut(s.text[v.from:v.to], p.after)
		if !found {
			return
		}
		// An API key may be given as the user, with no password.
		s.mask(value{from: v.from, to: v.from + len(before)}, demand{least: random})
		v.from += len(before) + 1
	}
	text := s.text[v.from:v.to]
	isOption := strings.HasPrefix(text, "-") && p.joined == "" && gradeOf(text, false) < mixed
	if text != "" && !isOption && !isReference(text) && !isPlaceholder(text) && text != "PASSWORD" {
		s.add(v.from, v.to)
	}
}
