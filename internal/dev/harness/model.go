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

// Request is a request that a Server has received.
type Request struct {
	URL, Body string
	Header    http.Header
}

// Server is an HTTP server on loopback that records its requests, so that a test can see what copsh has sent.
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
		s.requests = append(s.requests, Request{URL: r.URL.String(), Body: string(body), Header: r.Header})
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

// Send writes a piece of a streamed response, and flushes it so that the client gets it at once.
func Send(w http.ResponseWriter, piece string) {
	_, _ = io.WriteString(w, piece)
	w.(http.Flusher).Flush()
}

// Delta returns an event of OpenAI's Chat Completions protocol that carries a piece of the answer.
func Delta(text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf("data: {\"choices\":[{\"delta\":{\"content\":%s},\"finish_reason\":null}]}\n\n", quoted)
}

// Finish returns the events that end a Chat Completions stream. The reason is "stop" for a complete answer.
func Finish(reason string) string {
	return "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"" + reason + "\"}]}\n\ndata: [DONE]\n\n"
}

// Serve starts a server and sets it as the home's model. The handler has to speak Chat Completions.
func (h *Home) Serve(handle http.HandlerFunc) *Server {
	s := NewServer(h.t, handle)
	h.Setenv("COPSH_PROVIDER=openai-compatible", "COPSH_BASE_URL="+s.URL+"/v1")
	return s
}

// Model gives the home a scripted model. Each request gets the next answer, and the last answer is repeated for ever.
func (h *Home) Model(answers ...string) *Server {
	var asked atomic.Int64
	return h.Serve(func(w http.ResponseWriter, _ *http.Request) {
		number := int(asked.Add(1))
		if number > len(answers) {
			number = len(answers)
		}
		Answer(w, answers[number-1])
	})
}

// Answer streams a whole answer one word at a time.
func Answer(w http.ResponseWriter, text string) {
	for _, word := range strings.SplitAfter(text, " ") {
		Send(w, Delta(word))
	}
	Send(w, Finish("stop"))
}

// InCloud makes the home's model count as a hosted one, for which copsh shows a preview before sending.
// The requests still go to the server on loopback.
func (h *Home) InCloud() { h.Setenv("COPSH_PROVIDER=groq", "GROQ_API_KEY=made-up-groq-key") }

// Text returns the messages of a Chat Completions request, each in the form "role: content".
func (r Request) Text() (text string) {
	var body struct {
		Messages []struct{ Role, Content string }
	}
	_ = json.Unmarshal([]byte(r.Body), &body) // any other kind of request has no messages
	for _, m := range body.Messages {
		text += m.Role + ": " + m.Content + "\n"
	}
	return text
}

// Sent returns the Text of the nth request, counted from 1, or "" if there has been none.
func (s *Server) Sent(n int) string {
	requests := s.Requests()
	if n > len(requests) {
		return ""
	}
	return requests[n-1].Text()
}
