package interp

import (
	"slices"
	"strconv"
	"strings"
)

// options holds the options of set and shopt. It is indexed by an option, or by a position in optionNames.
type options [optionCount]bool

// option is the index of an option that the interpreter reads without looking its name up.
type option uint8

// These are in the order of indexedSetOptions and indexedShoptOptions. The other options follow them.
const (
	optAllexport option = iota
	optBraceexpand
	optEmacs
	optErrexit
	optErrtrace
	optFunctrace
	optHashall
	optHistory
	optIgnoreeof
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

	optAssocExpandOnce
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
	optRestrictedShell
	optShiftVerbose
	optSourcepath
	optXpgEcho

	optionCount = 96
)

const (
	indexedSetOptions = "allexport braceexpand emacs errexit errtrace functrace hashall history ignoreeof " +
		"keyword monitor noclobber noexec noglob nounset onecmd pipefail posix verbose vi xtrace "
	indexedShoptOptions = "assoc_expand_once autocd checkhash dotglob execfail expand_aliases extdebug extglob " +
		"failglob globskipdots globstar inherit_errexit lastpipe localvar_inherit localvar_unset nocaseglob " +
		"nocasematch nullglob patsub_replacement promptvars restricted_shell shift_verbose sourcepath xpg_echo "
	otherSetOptions   = "histexpand interactive-comments nolog notify physical privileged "
	otherShoptOptions = "cdable_vars cdspell checkjobs checkwinsize cmdhist compat31 compat32 compat40 " +
		"compat41 compat42 compat43 compat44 complete_fullquote direxpand dirspell extquote force_fignore " +
		"globasciiranges gnu_errfmt histappend histreedit histverify hostcomplete huponexit interactive_comments " +
		"lithist login_shell mailwarn no_empty_cmd_completion noexpand_translation progcomp progcomp_alias " +
		"varredir_close"

	onByDefault = "braceexpand hashall interactive-comments checkwinsize cmdhist complete_fullquote extquote " +
		"force_fignore globasciiranges globskipdots hostcomplete interactive_comments patsub_replacement progcomp " +
		"promptvars sourcepath"
	onWhenInteractive = "emacs histexpand history expand_aliases"

	// optionLetters are the letters of set, in the order of $-. letteredOptions has the option of each.
	optionLetters   = "abefhkmnptuvxBCEHPT"
	letteredOptions = "allexport notify errexit noglob hashall keyword monitor noexec privileged onecmd nounset " +
		"verbose xtrace braceexpand noclobber errtrace histexpand physical functrace"
)

var optionNames = strings.Fields(indexedSetOptions + indexedShoptOptions + otherSetOptions + otherShoptOptions)

// OptionNames returns the names of the options of shopt, or else of set -o, in the order of their listing.
func OptionNames(shopt bool) []string {
	names := indexedSetOptions + otherSetOptions
	if shopt {
		names = indexedShoptOptions + otherShoptOptions
	}
	sorted := slices.Sorted(strings.FieldsSeq(names))
	if shopt {
		// bash lists autocd before assoc_expand_once.
		sorted[0], sorted[1] = sorted[1], sorted[0]
	}
	return sorted
}

// isOption reports whether shopt, or else set -o, has an option of a name.
func isOption(name string, shopt bool) bool {
	names := " " + indexedSetOptions + otherSetOptions
	if shopt {
		names = " " + indexedShoptOptions + otherShoptOptions + " "
	}
	return name != "" && !strings.Contains(name, " ") && strings.Contains(names, " "+name+" ")
}

// OptionOfLetter returns the name of the option that a letter of set stands for, or "".
func OptionOfLetter(letter byte) string {
	if i := strings.IndexByte(optionLetters, letter); i >= 0 {
		return strings.Fields(letteredOptions)[i]
	}
	return ""
}

// setDefaults turns on the options that a new shell starts with.
func (o *options) setDefaults(interactive, login bool) {
	names := onByDefault
	if interactive {
		names += " " + onWhenInteractive
	}
	if login {
		names += " login_shell"
	}
	for name := range strings.FieldsSeq(names) {
		o.set(name, true)
	}
}

// isOn reports whether an option is on. It is false for an unknown name.
func (o *options) isOn(name string) bool {
	i := slices.Index(optionNames, name)
	return i >= 0 && o[i]
}

// set changes an option, which has to exist. [Shell.SetOption] also changes what goes with it.
func (o *options) set(name string, on bool) { o[slices.Index(optionNames, name)] = on }

// namesOn returns $BASHOPTS, or else $SHELLOPTS: the names of the options that are on, joined with colons.
func (o *options) namesOn(shopt bool) string {
	names := slices.DeleteFunc(OptionNames(shopt), func(name string) bool { return !o.isOn(name) })
	return strings.Join(names, ":")
}

// Option reports whether an option of set -o or shopt is on.
func (sh *Shell) Option(name string) bool { return sh.opts.isOn(name) }

// EchoExpands is Option("xpg_echo"), without the search that each echo would pay for.
func (sh *Shell) EchoExpands() bool { return sh.opts[optXpgEcho] }

// SetOption changes an option of shopt, or else of set -o, and reports whether there is one of that name.
func (sh *Shell) SetOption(name string, shopt, on bool) bool {
	if !isOption(name, shopt) {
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
		sh.setPosix(on)
		sh.syncOptionVariable("POSIXLY_CORRECT", "y", on)
	case "history":
		if on && !sh.opts[optHistory] {
			sh.startScriptHistory()
		}
	case "hostcomplete":
		// A completion function sees user@host as one word only while this is off.
		if on != sh.Option(name) {
			sh.toggleWordBreak("@", on)
		}
	case "ignoreeof":
		sh.syncOptionVariable("IGNOREEOF", "10", on)
	case "interactive-comments", "interactive_comments":
		sh.opts.set("interactive-comments", on)
		sh.opts.set("interactive_comments", on)
	case "compat31", "compat32", "compat40", "compat41", "compat42", "compat43", "compat44":
		if on || sh.Option(name) {
			sh.setCompatOption(name, on)
		}
	case "extdebug":
		sh.opts[optFunctrace], sh.opts[optErrtrace] = on, on
	}
	sh.opts.set(name, on)
	sh.env = nil
	return true
}

// syncOptionVariable keeps the variable that stands for an option set while that is on, and unset while it is off.
func (sh *Shell) syncOptionVariable(variable, value string, on bool) {
	if !on {
		sh.Unset(variable)
	} else if !sh.isSet(variable) {
		sh.Set(variable, value)
	}
}

// setPosix enters or leaves POSIX mode, with the options that go with it.
func (sh *Shell) setPosix(on bool) {
	if sh.opts[optPosix] == on {
		return
	}
	sh.opts[optPosix] = on
	sh.opts[optShiftVerbose] = on
	sh.opts[optExpandAliases] = on || sh.interactive
	if on {
		sh.opts[optInheritErrexit] = true
		sh.opts[optSourcepath] = true
	}
	sh.env = nil
}

// currentVersion is that of BashVersion, as $BASH_COMPAT spells it.
const currentVersion = 52

func (sh *Shell) setCompatOption(name string, on bool) {
	version := strconv.Itoa(currentVersion)
	if on {
		version = strings.TrimPrefix(name, "compat")
	}
	sh.Set("BASH_COMPAT", version)
}

// updateCompat follows a change to $BASH_COMPAT, which holds a version such as 5.1 or 51.
func (sh *Shell) updateCompat() {
	const oldest = 31
	value := sh.Get("BASH_COMPAT")
	version, err := strconv.Atoi(strings.Replace(value, ".", "", 1))
	if err != nil || version < oldest || version > currentVersion {
		version = 0
		if value != "" {
			sh.Errorf("BASH_COMPAT: %s: compatibility value out of range", value)
		}
	}
	sh.compatVersion = version
	for i, name := range optionNames {
		if suffix, ok := strings.CutPrefix(name, "compat"); ok {
			sh.opts[i] = suffix == strconv.Itoa(version)
		}
	}
}

// saveOptions serves `local -`.
func (sh *Shell) saveOptions() {
	sh.vars.Scope(sh.vars.FunctionScope()).Options = slices.Clone(sh.opts[:])
}

// restoreOptions puts back the options of set that saveOptions saved.
func (sh *Shell) restoreOptions(saved []bool) {
	for _, name := range OptionNames(false) {
		if i := slices.Index(optionNames, name); sh.opts[i] != saved[i] {
			sh.SetOption(name, false, saved[i])
		}
	}
}

// flagLetters returns $-.
func (sh *Shell) flagLetters() string {
	var letters []byte
	for i, name := range strings.Fields(letteredOptions) {
		if name == "keyword" && sh.interactive {
			letters = append(letters, 'i')
		}
		if name == "onecmd" && sh.restricted {
			letters = append(letters, 'r')
		}
		if sh.Option(name) {
			letters = append(letters, optionLetters[i])
		}
	}
	return string(letters) + sh.inputFlag
}
