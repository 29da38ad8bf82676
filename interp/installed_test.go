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

	repository = "git init -q -b main .; echo a >file; git add file; git commit -qm first; git branch cart; " +
		"echo b >file\n"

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

// installedCases are scripts that use code which others wrote. setup runs once, in sh. The output has to contain
// shows, which keeps a case from passing because nothing happened in either shell.
var installedCases = []struct {
	name, needs, setup, script, shows string
}{
	{
		name:   "profile",
		needs:  "/etc/profile",
		script: `PS1=x; . /etc/profile; echo "$? $PATH $PS1"`,
		shows:  "/bin",
	},
	{
		name:  "skeleton bashrc",
		needs: "/etc/skel/.bashrc",
		script: `"$BASH" --norc -ic '. /etc/skel/.bashrc 2>&1; echo "$PS1 $HISTCONTROL"; ` +
			`alias; shopt histappend; declare -F' 2>/dev/null`,
		shows: "ignoreboth",
	},
	{
		name:  "bash-completion",
		needs: bashCompletion + " tar",
		setup: "mkdir dir; touch 'a b' x.tar",
		script: ". " + bashCompletion + "\n" + tab +
			`complete | sort; tab 'cd d'; tab 'tar xf x'; tab 'ls --col'; tab 'kill -s US'; tab 'cat a'`,
		shows: "--color",
	},
	{
		name:  "git's completion",
		needs: bashCompletion + " git " + gitCompletion,
		setup: repository,
		script: ". " + bashCompletion + "\n" + tab +
			`tab 'git chec'; tab 'git switch c'; tab 'git log --one'; tab 'git add f'; tab 'git config user.'`,
		shows: "cart",
	},
	{
		name:  "git's prompt",
		needs: "git " + gitPrompt,
		setup: repository,
		script: ". " + gitPrompt + `; GIT_PS1_SHOWDIRTYSTATE=1 GIT_PS1_SHOWCOLORHINTS=1
			__git_ps1 '(%s)'; __git_ps1 '\w' '\$ '; echo "$PS1"`,
		shows: "main",
	},
	{
		name:  "venv",
		needs: "python3",
		setup: "python3 -m venv --without-pip e",
		script: `set -eu; old=$PATH; . e/bin/activate; command -v python; echo "$PS1"
			deactivate; [ "$old" = "$PATH" ] && echo restored`,
		shows: "e/bin/python",
	},
	{
		name:  "pyenv",
		needs: "pyenv",
		script: `eval "$(pyenv init - --no-rehash bash)"; pyenv shell system; pyenv version-name
			pyenv shell --unset; echo "${PYENV_VERSION-unset}"; "$BASH" "$(type -P pyenv)" commands`,
		shows: "system",
	},
	{
		name:  "conda",
		needs: "conda",
		script: `eval "$(conda shell.bash hook)"; conda activate base; echo "$CONDA_DEFAULT_ENV $PS1"
			conda deactivate; echo "${CONDA_DEFAULT_ENV-none}"`,
		shows: "(base)",
	},
	{
		name:  "direnv",
		needs: "direnv",
		setup: "mkdir p; echo 'export TEAM=blue' >p/.envrc; direnv allow p",
		script: `eval "$(direnv hook bash)"; cd p; eval "$PROMPT_COMMAND"; echo "in $TEAM"
			cd; eval "$PROMPT_COMMAND"; echo "out ${TEAM-}"`,
		shows: "in blue",
	},
	{
		name:  "zoxide",
		needs: "zoxide",
		setup: "mkdir -p deep/project",
		script: `eval "$(zoxide init bash)" 2>/dev/null; eval "$PROMPT_COMMAND"
			cd deep/project; eval "$PROMPT_COMMAND"; cd; z proj; pwd`,
		shows: "deep/project",
	},
	{
		name:   "ldd",
		needs:  "/usr/bin/ldd",
		script: `"$BASH" /usr/bin/ldd /bin/sh | cut -d'(' -f1; "$BASH" /usr/bin/ldd absent`,
		shows:  "libc",
	},
	{
		name:  "zgrep and zdiff",
		needs: "/usr/bin/zgrep /usr/bin/zdiff diff",
		setup: "seq 12 | gzip >\"it's.gz\"; seq 11 | gzip >b.gz",
		script: `"$BASH" /usr/bin/zgrep -n -e 1 *.gz; "$BASH" /usr/bin/zgrep absent b.gz; echo $?
			"$BASH" /usr/bin/zdiff *.gz`,
		shows: "> 12",
	},
	{
		name:  "autotools",
		needs: "autoreconf automake libtoolize make cc find",
		setup: autotools,
		script: `mkdir -p build; cd build; export CONFIG_SHELL=$BASH
			"$BASH" ../configure --prefix=$HOME/out && make SHELL="$BASH" check install &&
			~/out/bin/hello; cat config.h; cd; find out | sort; rm -r build out`,
		shows: "hello from the library",
	},
}

// Each script has to give what it gives in bash, on both streams.
func TestInstalledCode(t *testing.T) {
	bash := judge(t)
	for i, c := range installedCases {
		t.Run(c.name, func(t *testing.T) {
			harness.Sample(t, i, 5)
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
	harness.Slow(t)
	bash := judge(t)
	harness.Need(t, bashCompletion)
	const dir = "/usr/share/bash-completion/completions"
	files, _ := os.ReadDir(dir)
	if len(files) == 0 {
		t.Skip(dir + " is empty")
	}
	h := harness.NewHome(t)
	script := "shopt -s extglob; for f in " + dir + `/*; do [[ -L $f ]] || eval "_wrapped() { $(<"$f")
}" || echo "$f"; done; echo read`
	harness.Equal(t, "the files that do not parse", h.Run(script, harness.Copsh), h.Run(script, bash))
}
