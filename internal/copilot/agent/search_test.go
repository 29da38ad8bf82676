package agent

import (
	"fmt"
	"net/http"
	"testing"

	"copsh/internal/dev/harness"
)

func TestAFailedSearchNamesItsCause(t *testing.T) {
	const unresponsive = `"unresponsive_engines":[["bing","timeout"],["google","Suspended: CAPTCHA"]]`
	for _, c := range []struct {
		key         string
		status      int
		body        string
		says, lacks string
	}{
		{"", 429, "Too Many Requests", "pass_ip", "search.formats"},
		{"", 302, "", "limiter", "search.formats"},
		{"", 403, "", "search.formats", "limiter"},
		{"", 404, "", "check search_url", "search.formats"},
		{"", 502, "", "try again later", "search.formats"},
		{"", 200, "<html>", "not a list of results in JSON; check search_url", "search.formats"},
		{"", 200, `{"results":[],` + unresponsive + "}", "(bing: timeout; google: Suspended: CAPTCHA)", "0 results"},
		{"", 200, `{"results":[{"title":"jq"}],` + unresponsive + "}", "- jq", "bing"},
		{"", 200, `{"results":[],"unresponsive_engines":[]}`, "0 results", "engines"},
		{"made-up-key", 429, "", "rate limit", "BRAVE_API_KEY"},
	} {
		server := harness.NewServer(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/")
			w.WriteHeader(c.status)
			harness.Send(w, c.body)
		})
		search := Search{URL: server.URL, Key: c.key, Env: func(string) string { return "" }}
		outcome := fmt.Sprint(search.find(t.Context(), "jq"))
		harness.Contains(t, outcome, c.says)
		harness.Lacks(t, outcome, c.lacks)
	}
}
