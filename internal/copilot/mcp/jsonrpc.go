package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// maxMessageBytes is the limit on one line of input.
const maxMessageBytes = 16 << 20

// The codes of errors. All but the last are JSON-RPC's own.
const (
	codeParseError         = -32700
	codeInvalidRequest     = -32600
	codeMethodNotFound     = -32601
	codeInvalidParams      = -32602
	codeInternalError      = -32603
	codeUnsupportedVersion = -32022
)

var errTooLong = errors.New("the message is longer than 16 MiB")

// message is a request, a notification, which has no ID, or a response.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
}

type response struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"` // null if the request's could not be read
	Result  object          `json:"result,omitzero"`
	Error   *rpcError       `json:"error,omitempty"`
}

type object = map[string]any

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitempty"`
}

func failure(id json.RawMessage, code int, text string) *response {
	return &response{JSONRPC: "2.0", ID: id, Error: &rpcError{Code: code, Message: text}}
}

// Serve answers the messages on some input, one to a line and in their order, until that ends.
func (s Server) Serve(input io.Reader, output io.Writer) error {
	reader := bufio.NewReader(input)
	encoder := json.NewEncoder(output)
	encoder.SetEscapeHTML(false)
	for {
		line, err := readLine(reader)
		var answer any
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errTooLong):
			answer = failure(nil, codeInvalidRequest, err.Error())
		case err != nil:
			return err
		default:
			answer = s.answerLine(line)
		}
		if answer == nil {
			continue
		}
		if err := encoder.Encode(answer); err != nil {
			return err
		}
	}
}

// readLine returns the next line, which may lack its newline. It reads past one that is too long without keeping it.
func readLine(reader *bufio.Reader) ([]byte, error) {
	var line []byte
	size := 0
	for {
		piece, err := reader.ReadSlice('\n')
		size += len(piece)
		if size <= maxMessageBytes {
			line = append(line, piece...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case size > maxMessageBytes:
			return nil, errTooLong
		case errors.Is(err, io.EOF) && size > 0:
			return line, nil
		default:
			return line, err
		}
	}
}

// answerLine returns a response, a list of them, or nil if none is due.
func (s Server) answerLine(line []byte) any {
	const byteOrderMark = "\ufeff"
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark)))
	if len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		return failure(nil, codeParseError, "the line is not valid JSON")
	}
	// Only version 2025-03-26 has batches, but it requires them.
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		if single := s.answerMessage(line); single != nil {
			return single
		}
		return nil
	}
	var responses []*response
	for _, item := range batch {
		if r := s.answerMessage(item); r != nil {
			responses = append(responses, r)
		}
	}
	if responses == nil {
		return nil
	}
	return responses
}

// answerMessage returns nil for a notification or a response. No notification needs any action: a request that is
// cancelled has been answered by the time that is read.
func (s Server) answerMessage(encoded []byte) (answer *response) {
	var m message
	err := json.Unmarshal(encoded, &m)
	switch {
	case m.Method == "" && (m.Result != nil || m.Error != nil):
		return nil
	case m.ID != nil && !isStringOrNumber(m.ID):
		return failure(nil, codeInvalidRequest, "the id must be a string or a number")
	case err != nil || m.JSONRPC != "2.0" || m.Method == "":
		return failure(m.ID, codeInvalidRequest, `a request is an object with "jsonrpc": "2.0" and a method`)
	case m.ID == nil:
		return nil
	}
	defer func() {
		// The fault's own text is left out, since it has not been masked.
		if recover() != nil {
			answer = failure(m.ID, codeInternalError, "internal error")
		}
	}()
	result, fault := s.handle(m.Method, m.Params)
	return &response{JSONRPC: "2.0", ID: m.ID, Result: result, Error: fault}
}

func isStringOrNumber(value json.RawMessage) bool {
	return bytes.ContainsAny(value[:1], `"-0123456789`)
}
