package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Request is what a Server was sent.
type Request struct {
	URL, Body string
	Header    http.Header
}

// Server is an HTTP server on loopback that keeps its requests.
type Server struct {
	URL string

	mu       sync.Mutex
	requests []Request
}

// NewServer starts a server, which ends with the test.
func NewServer(t testing.TB, handle http.HandlerFunc) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests = append(s.requests, Request{r.URL.String(), string(body), r.Header})
		s.mu.Unlock()
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns the requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Send writes a piece of a stream, and does not hold it back.
func Send(w http.ResponseWriter, piece string) {
	_, _ = io.WriteString(w, piece)
	w.(http.Flusher).Flush()
}

// Delta is an event of Chat Completions that carries text.
func Delta(text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf("data: {\"choices\":[{\"delta\":{\"content\":%s},\"finish_reason\":null}]}\n\n", quoted)
}

// Finish is the end of a stream of Chat Completions.
func Finish(reason string) string {
	return "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"" + reason + "\"}]}\n\ndata: [DONE]\n\n"
}

// Serve makes a server of Chat Completions the home's model.
func (h *Home) Serve(handle http.HandlerFunc) *Server {
	s := NewServer(h.t, handle)
	h.Setenv("COPSH_PROVIDER=openai-compatible", "COPSH_BASE_URL="+s.URL+"/v1")
	return s
}

// Model gives the home a model that always has the same answer, and streams it by the word.
func (h *Home) Model(answer string) *Server {
	return h.Serve(func(w http.ResponseWriter, _ *http.Request) {
		for _, word := range strings.SplitAfter(answer, " ") {
			Send(w, Delta(word))
		}
		Send(w, Finish("stop"))
	})
}
