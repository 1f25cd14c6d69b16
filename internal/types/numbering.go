package types

import "sync/atomic"

// Numbering gives members the IDs that they had in another process, so that stored code and data can hold them.
type Numbering[T any] struct {
	Last uint32             // IDs above this one are free
	Find func(*T) uint32    // returns zero if the new member has none; it must not use the loader
	Make func(id uint32) *T // creates the member, through the loader; nil if the ID has none
}

// UseNumbering must be called before any type is made.
func (l *Loader) UseNumbering(types Numbering[Type], methods Numbering[Method], fields Numbering[Field]) {
	l.typeIDs.use(types)
	l.methodIDs.use(methods)
	l.fieldIDs.use(fields)
}

// LastIDs returns the greatest IDs that have been given out or set aside.
func (l *Loader) LastIDs() (types, methods, fields uint32) {
	return l.typeIDs.last.Load(), l.methodIDs.last.Load(), l.fieldIDs.last.Load()
}

type registry[T any] struct {
	last   atomic.Uint32
	stored Numbering[T]
	Table[T]
}

func (r *registry[T]) use(n Numbering[T]) {
	r.stored = n
	r.last.Store(n.Last)
}

// add numbers v through its field id, and returns the member that stands for it.
func (r *registry[T]) add(v *T, id *uint32) *T {
	if r.stored.Last != 0 {
		if *id = r.stored.Find(v); *id != 0 {
			return r.Publish(*id, v)
		}
	}
	*id = r.last.Add(1)
	r.Set(*id, v)
	return v
}

func (r *registry[T]) byID(id uint32) *T {
	v := r.Get(id)
	if v == nil && id != 0 && id <= r.stored.Last {
		return r.stored.Make(id)
	}
	return v
}

// Wrap returns the Vector, Array, Pointer or ByRef of t that has that Rank.
func (t *Type) Wrap(kind Kind, rank int) *Type { return t.wrap(kind, rank) }

// MethodAt returns the method that t declares in a row of the MethodDef table, or nil.
func (t *Type) MethodAt(row uint32) *Method { return t.methodAt(row) }

// FieldAt returns the field that t declares in a row of the Field table, or nil.
func (t *Type) FieldAt(row uint32) *Field { return t.fieldAt(row) }
