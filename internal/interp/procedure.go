package interp

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

// procedure is compiled code.
type procedure struct {
	shape
	instructions []instruction
	places       []place  // one for each instruction
	template     []uint64 // the constants, then zeros for the references
	symbolWords  []int32  // where in template each of the object's symbols goes, or -1
	handlers     []handler
	signatures   []cSignature

	code   *engine.Code
	number uint32
}

// shape is the layout of a frame, in bytes.
type shape struct {
	templateStart int32
	scannedEnd    int32
	size          int32
}

type place struct {
	pos    ir.Pos
	clause int32
}

type handler struct{ filter, body int32 }

// header starts every frame.
type header struct {
	caller    uintptr
	procedure uint32
	pc        int32   // the instruction in progress, whenever another frame or the runtime may look
	start     cursor  // the procedure's first instruction
	top       uintptr // where the next frame goes
}

const (
	headerSize = int32(unsafe.Sizeof(header{}))
	wordSize   = 8
	frameAlign = 16
)

// encode makes the body of an engine.Object. It is read on the machine that wrote it.
func (p *procedure) encode() []byte {
	body := appendSlice(nil, []shape{p.shape})
	body = appendSlice(appendSlice(body, p.instructions), p.places)
	body = appendSlice(appendSlice(body, p.template), p.symbolWords)
	return appendSlice(appendSlice(body, p.handlers), p.signatures)
}

func decode(body []byte) *procedure {
	r := bytes.NewBuffer(body)
	p := &procedure{shape: readSlice[shape](r)[0]}
	p.instructions, p.places = readSlice[instruction](r), readSlice[place](r)
	p.template, p.symbolWords = readSlice[uint64](r), readSlice[int32](r)
	p.handlers, p.signatures = readSlice[handler](r), readSlice[cSignature](r)
	return p
}

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

func appendSlice[T any](body []byte, s []T) []byte {
	return append(binary.LittleEndian.AppendUint32(body, uint32(len(s))), bytesOf(s)...)
}

func readSlice[T any](r *bytes.Buffer) []T {
	s := make([]T, binary.LittleEndian.Uint32(r.Next(4)))
	copy(bytesOf(s), r.Next(len(bytesOf(s))))
	return s
}
