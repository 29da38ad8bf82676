// Package web makes HTTP requests that obey the live shell's proxy variables. Start with [Get].
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// timeout limits the whole of a request made by Get.
const timeout = 20 * time.Second

// Transport returns a transport that obeys the proxy variables which env looks up. Go's default one reads them from the
// process's environment, and so would miss those that .bashrc or the user sets later.
// It keeps no connection open, since a shell may live for weeks.
func Transport(env func(name string) string) http.RoundTripper {
	config := httpproxy.Config{
		HTTPProxy:  cmp.Or(env("http_proxy"), env("HTTP_PROXY")),
		HTTPSProxy: cmp.Or(env("https_proxy"), env("HTTPS_PROXY")),
		NoProxy:    cmp.Or(env("no_proxy"), env("NO_PROXY")),
	}
	proxyFor := config.ProxyFunc()
	return &http.Transport{
		Proxy:             func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) },
		DisableKeepAlives: true,
	}
}

// IsAddress reports whether a text is an http or https URL.
func IsAddress(text string) bool {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return false
	}
	return address.Scheme == "http" || address.Scheme == "https"
}

// StatusError is an answer with a status other than 200.
type StatusError struct {
	Host string
	Code int
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.Host, e.Code, http.StatusText(e.Code))
}

// Get fetches an address and returns the body. A status other than 200, or a body of more than maxSize bytes, is an
// error. If a header is given, redirects are not followed, since the header may hold a key.
func Get(
	ctx context.Context, env func(string) string, address string, header http.Header, maxSize int,
) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: Transport(env), Timeout: timeout}
	if header != nil {
		req.Header = header
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	resp, err := client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot reach %s: %w", req.URL.Host, failure.Err)
	}
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, &StatusError{Host: req.URL.Host, Code: resp.StatusCode}
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, int64(maxSize)+1))
	if len(body) > maxSize {
		return nil, fmt.Errorf("%s sent more than %d KiB", req.URL.Host, maxSize>>10)
	}
	return body, err
}
