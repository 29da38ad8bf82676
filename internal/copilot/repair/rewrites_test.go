package repair_test

import (
	"testing"

	"copsh/internal/copilot/repair"
)

func TestLinesThatRewriteFiles(t *testing.T) {
	for _, line := range []string{
		"cargo fmt && cargo fmt --check", "cargo +nightly fmt --all", "cargo clippy --fix", "rustfmt a.rs",
		"ruff check --fix . && ruff check .", "uv run --with ruff ruff format .", "uvx ruff@0.6 format",
		"python3 -m black .", "poetry run python -m isort src", ".venv/bin/black a.py",
		"npx -y prettier@3 -w .", "pnpm exec eslint . '--fix'", "yarn prettier --write .", "npm run lint -- --fix",
		"npm run format", "yarn lint:fix", "make fmt", "gofmt -s -w .", "go fmt ./...", "terraform -chdir=a fmt",
		"clang-format-14 -i a.c", "sed -i.bak s/a/b/ f", "sudo sed -Ei s/a/b/ f", `\sed --in-place=.b s/a/b/ f`,
		`perl -pi -e 's/\r$//' f`, "dos2unix f", "patch -p1 <a.diff", "git -C a apply a.diff",
		"cd a && copsh --apply f 00 1:1 a b && make", "bash -ec 'cd a; black .'", "ls | xargs gofmt -w",
		"find . -name '*.c' -exec clang-format -i {} +", `echo "$(black .)"`, "eval 'black .'",
	} {
		if !repair.RewritesFiles(line) {
			t.Errorf("%s is taken to leave files alone", line)
		}
	}
}

func TestLinesThatLeaveFilesAlone(t *testing.T) {
	for _, line := range []string{
		"", "a=1", "if", "sudo", "npx", "python3 -m", "find . -exec", "cargo fmt --check", "cargo fmt -- --check",
		"ruff check .", "black --diff .", "isort -c .", "prettier --check .", "gofmt -l .", "terraform fmt -check",
		"pip install black", "npm install prettier", "npm run format:check", "npm run lint", "make test",
		"sed -n 1p f", "perl -Mstrict a.pl", "perl -Ilib a.pl", "git apply --check a.diff", "go mod tidy",
		"echo sed -i", "git commit -m 'cargo fmt'", "grep -i a f", "copsh fix", "bash -c ls",
	} {
		if repair.RewritesFiles(line) {
			t.Errorf("%s is taken to rewrite files", line)
		}
	}
}
