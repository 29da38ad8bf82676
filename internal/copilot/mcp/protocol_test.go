package mcp_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestEachVersionWorksWithTheOfficialClient(t *testing.T) {
	h := newHome(t)
	for _, version := range []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"} {
		c := connectTo(t, serverCommand(h, harness.Copsh), version)
		harness.Equal(t, "version", c.InitializeResult().ProtocolVersion, version)
		harness.Equal(t, "server", c.InitializeResult().ServerInfo.Name, "copsh")
		listed, err := c.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, tool := range listed.Tools {
			names = append(names, tool.Name)
			harness.Equal(t, tool.Name+" is read-only", tool.Annotations.ReadOnlyHint, true)
			harness.Equal(t, tool.Name+"'s schema", tool.InputSchema.(map[string]any)["type"], any("object"))
		}
		harness.Equal(t, "tools", strings.Join(names, " "), "history output check fix")
		harness.Equal(t, "history", c.call("history", nil), `{"lines":[]}`)
	}
	harness.Equal(t, "a store was made", h.Exists(".local"), false)
}

func TestBuiltExecutableServesAndLacksTheSDK(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	copsh := filepath.Join(filepath.Dir(harness.Copsh), "built")
	output, err := exec.Command("go", "build", "-ldflags=-s", "-o", copsh, "copsh").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	term := h.Start(copsh)
	term.Prompt()
	term.Run("echo built")
	harness.Equal(t, "output", connectTo(t, serverCommand(h, copsh), "").output(nil).Output, "built\n")

	modules, _ := exec.Command("go", "version", "-m", copsh).Output()
	harness.Contains(t, string(modules), "mvdan.cc/sh")
	harness.Lacks(t, string(modules), "modelcontextprotocol")
}

func TestMessages(t *testing.T) {
	const ping, pong = `{"jsonrpc":"2.0","id":9,"method":"ping"}`, `{"jsonrpc":"2.0","id":9,"result":{}}`
	request := func(method, params string) string {
		return `{"jsonrpc":"2.0","id":"a","method":"` + method + `","params":` + params + `}`
	}
	cases := []struct{ name, message, answer string }{
		{"an empty line", "  ", ""},
		{"a notification", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, ""},
		{"an unknown notification", `{"jsonrpc":"2.0","method":"other","params":3}`, ""},
		{"a response", `{"jsonrpc":"2.0","id":1,"result":{}}`, ""},
		{"BOM and CRLF", "\ufeff" + ping + "\r", pong},
		{"a large id", `{"jsonrpc":"2.0","id":12345678901234567890,"method":"ping"}`, `"id":12345678901234567890,"res`},
		{"a batch", "[" + ping + `,{"jsonrpc":"2.0","method":"n"},` + ping + "]", "[" + pong + "," + pong + "]"},
		{"an empty batch", "[]", `"id":null,"error":{"code":-32600`},
		{"no JSON", `{"jsonrpc":`, `"id":null,"error":{"code":-32700`},
		{"no object", "3", `"id":null,"error":{"code":-32600`},
		{"a null id", `{"jsonrpc":"2.0","id":null,"method":"ping"}`, `"id":null,"error":{"code":-32600`},
		{"no jsonrpc", `{"id":1,"method":"ping"}`, `"id":1,"error":{"code":-32600`},
		{"too long", request("ping", `"`+strings.Repeat("x", 16<<20)+`"`), "longer than 16 MiB"},
		{"an unknown method", request("resources/list", "{}"), `"id":"a","error":{"code":-32601`},
		{"bad params", request("tools/call", "[]"), `"code":-32602`},
		{"an unknown tool", request("tools/call", `{"name":"run"}`), `"code":-32602`},
		{"null arguments", request("tools/call", `{"name":"history","arguments":null}`), `{"lines":[]}`},
		{"bad arguments", request("tools/call", `{"name":"history","arguments":3}`), `"isError":true`},
		{"an unknown version", request("initialize", `{"protocolVersion":"1"}`), `"protocolVersion":"2025-11-25"`},
		{
			"a later version",
			request("server/discover", `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2099-01-01"}}`),
			`"code":-32022`,
		},
	}
	h := newHome(t)
	for _, c := range cases {
		// The ping after each shows that the server goes on, and that a last line needs no newline.
		result := h.Run(c.message+"\n"+ping, harness.Copsh, "mcp")
		answer, wentOn := strings.CutSuffix(result.Stdout, pong+"\n")
		isRight := strings.Contains(answer, c.answer) && strings.Count(answer, "\n") == min(len(c.answer), 1)
		if !wentOn || !isRight || result.Status != 0 || result.Stderr != "" {
			t.Errorf("%s: got %v, want %s", c.name, result, c.answer)
		}
	}
}

func TestAFileNamedMCPIsNotRun(t *testing.T) {
	h := newHome(t)
	h.Write("mcp", "echo ran")
	harness.Equal(t, "copsh mcp", h.Run("", harness.Copsh, "mcp"), harness.Result{})
	harness.Equal(t, "copsh ./mcp", h.Run("", harness.Copsh, "./mcp").Stdout, "ran\n")
}
