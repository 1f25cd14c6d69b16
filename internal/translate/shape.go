package translate

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// Shape is how a type is held in IR: as a scalar, as a struct or, for void, not at all.
type Shape struct {
	Type   ir.Type // of a scalar
	Width  uint8   // of a scalar in memory; a narrow one is extended to 32 bits when loaded
	Signed bool
	Layout *ir.Layout // of a struct
	// ByAddress passes a struct as the address of a copy, which the callee may
	// change. Any other struct is passed as its Layout.Pieces.
	ByAddress bool

	fieldwise bool // each piece is one field
}

var (
	voidShape    = &Shape{}
	int8Shape    = &Shape{Type: ir.I32, Width: 1, Signed: true}
	uint8Shape   = &Shape{Type: ir.I32, Width: 1}
	int16Shape   = &Shape{Type: ir.I32, Width: 2, Signed: true}
	uint16Shape  = &Shape{Type: ir.I32, Width: 2}
	int32Shape   = &Shape{Type: ir.I32, Width: 4}
	int64Shape   = &Shape{Type: ir.I64, Width: 8}
	float32Shape = &Shape{Type: ir.F32, Width: 4}
	float64Shape = &Shape{Type: ir.F64, Width: 8}
	refShape     = &Shape{Type: ir.Ref, Width: 8}
	byRefShape   = &Shape{Type: ir.Ptr, Width: 8}
)

var kindShapes = [types.MethodParam + 1]*Shape{
	types.Void: voidShape, types.Bool: uint8Shape, types.Char: uint16Shape,
	types.I1: int8Shape, types.U1: uint8Shape, types.I2: int16Shape, types.U2: uint16Shape,
	types.I4: int32Shape, types.U4: int32Shape, types.I8: int64Shape, types.U8: int64Shape,
	types.R4: float32Shape, types.R8: float64Shape, types.I: int64Shape, types.U: int64Shape,
	types.Class: refShape, types.Interface: refShape, types.Vector: refShape, types.Array: refShape,
	types.Pointer: int64Shape, types.FnPtr: int64Shape, types.ByRef: byRefShape,
}

var scalarShapes = [...]*Shape{
	ir.Void: voidShape, ir.I32: int32Shape, ir.I64: int64Shape, ir.Ref: refShape, ir.Ptr: byRefShape,
	ir.F32: float32Shape, ir.F64: float64Shape,
}

const (
	maxPieces        = 12 // of a struct that the optimiser may take apart
	maxRegisterBytes = 16 // a struct this small travels in registers however many fields it has
)

// Size returns the bytes that a location of this shape takes.
func (s *Shape) Size() int {
	if s.Layout != nil {
		return int(s.Layout.Size)
	}
	return int(s.Width)
}

func (s *Shape) align() int {
	if s.Layout != nil {
		return int(s.Layout.Align)
	}
	return int(s.Width)
}

func (s *Shape) hasRefs() bool { return s.Type.IsTraced() || s.Layout != nil && s.Layout.HasRefs }

// appendWords adds the types that a value of this shape crosses a call as.
func (s *Shape) appendWords(words []ir.Type) []ir.Type {
	switch {
	case s.ByAddress:
		return append(words, ir.Ptr)
	case s.Layout != nil:
		for _, piece := range s.Layout.Pieces {
			words = append(words, piece.Type)
		}
	case s != voidShape:
		return append(words, s.Type)
	}
	return words
}

// Shape lowers a type.
func (s *Shared) Shape(t *types.Type) (*Shape, error) {
	if shape := kindShapes[t.Kind]; shape != nil {
		return shape, nil
	}
	if shape := s.shapes.Get(t.ID); shape != nil {
		return shape, nil
	}
	if t.Kind != types.ValueType {
		return nil, &types.Error{Kind: types.TypeLoad, Name: t.Name, Message: fmt.Sprintf("The generic parameter '%s' has no argument.", t)}
	}
	shape, err := s.valueShape(t)
	if err != nil {
		return nil, err
	}
	return s.shapes.Publish(t.ID, shape), nil
}

func (s *Shared) valueShape(t *types.Type) (*Shape, error) {
	source, err := t.Layout()
	if err != nil {
		return nil, err
	}
	if underlying := t.Underlying(); underlying != t {
		return s.Shape(underlying)
	}
	layout := &ir.Layout{Size: int32(source.Size), Align: int32(source.Align), HasRefs: source.HasPointers()}
	for _, offset := range source.Refs {
		layout.Refs = append(layout.Refs, int32(offset))
	}
	if vector := s.registerVector(t); vector != ir.Void {
		for offset := 0; offset < source.Size; offset += vector.Size() {
			layout.Pieces = append(layout.Pieces, ir.Piece{Offset: int32(offset), Width: uint8(vector.Size()), Type: vector})
		}
		return &Shape{Layout: layout, ByAddress: true, fieldwise: true}, nil
	}
	pieces, err := s.fieldPieces(t, source)
	if err != nil {
		return nil, err
	}
	shape := &Shape{Layout: layout, fieldwise: pieces != nil}
	if source.Size <= maxRegisterBytes && len(pieces) > ir.MaxResults || pieces == nil && source.Size <= ir.MaxResults*8 {
		pieces, shape.fieldwise = wordPieces(source), false
	}
	layout.Pieces = pieces
	shape.ByAddress = pieces == nil || len(pieces) > ir.MaxResults || !shape.fieldwise && source.Size > maxRegisterBytes ||
		slices.ContainsFunc(pieces, isVectorPiece)
	return shape, nil
}

// fieldPieces lists the scalar fields of a struct, or nil if they are many, overlap
// or leave out bytes that the struct's author asked for.
func (s *Shared) fieldPieces(t *types.Type, layout *types.Layout) ([]ir.Piece, error) {
	if layout.Size > maxPieces*8 || layout.Explicit && layout.HasPadding {
		return nil, nil
	}
	var pieces []ir.Piece
	end := 0
	for _, field := range t.Fields() {
		if field.IsStatic() {
			continue
		}
		shape, offset, err := s.fieldShape(field)
		if err != nil || shape.Layout != nil && !shape.fieldwise {
			return nil, err
		}
		for range max(layout.InlineLength, 1) {
			pieces = appendPieces(pieces, shape, int32(offset))
			offset += shape.Size()
		}
		end = max(end, offset)
	}
	hasFixedBuffer := layout.Size-end >= layout.Align || len(pieces) == 1 && end < layout.Size
	if len(pieces) > maxPieces || hasFixedBuffer {
		return nil, nil
	}
	slices.SortFunc(pieces, func(a, b ir.Piece) int { return int(a.Offset - b.Offset) })
	return pieces, nil
}

func appendPieces(pieces []ir.Piece, shape *Shape, offset int32) []ir.Piece {
	if shape.Layout == nil {
		return append(pieces, ir.Piece{Offset: offset, Width: shape.Width, Type: shape.Type})
	}
	for _, piece := range shape.Layout.Pieces {
		piece.Offset += offset
		pieces = append(pieces, piece)
	}
	return pieces
}

// wordPieces covers every byte of a struct with as few pieces as it can.
func wordPieces(layout *types.Layout) []ir.Piece {
	var pieces []ir.Piece
	for offset, width := 0, 8; offset < layout.Size; offset += width {
		for offset+width > layout.Size {
			width /= 2
		}
		piece := ir.Piece{Offset: int32(offset), Width: uint8(width), Type: ir.I32}
		switch {
		case slices.Contains(layout.Refs, uint32(offset)):
			piece.Type = ir.Ref
		case slices.Contains(layout.ByRefs, uint32(offset)):
			piece.Type = ir.Ptr
		case width == 8:
			piece.Type = ir.I64
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

// fieldShape returns the shape of an instance field and its offset in its owner's data.
func (s *Shared) fieldShape(field *types.Field) (*Shape, int, error) {
	class, err := field.Type()
	if err != nil {
		return nil, 0, err
	}
	offset, err := field.Offset()
	if err != nil {
		return nil, 0, err
	}
	shape, err := s.Shape(class)
	return shape, offset, err
}

// registerVector is vectorType, and also takes the structs of floats in fours, whose methods are written with Vector128.
func (s *Shared) registerVector(t *types.Type) ir.Type {
	if s.loader.HasVectors && t.Module == s.loader.CoreModule() && t.Namespace == "System.Numerics" &&
		(t.Name == "Vector4" || t.Name == "Quaternion" || t.Name == "Plane" || t.Name == "Matrix4x4") {
		return ir.V128
	}
	return s.vectorType(t)
}
