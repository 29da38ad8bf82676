package keymap

import (
	"slices"
	"strings"

	"copsh/internal/term"
)

// Each row of these tables is a function and its keys, in the notation of inputrc. \040 is the space bar.
// They are bash's, followed by those that copsh adds where bash's key does nothing, or only inserts itself.
const (
	commonKeys = `
		accept-line \C-j \C-m
		backward-char \eOD \e[D
		backward-word \e[1;3D \e[1;5D
		beginning-of-line \eOH \e[H
		bracketed-paste-begin \e[200~
		delete-char \e[3~
		end-of-line \eOF \e[F
		forward-char \eOC \e[C
		forward-search-history \C-s
		forward-word \e[1;3C \e[1;5C
		history-search-backward \e[5~
		history-search-forward \e[6~
		kill-word \e[3;5~
		next-history \C-n \eOB \e[B
		overwrite-mode \e[2~
		previous-history \C-p \eOA \e[A
		quoted-insert \C-q \C-v
		reverse-search-history \C-r
		transpose-chars \C-t
		unix-line-discard \C-u
		yank \C-y

		abort \C-c
		beginning-of-line \e[1~ \e[7~
		clear-screen \C-l
		end-of-line \e[4~ \e[8~
		insert-newline \e[13;3u \e[27;3;13~
		kill-line \C-k`

	emacsKeys = `
		abort \C-g \C-x\C-g \e\C-g
		backward-char \C-b
		backward-delete-char \C-h \C-?
		backward-kill-line \C-x\C-?
		backward-kill-word \e\C-h \e\C-?
		backward-word \eb
		beginning-of-history \e<
		beginning-of-line \C-a
		call-last-kbd-macro \C-xe
		capitalize-word \ec
		character-search \C-]
		character-search-backward \e\C-]
		clear-display \e\C-l
		complete \C-i \e\e
		complete-command \e!
		complete-filename \e/
		complete-hostname \e@
		complete-into-braces \e{
		complete-username \e~
		complete-variable \e$
		delete-char \C-d
		delete-horizontal-space \e\\
		digit-argument \e- \e0 \e1 \e2 \e3 \e4 \e5 \e6 \e7 \e8 \e9
		display-shell-version \C-x\C-v
		downcase-word \el
		dynamic-complete-history \e\C-i
		edit-and-execute-command \C-x\C-e
		end-kbd-macro \C-x)
		end-of-history \e>
		end-of-line \C-e
		exchange-point-and-mark \C-x\C-x
		forward-char \C-f
		forward-word \ef
		glob-complete-word \eg
		glob-expand-word \C-x*
		glob-list-expansions \C-xg
		history-expand-line \e^
		insert-comment \e#
		insert-completions \e*
		kill-word \ed
		non-incremental-forward-search-history \en
		non-incremental-reverse-search-history \ep
		operate-and-get-next \C-o
		possible-command-completions \C-x!
		possible-completions \e= \e?
		possible-filename-completions \C-x/
		possible-hostname-completions \C-x@
		possible-username-completions \C-x~
		possible-variable-completions \C-x$
		re-read-init-file \C-x\C-r
		revert-line \e\C-r \er
		set-mark \C-@ \e\040
		shell-backward-word \e\C-b
		shell-expand-line \e\C-e
		shell-forward-word \e\C-f
		shell-kill-word \e\C-d
		shell-transpose-words \e\C-t
		spell-correct-word \C-xs
		start-kbd-macro \C-x(
		tilde-expand \e&
		transpose-words \et
		undo \C-x\C-u \C-_
		unix-word-rubout \C-w
		upcase-word \eu
		yank-last-arg \e. \e_
		yank-nth-arg \e\C-y
		yank-pop \ey

		backward-kill-word \e\C-_
		copy-region-as-kill \ew
		insert-newline \e\r
		overwrite-mode \C-x\C-o
		quote-line \e'
		reverse-search-history \C-xr
		undo \C-xu
		vi-match \C-x\C-b`

	// Esc and Enter run the line here, however quickly they are typed, so they cannot also stand for Alt-Enter.
	viInsertKeys = `
		backward-delete-char \C-h \C-?
		complete \C-i
		menu-complete \C-n
		menu-complete-backward \C-p
		vi-eof-maybe \C-d
		vi-movement-mode \e
		vi-undo \C-_
		vi-unix-word-rubout \C-w

		backward-char \C-b
		beginning-of-line \C-a
		end-of-line \C-e
		forward-char \C-f
		operate-and-get-next \C-o`

	viCommandKeys = `
		abort \C-g
		backward-char \C-h h
		bash-vi-complete * = \\
		beginning-of-line 0
		end-of-line $
		forward-char \040 l
		insert-comment #
		next-history + j
		previous-history - k
		revert-line U
		vi-append-eol A
		vi-append-mode a
		vi-arg-digit 1 2 3 4 5 6 7 8 9
		vi-change-case ~
		vi-change-char r
		vi-change-to C c
		vi-char-search , ; F T f t
		vi-column |
		vi-delete x
		vi-delete-to D d
		vi-edit-and-execute-command v
		vi-end-word E e
		vi-eof-maybe \C-d
		vi-fetch-history G
		vi-first-print ^
		vi-goto-mark \140
		vi-insert-beg I
		vi-insertion-mode i
		vi-match %
		vi-next-word W w
		vi-prev-word B b
		vi-put P p
		vi-redo .
		vi-replace R
		vi-rubout X
		vi-search / ?
		vi-search-again N n
		vi-set-mark m
		vi-subst S s
		vi-tilde-expand &
		vi-undo \C-_ u
		vi-unix-word-rubout \C-w
		vi-yank-arg _
		vi-yank-to Y y

		macro-run @
		macro-toggle-record q
		vi-backward-end-bigword gE
		vi-backward-end-word ge
		vi-down-case gu
		vi-movement-mode \e
		vi-open-line-above O
		vi-open-line-below o
		vi-set-buffer "
		vi-up-case gU
		vi-visual-line-mode V`
)

// NewDefaults returns bash's keys and settings, for an editor that has some functions.
func NewDefaults(functions []string) Defaults {
	emacs := parseKeys(commonKeys + emacsKeys)
	viInsert := parseKeys(commonKeys + viInsertKeys)
	for c := ' '; c <= '~'; c++ {
		emacs[string(c)] = "self-insert"
		viInsert[string(c)] = "self-insert"
	}
	for c := 'A'; c <= 'Z'; c++ {
		emacs[term.KeyCtrlX+string(c)] = "do-lowercase-version"
		emacs[term.KeyEscape+string(c)] = "do-lowercase-version"
	}
	delete(emacs, term.KeyEscape+"O") // it starts the arrows of some terminals
	return Defaults{
		Keymaps:   map[string]Keys{Emacs: emacs, ViInsert: viInsert, ViCommand: parseKeys(commonKeys + viCommandKeys)},
		Functions: slices.Sorted(slices.Values(functions)),
		Settings:  defaultSettings(),
	}
}

// parseKeys reads a table of keys. A later row overrides an earlier one.
func parseKeys(table string) Keys {
	keys := Keys{}
	for row := range strings.Lines(table) {
		function, notations := cutWord(row)
		for notation := range strings.FieldsSeq(notations) {
			keys[Decode(notation)] = function
		}
	}
	return keys
}
