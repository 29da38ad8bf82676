package ollama

import (
	"net"
	"strconv"
	"strings"
)

// HostVariable is the environment variable that tells Ollama's server where to listen, and its clients where to go.
const HostVariable = "OLLAMA_HOST"

// DefaultPort is the server's port unless [HostVariable] names another.
const DefaultPort = "11434"

// Address returns the server's URL for a value of [HostVariable], as Ollama's own client reads that. The scheme, the
// host, the port and the path are each optional, as in "0.0.0.0", ":8080" and "https://example.com/ollama".
func Address(value string) string {
	value = strings.Trim(value, "\"' \t\r\n")
	if value == CloudHost {
		return "https://" + CloudHost
	}
	scheme, rest, hasScheme := strings.Cut(value, "://")
	if !hasScheme {
		scheme, rest = "http", value
	}
	authority, path, _ := strings.Cut(rest, "/")
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host = strings.Trim(authority, "[]")
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		port = DefaultPort
		if hasScheme {
			port = "" // the scheme's own
		}
	}
	authority = strings.TrimSuffix(net.JoinHostPort(reachable(host), port), ":")
	return strings.TrimRight(scheme+"://"+authority+"/"+path, "/")
}

// reachable returns the host to connect to. A server that listens on every address is reached on loopback.
func reachable(host string) string {
	ip := net.ParseIP(host)
	switch {
	case host == "":
		return "localhost"
	case !ip.IsUnspecified():
		return host
	case ip.To4() != nil:
		return "127.0.0.1"
	}
	return "::1"
}
