package llm

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

func forEachProvider(t *testing.T, check func(t *testing.T, provider string, d dialect)) {
	for _, p := range Providers {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			check(t, p.Name, dialects()[p.Name])
		})
	}
}

// inTurn answers each request with the next handler, and the rest with the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var count atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(count.Add(1)), len(handlers))-1](w, r)
	}
}

func (d dialect) answering() http.HandlerFunc { return sending(200, d.start+d.says("ok")+d.stop) }

func TestAnOverloadBeforeAnyTextIsRetried(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string, d dialect) {
		for _, failure := range []string{d.midError, d.thought + d.says("<think>hm") + d.midError, d.limited} {
			tr := newTrial(t, provider, key, inTurn(sending(200, d.start+failure), d.answering()))
			tr.succeeds(2)
			harness.Equal(t, "what was shown", tr.shown, "ok")
		}
		newTrial(t, provider, key, sending(200, d.start+d.midError)).fails(3, "overloaded", "ask again")
	})
}

func TestALimitInsideAStreamMovesToTheNextKey(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string, d dialect) {
		tr := newTrial(t, provider, key+",second-key", inTurn(sending(200, d.start+d.limited), d.answering()))
		tr.succeeds(2)
		harness.Contains(t, tr.server.Requests()[1].Header.Get(d.keyHeader), "second-key")
		harness.Equal(t, "pauses", len(tr.pauses), 0)
		newTrial(t, provider, key+",second-key", sending(200, d.start+d.says("rm ")+d.limited)).fails(1, "ask again")
	})
}

func TestARefusalIsInWords(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string, d dialect) {
		for _, before := range []string{"", d.says("rm -rf ")} {
			newTrial(t, provider, key, sending(200, d.start+before+d.refused)).
				fails(1, "refused", d.refusalWords, "reword")
		}
	})
}

func TestOtherSpellingsOfAWholeAnswer(t *testing.T) {
	for _, reason := range []string{"eos", "eos_token", "stop_sequence", "end_turn", "STOP"} {
		newTrial(t, Compatible, key, sending(200, harness.Delta("ok")+harness.Finish(reason))).succeeds(1)
	}
	for _, reason := range []string{"model_length", "tool_calls", "error"} {
		newTrial(t, Compatible, key, sending(200, harness.Delta("ok")+harness.Finish(reason))).fails(1, "cut off")
	}
}

func TestContentAsAListOfParts(t *testing.T) {
	chunk := func(parts string) string { return events(`{"choices":[{"delta":{"content":[` + parts + `]}}]}`) }
	stream := chunk(`{"type":"thinking","thinking":[{"type":"text","text":"reboot"}]}`) +
		chunk(`{"type":"reasoning","text":"halt"},{"type":"text","text":"o"},{"type":"reference","ids":[1]}`) +
		chunk("") + harness.Delta("k") + harness.Finish("stop")
	newTrial(t, Compatible, key, sending(200, stream)).succeeds(1)
}

func geminiQuota(id, delay string) http.HandlerFunc {
	return sending(429, `[{"error":{"code":429,"message":"You exceeded your current quota.","details":[`+
		`{"violations":[{"quotaId":"`+id+`"}]},{"retryDelay":"`+delay+`"}]}}]`)
}

func TestGeminisDailyQuota(t *testing.T) {
	daily := geminiQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "3s")
	perMinute := geminiQuota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", "0.01s")
	answering := dialects()["gemini"].answering()

	newTrial(t, "gemini", key, daily).fails(1, "the day's quota is used up")
	newTrial(t, "gemini", key+",second-key", daily).fails(2, "the day's quota is used up")
	tr := newTrial(t, "gemini", key+",second-key", inTurn(daily, perMinute, answering))
	tr.succeeds(3)
	last := tr.server.Requests()[2].Header
	harness.Contains(t, last.Get(geminiDialect.keyHeader), "second-key")
	harness.Equal(t, "the pause", tr.pauses[0], 10*time.Millisecond)
}

func TestAWaitThatOnlyTheMessageNames(t *testing.T) {
	limit := events(`{"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded",` +
		`"message":"Limit 30000. Please try again in 20ms. See the docs."}}}`)
	tr := newTrial(t, "openai", key, inTurn(sending(200, limit), responsesDialect.answering()))
	tr.succeeds(2)
	harness.Equal(t, "the pause", tr.pauses[0], 20*time.Millisecond)
}

func TestARejectionBlamesTheKeyOnlyIfItIsAboutTheKey(t *testing.T) {
	upstream := func(raw string) string {
		return `{"error":{"code":400,"message":"Provider returned error","metadata":{"provider_name":"Acme","raw":` +
			raw + `}}}`
	}
	for _, o := range []oddity{
		{"openrouter", 400, upstream(`"no system role"`), "Provider returned error (Acme: no system role); check"},
		{"openrouter", 400, upstream(strconv.Quote(`{"error":{"message":"no images"}}`)), "(Acme: no images)"},
		{"openrouter", 400, upstream(`{"message":"no audio"}`), "(Acme: no audio)"},
		{"openrouter", 400, upstream(`null`), "Provider returned error; check the model"},
		{"openrouter", 200, events(upstream(`"no video"`)), "(Acme: no video)"},
		{"openrouter", 200, events(`{"choices":[{"error":{"code":400,"message":"no tools"}}]}`), "no tools"},
		{"openrouter", 400, upstream(`"` + strings.Repeat("page ", 5000) + `"`), "…; check the model"},
		{"openrouter", 403, `{"error":{"message":"Flagged","metadata":{"reasons":["violence"]}}}`, "(violence); rew"},
		{"openrouter", 429, `{"error":{"message":"Rate limit exceeded: free-models-per-day"}}`, "the day's quota"},
		{"openai", 400, `{"error":{"code":"context_length_exceeded","message":"Too much."}}`, "send less"},
		{"anthropic", 400, `{"error":{"message":"Your credit balance is too low"}}`, "out of credit"},
		{"anthropic", 400, `{"error":{"message":"You have reached your specified API usage limits."}}`, "spending"},
		{Compatible, 400, `{"error":"Bad Request","message":"no such role"}`, "no such role"},
		{Compatible, 422, `{"detail":"no such field"}`, "no such field"},
		{Compatible, 200, events(`{"choices":[{"delta":{"refusal":"No."}}]}`) + harness.Finish("stop"), "answer: No"},
	} {
		tr := newTrial(t, o.provider, key, sending(o.status, o.body))
		_, err := tr.ask()
		if err == nil {
			t.Fatalf("%.80s gives no error", o.body)
		}
		harness.Contains(t, err.Error(), o.message)
		harness.Lacks(t, err.Error(), "key")
	}
	newTrial(t, "xai", key, sending(400, `{"code":"invalid argument","error":"Incorrect API key provided"}`)).
		fails(1, "copsh auth xai")
	newTrial(t, "openrouter", key, sending(400, upstream(`"what is `+key+`"`))).fails(1, "what is")
}
