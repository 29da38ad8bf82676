package lscolors_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/sys/lscolors"
)

func TestStylesAreThoseOfLs(t *testing.T) {
	dir := t.TempDir()
	run := func(colours, script string) (string, error) {
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "TERM=xterm", "LS_COLORS="+colours)
		output, err := cmd.Output()
		return string(output), err
	}
	if version, _ := run("", "ls --version"); !strings.Contains(version, "GNU") {
		t.Skip("needs GNU ls")
	}
	names, err := run("", "mkdir dir open sticky; chmod 777 open; chmod 1777 sticky; mkfifo pipe; "+
		"touch plain a.tar B.TAR run.tar; chmod +x run.tar; ln -s dir link; ln -s gone orphan; ls")
	if err != nil {
		t.Fatal(err)
	}
	values := []string{"", "di=35:or=31:*.tar=32:*.tar=33", "ex=00:ow=0:*.tar=4:fi=36", "ln=target:or=7"}
	for _, colours := range values {
		for name := range strings.FieldsSeq(names) {
			listed, _ := run(colours, "ls -d --color=always "+name)
			want := ""
			if before, _, isStyled := strings.Cut(listed, "m"+name); isStyled {
				want = before[strings.LastIndexByte(before, '[')+1:]
			}
			if got := lscolors.Parse(colours).Of(filepath.Join(dir, name)); got != want {
				t.Errorf("%s under %q: got %q, and ls prints %q", name, colours, got, listed)
			}
		}
	}
}
