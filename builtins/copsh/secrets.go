package copsh

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/expand"

	"copsh/internal/config"
	"copsh/internal/copilot/repair"
	"copsh/internal/copilot/rule"
	"copsh/internal/secret"
	"copsh/interp"
)

// secrets are those of a shell and of its project's .env.
type secrets struct {
	*secret.Masker
	keys config.Keys
	// unread names a .env of which a part could not be read.
	unread error
	sh     *interp.Shell
}

func secretsOf(sh *interp.Shell) secrets { return secretsIn(sh, sh.Dir(false)) }

func secretsIn(sh *interp.Shell, dir string) secrets {
	s := secrets{Masker: &secret.Masker{}, keys: config.Keys{Env: sh.Get}, sh: sh}
	s.keys.DotEnv, s.unread = config.DotEnv(dir)
	for _, name := range sh.VariableNames("") {
		if secret.Names(name) {
			s.Variable(name, sh.Get(name))
		}
	}
	for _, file := range s.keys.DotEnv {
		for _, name := range slices.Sorted(maps.Keys(file)) {
			value, set := sh.Lookup(name)
			if !set {
				value = s.keys.DotEnv.Get(name)
			}
			s.Setting(name, file[name], interp.IsName(name) && value == file[name])
		}
	}
	s.Hide(s.keys.InFile()...)
	return s
}

// vet is [repair.Vet] for fixes that may have been written from masked text. Where one refers to an entry of the
// .env that stood in for its value, it is lent that entry.
func (s secrets) vet(fixes []rule.Fix, tried ...string) []rule.Fix {
	kept, lent := []rule.Fix{}, map[string]string{}
	for _, f := range fixes {
		usable := true
		if f.Source != rule.FromRule {
			f.Command, usable = s.Restore(f.Command)
			f.Lent = s.lend(f.Command)
		}
		if maps.Copy(lent, f.Lent); usable {
			kept = append(kept, f)
		}
	}
	at := Scene(s.sh)
	at.Env = expand.FuncEnviron(func(name string) string { return lent[name] + s.sh.Get(name) })
	return repair.Vet(kept, at, tried...)
}

func (s secrets) lend(line string) map[string]string {
	lent := map[string]string{}
	for _, name := range secret.Mentioned(line) {
		if _, set := s.sh.Lookup(name); !set && s.StandIn("$"+name) != "" {
			lent[name] = s.keys.DotEnv.Get(name)
		}
	}
	return lent
}

// lending sets a fix's variables until the function that it returns is called. They are not exported, unless the
// fix does so itself, and then they stay.
func lending(sh *interp.Shell, f rule.Fix) (end func()) {
	for name, value := range f.Lent {
		sh.Set(name, value)
	}
	return func() {
		for name := range f.Lent {
			if here(sh).Getenv(name) == "" {
				sh.Unset(name)
			}
		}
	}
}
