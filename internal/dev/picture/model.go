package main

import (
	"io"
	"net/http"
	"strings"

	"copsh/internal/dev/harness"
)

// answer stands in for a model. It refuses a request that lacks what its answer speaks of, so the picture claims no
// more than copsh really sends.
func answer(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body)
	for _, fact := range []string{"main.go", "0.30000000000000004"} {
		if !strings.Contains(string(request), fact) {
			http.Error(w, "the request lacks "+fact, http.StatusBadRequest)
			return
		}
	}
	const text = "main.go printed 0.30000000000000004 because a float cannot hold most decimal\n" +
		"fractions exactly. For money, count in cents or use `decimal.Decimal`."
	harness.Answer(w, text)
}
