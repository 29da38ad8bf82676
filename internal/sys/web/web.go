// Package web makes HTTP requests on the terms of the live shell.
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

// Transport obeys the proxy variables of a shell, which its start-up files set long after the process has started.
// It keeps no connection, since a shell lives for weeks.
func Transport(env func(name string) string) http.RoundTripper {
	proxy := (&httpproxy.Config{
		HTTPProxy: cmp.Or(env("http_proxy"), env("HTTP_PROXY")), HTTPSProxy: cmp.Or(env("https_proxy"), env("HTTPS_PROXY")),
		NoProxy: cmp.Or(env("no_proxy"), env("NO_PROXY")),
	}).ProxyFunc()
	return &http.Transport{Proxy: func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }, DisableKeepAlives: true}
}

// IsAddress reports whether a text is an http or https URL.
func IsAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// Get returns a body of at most some bytes. With a header, which may hold a key, it follows no redirect.
func Get(ctx context.Context, env func(string) string, address string, header http.Header, most int) ([]byte, error) {
	const patience = 20 * time.Second
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: Transport(env), Timeout: patience}
	if header != nil {
		req.Header, client.CheckRedirect = header, func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	resp, err := client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot reach %s: %w", req.URL.Host, failure.Err)
	} else if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", req.URL.Host, resp.Status)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, int64(most)+1))
	if len(body) > most {
		return nil, fmt.Errorf("%s sent more than %d KiB", req.URL.Host, most>>10)
	}
	return body, err
}
