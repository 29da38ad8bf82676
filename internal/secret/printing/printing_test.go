package printing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const linesThatPrint = `cat .env
head -n 3 api/.env.production
tail -f deploy/prod.env
less ~/.aws/credentials
grep -i pass .env
grep -A 2 -e host .env
grep -r KEY --include=.env .
sed -n 1,5p .env
awk -F= '{print $2}' .env
jq . ~/.docker/config.json
base64 ~/.ssh/id_ed25519
diff .env .env.example
git show HEAD~2:.env
git diff -- .env.local
cat /proc/1/environ
tr '\0' '\n' </proc/$pid/environ
cat .env*
cat ~/.aws/*
cat /run/secrets/db
cat config/secrets.yml
find . -name .env -exec cat {} +
while read -r line; do echo "$line"; done <.env
for f in a.txt .env; do cat "$f"; done
f=.env; cat $f
echo $(cat .env)
echo "$(<.env)"
diff <(sort .env) <(sort other)
cat .env >/dev/stderr
cat .env 2>/dev/null
env
env | sort
env -i FOO=1
/usr/bin/printenv
printenv GITHUB_TOKEN
set
export
export -p
declare -p
declare -x
declare -p DB_PASSWORD
ps auxe
gh auth token
gh auth status --show-token
kubectl -n shop get secret db -o yaml
kubectl get secrets/db -o json
kubectl get cm,secret -o yaml
kubectl config view --raw
aws configure get aws_secret_access_key
aws --profile a secretsmanager get-secret-value --secret-id x
aws sts assume-role --role-arn x
aws ecr get-login-password
gcloud auth application-default print-access-token
az account get-access-token
vault kv get secret/app
pass show mail
pass mail/work
op read op://a/b/c
security find-generic-password -s x -w
git credential fill
openssl rand -hex 32
openssl genrsa 2048
docker compose -f a.yml config
docker-compose config
heroku config -a shop
sudo -u app cat /srv/.env
sudo env
ssh -p 2222 web 'cd /srv && cat .env'
ssh web printenv
docker exec -it -u root web env
docker compose exec web sh -c 'cat .env'
kubectl exec web -n shop -- printenv
bash -lc 'cat .env'
su -c 'cat /etc/shadow'
watch -n1 'env | head'
eval cat .env
(cd api; cat .env) | head`

const linesThatDoNot = `cat .env.example
cat .env.sample README.md
cat secrets.py internal/secret/mask.go docs/secrets.md
cat ~/.ssh/id_ed25519.pub ~/.ssh/config .git/config
cat /etc/passwd environment.yml
ls -l .env
rm .env
cp .env.example .env
source .env && make
echo .env
echo A=1 >>.env
tee .env
grep .env .gitignore
grep -rn password src
grep -q KEY .env
sed -i s/a/b/ .env
cat .env >backup
git add .env
git diff fix/password-reset
git show HEAD:src/secrets.ts
git commit -m credential
env FOO=1 make
export $(cat .env | xargs) && make
export A=1
token=$(gh auth token)
source <(cat .env)
while read -r line; do export "$line"; done <.env
printenv PATH
set -e
declare -f
declare -a list
ps aux
ps -ef
gh auth status
openssl genrsa -out server.key 2048
openssl x509 -in server.crt -text
gh auth token --help
kubectl get pods
kubectl describe secret db
kubectl create secret generic db --from-env-file .env
aws sts get-caller-identity
aws configure get region
vault status
pass ls
docker compose up
docker run --env-file .env web
docker config ls
heroku config:set A=1
ssh -i key.pem web uptime
bash -c 'make test'
find . -name .env`

func TestLine(t *testing.T) {
	for line := range strings.Lines(linesThatPrint) {
		harness.Equal(t, line, Line(line), true)
	}
	for line := range strings.Lines(linesThatDoNot) {
		harness.Equal(t, line, Line(line), false)
	}
}

// place is a [Surroundings] with no variables.
type place struct{ dir, input, source string }

func (p place) Dir() string          { return p.dir }
func (p place) InputPath() string    { return p.input }
func (p place) Source() string       { return p.source }
func (place) Variable(string) string { return "" }

func TestCommandLooksAtTheFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "secrets", "project")
	harness.Equal(t, "mkdir", os.MkdirAll(filepath.Join(dir, "venv.env"), 0o700), nil)
	for _, name := range []string{".env", "notes.txt"} {
		harness.Equal(t, name, os.WriteFile(filepath.Join(dir, name), nil, 0o600), nil)
	}
	harness.Equal(t, "the link", os.Symlink(".env", filepath.Join(dir, "link")), nil)

	for name, want := range map[string]bool{
		".env": true, "link": true, "notes.txt": false, "missing/.env": false, "venv.env": false,
	} {
		harness.Equal(t, name, Command([]string{"cat", name}, place{dir: dir}), want)
	}
	harness.Equal(t, "sort <.env", Command([]string{"sort"}, place{dir: dir, input: dir + "/.env"}), true)
	harness.Equal(t, "wc <.env", Command([]string{"wc"}, place{dir: dir, input: dir + "/.env"}), false)
	harness.Equal(t, "echo", Command([]string{"echo", "A=1"}, place{dir: dir, source: "echo `cat .env`"}), true)
}
