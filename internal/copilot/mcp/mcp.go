// Package mcp serves copsh's tools over the Model Context Protocol, on a pair of streams. It does not use the official
// SDK, which would add half a millisecond to the start of every script.
//
// Start at [Server]. This file has the protocol's methods, and jsonrpc.go reads and writes the messages.
package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"copsh/internal/copilot/tools"
)

// From this version on there is no handshake, and each request names its version. The names of versions sort by age.
const firstStatelessVersion = "2026-07-28"

// handshakeVersions are those that initialize can agree on, the latest first.
func handshakeVersions() []string {
	return []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}
}

func allVersions() []string { return append([]string{firstStatelessVersion}, handshakeVersions()...) }

const instructions = "These tools look at the user's own terminals, in which the shell is copsh. When the user " +
	"refers to something that they ran or saw there, call output or history rather than running it again."

// Server is an MCP server. It keeps nothing from one request to the next.
type Server struct {
	// Version is that of copsh.
	Version string
	Env     tools.Env
}

// params has the parameters of all methods.
type params struct {
	Meta struct {
		Version string `json:"io.modelcontextprotocol/protocolVersion"`
	} `json:"_meta"`
	// ProtocolVersion is for initialize, and the others are for tools/call.
	ProtocolVersion string          `json:"protocolVersion"`
	Name            string          `json:"name"`
	Arguments       json.RawMessage `json:"arguments"`
}

func (s Server) handle(method string, encoded json.RawMessage) (object, *rpcError) {
	var p params
	if encoded != nil && json.Unmarshal(encoded, &p) != nil {
		return nil, &rpcError{Code: codeInvalidParams, Message: "params is not an object with the method's fields"}
	}
	if p.Meta.Version >= firstStatelessVersion {
		return s.handleStateless(method, p)
	}
	switch method {
	case "initialize":
		return s.initialize(p.ProtocolVersion), nil
	case "ping":
		return object{}, nil
	case "tools/list":
		return object{"tools": describeTools()}, nil
	case "tools/call":
		return s.callTool(p)
	}
	return nil, methodNotFound(method)
}

func (s Server) handleStateless(method string, p params) (result object, fault *rpcError) {
	if p.Meta.Version != firstStatelessVersion {
		versions := object{"supported": allVersions(), "requested": p.Meta.Version}
		return nil, &rpcError{Code: codeUnsupportedVersion, Message: "unsupported protocol version", Data: versions}
	}
	switch method {
	case "server/discover":
		result = uncached(object{
			"supportedVersions": allVersions(), "capabilities": capabilities(), "instructions": instructions,
		})
	case "tools/list":
		result = uncached(object{"tools": describeTools()})
	case "tools/call":
		result, fault = s.callTool(p)
	default:
		fault = methodNotFound(method)
	}
	if fault != nil {
		return nil, fault
	}
	result["resultType"] = "complete"
	result["_meta"] = object{"io.modelcontextprotocol/serverInfo": s.info()}
	return result, nil
}

// uncached adds the fields that say how long a client may keep a result. To ask again costs next to nothing.
func uncached(result object) object {
	result["ttlMs"] = 0
	result["cacheScope"] = "private"
	return result
}

func methodNotFound(method string) *rpcError {
	return &rpcError{Code: codeMethodNotFound, Message: fmt.Sprintf("there is no method %.60q", method)}
}

func (s Server) info() object { return object{"name": "copsh", "version": s.Version} }

func capabilities() object { return object{"tools": object{}} }

// initialize agrees to the client's version, or else proposes the latest.
func (s Server) initialize(version string) object {
	if !slices.Contains(handshakeVersions(), version) {
		version = handshakeVersions()[0]
	}
	return object{
		"protocolVersion": version,
		"capabilities":    capabilities(),
		"serverInfo":      s.info(),
		"instructions":    instructions,
	}
}

func describeTools() (described []object) {
	for _, tool := range tools.All() {
		described = append(described, object{
			"name":        tool.Name,
			"title":       tool.Title,
			"description": tool.Description,
			"inputSchema": tool.InputSchema(),
			"annotations": object{"readOnlyHint": true, "openWorldHint": false},
		})
	}
	return described
}

// callTool reports a tool's own errors in the result, where the model can read them and try again.
func (s Server) callTool(p params) (object, *rpcError) {
	all := tools.All()
	i := slices.IndexFunc(all, func(tool tools.Tool) bool { return tool.Name == p.Name })
	if i < 0 {
		return nil, &rpcError{Code: codeInvalidParams, Message: fmt.Sprintf("there is no tool %.60q", p.Name)}
	}
	value, err := all[i].Call(s.Env, p.Arguments)
	var text strings.Builder
	if err == nil {
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(value)
	}
	if err != nil {
		return object{"content": textContent(err.Error()), "isError": true}, nil
	}
	encoded := strings.TrimSpace(text.String())
	return object{"content": textContent(encoded), "structuredContent": json.RawMessage(encoded)}, nil
}

func textContent(text string) []object { return []object{{"type": "text", "text": text}} }
