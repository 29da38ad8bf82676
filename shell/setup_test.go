package shell_test

import (
	"cmp"
	"net/http"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const keyFile = ".local/state/copsh/keys.json"

// router is a server with a list of models, as OpenRouter has.
func router(h *harness.Home) *harness.Server {
	server := h.Serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			harness.Answer(w, "Hello.")
			return
		}
		harness.Send(w, `{"data":[{"id":"big/paid","pricing":{"prompt":"0.1","completion":"0.2"}},`+
			`{"id":"small/gift","pricing":{"prompt":"0","completion":"0"}},{"id":"small/odd\u001b[2J"}]}`)
	})
	h.Setenv("COPSH_PROVIDER=")
	return server
}

func TestFirstUseSetsAModelUp(t *testing.T) {
	h := newHome(t)
	server := router(h)
	term := h.Shell()
	term.Type("?? hello\r")
	term.Choose("Set up a model now")
	term.Expect("Provider:", "anthropic")
	term.Type("groq\r")
	term.Expect("console.groq.com", "(hidden)")
	term.Type("\x1b[200~made-up-key-1\n\x1b[201~\r")
	term.Choose("Send only")
	harness.Contains(t, term.Prompt(), "saved in ~/"+keyFile, "Hello.")
	harness.Equal(t, "the key", server.Requests()[0].Header.Get("Authorization"), "Bearer made-up-key-1")
	harness.Equal(t, "the settings", h.Read(".config/copsh/config.yaml"), "provider: groq\n")
	harness.Equal(t, "the files with the key", h.Prepare("ls -l $(grep -rl made-up-key .) | cut -c1-10"),
		"-rw-------\n")
	harness.Lacks(t, term.Raw(), "made-up")
	term.Run("copsh auth --remove groq")
	harness.Lacks(t, h.Read(keyFile), "made-up")
}

func TestAPipedKeyAsPeopleSaveIt(t *testing.T) {
	h := newHome(t)
	server := router(h)
	for i, key := range []string{
		"made-up-key", "\ufeffmade-up-key\r\n\r\n", "export GROQ_API_KEY=\"made-up-key\"\n",
		"# mine\nmade-up-key, other\n",
	} {
		harness.Equal(t, key, h.Run(key, harness.Copsh, "auth", "Groq").Status, 0)
		h.Run("", harness.Copsh, "ask", "hello")
		harness.Equal(t, key, server.Requests()[i].Header.Get("Authorization"), "Bearer made-up-key")
	}
	harness.Contains(t, h.Run("", harness.Copsh, "auth", "groq").Stderr, "no key was given")
	harness.Contains(t, h.Run("two words", harness.Copsh, "auth", "groq").Stderr, "not a key")
	harness.Lacks(t, h.Run("", harness.Copsh, "auth", "made-up-key").Stderr, "made-up-key")
	h.Write(keyFile, `{"groq": made-up-key`)
	harness.Contains(t, h.Run("new-key", harness.Copsh, "auth", "groq").Stderr, "keys.json is not a JSON object")
	harness.Equal(t, "the broken file", h.Read(keyFile), `{"groq": made-up-key`)
}

func TestTheKeyring(t *testing.T) {
	harness.Need(t, "dbus-run-session", "gnome-keyring-daemon")
	h := newHome(t)
	if h.Run("", "gnome-keyring-daemon", "--version").Status != 0 {
		t.Skip("the daemon cannot run here, as in a container that may not lock memory")
	}
	server := router(h)
	h.Write("script", `mkdir run; export XDG_RUNTIME_DIR=$PWD/run
		printf scratch | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 & daemon=$!
		until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames |
			grep -q secrets; do sleep 0.05; done
		echo made-up-key | copsh auth groq 2>&1; copsh ask hello; cat `+keyFile+`
		DBUS_SESSION_BUS_ADDRESS= copsh ask hello 2>&1; copsh auth --remove groq 2>&1; kill $daemon`)
	out := h.Run("", "dbus-run-session", "sh", "script").Stdout
	harness.Contains(t, out, "saved in the system's keyring", "Hello.", `"keyring": true`,
		"cannot be read from the system's keyring", "no key is saved")
	harness.Lacks(t, out, "made-up-key")
	harness.Equal(t, "the key", server.Requests()[0].Header.Get("Authorization"), "Bearer made-up-key")
}

func TestPickingAModel(t *testing.T) {
	h := newHome(t)
	router(h)
	h.Setenv("OPENROUTER_API_KEY=made-up-key")
	h.Write(".config/copsh/config.yaml",
		"# mine\nprovider: openai-compatible\nbase_url: http://127.0.0.1:1/old\nmodel: old\n")
	term := h.Shell()
	term.Type("copsh model\r")
	term.Expect("openrouter  (key in $OPENROUTER_API_KEY)")
	term.Type("router\r")
	term.Expect("small/gift  (free)", "3 of 3")
	term.Type("sm\x1b[B\x1b[A\r")
	harness.Contains(t, term.Prompt(), "using openrouter, small/gift")
	harness.Equal(t, "the settings", h.Read(".config/copsh/config.yaml"),
		"# mine\nprovider: openrouter\nmodel: small/gift\n")
	harness.Equal(t, "the list", h.Run("", harness.Copsh, "model", "--list").Stdout,
		"big/paid\nsmall/gift  (free)\nsmall/odd\n")
	h.Run("", harness.Copsh, "model", "big/paid")
	harness.Equal(t, "the named model", h.Run("", harness.Copsh, "config", "model").Stdout, "big/paid\n")
	h.Run("", harness.Copsh, "model", "ollama")
	harness.Equal(t, "the named provider", h.Read(".config/copsh/config.yaml"), "# mine\nprovider: ollama\n")
}

func TestConfigReadsAndSetsEverySetting(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	h.Setenv("COPSH_BASE_URL=")
	values := map[string]string{
		"provider": "ollama", "model": "a: b", "base_url": "http://127.0.0.1:1", "search_url": "http://127.0.0.1:1",
		"plugins": "git, npm", "share_transcript": "never",
	}
	opposites := map[string]string{" true": "false", " false": "true"}
	for line := range strings.Lines(h.Run("", harness.Copsh, "config").Stdout) {
		key, before, _ := strings.Cut(strings.TrimSpace(line), ":")
		value := cmp.Or(values[key], opposites[before], "7")
		harness.Equal(t, "setting "+key, h.Run("", harness.Copsh, "config", "set", key, value), harness.Result{})
		harness.Equal(t, key, h.Run("", harness.Copsh, "config", "get", key), harness.Result{Stdout: value + "\n"})
	}
	for args, message := range map[string]string{
		"set provider bing":  "must be one of",
		"colour red":         "not a setting",
		"colour":             "not a setting",
		"assist perhaps":     "true or false",
		"base_url localhost": "http://",
		"plugins cobol":      "no \"cobol\"",
		"set model":          "usage",
	} {
		r := h.Run("", harness.Copsh, append([]string{"config"}, strings.Fields(args)...)...)
		harness.Contains(t, r.Stderr, message)
		harness.Equal(t, args+" fails", r.Status > 0, true)
	}
	h.Run("", harness.Copsh, "config", "unset", "max_fix_attempts")
	h.Setenv("COPSH_ASSIST=true")
	harness.Contains(t, h.Run("", harness.Copsh, "config").Stdout, "max_fix_attempts: 3\n",
		"assist: true  # from $COPSH_ASSIST\n")
}

func TestAnEmptyOperandNamesNothing(t *testing.T) {
	h := newHome(t)
	h.Setenv("COPSH_PROVIDER=groq")
	harness.Contains(t, h.Run("", harness.Copsh, "config", "get", "").Stdout, "provider: groq")
	harness.Contains(t, h.Run("", harness.Copsh, "auth", "--remove", "").Stderr, "gemini")
}

func TestInputForAQuestionIsNotTakenForAKey(t *testing.T) {
	h := newHome(t)
	server := router(h)
	h.Setenv("COPSH_PROVIDER=groq")
	h.Write("notes", "just-a-note\n")
	term := h.Shell()
	term.Type("copsh ask why <notes\r")
	term.Choose("Set up a model now")
	term.Expect("(hidden)")
	term.Type("made-up-key\r")
	term.Choose("Send only")
	harness.Contains(t, term.Prompt(), "Hello.")
	harness.Contains(t, server.Sent(1), "just-a-note")
	harness.Lacks(t, h.Read(keyFile), "just-a-note")
}
