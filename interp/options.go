package interp

import (
	"slices"
	"strings"
)

type option uint8

// The options that the language consults. The others follow them in Shell.opts, in the order of their lists.
const (
	optAllexport option = iota
	optBraceexpand
	optEmacs
	optErrexit
	optErrtrace
	optFunctrace
	optHashall
	optHistory
	optKeyword
	optMonitor
	optNoclobber
	optNoexec
	optNoglob
	optNounset
	optOnecmd
	optPipefail
	optPosix
	optVerbose
	optVi
	optXtrace

	optAutocd
	optCheckhash
	optDotglob
	optExecfail
	optExpandAliases
	optExtdebug
	optExtglob
	optFailglob
	optGlobskipdots
	optGlobstar
	optInheritErrexit
	optLastpipe
	optLocalvarInherit
	optLocalvarUnset
	optNocaseglob
	optNocasematch
	optNullglob
	optPatsubReplacement
	optPromptvars
	optSourcepath
	optXpgEcho

	optionCount = 96
)

const (
	consultedSet = "allexport braceexpand emacs errexit errtrace functrace hashall history keyword monitor noclobber noexec " +
		"noglob nounset onecmd pipefail posix verbose vi xtrace "
	consultedShopt = "autocd checkhash dotglob execfail expand_aliases extdebug extglob failglob globskipdots globstar " +
		"inherit_errexit lastpipe localvar_inherit localvar_unset nocaseglob nocasematch nullglob patsub_replacement " +
		"promptvars sourcepath xpg_echo "
	otherSet   = "histexpand ignoreeof interactive-comments nolog notify physical privileged "
	otherShopt = "assoc_expand_once cdable_vars cdspell checkjobs checkwinsize cmdhist compat31 compat32 compat40 " +
		"compat41 compat42 compat43 compat44 complete_fullquote direxpand dirspell extquote force_fignore globasciiranges " +
		"gnu_errfmt histappend histreedit histverify hostcomplete huponexit interactive_comments lithist " +
		"login_shell mailwarn no_empty_cmd_completion noexpand_translation progcomp progcomp_alias restricted_shell " +
		"shift_verbose varredir_close"

	onByDefault = "braceexpand hashall interactive-comments checkwinsize cmdhist complete_fullquote extquote " +
		"force_fignore globasciiranges globskipdots hostcomplete interactive_comments patsub_replacement progcomp " +
		"promptvars sourcepath"
	onWhenInteractive = "emacs histexpand history expand_aliases"

	// optionLetters are the letters of set, in the order of $-, and lettered their options.
	optionLetters = "abefhkmnptuvxBCEHPT"
	lettered      = "allexport notify errexit noglob hashall keyword monitor noexec privileged onecmd nounset verbose " +
		"xtrace braceexpand noclobber errtrace histexpand physical functrace"
)

var optionNames = strings.Fields(consultedSet + consultedShopt + otherSet + otherShopt)

// OptionNames returns the sorted names of the options of shopt, or else of set -o.
func OptionNames(shopt bool) []string {
	names := consultedSet + otherSet
	if shopt {
		names = consultedShopt + otherShopt
	}
	return slices.Sorted(strings.FieldsSeq(names))
}

// OptionOfLetter returns the name of the option that a letter of set stands for, or "".
func OptionOfLetter(letter byte) string {
	if i := strings.IndexByte(optionLetters, letter); i >= 0 {
		return strings.Fields(lettered)[i]
	}
	return ""
}

func (sh *Shell) defaultOptions(login bool) {
	names := onByDefault
	if sh.interactive {
		names += " " + onWhenInteractive
	}
	if login {
		names += " login_shell"
	}
	for name := range strings.FieldsSeq(names) {
		sh.opts[slices.Index(optionNames, name)] = true
	}
}

// Option reports whether an option of set -o or shopt is on.
func (sh *Shell) Option(name string) bool {
	i := slices.Index(optionNames, name)
	return i >= 0 && sh.opts[i]
}

// EchoExpands is Option("xpg_echo"), without the search that each echo would pay for.
func (sh *Shell) EchoExpands() bool { return sh.opts[optXpgEcho] }

// SetOption changes an option of shopt, or else of set -o, and reports whether there is one of that name.
func (sh *Shell) SetOption(name string, shopt, on bool) bool {
	if !slices.Contains(OptionNames(shopt), name) {
		return false
	}
	switch name {
	case "login_shell", "restricted_shell":
		return true
	case "noexec":
		on = on && !sh.interactive
	case "emacs", "vi":
		if on {
			sh.opts[optEmacs], sh.opts[optVi] = false, false
		}
	case "posix":
		sh.opts[optExpandAliases] = on || sh.interactive
		sh.opts[optInheritErrexit] = sh.opts[optInheritErrexit] || on
	case "extdebug":
		sh.opts[optFunctrace], sh.opts[optErrtrace] = on, on
	}
	sh.opts[slices.Index(optionNames, name)] = on
	sh.env = nil
	return true
}

// flagLetters returns $-.
func (sh *Shell) flagLetters() string {
	var letters []byte
	for i, name := range strings.Fields(lettered) {
		if name == "keyword" && sh.interactive {
			letters = append(letters, 'i')
		}
		if sh.Option(name) {
			letters = append(letters, optionLetters[i])
		}
	}
	return string(letters) + sh.source
}

func (sh *Shell) enabledOptions(shopt bool) string {
	return strings.Join(slices.DeleteFunc(OptionNames(shopt), func(name string) bool { return !sh.Option(name) }), ":")
}
