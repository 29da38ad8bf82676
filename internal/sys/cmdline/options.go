package cmdline

import (
	"path/filepath"
	"slices"
	"strings"
)

// commonValueOptions are those of a program that valueOptionsOf does not name.
const commonValueOptions = "-C -c --git-dir --work-tree --prefix --dir --cwd --filter --workspace --context " +
	"-H --host --config"

// valueOptionsOf returns the options of a program that may stand before its subcommand, and whose value is the next
// argument. They are separated by spaces.
func valueOptionsOf(program string) string {
	switch program {
	case "kubectl", "oc":
		return "-n --namespace --context --cluster --user --kubeconfig -s --server --token --as --as-group --as-uid " +
			"--request-timeout -v --v --cache-dir --certificate-authority --client-certificate --client-key " +
			"--tls-server-name -o --output -l --selector"
	case "helm":
		return "-n --namespace --kube-context --kubeconfig --kube-apiserver --kube-token --kube-as-user " +
			"--kube-ca-file --registry-config --repository-cache --repository-config --burst-limit --qps"
	case "aws":
		return "--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout " +
			"--cli-connect-timeout --cli-binary-format"
	case "gcloud":
		return "--project --account --configuration --billing-project --format --verbosity --flags-file " +
			"--impersonate-service-account --zone --region"
	case "az":
		return "--subscription -o --output --query -g --resource-group"
	case "gh":
		return "-R --repo --hostname"
	case "mvn", "mvnw":
		return "-f --file -pl --projects -P --activate-profiles -s --settings -gs --global-settings -T --threads " +
			"-rf --resume-from -D --define -l --log-file"
	case "gradle", "gradlew":
		return "-p --project-dir -x --exclude-task -g --gradle-user-home -I --init-script -b --build-file " +
			"--console --warning-mode --max-workers"
	case "uv", "poetry":
		return "-C -P --directory --project --config-file --cache-dir --color"
	case "composer":
		return "-d --working-dir"
	case "systemctl":
		return "-H --host -M --machine -t --type --state -p --property -s --signal -o --output -n --lines --root"
	case "apt", "apt-get", "apt-cache":
		return "-o --option -t --target-release -c --config-file"
	case "dnf", "yum":
		return "-c --config --installroot --releasever --enablerepo --disablerepo --repo --setopt -x --exclude"
	case "redis-cli", "valkey-cli":
		return "-h -p -s -a -u -n -r -i -d -t --user --pass --cacert --cert --key --sni"
	}
	return commonValueOptions
}

// IsGlobalValueOption reports whether an option may stand before the subcommand, with its value in the next argument.
func (c Command) IsGlobalValueOption(option string) bool {
	return IsAmong(valueOptionsOf(filepath.Base(c.Arg(0))), option)
}

// Positionals returns the indexes of the arguments that are neither options nor the values of those options that may
// come before a subcommand. They are those of "s3" and "ls" in `aws --profile dev s3 ls`. The search ends at "--".
func (c Command) Positionals() []int {
	if len(c.Args) == 0 {
		return nil
	}
	valueOptions := strings.Fields(valueOptionsOf(filepath.Base(c.Args[0])))
	var indexes []int
	for i := 1; i < len(c.Args); i++ {
		arg := c.Args[i]
		switch {
		case arg == "--" && indexes != nil:
			return indexes
		case slices.Contains(valueOptions, arg):
			i++
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+"):
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Words returns the arguments at [Command.Positionals].
func (c Command) Words() []string {
	var words []string
	for _, i := range c.Positionals() {
		words = append(words, c.Args[i])
	}
	return words
}
