package config

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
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
	want := Defaults()
	want.Provider, want.Plugins, want.Capture, want.MaxFixAttempts = "gemini", []string{"git", "npm"}, false, 5
	for _, content := range []string{
		clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ToUpper(clean),
		"# mine\n\n" + clean + "model:\n",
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

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	for _, c := range []struct{ before, key, value, after string }{
		{"", "model", "a: b", "model: 'a: b'\n"},
		{"# mine", "assist", "No", "# mine\nassist: false\n"},
		{
			"\ufeffMODEL: a # quick\r\n\r\n# next\r\nassist: no\r\n", "model", "b",
			"\ufeffmodel: b # quick\r\n\r\n# next\r\nassist: no\r\n",
		},
		{
			"plugins:\n  - git\n  - npm\n# next\nmodel: a\n", "plugins", "go rust",
			"plugins: go, rust\n# next\nmodel: a\n",
		},
		{"assist: perhaps\ncolour: red\n", "assist", "", "colour: red\n"},
		{"  model: a\n", "max_fix_attempts", "5", "  model: a\n  max_fix_attempts: 5\n"},
		{"{model: a, assist: no}\n", "model", "b", "{model: a, assist: no}\n"},
		{"model: [\n", "model", "b", "model: [\n"},
		{"model: a\n", "assist", "perhaps", "model: a\n"},
	} {
		h := harness.NewHome(t)
		h.Write("dotfiles/copsh.yaml", c.before)
		h.Prepare("mkdir copsh; ln -s ../dotfiles/copsh.yaml copsh/config.yaml")
		err := Set(func(string) string { return h.Dir }, c.key, c.value)
		harness.Equal(t, c.before, h.Read("dotfiles/copsh.yaml"), c.after)
		harness.Equal(t, "it is refused", err != nil, c.before == c.after)
	}
}

func TestWhereKeysComeFrom(t *testing.T) {
	h := harness.NewHome(t)
	h.Write(".git/HEAD", "")
	h.Write(".env", "\ufeffexport GEMINI_API_KEY=\"one, two\" # mine\r\n\r\nOTHER=1\r\n")
	h.Write("src/.env.local", "OTHER=2\n")
	files, err := DotEnv(h.Dir + "/src")
	if err != nil || !slices.Equal(files.Values("OTHER"), []string{"1", "2"}) {
		t.Fatalf("got %v and %v", files, err)
	}
	variables := map[string]string{"XDG_STATE_HOME": h.Dir}
	keys := Keys{Env: func(name string) string { return variables[name] }, DotEnv: files}
	check := func(source string, want ...string) {
		t.Helper()
		got, err := keys.Lookup(t.Context(), "gemini", "GEMINI_API_KEY")
		_, from := keys.Source("gemini", "GEMINI_API_KEY")
		if err != nil || !slices.Equal(got, want) || !strings.Contains(from, source) {
			t.Errorf("got %q from %s, and %v", got, from, err)
		}
	}
	check(".env", "one", "two")
	if _, err := keys.Save(t.Context(), "gemini", "saved"); err != nil {
		t.Fatal(err)
	}
	check("keys.json", "saved")
	h.Own(h.Dir)
	harness.Equal(t, "the mode", h.Prepare("ls -l copsh/keys.json | cut -c1-10"), "-rw-------\n")
	variables["GEMINI_API_KEY"] = "usual"
	check("GEMINI_API_KEY", "usual")
	variables["COPSH_API_KEY"] = "own"
	check("COPSH_API_KEY", "own")
}
