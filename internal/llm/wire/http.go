package wire

import (
	"bufio"
	"bytes"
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
	longestEvent = 4 << 20
	largestPage  = 32 << 20
	mostPages    = 200
)

// Client follows no redirect, which would take the key and the question to a host that nobody chose.
func Client(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Bearer returns the header that most servers take a key in.
func (e Endpoint) Bearer() http.Header {
	if e.Key == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + e.Key}}
}

func (e Endpoint) send(ctx context.Context, method, path string, header http.Header, body io.Reader) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, e.BaseURL+path, body)
	if err != nil {
		return nil, err
	}
	if req.Header = header; body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := Client(e.Transport).Do(req)
	if err == nil {
		err = Check(resp)
	}
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

// ErrDone is what a reader of events returns at its protocol's end marker.
var ErrDone = errors.New("the stream has ended")

// Events posts a request, and gives read each event of the answer, be those server-sent or lines of JSON.
// The marker [DONE] comes as nil. A body that ends before read has returned ErrDone is cut off.
func Events[T any](ctx context.Context, e Endpoint, path string, header http.Header, request any, read func(event *T) error) error {
	content, err := json.Marshal(request)
	if err != nil {
		return err
	}
	body, err := e.send(ctx, http.MethodPost, path, header, bytes.NewReader(content))
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	for lines.Buffer(nil, longestEvent); lines.Scan(); {
		// An error may come as a bare JSON body, even with status 200.
		data, isEvent := strings.CutPrefix(lines.Text(), "data:")
		if data = strings.TrimSpace(data); data != "" && (isEvent || data[0] == '{') {
			err = readEvent(data, read)
		}
		// The server may keep the connection open.
		if errors.Is(err, ErrDone) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ErrCutOff
}

func readEvent[T any](data string, read func(*T) error) error {
	if data == "[DONE]" {
		return read(nil)
	}
	var failure struct{ Error Problem }
	event := new(T)
	switch err := json.Unmarshal([]byte(data), event); {
	case json.Unmarshal([]byte(data), &failure) != nil:
		return fmt.Errorf("%w, or is not in this provider's protocol", ErrCutOff)
	case failure.Error != "":
		return failure.Error
	case err != nil:
		return fmt.Errorf("the answer is not in this provider's protocol: %w", err)
	}
	return read(event)
}

// Pages gets a list. read is given each page, and returns the query of the next, or "" after the last.
func Pages[T any](ctx context.Context, e Endpoint, path, query string, header http.Header, read func(page T) (next string)) error {
	for range mostPages {
		body, err := e.send(ctx, http.MethodGet, strings.TrimSuffix(path+"?"+query, "?"), header, nil)
		if err != nil {
			return err
		}
		var page T
		err = json.NewDecoder(io.LimitReader(body, largestPage)).Decode(&page)
		if body.Close(); err != nil {
			return fmt.Errorf("the list of models cannot be read: %w", err)
		}
		last := query
		if query = read(page); query == "" || query == last {
			return nil
		}
	}
	return fmt.Errorf("the list of models has more than %d pages", mostPages)
}
