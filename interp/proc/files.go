package proc

import "slices"

// MaxDescriptor bounds the numbers that a redirection may name.
const MaxDescriptor = 1 << 16

// Files is a shell's table of descriptors.
type Files struct {
	byNumber  []*File
	published *published // nil in a subshell
}

// Get returns the file at a number.
func (t *Files) Get(fd int) *File {
	if 0 <= fd && fd < len(t.byNumber) {
		return t.byNumber[fd]
	}
	return nil
}

// Swap puts f at a number and returns the file that was there. The table takes over the caller's reference to f, and
// the caller takes over the table's reference to the old file.
func (t *Files) Swap(fd int, f *File) *File {
	for len(t.byNumber) <= fd {
		t.byNumber = append(t.byNumber, nil)
	}
	old := t.byNumber[fd]
	t.byNumber[fd] = f
	return old
}

// Set puts f at a number, taking over the caller's reference, and closes what was there.
func (t *Files) Set(fd int, f *File) {
	old := t.Swap(fd, f)
	if t.published.isCopyOf(fd, old) {
		t.published.makeCopyOf(fd, f)
	}
	old.Release()
}

// FirstFree returns the lowest number that is not in use, counting from some number.
func (t *Files) FirstFree(from int) int {
	for t.Get(from) != nil {
		from++
	}
	return from
}

// CloseAll closes every descriptor.
func (t *Files) CloseAll() {
	for fd := range t.byNumber {
		t.Set(fd, nil)
	}
	t.byNumber = nil
	t.Publish()
}

// Unread undoes the read-ahead of [File.Scan], so that each file's offset is the one that the script has reached.
func (t *Files) Unread() {
	for _, f := range t.byNumber {
		f.unread()
	}
}

// clone returns a copy of the table, with references of its own.
func (t *Files) clone() Files {
	files := t.byNumber
	for len(files) > 3 && files[len(files)-1] == nil {
		files = files[:len(files)-1]
	}
	for _, f := range files {
		f.Retain()
	}
	return Files{byNumber: slices.Clone(files)}
}

// share readies every file for use by another process or goroutine.
func (t *Files) share() error {
	for _, f := range t.byNumber {
		if err := f.share(); err != nil {
			return err
		}
	}
	return nil
}

// IsClosed reports whether CloseAll has been called.
func (t *Files) IsClosed() bool { return t.byNumber == nil }
