package docker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"time"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/probe"
)

const patience = time.Second

// endpoint returns the daemon's address, chosen as the docker command does.
func endpoint(c rule.Command) string {
	global := rule.Command{Args: c.Args[:max(c.VerbIndex(), 0)]}
	name := global.Value("--context", "-c")
	if host := cmp.Or(global.Value("-H", "--host"), c.Getenv("DOCKER_HOST")); host != "" && name == "" {
		return host
	}
	name = cmp.Or(name, c.Getenv("DOCKER_CONTEXT"), plaintext.FirstMatch(`"currentContext"\s*:\s*"([^"]+)"`, c.Dir.Read(configDir(c), "config.json")), "default")
	if name == "default" {
		return "unix:///var/run/docker.sock"
	}
	return plaintext.FirstMatch(`"Host"\s*:\s*"([^"]+)"`, c.Dir.Read(configDir(c), "contexts", "meta", fmt.Sprintf("%x", sha256.Sum256([]byte(name))), "meta.json"))
}

var errRemote = errors.New("the daemon is on another machine")

// dial connects to a daemon on this machine. A check sends nothing to any other.
func dial(c rule.Command) (net.Conn, error) {
	network, address, _ := strings.Cut(endpoint(c), "://")
	if host, _, _ := net.SplitHostPort(address); network != "unix" && (network != "tcp" || !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, host)) {
		return nil, errRemote
	}
	return net.DialTimeout(network, address, patience)
}

// starting returns the command that starts the daemon, or nil if that is not known.
func starting(c rule.Command) []string {
	switch socket := endpoint(c); {
	case strings.Contains(socket, "colima"):
		return []string{"colima", "start"}
	case runtime.GOOS == "darwin":
		return []string{"open", "-a", "Docker"}
	case c.Which("systemctl") == "":
	case strings.HasPrefix(socket, "unix://"+cmp.Or(c.Getenv("XDG_RUNTIME_DIR"), "/run/user")+"/"):
		return []string{"systemctl", "--user", "start", "docker"}
	case strings.HasSuffix(socket, "/run/docker.sock"):
		return []string{"sudo", "systemctl", "start", "docker"}
	}
	return nil
}

func checkDaemon(c rule.Command) rule.Finding {
	switch connection, err := dial(c); {
	case err == nil:
		connection.Close()
		return rule.Pass("the Docker daemon is running")
	case errors.Is(err, errRemote):
		return rule.Pass(err.Error() + ", and was not checked")
	case errors.Is(err, fs.ErrPermission):
		return rule.Fail("the Docker daemon's socket is not open to you", "join the group docker, and log in again")
	case starting(c) != nil:
		return rule.Fail("the Docker daemon is not running", "run "+cmdline.Join(starting(c)...))
	}
	return rule.Fail("the Docker daemon is not running", "start it; nothing answers at "+endpoint(c))
}

type container struct {
	Names  []string
	Labels map[string]string
	Ports  []struct{ PublicPort int }
}

// running returns the containers that run, or none if the daemon does not say.
func running(c rule.Command) (containers []container) {
	client := http.Client{Timeout: patience, Transport: &http.Transport{
		DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return dial(c) },
	}}
	response, err := client.Get("http://docker/containers/json")
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	const largest = 4 << 20
	_ = json.NewDecoder(io.LimitReader(response.Body, largest)).Decode(&containers)
	return containers
}

// published returns the port of this machine in a mapping such as 127.0.0.1:8080:80, or 0.
func published(mapping string) int {
	parts := strings.Split(mapping, ":")
	if len(parts) < 2 || strings.HasSuffix(mapping, "/udp") {
		return 0
	}
	first, _, _ := strings.Cut(parts[len(parts)-2], "-")
	return probe.Number(first)
}

func checkPorts(c rule.Command) rule.Finding {
	var ports []int
	project, _ := readCompose(c)
	if composeVerb(c) == "up" {
		ports = project.ports(c)
	}
	for _, mapping := range plaintext.AllMatches(`\s(?:-[a-z]*p ?|--publish[= ])(\S+)`, strings.Join(c.Args, " ")) {
		ports = append(ports, published(mapping))
	}
	if scheme, _, _ := strings.Cut(endpoint(c), "://"); scheme != "unix" {
		return rule.Finding{}
	}
	finding := rule.Finding{}
	for _, port := range ports {
		if finding = rule.CheckPorts(c, port); !finding.Failed() {
			continue
		}
		switch holder := publisher(c, port); {
		case len(holder.Names) == 0:
			return finding
		case !composes(c) || holder.Labels["com.docker.compose.project.working_dir"] != project.dir:
			name := strings.TrimPrefix(holder.Names[0], "/")
			return rule.Fail(fmt.Sprintf("port %d is in use by the container %s", port, name), "stop it with docker stop "+cmdline.Quote(name))
		}
		finding = rule.Pass(fmt.Sprintf("port %d is held by this project", port))
	}
	return finding
}

func publisher(c rule.Command, port int) container {
	for _, one := range running(c) {
		for _, mapping := range one.Ports {
			if mapping.PublicPort == port {
				return one
			}
		}
	}
	return container{}
}
