package types

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/cil/cil/metadata"
)

// Field is a field of a particular type.
type Field struct {
	ID         uint32
	Token      metadata.Token
	Flags      metadata.FieldFlags
	Owner      *Type
	Module     *Module
	Name       string
	Definition *Field // the same field of Owner.Definition

	fieldType    atomic.Pointer[Type]
	threadStatic lazyBool
}

func (f *Field) on(owner *Type) *Field {
	if owner == f.Owner {
		return f
	}
	l := f.Module.Loader
	matches := func(c *Field) bool { return c.Definition == f && c.Owner == owner }
	return l.fields.intern(mix(mix(0, f.ID), owner.ID), matches, func() *Field {
		c := &Field{Token: f.Token, Flags: f.Flags, Owner: owner, Module: f.Module, Name: f.Name, Definition: f}
		return l.fieldIDs.add(c, &c.ID)
	})
}

// Type returns the field's type with its owner's generic arguments filled in.
func (f *Field) Type() (*Type, error) {
	if t := f.fieldType.Load(); t != nil {
		return t, nil
	}
	signature := f.Module.File().Field(f.Token.Row()).Signature
	t, err := SigReader{Module: f.Module, Context: f.Owner.Context()}.Field(signature)
	if err != nil {
		return nil, err
	}
	// Layout takes the signature's word for a reference, without loading the type.
	if t.Kind == Void || t.IsValueType() && fieldElement(signature) == metadata.ElemClass {
		return nil, f.Owner.loadError("its field '%s' cannot have the type 'class %s'", f.Name, t)
	}
	return publish(&f.fieldType, t), nil
}

// Offset returns where an instance field lies, counted from the first field: after the method table pointer, in an object.
func (f *Field) Offset() (int, error) {
	layout, err := f.Owner.layOut(0)
	if err != nil {
		return 0, err
	}
	i, ok := slices.BinarySearchFunc(layout.fields, f.Token.Row(), func(p placedField, row uint32) int { return cmp.Compare(p.row, row) })
	if !ok {
		return 0, &Error{Kind: MissingField, Name: f.Name, Message: "'" + f.String() + "' is not an instance field."}
	}
	return int(layout.fields[i].offset), nil
}

// Data returns the bytes in the image of a field that has an RVA.
func (f *Field) Data() ([]byte, error) {
	t, err := f.Type()
	if err != nil {
		return nil, err
	}
	layout, err := t.Layout()
	if err != nil {
		return nil, err
	}
	file := f.Module.File()
	rva, ok := file.FieldRVAOf(f.Token.Row())
	data := file.At(rva)
	if !ok || len(data) < layout.Size || layout.HasPointers() {
		return nil, f.Module.badImage("the file does not hold %d bytes of plain data for %s", layout.Size, f)
	}
	return data[:layout.Size:layout.Size], nil
}

// IsStatic reports whether f belongs to its type and not to each instance.
func (f *Field) IsStatic() bool { return f.Flags&metadata.FieldStatic != 0 }

// IsLiteral reports whether f is a constant, which has no storage.
func (f *Field) IsLiteral() bool { return f.Flags&metadata.FieldLiteral != 0 }

// IsInitOnly reports whether only a constructor may set f.
func (f *Field) IsInitOnly() bool { return f.Flags&metadata.FieldInitOnly != 0 }

// HasRVA reports whether f's storage is data in the image.
func (f *Field) HasRVA() bool { return f.Flags&metadata.FieldHasRVA != 0 }

// IsThreadStatic reports whether each thread has its own f.
func (f *Field) IsThreadStatic() bool {
	return f.IsStatic() && f.Definition.threadStatic.get(func() bool { return f.HasAttribute("System", "ThreadStaticAttribute") })
}

// HasAttribute reports whether f carries that custom attribute.
func (f *Field) HasAttribute(namespace, name string) bool {
	return f.Module.HasAttribute(f.Token, namespace, name)
}
