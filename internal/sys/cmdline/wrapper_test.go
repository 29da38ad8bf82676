package cmdline

import (
	"reflect"
	"strings"
	"testing"
)

func TestIsWrapper(t *testing.T) {
	for _, name := range []string{"sudo", "/usr/bin/env", "xargs", "watch", "exec"} {
		if !IsWrapper(name) {
			t.Errorf("%q is not taken for a wrapper", name)
		}
	}
	for _, name := range []string{"", "git", "which", "sudoedit", "envsubst"} {
		if IsWrapper(name) {
			t.Errorf("%q is taken for a wrapper", name)
		}
	}
}

func TestUnwrapFindsTheCommand(t *testing.T) {
	const nothing = ""
	for line, want := range map[string]string{
		"sudo rm -u x":               "rm -u x",
		"sudo -u root rm x":          "rm x",
		"sudo -Eu root rm x":         "rm x",
		"sudo -uroot rm x":           "rm x",
		"sudo --user root rm x":      "rm x",
		"sudo --user=root -- rm x":   "rm x",
		"sudo nice -n 3 make":        "nice -n 3 make",
		"/usr/bin/env - A=1 make B=": "make B=",
		"timeout 5 make":             "make",
		"timeout -k 1 5 make":        "make",
		"timeout --signal KILL 5 rm": "rm",
		"nice --adjustment 5 rm":     "rm",
		"ionice --class 3 rm":        "rm",
		"stdbuf --output L rm":       "rm",
		"sudo --chdir /tmp rm":       "rm",
		"watch -q 3 rm":              "rm",
		"xargs --arg-file list rm":   "rm",
		"xargs -0 -n 1 rm":           "rm",
		"xargs -i rm {}":             "rm {}",
		"xargs -iP rm P":             "rm P",
		"watch -dn 5 dd of=x":        "dd of=x",
		"command -p rm x":            "rm x",
		"command -v rm":              nothing,
		"command -pV rm":             nothing,
		"sudo -v":                    nothing,
		"sudo -u":                    nothing,
		"timeout 5":                  nothing,
		"env A=1":                    nothing,
		"git rm x":                   nothing,
		"":                           nothing,
	} {
		c := Command{Args: strings.Fields(line)}
		got := nothing
		if inner, ok := c.Unwrap(); ok {
			got = strings.Join(c.Args[inner.Start:], " ")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestUnwrapSaysHowTheCommandRuns(t *testing.T) {
	for line, want := range map[string]Wrapped{
		"env -C src LANG=C sort": {
			Start: 4, Options: []string{"-C"}, Assignments: []string{"LANG=C"}, Dir: "src", Transparent: true,
		},
		"env -S A=1 sort": {Start: 2, Options: []string{"-S"}, Transparent: true, IsText: true},
		"watch A=1;ls":    {Start: 1, IsText: true},
		"xargs rm":        {Start: 1, AppendsInput: true},
		"busybox ls":      {Start: 1},
	} {
		got, _ := Command{Args: strings.Fields(line)}.Unwrap()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", line, got, want)
		}
	}
}
