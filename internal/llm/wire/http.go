package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// The limits on what a server may send.
const (
	maxEventBytes = 4 << 20
	maxPageBytes  = 32 << 20
	maxPages      = 200
)

// Client returns an HTTP client that follows no redirect, which would take the key and the question to a host that
// the user did not choose.
func Client(transport http.RoundTripper) *http.Client {
	return &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Bearer returns the header that most servers take a key in.
func (e Endpoint) Bearer() http.Header {
	if e.Key == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + e.Key}}
}

// send makes a request, and returns the body of a successful response.
func (e Endpoint) send(
	ctx context.Context, method, path string, header http.Header, body io.Reader,
) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, e.BaseURL+path, body)
	if err != nil {
		return nil, err
	}
	req.Header = header
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := Client(e.Transport).Do(req)
	if err != nil {
		return nil, err
	}
	if err := Check(resp); err != nil {
		return nil, err
	}
	return resp.Body, nil
}

func (e Endpoint) post(ctx context.Context, path string, header http.Header, request any) (io.ReadCloser, error) {
	content, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	return e.send(ctx, http.MethodPost, path, header, bytes.NewReader(content))
}

// ErrDone is what a reader of events returns at its protocol's end marker.
var ErrDone = errors.New("the stream has ended")

// Events posts a request as JSON, and calls read with each event of the answer. The events may be server-sent, as in
// `data: {...}`, or lines of JSON. The marker [DONE] is passed as nil. read returns [ErrDone] after the last event,
// and if the body ends before that, the error is [ErrCutOff].
func Events[T any](
	ctx context.Context, e Endpoint, path string, header http.Header, request any, read func(event *T) error,
) error {
	body, err := e.post(ctx, path, header, request)
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEventBytes)
	for lines.Scan() {
		if opensBareJSON(lines.Text()) {
			return errorOverLines(lines)
		}
		data := eventData(lines.Text())
		if data == "" {
			continue
		}
		err := readEvent(data, read)
		if errors.Is(err, ErrDone) {
			// The server may keep the connection open, so its end is not waited for.
			return nil
		}
		if err != nil {
			return err
		}
	}
	return ErrCutOff
}

// eventData returns the event in a line of the body, or "" for a comment or another field. A line of bare JSON counts
// in any protocol, since an error may come in that form even with status 200.
func eventData(line string) string {
	data, isServerSent := strings.CutPrefix(line, "data:")
	data = strings.TrimSpace(data)
	if isServerSent || strings.HasPrefix(data, "{") {
		return data
	}
	return ""
}

// opensBareJSON reports whether a line starts some JSON that is no event: an array, or an object of several lines.
func opensBareJSON(line string) bool {
	line = strings.TrimSpace(line)
	return line == "{" || line == "[" || strings.HasPrefix(line, "[{")
}

// errorOverLines reads the JSON that starts on the current line. Gemini sends an error so, in place of an event.
func errorOverLines(lines *bufio.Scanner) error {
	body := bytes.Clone(lines.Bytes())
	for len(body) < maxErrorBytes && lines.Scan() {
		body = append(body, lines.Bytes()...)
	}
	return cmp.Or(reportIn(body).Err(), notAnEvent())
}

// readEvent decodes an event and passes it to read, unless it reports an error.
func readEvent[T any](data string, read func(*T) error) error {
	if data == "[DONE]" {
		return read(nil)
	}
	var failure struct{ Error Report }
	if err := json.Unmarshal([]byte(data), &failure); err != nil {
		return notAnEvent()
	}
	if err := failure.Error.Err(); err != nil {
		return err
	}
	event := new(T)
	if err := json.Unmarshal([]byte(data), event); err != nil {
		return fmt.Errorf("the answer is not in this provider's protocol: %w", err)
	}
	return read(event)
}

func notAnEvent() error { return fmt.Errorf("%w, or is not in this provider's protocol", ErrCutOff) }

// Post sends a request as JSON, and decodes the response into result.
func Post(ctx context.Context, e Endpoint, path string, header http.Header, request, result any) error {
	body, err := e.post(ctx, path, header, request)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(io.LimitReader(body, maxPageBytes)).Decode(result)
}

// Pages gets a list that comes in pages. read is given each page, and returns the URL query of the next, or ""
// after the last.
func Pages[T any](
	ctx context.Context, e Endpoint, path, query string, header http.Header, read func(page T) (next string),
) error {
	for range maxPages {
		body, err := e.send(ctx, http.MethodGet, strings.TrimSuffix(path+"?"+query, "?"), header, nil)
		if err != nil {
			return err
		}
		var page T
		err = json.NewDecoder(io.LimitReader(body, maxPageBytes)).Decode(&page)
		body.Close()
		if err != nil {
			return fmt.Errorf("the list of models cannot be read: %w", err)
		}
		next := read(page)
		if next == "" || next == query {
			return nil
		}
		query = next
	}
	return fmt.Errorf("the list of models has more than %d pages", maxPages)
}
