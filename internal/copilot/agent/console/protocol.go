package console

import (
	"encoding/json"
	"net"

	"copsh/internal/copilot/risk"
)

// The flags that start this executable as the keeper, and as the shell below it. The socket's path follows each.
const (
	KeeperFlag = "--agent-keeper"
	ShellFlag  = "--agent-shell"
)

// Variable has the socket's path too, for the shell's subshells.
const Variable = "COPSH_AGENT_SOCKET"

// Order is a line for the shell to run.
type Order struct {
	Line string
	// Lent are variables that it needs, and that the shell may lack.
	Lent map[string]string
}

// Report says that the shell is ready for a line. With Risks, it asks instead whether a command may run.
type Report struct {
	Pid, Status int
	Dir         string
	// Secrets are the values of the shell's secret variables.
	Secrets map[string]string

	Command string
	Risks   risk.List

	from net.Conn
}

// Allow answers a report with Risks.
func (r Report) Allow(allowed bool) { _ = json.NewEncoder(r.from).Encode(allowed) }

// listen passes on the reports of each process that connects.
func (c *Console) listen(reports chan<- Report) {
	for {
		conn, err := c.listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			for decoder := json.NewDecoder(conn); ; {
				r := Report{from: conn}
				if decoder.Decode(&r) != nil {
					return
				}
				select {
				case reports <- r:
				case <-c.closed:
					return
				}
			}
		}()
	}
}

// Permit asks the agent whether a risky command may run. If that cannot be asked, it may not.
func Permit(socket, command string, risks risk.List) (allowed bool) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return false
	}
	defer conn.Close()
	return json.NewEncoder(conn).Encode(Report{Command: command, Risks: risks}) == nil && json.NewDecoder(conn).Decode(&allowed) == nil && allowed
}

// Serve is the shell's side. It reports that the shell is ready, and runs the next line, for as long as run says so.
func Serve(socket string, ready func() Report, run func(Order) (goesOn bool)) error {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	for reports, orders := json.NewEncoder(conn), json.NewDecoder(conn); reports.Encode(ready()) == nil; {
		var o Order
		if orders.Decode(&o) != nil || !run(o) {
			break
		}
	}
	return nil //nolint:nilerr // the agent has gone, which is how each run ends
}
