package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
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
		r.Body = io.NopCloser(bytes.NewReader(body))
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

// Model gives the home a model that streams some answers by the word, one for each request and then the last again.
func (h *Home) Model(answers ...string) *Server {
	var asked atomic.Int64
	return h.Serve(func(w http.ResponseWriter, _ *http.Request) {
		Answer(w, answers[min(int(asked.Add(1)), len(answers))-1])
	})
}

// Answer streams a whole answer by the word.
func Answer(w http.ResponseWriter, text string) {
	for _, word := range strings.SplitAfter(text, " ") {
		Send(w, Delta(word))
	}
	Send(w, Finish("stop"))
}

// InCloud makes the home's model count as a hosted one.
func (h *Home) InCloud() { h.Setenv("COPSH_PROVIDER=groq", "GROQ_API_KEY=made-up-groq-key") }

// Text returns the messages of a request of Chat Completions, each after its role.
func (r Request) Text() (text string) {
	var body struct {
		Messages []struct{ Role, Content string }
	}
	_ = json.Unmarshal([]byte(r.Body), &body) // another request has none
	for _, m := range body.Messages {
		text += m.Role + ": " + m.Content + "\n"
	}
	return text
}

// Sent returns the Text of the nth request, counted from 1, or "" if there has been none.
func (s *Server) Sent(n int) string {
	if requests := s.Requests(); n <= len(requests) {
		return requests[n-1].Text()
	}
	return ""
}
