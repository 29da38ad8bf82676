package sdk

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"

	"copsh/internal/llm/wire"
)

// transport stands between the SDK and the network. It sends the key in a header, hides the statuses that the SDK
// would retry without end, and filters the answer.
type transport struct {
	endpoint wire.Endpoint
	failure  error // the real error, which the SDK is not given or does not pass on
	ending   error // what the finish reason says of the answer: nil if that is whole
	tokens   int
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("x-goog-api-key", t.endpoint.Key)
	resp, err := t.endpoint.Transport.RoundTrip(req)
	if err == nil {
		err = wire.Check(resp)
	}
	t.failure = err
	if err != nil {
		return nil, errors.New("the request failed")
	}
	resp.Body = &filter{Closer: resp.Body, transport: t, source: json.NewDecoder(resp.Body)}
	return resp, nil
}

// filter rewrites the body, which is a JSON array of responses, one element at a time. It takes out what the SDK
// misreads: thoughts, parts with no text, errors, and the reasons for stopping, of which it knows only the oldest.
type filter struct {
	io.Closer
	transport *transport
	source    *json.Decoder
	pending   bytes.Buffer // rewritten, and not yet read by the SDK
	started   bool         // the opening bracket has been read
	ended     bool         // there are no more elements
}

type part struct {
	Text    string `json:"text"`
	Thought bool   `json:"thought,omitempty"`
}

// response has the members of an element that matter. The SDK gets to see only the text.
type response struct {
	Error    wire.Report `json:"error"`
	Feedback struct {
		BlockReason any
	} `json:"promptFeedback"`
	Usage struct {
		Total int `json:"totalTokenCount"`
	} `json:"usageMetadata"`
	Candidates []struct {
		candidateText
		FinishReason  any
		FinishMessage string
	}
}

type candidateText struct {
	Content struct {
		Parts []part `json:"parts,omitempty"`
	} `json:"content"`
}

func (f *filter) Read(p []byte) (int, error) {
	if f.pending.Len() == 0 && !f.ended {
		if err := f.advance(); err != nil {
			f.transport.failure = err
			return 0, err
		}
	}
	return f.pending.Read(p)
}

// advance puts the next element of the array into pending, or else the closing bracket.
func (f *filter) advance() error {
	isFirst := !f.started
	f.started = true
	separator := ","
	if isFirst {
		token, err := f.source.Token()
		if err != nil || token != json.Delim('[') {
			return errors.New("the server's answer is not one of Gemini's")
		}
		separator = "["
	}
	if !f.source.More() {
		f.ended = true
		_, err := f.source.Token()
		if err != nil || isFirst {
			return wire.ErrCutOff
		}
		return f.pending.WriteByte(']')
	}
	var r response
	if err := f.source.Decode(&r); err != nil {
		return wire.ErrCutOff
	}
	if err := r.Error.Err(); err != nil {
		return err
	}
	if reason := blockReason(r.Feedback.BlockReason); reason != "" {
		return wire.Blocked(reason, "")
	}
	f.transport.tokens = max(f.transport.tokens, r.Usage.Total)
	var text candidateText
	if len(r.Candidates) > 0 {
		candidate := r.Candidates[0]
		isNoAnswer := func(p part) bool { return p.Thought || p.Text == "" }
		text.Content.Parts = slices.DeleteFunc(candidate.Content.Parts, isNoAnswer)
		if reason := finishReason(candidate.FinishReason); reason != "" {
			f.transport.ending = wire.Finish(reason, candidate.FinishMessage)
		}
	}
	f.pending.WriteString(separator)
	return json.NewEncoder(&f.pending).Encode(map[string][]candidateText{"candidates": {text}})
}
