package context

import (
	"strings"

	"copsh/internal/sys/workdir"
)

// environmentVariables choose a toolchain, an account or a stage. No other variable's value is sent.
var environmentVariables = []string{
	"VIRTUAL_ENV", "CONDA_DEFAULT_ENV", "PYENV_VERSION", "NVM_BIN", "RBENV_VERSION", "JAVA_HOME", "RUSTUP_TOOLCHAIN",
	"IN_NIX_SHELL", "NODE_ENV", "RAILS_ENV", "AWS_PROFILE", "AWS_REGION", "CLOUDSDK_ACTIVE_CONFIG_NAME", "KUBECONFIG",
	"DOCKER_CONTEXT", "TF_WORKSPACE",
}

// activeEnvironment says which toolchain or account is switched on, and what the shell runs inside.
func activeEnvironment(s Situation) string {
	var settings []string
	for _, name := range environmentVariables {
		if value := s.Here.Getenv(name); value != "" {
			settings = append(settings, name+"="+value)
		}
	}
	text := labelledList("Active environment", settings...)

	var places []string
	addIf := func(isSo bool, place string) {
		if isSo {
			places = append(places, place)
		}
	}
	addIf(s.Shell.Get("EUID") == "0", "as root")
	addIf(s.Here.Getenv("SSH_CONNECTION") != "", "over SSH")
	addIf(s.Here.Getenv("TMUX") != "", "in tmux")
	addIf(s.Here.Getenv("STY") != "", "in screen")
	addIf(s.Here.Getenv("WSL_DISTRO_NAME") != "", "in WSL")
	addIf(workdir.Dir("/").FirstOf(".dockerenv", "run/.containerenv") != "", "in a container")
	if len(places) > 0 {
		text += "The shell runs " + strings.Join(places, ", ") + "\n"
	}
	return text
}
