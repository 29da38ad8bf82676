// Package wire carries a value from one process to another of the same executable.
//
// Both ends have the same types, so nothing describes them. encoding/gob would add a tenth to every start of the shell,
// and passes over fields that are not exported.
//
// A value may hold booleans, integers, strings and times, and arrays, slices, maps, pointers and structs of those.
// A function arrives as nil.
// Start at [Encode]. Every integer and length is a varint, and a struct is its fields in order.
package wire

import (
	"encoding/binary"
	"errors"
	"reflect"
	"time"
)

// Encode returns the bytes for the value that pointer points to.
func Encode(pointer any) []byte {
	var e encoder
	e.value(reflect.ValueOf(pointer).Elem())
	return e.data
}

type encoder struct{ data []byte }

func (e *encoder) number(n uint64) { e.data = binary.AppendUvarint(e.data, n) }

func (e *encoder) flag(on bool) {
	if on {
		e.number(1)
	} else {
		e.number(0)
	}
}

func (e *encoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		e.flag(v.Bool())
	case reflect.String:
		e.number(uint64(v.Len()))
		e.data = append(e.data, v.String()...)
	case reflect.Pointer:
		e.flag(!v.IsNil())
		if !v.IsNil() {
			e.value(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		e.number(uint64(v.Len()))
		for i := range v.Len() {
			e.value(v.Index(i))
		}
	case reflect.Map:
		e.number(uint64(v.Len()))
		for key, element := range v.Seq2() {
			e.value(key)
			e.value(element)
		}
	case reflect.Struct:
		e.structure(v)
	case reflect.Func:
		// It means nothing in another process.
	default:
		if v.CanInt() {
			e.number(uint64(v.Int()))
		} else {
			e.number(v.Uint())
		}
	}
}

func (e *encoder) structure(v reflect.Value) {
	if v.Type() == reflect.TypeFor[time.Time]() {
		t := unlocked(v).Interface().(time.Time)
		e.number(uint64(t.UnixNano()))
		return
	}
	for i := range v.NumField() {
		e.value(v.Field(i))
	}
}

// unlocked returns v without the restrictions that reflect puts on a field which is not exported.
func unlocked(v reflect.Value) reflect.Value {
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
}

// ErrDamaged is the error for data that Encode has not made from the same type.
var ErrDamaged = errors.New("the data is damaged")

// Decode fills in the value that pointer points to, which has to be zero. Its strings share their memory with data.
func Decode(data string, pointer any) error {
	d := decoder{rest: data}
	d.value(reflect.ValueOf(pointer).Elem())
	if d.damaged || d.rest != "" {
		return ErrDamaged
	}
	return nil
}

// decoder reads zeros once it has found damage.
type decoder struct {
	rest    string
	damaged bool
}

func (d *decoder) fail() {
	d.rest = ""
	d.damaged = true
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint([]byte(d.rest[:min(len(d.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// length reads how many bytes or elements follow. Each takes at least a byte.
func (d *decoder) length() int {
	n := d.number()
	if n > uint64(len(d.rest)) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(d.number() != 0)
	case reflect.String:
		n := d.length()
		v.SetString(d.rest[:n])
		d.rest = d.rest[n:]
	case reflect.Pointer:
		isSet := d.number() != 0
		if isSet {
			v.Set(reflect.New(v.Type().Elem()))
			d.value(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		d.sequence(v)
	case reflect.Map:
		d.mapping(v)
	case reflect.Struct:
		d.structure(v)
	case reflect.Func:
		// It stays nil.
	default:
		if v.CanInt() {
			v.SetInt(int64(d.number()))
		} else {
			v.SetUint(d.number())
		}
	}
}

func (d *decoder) sequence(v reflect.Value) {
	n := d.length()
	if v.Kind() == reflect.Slice && n > 0 {
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	}
	if n != v.Len() {
		d.fail()
		return
	}
	for i := range n {
		d.value(v.Index(i))
	}
}

func (d *decoder) mapping(v reflect.Value) {
	n := d.length()
	if n > 0 {
		v.Set(reflect.MakeMapWithSize(v.Type(), n))
	}
	for range n {
		key := reflect.New(v.Type().Key()).Elem()
		element := reflect.New(v.Type().Elem()).Elem()
		d.value(key)
		d.value(element)
		v.SetMapIndex(key, element)
	}
}

func (d *decoder) structure(v reflect.Value) {
	if v.Type() == reflect.TypeFor[time.Time]() {
		t := time.Unix(0, int64(d.number()))
		v.Set(reflect.ValueOf(t))
		return
	}
	for i := range v.NumField() {
		d.value(unlocked(v.Field(i)))
	}
}
