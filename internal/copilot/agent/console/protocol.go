package console

import (
	"encoding/json"
	"io"
	"net"
	"path/filepath"

	"copsh/internal/copilot/risk"
)

// The agent listens on a Unix socket, and messages in both directions are JSON. The shell keeps one connection, on
// which it sends a Report when it is ready and gets a RunRequest back. For each risky command the shell, or one of its
// subshells, makes a new connection, sends a Report with Risks, and gets true or false back. A command that prints
// secrets is announced in the same way.
//
// In a sandbox the socket is a port of its loopback, and any program there can connect. So no report may lead to more
// than a question to the user, or to less being shown to the model.

// The flags that start this executable as the keeper, and as the shell below it. The socket's path follows each.
const (
	KeeperFlag = "--agent-keeper"
	ShellFlag  = "--agent-shell"
)

// EntryFlag starts this executable as the first process in a sandbox. See [EnterSandbox].
const EntryFlag = "--agent-sandbox"

// Variable is the environment variable in which subshells of the agent's shell find the socket's path.
const Variable = "COPSH_AGENT_SOCKET"

// socketName is the last part of the socket's path.
const socketName = "agent"

// RunRequest is a line for the shell to run.
type RunRequest struct {
	Line string
	// ExtraEnv are variables that the line needs and the shell may lack, such as a secret that the model knows by name.
	ExtraEnv map[string]string
}

// Report is a message from the shell. If it has Risks, it asks whether Command may run. With PrintsSecrets it says that
// secrets are about to be printed. Otherwise it says that the shell is ready for a line, and how the last one ended.
type Report struct {
	Pid, Status int
	Dir         string
	// Secrets are the values of the shell's secret variables, by name.
	Secrets map[string]string
	// Jobs has a pid for each job that is running or stopped.
	Jobs []int

	Command       string
	Risks         risk.List
	PrintsSecrets bool

	conn net.Conn // that it came by
}

// Allow answers a report that has Risks or PrintsSecrets. The process that sent it waits until then.
func (r Report) Allow(allowed bool) { _ = json.NewEncoder(r.conn).Encode(allowed) }

// acceptConnections delivers the reports of each process that connects, until the listener is closed.
func (c *Console) acceptConnections(reports chan<- Report) {
	for isShell := true; ; isShell = false {
		conn, err := c.listener.Accept()
		if err != nil {
			return
		}
		go c.readReports(conn, isShell, reports)
	}
}

// readReports delivers the reports of one connection. Only the shell's, which is the first, can end a line.
func (c *Console) readReports(conn net.Conn, isShell bool, reports chan<- Report) {
	const maxReportBytes = 16 << 20
	defer conn.Close()
	limited := &io.LimitedReader{R: conn}
	decoder := json.NewDecoder(limited)
	for {
		limited.N = maxReportBytes
		report := Report{conn: conn}
		if err := decoder.Decode(&report); err != nil {
			return
		}
		if !isShell && len(report.Risks) == 0 && !report.PrintsSecrets {
			return
		}
		select {
		case reports <- report:
		case <-c.closed:
			return
		}
	}
}

// AskPermission asks the agent whether a risky command may run. If the agent cannot be reached, the answer is no.
func AskPermission(socket, command string, risks risk.List) bool {
	return exchange(socket, Report{Command: command, Risks: risks})
}

// AnnounceSecrets tells the agent that secrets are about to be printed, and returns once it has taken that in.
func AnnounceSecrets(socket string) { exchange(socket, Report{PrintsSecrets: true}) }

// exchange sends a report over a connection of its own, and returns the answer.
func exchange(socket string, report Report) bool {
	conn, err := dial(socket)
	if err != nil {
		return false
	}
	defer conn.Close()
	if err := json.NewEncoder(conn).Encode(report); err != nil {
		return false
	}
	var allowed bool
	err = json.NewDecoder(conn).Decode(&allowed)
	return err == nil && allowed
}

// dial connects to the agent, at the path of a socket or at a port.
func dial(address string) (net.Conn, error) {
	if filepath.Base(address) == socketName {
		return net.Dial("unix", address)
	}
	return net.Dial("tcp4", address)
}

// Serve is the main loop of the agent's shell. It sends the report that ready returns, and passes the agent's next
// order to run, until run returns false or the agent hangs up. Only a failure to connect is an error.
func Serve(socket string, ready func() Report, run func(RunRequest) (keepGoing bool)) error {
	conn, err := dial(socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	reports := json.NewEncoder(conn)
	orders := json.NewDecoder(conn)
	for {
		if err := reports.Encode(ready()); err != nil {
			return nil //nolint:nilerr // the agent has hung up, which is how a job ends
		}
		var order RunRequest
		if err := orders.Decode(&order); err != nil {
			return nil //nolint:nilerr // as above
		}
		keepGoing := run(order)
		if !keepGoing {
			return nil
		}
	}
}
