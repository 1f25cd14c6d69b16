package inspect

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/types"
)

// form is how the values of a type are shown.
type form uint8

const (
	record    form = iota // by its fields
	enum                  // by a constant's name
	nullable              // fields: the flag and the value
	list                  // fields: the array and the count
	span                  // fields: the pointer and the length
	exception             // by its message
	delegate              // by its method
	typeObject
	dictionary // this and the rest are described in library.go
	builtinDictionary
	set
	stringBuilder
	builtinStringBuilder
	decimal
	dateTime
	timeSpan
	guid
)

// shape is what is worked out once for a type.
type shape struct {
	name       string
	objectName string // differs for a box
	size       int    // of a location
	form       form
	fields     []field
	constants  []Constant
}

type field struct {
	name   string
	class  *types.Type
	offset uintptr
}

// Constant is a member of an enum.
type Constant struct {
	Name string
	Bits uint64
}

func (in *Inspector) shapeOf(class *types.Type) *shape {
	if s := in.shapes.Get(class.ID); s != nil {
		return s
	}
	s := &shape{name: diag.Printable(class.String()), size: types.PointerSize}
	if class.Kind == types.ByRef && class.Elem.Kind == types.Void {
		s.name = "&"
	}
	if s.objectName = s.name; class.IsValueType() {
		s.objectName = "boxed " + s.name
		if layout, err := class.Layout(); err == nil {
			s.size = layout.Size
		}
	}
	switch {
	case class.IsEnum():
		s.form, s.constants = enum, Constants(class)
	case class.Kind == types.ValueType || class.Kind == types.Class && !class.Is(types.String):
		s.fields = fieldsOf(class)
		s.recognise(class)
	}
	return in.shapes.Publish(class.ID, s)
}

// fieldsOf lists the instance fields, those of base classes first.
func fieldsOf(class *types.Type) []field {
	if class == nil {
		return nil
	}
	fields := fieldsOf(class.Base())
	for _, f := range class.Fields() {
		if f.IsStatic() {
			continue
		}
		fieldType, typeErr := f.Type()
		offset, offsetErr := f.Offset()
		if typeErr != nil || offsetErr != nil {
			continue
		}
		name := f.Name
		if property, ok := strings.CutSuffix(name, ">k__BackingField"); ok {
			name = strings.TrimPrefix(property, "<")
		}
		fields = append(fields, field{diag.Printable(name), fieldType, uintptr(offset)})
	}
	return fields
}

// recognise picks out the library's types whose fields say little.
func (s *shape) recognise(class *types.Type) {
	loader := class.Loader()
	switch {
	case class.IsNullable() && len(s.fields) == 2:
		s.form = nullable
	case class.Is(types.RuntimeType):
		s.form, s.fields = typeObject, nil
	case class.IsDelegate():
		s.keep(delegate, "_target", "_methodPtr", "_methodPtrAux")
	case class.DerivesFrom(loader.Core(types.Exception)):
		s.keep(exception, "_message", "_innerException")
	case class.Module != loader.CoreModule():
	case class.Definition.Is(types.Span) || class.Definition.Is(types.ReadOnlySpan):
		s.keep(span, "_reference", "_length")
	default:
		s.recogniseEveryday(class)
	}
}

func (s *shape) keep(form form, names ...string) {
	var kept []field
	for _, name := range names {
		i := slices.IndexFunc(s.fields, func(f field) bool { return f.name == name })
		if i < 0 {
			return
		}
		kept = append(kept, s.fields[i])
	}
	s.form, s.fields = form, kept
}

// Constants lists the members of an enum, with their bits zero-extended.
func Constants(enum *types.Type) []Constant {
	var constants []Constant
	for _, f := range enum.Fields() {
		if row, ok := f.Module.File().ConstantOf(f.Token); ok && f.IsLiteral() {
			var bits [8]byte
			copy(bits[:], row.Value)
			constants = append(constants, Constant{diag.Printable(f.Name), binary.LittleEndian.Uint64(bits[:])})
		}
	}
	return constants
}
