package imports

import (
	"cmp"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/sys/unix"

	"copsh/internal/store"
	"copsh/internal/sys/workdir"
)

// findAtuin finds atuin's database as atuin does: its variables override its settings. If those are damaged, the source
// is their file, and reading it says why.
func findAtuin(env Env) Source {
	settingsPath := filepath.Join(cmp.Or(env("ATUIN_CONFIG_DIR"), env.configDir()+"/atuin"), "config.toml")
	var settings struct {
		DataDir string `toml:"data_dir"`
		DBPath  string `toml:"db_path"`
	}
	err := toml.Unmarshal([]byte(workdir.Dir("/").Read(settingsPath)), &settings)
	if err != nil {
		return Source{Name: Atuin, Path: settingsPath, read: func(string, func(store.Entry) bool) error { return err }}
	}
	dataDir := cmp.Or(env("ATUIN_DATA_DIR"), settings.DataDir)
	dataDir = cmp.Or(env.expand(dataDir), filepath.Join(env.dataDir(), "atuin"))
	path := cmp.Or(env("ATUIN_DB_PATH"), settings.DBPath)
	path = cmp.Or(env.expand(path), filepath.Join(dataDir, "history.db"))
	return Source{Name: Atuin, Path: lastWritten(path), read: readAtuin}
}

// expand replaces the variables in a path, and a tilde at its start.
func (env Env) expand(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		path = "$HOME/" + rest
	}
	return os.Expand(path, env)
}

// openAtuin opens the database for reading, with any lines that are still in its write-ahead log.
func openAtuin(path string) (*sql.DB, error) {
	// SQLite would say only that it cannot open the file.
	if err := unix.Access(path, unix.R_OK); err != nil {
		return nil, err
	}
	query := url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(3000)"}}
	// Even a reader has to make the log's files. Where it cannot and there is no log, it is told to expect none.
	hasLog := lastWritten(path+"-wal") != ""
	if !hasLog && unix.Access(filepath.Dir(path), unix.W_OK) != nil {
		query.Set("immutable", "1")
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}
	return sql.Open("sqlite", address.String())
}

func readAtuin(path string, yield func(store.Entry) bool) error {
	db, err := openAtuin(path)
	if err != nil {
		return err
	}
	defer db.Close()

	// A line that the user has deleted stays in the table, so that other machines learn of that. The databases of
	// atuin's first releases lack the column.
	var marksDeleted bool
	err = db.QueryRow("SELECT count(*) FROM pragma_table_info('history') WHERE name = 'deleted_at'").Scan(&marksDeleted)
	if err != nil {
		return err
	}
	query := "SELECT command, cwd, timestamp, exit, duration FROM history"
	if marksDeleted {
		query += " WHERE deleted_at IS NULL"
	}
	rows, err := db.Query(query + " ORDER BY timestamp")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		entry, err := scanAtuin(rows)
		if err != nil || !yield(entry) {
			return err
		}
	}
	return rows.Err()
}

// scanAtuin reads a row. Its times are in nanoseconds. A command that never ended, or that atuin has itself imported,
// has -1 for its status or its duration, and may have "unknown" for its directory.
func scanAtuin(rows *sql.Rows) (e store.Entry, err error) {
	var started, duration time.Duration
	var status int
	err = rows.Scan(&e.Line, &e.Dir, &started, &status, &duration)
	e.StartedMs = max(started.Milliseconds(), 0)
	if !filepath.IsAbs(e.Dir) {
		e.Dir = ""
	}
	if status >= 0 {
		e.Status = status
		e.HasStatus = true
	}
	if duration > 0 || duration == 0 && e.HasStatus {
		e.DurationMs = duration.Milliseconds()
		e.HasDuration = true
	}
	return e, err
}
