package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// sliceOperator is ${name:offset:length}, which takes a part of a string or of a list.
type sliceOperator struct {
	offset       *arithmetic
	length       *arithmetic // nil if there is none
	lengthSource string      // for messages
}

// sliceOperator compiles the operator of ${name:offset:length}. It returns nil for ${name:}, which is an error.
func (c compiler) sliceOperator(p *syntax.ParamExp) operator {
	source := strings.TrimPrefix(c.operatorSource(p), ":")
	if source == "" {
		return nil
	}
	line := c.unit.LineOf(p.Pos())
	pieces := parse.Split(source, ':')
	s := &sliceOperator{offset: compileArithmetic(pieces[0], line)}
	if len(pieces) > 1 {
		s.lengthSource = strings.Join(pieces[1:], ":")
		s.length = compileArithmetic(s.lengthSource, line)
	}
	return s
}

// valueFor evaluates the offset or the length of a slice. As in bash, the message for an error names the parameter.
func (a *arithmetic) valueFor(sh *Shell, of paramRef) int64 {
	defer func() {
		if r := recover(); r != nil {
			sh.reportArithmetic(of.String(), r)
			sh.abort()
		}
	}()
	return a.evaluate(sh)
}

func (s *sliceOperator) apply(sh *Shell, e paramValue) paramValue {
	if !e.isList {
		if e.set {
			e.str = s.substring(sh, e.from, e.str)
		}
		return e
	}
	var array *vars.Variable
	if e.from.sym != nil {
		array = sh.readVar(e.from.varRef)
		if !array.Is(vars.AnyArray) {
			// For a variable that is no array, ${x[@]:1} is ${x:1}.
			return e.mapValues(func(value string) string { return s.substring(sh, e.from, value) })
		}
	}
	e.list = s.sublist(sh, e.from, array, e.list)
	return e
}

// sublist slices the values of an array, or the positional parameters if array is nil.
func (s *sliceOperator) sublist(sh *Shell, of paramRef, array *vars.Variable, values []string) []string {
	end := int64(len(values)) + 1
	if array.Is(vars.Indexed) {
		end = array.List.End()
	}
	offset := s.offset.valueFor(sh, of)
	if offset < 0 {
		offset += end
	}
	switch {
	case offset < 0 || offset > end:
		return nil
	case array.Is(vars.Indexed):
		// The offset is an index, which matters if the array has gaps.
		values = array.List.From(offset)
	case array == nil && offset == 0:
		// ${@:0} starts with $0.
		values = append([]string{sh.name}, values...)
	case offset > 0:
		// Positional parameters count from 1, and so, oddly, do associative arrays.
		values = values[offset-1:]
	}
	if s.length == nil {
		return values
	}

	length := s.length.valueFor(sh, of)
	if length < 0 {
		// A list cannot be cut from its end, as a string can. Bash lets that pass if no element of an array is left.
		if len(values) > 0 || array == nil {
			sh.abortf("%s: substring expression < 0", s.lengthSource)
		}
		return values
	}
	if length < int64(len(values)) {
		return values[:length]
	}
	return values
}

// substring slices a string by characters. A negative offset or length counts from the end.
func (s *sliceOperator) substring(sh *Shell, of paramRef, value string) string {
	offset := s.offset.valueFor(sh, of)
	if offset < 0 {
		offset += int64(sh.locale.Len(value))
	}
	if offset < 0 || offset > int64(len(value)) {
		return ""
	}
	value = value[sh.locale.Offset(value, int(offset)):]
	if s.length == nil {
		return value
	}
	length := s.length.valueFor(sh, of)
	if length < 0 {
		length += int64(sh.locale.Len(value))
		if length < 0 {
			sh.abortf("%s: substring expression < 0", s.lengthSource)
		}
	}
	length = min(length, int64(len(value)))
	return value[:sh.locale.Offset(value, int(length))]
}
