package interp

import "maps"

// table is a copy-on-write map: subshells share it until one of them changes it.
type table[V any] struct {
	entries map[string]V // only for reading; see writable
	owner   uint64       // the [vars.Store.Generation] of the shell that may change entries in place
}

// writable returns the entries for sh to change. If they are shared with another shell, it copies them first.
func (t *table[V]) writable(sh *Shell) map[string]V {
	if t.owner != sh.vars.Generation() {
		entries := make(map[string]V, len(t.entries))
		maps.Copy(entries, t.entries)
		t.entries = entries
		t.owner = sh.vars.Generation()
	}
	return t.entries
}

// Table names one of the maps that builtins keep in the shell, and that subshells inherit.
type Table uint8

// The tables.
const (
	Aliases           Table = iota // the value of each alias
	Hashed                         // the remembered path of each command
	HashHits                       // how often each of those paths was used
	Completions                    // for each command, the arguments that complete was given
	Disabled                       // the builtins that enable -n has turned off
	CurrentCompletion              // under the key "", the specification that Tab is running
	Bindings                       // what the user has bound, by keymap and keys
	EditorSettings                 // the editor's variables that inputrc and bind have set
	tableCount
)

// Table returns a table for reading.
func (sh *Shell) Table(t Table) map[string]string { return sh.tables[t].entries }

// EditTable returns a table for changing.
func (sh *Shell) EditTable(t Table) map[string]string { return sh.tables[t].writable(sh) }
