package gitdir

import (
	"compress/zlib"
	"encoding/hex"
	"io"
	"maps"
	"slices"
	"strings"

	"copsh/internal/sys/workdir"
)

// The limits on what is read of a stack of reftables.
const (
	maxTables        = 32
	maxTableRefBytes = 1 << 20
	maxTableLogBytes = 256 << 10 // before it is inflated
)

// reftables is the store that `git init --ref-format=reftable` makes, as git's technical/reftable document describes.
// A newer table overrides an older one, and a record with no value says that a ref or a log's entry is deleted.
type reftables struct {
	refs map[string]ref
	// logs are by their keys: a ref's name, a NUL, and a number that is smaller for a newer entry. If the
	// map is nil, they are not read.
	logs             map[string]logEntry
	refsCut, logsCut bool
	hashSize         int
}

func readReftables(r Repository) *reftables {
	t := &reftables{refs: map[string]ref{}, logs: map[string]logEntry{}}
	t.readStack(r.commonDir.In("reftable"))
	if r.gitDir != r.commonDir {
		maps.DeleteFunc(t.refs, func(name string, _ ref) bool { return isPerWorktree(name) })
		maps.DeleteFunc(t.logs, func(key string, _ logEntry) bool { return isPerWorktree(key) })
		t.readStack(r.gitDir.In("reftable"))
	}
	return t
}

func (t *reftables) readStack(dir workdir.Dir) {
	list, _ := readUpTo(dir.Path("tables.list"), maxLogBytes)
	names := strings.Fields(list)
	if len(names) > maxTables {
		names = names[len(names)-maxTables:]
		t.refsCut, t.logsCut = true, true
	}
	for _, name := range names {
		t.readTable(dir.Path(name))
	}
}

// blockHeaderSize is that of a block's type, in one byte, and its length, in three.
const blockHeaderSize = 4

func (t *reftables) readTable(path string) {
	file, size := openRegular(path)
	if file == nil {
		t.refsCut, t.logsCut = true, true
		return
	}
	defer file.Close()
	data := readAt(file, 0, min(size, maxTableRefBytes))
	fileHeaderSize := 24
	t.hashSize = sha1Size
	if strings.HasPrefix(data, "REFT\x02") {
		fileHeaderSize = 28
		if strings.HasPrefix(data[min(24, len(data)):], "s256") {
			t.hashSize = sha256Size
		}
	}

	// The length of the first block counts the file's header too.
	blocks := cursor{rest: data}
	counted := len(blocks.take(fileHeaderSize))
	startsWithLogs := strings.HasPrefix(blocks.rest, "g")
	for strings.HasPrefix(blocks.rest, "r") {
		blocks.take(1)
		length := blocks.number(3)
		eachRecord(blocks.take(length-blockHeaderSize-counted), t.addRef)
		blocks.rest = strings.TrimLeft(blocks.rest, "\x00")
		counted = 0
	}
	t.refsCut = t.refsCut || blocks.rest == ""

	// The file ends with the position of the logs, that of their index, and a checksum.
	const fromLogPosition = 8 + 8 + 4
	logStart := int64(bigEndian(readAt(file, size-fromLogPosition, 8)))
	if startsWithLogs {
		logStart = int64(fileHeaderSize)
	}
	if logStart > 0 && t.logs != nil {
		t.readLogBlocks(readAt(file, logStart, min(size-logStart, maxTableLogBytes)))
	}
}

// readLogBlocks reads blocks that are each compressed after their header.
func (t *reftables) readLogBlocks(data string) {
	blocks := strings.NewReader(data)
	for left := 4 * maxTableLogBytes; left > 0 && blocks.Len() > blockHeaderSize; {
		if data[len(data)-blocks.Len()] != 'g' {
			return
		}
		_, _ = blocks.Seek(blockHeaderSize, io.SeekCurrent) // This cannot fail.
		inflater, err := zlib.NewReader(blocks)
		if err != nil {
			break
		}
		block, err := io.ReadAll(io.LimitReader(inflater, int64(left)))
		left -= len(block) + 1
		if err != nil || left < 0 {
			break
		}
		eachRecord(string(block), t.addLog)
	}
	t.logsCut = true
}

// eachRecord calls a function that reads the value of each record of a block. A key leaves out the start that it
// shares with the one before. The block ends with offsets of three bytes each, and their number.
func eachRecord(block string, readValue func(key string, kind int, value *cursor)) {
	if len(block) < 2 {
		return
	}
	offsets := bigEndian(block[len(block)-2:])
	records := cursor{rest: block[:max(len(block)-2-3*offsets, 0)]}
	key := ""
	for records.rest != "" {
		shared := records.varint()
		lengthAndKind := records.varint()
		if shared > len(key) || len(key) > maxRefLine {
			return
		}
		key = key[:shared] + records.take(lengthAndKind>>3)
		readValue(key, lengthAndKind&7, &records)
	}
}

func (t *reftables) addRef(name string, kind int, value *cursor) {
	const oneHash, twoHashes, symbolic = 1, 2, 3
	value.varint() // when it was updated
	found := ref{name: name}
	switch kind {
	case oneHash:
		found.value = toHex(value.take(t.hashSize))
		found.peeled = found.value
	case twoHashes:
		found.value = toHex(value.take(t.hashSize))
		found.peeled = toHex(value.take(t.hashSize))
	case symbolic:
		found.value = "ref: " + value.take(value.varint())
	default:
		delete(t.refs, name)
		return
	}
	t.refs[name] = found
}

func (t *reftables) addLog(key string, kind int, value *cursor) {
	if kind == 0 {
		delete(t.logs, key)
		return
	}
	old := value.take(t.hashSize)
	current := value.take(t.hashSize)
	value.take(value.varint()) // the name
	value.take(value.varint()) // the email address
	value.varint()             // the time
	value.take(2)              // its zone
	message := value.take(value.varint())
	// An entry with no hashes only says that the log exists.
	if strings.Trim(old+current, "\x00") != "" {
		t.logs[key] = logEntry{old: toHex(old), message: strings.TrimSpace(message)}
	}
}

func toHex(raw string) string { return hex.EncodeToString([]byte(raw)) }

func (t *reftables) read(name string) string { return t.refs[name].value }

func (t *reftables) list(prefix string, _ int) (refs []ref, complete bool) {
	for _, name := range sortedKeys(t.refs, prefix) {
		refs = append(refs, t.refs[name])
	}
	return refs, !t.refsCut
}

func (t *reftables) log(name string) (entries []logEntry, complete bool) {
	for _, key := range sortedKeys(t.logs, name+"\x00") {
		entries = append(entries, t.logs[key])
	}
	return entries, !t.logsCut
}

func sortedKeys[V any](values map[string]V, prefix string) (keys []string) {
	for key := range values {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
