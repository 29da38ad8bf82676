package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"

	"copsh/internal/copilot/live"
	"copsh/internal/secret"
	"copsh/internal/store"
)

// busyTimeout is how long a tool waits for a shell that is writing to the store.
const busyTimeout = 3 * time.Second

// view is the user's shells and stores, as one call of a tool finds them.
type view struct {
	env    Env
	shells []live.Shell
	// held has the lines of the running shells, in the order in which they started.
	held []heldLine
	// stores is by directory. The shells say where theirs is, since this process may lack $XDG_STATE_HOME.
	stores  map[string]*store.Store
	maskers map[string]*secret.Masker // by directory
	// notes tell the model what is missing from the view.
	notes []string
}

// heldLine is a line whose output a running shell holds.
type heldLine struct {
	live.Line
	shell    live.Shell
	stateDir string
}

// id is how a model names the line.
func (h heldLine) id() string { return h.shell.Name + "." + strconv.Itoa(h.Number) }

func newView(env Env) (*view, error) {
	v := &view{env: env, stores: map[string]*store.Store{}, maskers: map[string]*secret.Masker{}}
	v.openStore(env.StateDir)
	found, err := live.Find(env.Home)
	if err != nil {
		v.notes = append(v.notes, err.Error())
	}
	for _, shell := range found {
		// To go on without a shell that is merely slow would leave its secrets unmasked.
		if err := v.addShell(shell); err != nil {
			v.close()
			return nil, err
		}
	}
	slices.SortStableFunc(v.held, func(a, b heldLine) int { return a.Started.Compare(b.Started) })
	return v, nil
}

func (v *view) close() {
	for _, s := range v.stores {
		if s != nil {
			_ = s.Close() // nothing was written
		}
	}
}

// openStore returns nil if a directory has no store that can be read. It makes none.
func (v *view) openStore(dir string) *store.Store {
	if s, tried := v.stores[dir]; tried {
		return s
	}
	var s *store.Store
	_, err := os.Stat(store.Path(dir))
	if err == nil {
		s, err = store.Open(dir, busyTimeout)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		v.notes = append(v.notes, "the stored history cannot be read: "+err.Error())
	}
	v.stores[dir] = s
	return s
}

func (v *view) addShell(shell live.Shell) error {
	lines, stateDir, err := shell.Lines()
	switch {
	case errors.Is(err, live.ErrEnded):
		return nil
	case errors.Is(err, live.ErrStopped):
		v.notes = append(v.notes, fmt.Sprintf("the shell with pid %d is suspended, and is left out", shell.PID))
		return nil
	case err != nil:
		return err
	}
	v.shells = append(v.shells, shell)
	s := v.openStore(stateDir)
	for _, line := range lines {
		if !isDeleted(s, line.StoreID) {
			v.held = append(v.held, heldLine{Line: line, shell: shell, stateDir: stateDir})
		}
	}
	return nil
}

// isDeleted reports whether another shell has deleted a line with history -d, of which its own shell knows nothing.
func isDeleted(s *store.Store, id int64) bool {
	if s == nil || id == 0 {
		return false
	}
	has, err := s.Has(id)
	return err != nil || !has
}

// localMasker knows the secrets of this process, and of the .env files of a directory, which may be "".
func (v *view) localMasker(dir string) *secret.Masker {
	dir = cmp.Or(dir, v.env.Dir)
	if v.maskers[dir] == nil {
		v.maskers[dir] = v.env.Advisor.Masker(dir)
	}
	return v.maskers[dir]
}

// unmasked is a text that has yet to be masked in place, and the directory that it comes from.
type unmasked struct {
	text *string
	dir  string
}

// mask hides the secrets of this process, of each text's directory, and of every running shell.
func (v *view) mask(all []unmasked) error {
	texts := make([]string, len(all))
	for i, u := range all {
		texts[i] = v.localMasker(u.dir).Mask(*u.text)
	}
	for _, shell := range v.shells {
		masked, err := shell.Mask(texts)
		if errors.Is(err, live.ErrEnded) {
			continue
		}
		if err != nil {
			return err
		}
		texts = masked
	}
	for i, u := range all {
		*u.text = texts[i]
	}
	return nil
}
