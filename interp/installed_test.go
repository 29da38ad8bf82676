package interp_test

import (
	"os"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const (
	bashCompletion = "/usr/share/bash-completion/bash_completion"
	gitCompletion  = "/usr/share/bash-completion/completions/git"
	gitPrompt      = "/usr/lib/git-core/git-sh-prompt"

	repository = "git init -q -b main .; echo a >file; git add file; git commit -qm first; git branch cart; echo b >file\n"

	// tab calls the completion function of a line as the shell would, loading it first if need be.
	tab = `tab() {
	COMP_LINE=$1 COMP_POINT=${#1} COMPREPLY=(); read -ra COMP_WORDS <<<"$1"
	[[ $1 != *' ' ]] || COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	complete -p "$COMP_WORDS" &>/dev/null || _completion_loader "$COMP_WORDS"
	[[ $(complete -p "$COMP_WORDS") =~ -F\ ([^ ]+) ]]
	"${BASH_REMATCH[1]}" "$COMP_WORDS" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	printf '%s\n' "${COMPREPLY[@]}" | sort
}
compopt() { :; }
`

	autotools = `cat >configure.ac <<END
AC_INIT([greet], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT
AC_CHECK_HEADERS([stdio.h absent.h])
AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
cat >Makefile.am <<END
lib_LTLIBRARIES = libgreet.la
libgreet_la_SOURCES = greet.c
bin_PROGRAMS = hello
hello_LDADD = libgreet.la
TESTS = hello
END
echo '#include <stdio.h>
void greet(void) { puts("hello from the library"); }' >greet.c
echo 'void greet(void); int main(void) { greet(); return 0; }' >hello.c
autoreconf -i 2>&1`
)

// Code that others wrote has to give what it gives in bash, on both streams. shows keeps a case from passing
// because nothing happened in either shell.
func TestInstalledCode(t *testing.T) {
	bash := judge(t)
	for _, c := range []struct {
		name, needs, setup, script, shows string
	}{
		{"profile", "/etc/profile", "", `PS1=x; . /etc/profile; echo "$? $PATH $PS1"`, "/bin"},
		{"skeleton bashrc", "/etc/skel/.bashrc", "",
			`"$BASH" --norc -ic '. /etc/skel/.bashrc 2>&1; echo "$PS1 $HISTCONTROL"; alias; shopt histappend; declare -F' 2>/dev/null`, "ignoreboth"},
		{"bash-completion", bashCompletion + " tar", "mkdir dir; touch 'a b' x.tar",
			". " + bashCompletion + "\n" + tab + `complete | sort; tab 'cd d'; tab 'tar xf x'; tab 'ls --col'; tab 'kill -s US'; tab 'cat a'`, "--color"},
		{"git's completion", bashCompletion + " git " + gitCompletion, repository,
			". " + bashCompletion + "\n" + tab + `tab 'git chec'; tab 'git switch c'; tab 'git log --one'; tab 'git add f'; tab 'git config user.'`, "cart"},
		{"git's prompt", "git " + gitPrompt, repository,
			". " + gitPrompt + `; GIT_PS1_SHOWDIRTYSTATE=1 GIT_PS1_SHOWCOLORHINTS=1; __git_ps1 '(%s)'; __git_ps1 '\w' '\$ '; echo "$PS1"`, "main"},
		{"venv", "python3", "python3 -m venv --without-pip e",
			`set -eu; old=$PATH; . e/bin/activate; command -v python; echo "$PS1"; deactivate; [ "$old" = "$PATH" ] && echo restored`, "e/bin/python"},
		{"pyenv", "pyenv", "",
			`eval "$(pyenv init - --no-rehash bash)"; pyenv shell system; pyenv version-name; pyenv shell --unset; echo "${PYENV_VERSION-unset}"; "$BASH" "$(type -P pyenv)" commands`, "system"},
		{"conda", "conda", "",
			`eval "$(conda shell.bash hook)"; conda activate base; echo "$CONDA_DEFAULT_ENV $PS1"; conda deactivate; echo "${CONDA_DEFAULT_ENV-none}"`, "(base)"},
		{"direnv", "direnv", "mkdir p; echo 'export TEAM=blue' >p/.envrc; direnv allow p",
			`eval "$(direnv hook bash)"; cd p; eval "$PROMPT_COMMAND"; echo "in $TEAM"; cd; eval "$PROMPT_COMMAND"; echo "out ${TEAM-}"`, "in blue"},
		{"zoxide", "zoxide", "mkdir -p deep/project",
			`eval "$(zoxide init bash)" 2>/dev/null; eval "$PROMPT_COMMAND"; cd deep/project; eval "$PROMPT_COMMAND"; cd; z proj; pwd`, "deep/project"},
		{"ldd", "/usr/bin/ldd", "", `"$BASH" /usr/bin/ldd /bin/sh | cut -d'(' -f1; "$BASH" /usr/bin/ldd absent`, "libc"},
		{"zgrep and zdiff", "/usr/bin/zgrep /usr/bin/zdiff", "seq 12 | gzip >\"it's.gz\"; seq 11 | gzip >b.gz",
			`"$BASH" /usr/bin/zgrep -n -e 1 *.gz; "$BASH" /usr/bin/zgrep absent b.gz; echo $?; "$BASH" /usr/bin/zdiff *.gz`, "> 12"},
		{"autotools", "autoreconf automake libtoolize make cc", autotools,
			`mkdir -p build; cd build; export CONFIG_SHELL=$BASH; "$BASH" ../configure --prefix=$HOME/out && make SHELL="$BASH" check install &&
			~/out/bin/hello; cat config.h; cd; find out | sort; rm -r build out`, "hello from the library"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t)
			h.AsRootIfOnlyRootHas(strings.Fields(c.needs)...)
			h.Prepare(c.setup)
			h.Write(".case", c.script)
			// Both shells go by one path, since some output names it.
			run := func(shell string) harness.Result {
				h.Prepare(`rm -rf .local/share/zoxide; mkdir -p .bin; cp -f "$(command -v ` + shell + `)" .bin/bash`)
				return h.Run("", h.Dir+"/.bin/bash", ".case")
			}
			want := run(bash)
			harness.Contains(t, want.Stdout, c.shows)
			harness.Equal(t, "the result", run(harness.Copsh), want)
		})
	}
}

func TestEveryInstalledCompletionLoads(t *testing.T) {
	bash := judge(t)
	harness.Need(t, bashCompletion)
	const dir = "/usr/share/bash-completion/completions"
	if files, _ := os.ReadDir(dir); len(files) == 0 {
		t.Skip(dir + " is empty")
	}
	h := harness.NewHome(t)
	script := "shopt -s extglob; for f in " + dir + `/*; do [[ -L $f ]] || eval "_wrapped() { $(<"$f")
}" || echo "$f"; done; echo read`
	harness.Equal(t, "the files that do not parse", h.Run(script, harness.Copsh), h.Run(script, bash))
}
