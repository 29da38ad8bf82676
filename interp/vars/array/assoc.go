package array

import (
	"cmp"
	"maps"
	"slices"
)

// Assoc is an array with strings as subscripts. The zero value is empty.
type Assoc struct {
	entries map[string]entry
	added   int // how many keys have ever been added
	buckets int // the size of the hash table that bash would have, which decides the order; 0 for the usual one
}

type entry struct {
	value  string
	serial int // the value of added when the key was new
}

// usualBuckets is the size that bash's hash table of an array starts with.
const usualBuckets = 1024

// AssocOf returns an array with a copy of entries, in the order of a hash table with so many buckets.
func AssocOf(entries map[string]string, buckets int) *Assoc {
	a := &Assoc{buckets: buckets}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		a.Set(key, entries[key])
	}
	return a
}

// Clone returns a copy that shares nothing with a.
func (a *Assoc) Clone() *Assoc {
	return &Assoc{entries: maps.Clone(a.entries), added: a.added, buckets: a.buckets}
}

// Len counts the elements.
func (a *Assoc) Len() int { return len(a.entries) }

// Get returns an element, and whether it is set.
func (a *Assoc) Get(key string) (string, bool) {
	e, ok := a.entries[key]
	return e.value, ok
}

// Set stores an element.
func (a *Assoc) Set(key, value string) {
	if a.entries == nil {
		a.entries = map[string]entry{}
	}
	e, ok := a.entries[key]
	if !ok {
		a.added++
		e.serial = a.added
	}
	a.entries[key] = entry{value: value, serial: e.serial}
}

// Delete unsets an element.
func (a *Assoc) Delete(key string) { delete(a.entries, key) }

// Keys returns the subscripts in the order of bash's hash table: by bucket, and the newest first within one.
// The order is unspecified, but it shows in the output of scripts. Once the table has grown, only the buckets agree.
func (a *Assoc) Keys() []string {
	const maxPerBucket = 2
	const growth = 4
	buckets := cmp.Or(a.buckets, usualBuckets)
	for len(a.entries) > maxPerBucket*buckets {
		buckets *= growth
	}
	type slot struct {
		key            string
		bucket, serial int
	}
	slots := make([]slot, 0, len(a.entries))
	for key, e := range a.entries {
		bucket := int(hash(key)) & (buckets - 1)
		slots = append(slots, slot{key: key, bucket: bucket, serial: e.serial})
	}
	slices.SortFunc(slots, func(x, y slot) int { return cmp.Or(x.bucket-y.bucket, y.serial-x.serial) })
	keys := make([]string, len(slots))
	for i, s := range slots {
		keys[i] = s.key
	}
	return keys
}

// hash is FNV-1, over bytes that are signed as C's char is on x86.
func hash(key string) uint32 {
	const offsetBasis, prime = 2166136261, 16777619
	h := uint32(offsetBasis)
	for i := range len(key) {
		h = h*prime ^ uint32(int8(key[i]))
	}
	return h
}

// Values returns the elements in the order of Keys.
func (a *Assoc) Values() []string {
	values := a.Keys()
	for i, key := range values {
		values[i] = a.entries[key].value
	}
	return values
}
