// Package array holds the shell's two kinds of array: [Indexed], which declare -a makes, and [Assoc], for declare -A.
//
// Start with [Indexed]. Assoc is a plain map, except that [Assoc.Keys] reproduces the order of bash's hash table.
package array

import (
	"maps"
	"slices"
)

// Indexed is an array with integer subscripts, which may have gaps. The zero value is empty.
// It is a slice until the first gap appears, and a map from then on.
type Indexed struct {
	dense  []string
	sparse map[int64]string
	end    int64 // one past the highest key of sparse
}

// Of returns an array that takes over values.
func Of(values []string) *Indexed { return &Indexed{dense: values} }

// Clone returns a copy that shares nothing with a.
func (a *Indexed) Clone() *Indexed {
	return &Indexed{dense: slices.Clone(a.dense), sparse: maps.Clone(a.sparse), end: a.end}
}

// Len counts the elements that are set.
func (a *Indexed) Len() int { return len(a.dense) + len(a.sparse) }

// End returns one more than the highest subscript.
func (a *Indexed) End() int64 {
	if a.sparse != nil {
		return a.end
	}
	return int64(len(a.dense))
}

// Get returns an element, and whether it is set.
func (a *Indexed) Get(i int64) (string, bool) {
	if 0 <= i && i < int64(len(a.dense)) {
		return a.dense[i], true
	}
	s, ok := a.sparse[i]
	return s, ok
}

// Set stores an element.
func (a *Indexed) Set(i int64, s string) {
	switch n := int64(len(a.dense)); {
	case 0 <= i && i < n:
		a.dense[i] = s
	case i == n && a.sparse == nil:
		a.dense = append(a.dense, s)
	default:
		a.makeSparse()
		a.sparse[i] = s
		a.end = max(a.end, i+1)
	}
}

// Delete unsets an element.
func (a *Indexed) Delete(i int64) {
	if _, ok := a.Get(i); !ok {
		return
	}
	if i == int64(len(a.dense))-1 {
		a.dense = a.dense[:i]
		return
	}
	a.makeSparse()
	delete(a.sparse, i)
	if i+1 < a.end {
		return
	}
	// The highest element has gone. The next is usually right below it, which spares a search.
	a.end = i
	if _, ok := a.sparse[i-1]; !ok {
		a.end = 0
		for k := range a.sparse {
			a.end = max(a.end, k+1)
		}
	}
}

// makeSparse moves the elements from the slice to the map.
func (a *Indexed) makeSparse() {
	if a.sparse != nil {
		return
	}
	a.sparse = make(map[int64]string, len(a.dense)+1)
	a.end = int64(len(a.dense))
	for i, s := range a.dense {
		a.sparse[int64(i)] = s
	}
	a.dense = nil
}

// Keys returns the subscripts in order.
func (a *Indexed) Keys() []int64 {
	if a.sparse != nil {
		return slices.Sorted(maps.Keys(a.sparse))
	}
	keys := make([]int64, len(a.dense))
	for i := range keys {
		keys[i] = int64(i)
	}
	return keys
}

// Values returns the elements in order. The caller must not change the slice.
func (a *Indexed) Values() []string { return a.From(0) }

// From returns the elements from a subscript on. The caller must not change the slice.
func (a *Indexed) From(first int64) []string {
	if a.sparse == nil {
		return slices.Clip(a.dense[min(first, int64(len(a.dense))):])
	}
	var values []string
	for _, k := range a.Keys() {
		if k >= first {
			values = append(values, a.sparse[k])
		}
	}
	return values
}
