package console

import (
	"encoding/json"
	"net"

	"copsh/internal/copilot/risk"
)

// The agent listens on a Unix socket, and messages in both directions are JSON. The shell keeps one connection, on
// which it sends a Report when it is ready and gets a RunRequest back. For each risky command the shell, or one of its
// subshells, makes a new connection, sends a Report with Risks, and gets true or false back. A command that prints
// secrets is announced in the same way.

// The flags that start this executable as the keeper, and as the shell below it. The socket's path follows each.
const (
	KeeperFlag = "--agent-keeper"
	ShellFlag  = "--agent-shell"
)

// Variable is the environment variable in which subshells of the agent's shell find the socket's path.
const Variable = "COPSH_AGENT_SOCKET"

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
	for {
		conn, err := c.listener.Accept()
		if err != nil {
			return
		}
		go c.readReports(conn, reports)
	}
}

func (c *Console) readReports(conn net.Conn, reports chan<- Report) {
	defer conn.Close()
	decoder := json.NewDecoder(conn)
	for {
		report := Report{conn: conn}
		if err := decoder.Decode(&report); err != nil {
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
	conn, err := net.Dial("unix", socket)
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

// Serve is the main loop of the agent's shell. It sends the report that ready returns, and passes the agent's next
// order to run, until run returns false or the agent hangs up. Only a failure to connect is an error.
func Serve(socket string, ready func() Report, run func(RunRequest) (keepGoing bool)) error {
	conn, err := net.Dial("unix", socket)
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
