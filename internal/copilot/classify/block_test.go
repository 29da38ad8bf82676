package classify

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func expect(t *testing.T, want Kind, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got := Classify(text, realistic); got != want {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
}

func TestACompoundCommandIsNeverEnglish(t *testing.T) {
	compounds := []string{
		"for i in 1 2; do touch f$i; done", "for the in all of the files; do sort the lines; done",
		"for all do sort the lines; done", "for ((i = 0; i < 2; i++)); do sort the lines; done",
		"if the file is there; then delete the file; fi", "if the file is there\nthen delete the file\nfi",
		"while the job is running; do show the memory; done", "until the build is done; do wait for the job; done",
		"case the in the) sort the lines;; esac", "select the in all of the files; do break; done",
		"{ sort the lines; }", "( sort the lines )", "(sort the lines)", "[[ the == file ]]", "(( the + file ))",
		"coproc sort the lines of the file", "show () { sort the lines; }", "why () ( sort the lines )",
		"function the { sort the lines of the file; }",
	}
	for _, compound := range compounds {
		for _, form := range []string{
			"_", "time _", "time -p _", "! _", "time ! _", "_ && _", "_ | _", "_ &", "_\n_\n", "sort the lines | _",
			"make a backup of the files && time _", "find the old files; _",
		} {
			expect(t, Command, strings.ReplaceAll(form, "_", compound))
		}
	}
	expect(t, Command, "time ! find the old files")
}

func TestTheFirstRowsOfACompoundCommand(t *testing.T) {
	expect(t, Command, "time for i in 1 2", "time for i in 1 2; do", "time while the job is running; do",
		"if the file is there; then", "until the build is done; do\nwait for the job")
	expect(t, Unsure, "time how long the build takes", "if the file exists, delete it")
}

func TestAQuestionAboutACompoundCommand(t *testing.T) {
	expect(t, Question, "why is this so slow: ls | while read f; do rm $f; done",
		"what does this loop do?\nfor f in *; do rm $f; done")
}

func TestSeveralLines(t *testing.T) {
	expect(t, Question,
		"how do I\nundo a commit",
		"why doesn't it work?\n",
		"\r\n  My build doesn't work, and I can't\r\nfind the reason for it.\r\n",
		"Hi,\n\nthe disk of my laptop is full.\nWhat's safe to delete?",
		"Postgres crashed last night and won't come back.\nWhat should I look at in the logs?",
		"I get this when I build it:\nmain.c:3:1: error: expected ';'\nmake: *** [all] Error 1",
		"error: failed to push some refs to the remote\nhint: Updates were rejected\nwhat should I do?",
		"what does this do?\nrm -rf build",
		"1. The server doesn't start on my laptop.\n2. It says that the port is in use.\nWhat can I do about it?",
		"`npm ci` fails with an error about the lockfile.\nHow do I get it to work?",
	)
	expect(t, Unsure,
		"find the biggest files in here\nand sort them by size",
		"git is failing when I push to the remote,\nand it doesn't say why",
		"Install the dependencies first:\nnpm install\nnpm test",
	)
	expect(t, Command,
		"cd build\nmake\nmake install",
		"terraform init\nterraform plan\nterraform apply",
		"# Install the tools that we need for the build\nnpm install",
		"cat <<EOF\nHow do I undo a commit in the repository of my project?\nEOF",
		"mutt <<EOF\nHow do I undo a commit in the repository of my project?\nEOF",
		"git commit -m \"Fix the build\n\nIt doesn't work for all of the files in the folder.\"",
		"notify 'The build is done,\nand all of the tests in the project have passed'",
		"echo this is the end of the line\necho and this is the start of the next",
		"docker run \\\n  --rm \\\n  the-image",
		"ls\nwhy doesn't it work?",
	)
}

// unmarked returns the samples that are not marked as misses, in order.
func unmarked(t *testing.T, name string) []string {
	t.Helper()
	all := samples(t, name)
	maps.DeleteFunc(all, func(_ string, miss bool) bool { return miss })
	return slices.Sorted(maps.Keys(all))
}

// blockOf returns a line, followed by one to three others.
func blockOf(first string, others []string, random *rand.Rand) string {
	for range 1 + random.IntN(3) {
		first += "\n" + others[random.IntN(len(others))]
	}
	return first
}

func TestBlocksOfSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	commands, requests := unmarked(t, "commands.txt"), unmarked(t, "requests.txt")
	for _, command := range commands {
		block := blockOf(command, commands, random)
		if Classify(block, realistic) != Command || Classify(block, bare) != Command {
			t.Errorf("%q is taken for English", block)
		}
	}
	for _, request := range requests {
		if block := blockOf(request, requests, random); Classify(block, realistic) == Command {
			t.Errorf("%q is taken for commands", block)
		}
	}
}
