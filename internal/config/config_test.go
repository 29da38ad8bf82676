package config

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"copsh/internal/harness"
)

func load(t *testing.T, content string, env map[string]string) (Settings, error) {
	t.Helper()
	h := harness.NewHome(t)
	h.Write("copsh/config.yaml", content)
	env["XDG_CONFIG_HOME"] = h.Dir
	return Load(func(name string) string { return env[name] })
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const clean = "provider: gemini\nplugins: [git, npm]\ncapture: false\nmax_fix_attempts: 5\n"
	want := Settings{Provider: "gemini", Plugins: []string{"git", "npm"}, Assist: true, PreviewBeforeSend: true, UseCache: true, MaxFixAttempts: 5}
	for _, content := range []string{
		clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ToUpper(clean), "# mine\n\n" + clean + "model:\n",
		strings.ReplaceAll(clean, " [git, npm]", "\n  - git\n  - npm"),
	} {
		if got, err := load(t, content, map[string]string{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v and %v", content, got, err)
		}
	}
}

func TestTheEnvironmentOverridesTheFile(t *testing.T) {
	got, err := load(t, "model: a\nassist: false\n", map[string]string{"COPSH_MODEL": "b", "COPSH_ASSIST": "1"})
	if err != nil || got.Model != "b" || !got.Assist {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestProblemsAreNamedAndKeepTheDefault(t *testing.T) {
	for content, message := range map[string]string{
		"assist: perhaps":        `line 1: assist must be true or false, not "perhaps"`,
		"max_fix_attempts: -1":   "must be a number above 0",
		"model: a\nModel: b":     "line 2: model is given twice",
		"colour: red":            "colour is not a setting",
		"assist = false":         "key: value",
		"model: [a, b]":          "takes a single value",
		"model: a\n\tassist: no": "line 2",
	} {
		got, err := load(t, content, map[string]string{})
		if err == nil || !strings.Contains(err.Error(), message) || !got.Assist || got.MaxFixAttempts != 3 {
			t.Errorf("%q: got %+v and %v", content, got, err)
		}
	}
}

func TestKeysFromDotEnv(t *testing.T) {
	h := harness.NewHome(t)
	h.Write(".env", "\ufeffexport GEMINI_API_KEY=\"one, two\" # mine\r\n\r\nOTHER=1\r\n")
	values, err := DotEnv(h.Dir)
	if got := Keys("GEMINI_API_KEY", func(string) string { return "" }, values); err != nil || !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %q and %v", got, err)
	}
	harness.Equal(t, "with a variable set", Keys("GEMINI_API_KEY", func(string) string { return "live" }, values)[0], "live")
}
