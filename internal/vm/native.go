package vm

import (
	"math"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// Native is a method written in Go. If it sets no result, the result is zero.
type Native func(c *Call)

// Call is one call of a Native, valid until that returns.
//
// Its accessors count CIL arguments, from the receiver at 0. Given a struct,
// those for scalars read its first field.
type Call struct {
	*Thread
	Method *types.Method

	plan    *nativePlan
	args    []uint64
	results [ir.MaxResults]uint64
}

// nativePlan says where a native's arguments are among its words.
type nativePlan struct {
	*translate.Convention
	method *types.Method
	native Native
	places []argumentPlace
}

type argumentPlace struct {
	word      int32
	byAddress bool
}

func (rt *Runtime) newPlan(m *types.Method) *nativePlan {
	plan := &nativePlan{Convention: rt.convention(m), method: m, native: rt.binding(m).Native}
	if plan.native == nil {
		throw("System.NotSupportedException", "cil does not implement the native method '"+m.String()+"'.")
	}
	word := 0
	for _, shape := range plan.Args {
		plan.places = append(plan.places, argumentPlace{int32(word), shape.ByAddress})
		if shape.Layout == nil || shape.ByAddress {
			word++
		} else {
			word += len(shape.Layout.Pieces)
		}
	}
	rt.methodInfo(m).plan.Store(plan)
	return plan
}

func (t *Thread) callNative(methodID uint32, words []uint64) {
	plan := t.methodInfoByID(methodID).plan.Load()
	if plan == nil {
		plan = t.newPlan(t.Loader.MethodByID(methodID))
	}
	if t.depth == len(t.calls) {
		t.calls = append(t.calls, &Call{Thread: t})
	}
	c := t.calls[t.depth]
	t.depth++
	c.Method, c.plan, c.args, c.results = plan.method, plan, words, [ir.MaxResults]uint64{}
	if plan.Result.ByAddress {
		clear(c.resultMemory())
	}
	plan.native(c)
	t.offerSample("", plan.method)
	for i := range plan.Results {
		words[i] = c.results[i]
	}
}

// Uint64 returns an argument's bits.
func (c *Call) Uint64(i int) uint64 {
	place := c.plan.places[i]
	if place.byAddress {
		return *abi.At[uint64](uintptr(c.args[place.word]))
	}
	return c.args[place.word]
}

// Ref returns an object argument.
func (c *Call) Ref(i int) Ref { return Ref(c.Uint64(i)) }

// Ptr returns a pointer, byref or native int argument.
func (c *Call) Ptr(i int) uintptr { return uintptr(c.Uint64(i)) }

// Int returns an int32 argument.
func (c *Call) Int(i int) int { return int(int32(c.Uint64(i))) }

// Int32 returns an int32 argument.
func (c *Call) Int32(i int) int32 { return int32(c.Uint64(i)) }

// Uint32 returns a uint32 argument.
func (c *Call) Uint32(i int) uint32 { return uint32(c.Uint64(i)) }

// Int64 returns an int64 argument.
func (c *Call) Int64(i int) int64 { return int64(c.Uint64(i)) }

// Bool returns a bool argument, or a 32-bit one that stands for a bool.
func (c *Call) Bool(i int) bool { return uint32(c.Uint64(i)) != 0 }

// Float32 returns a float32 argument.
func (c *Call) Float32(i int) float32 { return math.Float32frombits(c.Uint32(i)) }

// Float64 returns a float64 argument.
func (c *Call) Float64(i int) float64 { return math.Float64frombits(c.Uint64(i)) }

// String returns a string argument; null gives "".
func (c *Call) String(i int) string { return GoString(c.Ref(i)) }

// This returns the first argument, and throws if it is null.
func (c *Call) This() Ref {
	this := c.Ref(0)
	if this == 0 {
		c.throwNullReference()
	}
	return this
}

// Struct returns the address of a copy of an argument.
func (c *Call) Struct(i int) uintptr {
	shape, words := c.plan.Args[i], c.args[c.plan.places[i].word:]
	switch {
	case shape.ByAddress:
		return uintptr(words[0])
	case shape.Layout == nil:
		address := c.Scratch(abi.WordSize)
		*abi.At[uint64](address) = words[0]
		return address
	}
	address := c.Scratch(int(shape.Layout.Size))
	storePieces(address, shape.Layout, words)
	return address
}

// Word returns the n-th eight bytes of a struct argument.
func (c *Call) Word(i, n int) uint64 {
	if shape := c.plan.Args[i]; shape.Layout != nil && !shape.ByAddress && n < len(shape.Layout.Pieces) {
		if piece := shape.Layout.Pieces[n]; piece.Width == abi.WordSize && int(piece.Offset) == n*abi.WordSize {
			return c.args[int(c.plan.places[i].word)+n]
		}
	}
	return *abi.At[uint64](c.Struct(i) + uintptr(n)*abi.WordSize)
}

// ReturnUint64 sets the result's bits.
func (c *Call) ReturnUint64(bits uint64) {
	if len(c.plan.Results) > 0 && c.plan.Results[0].Size() == 4 {
		bits = uint64(uint32(bits))
	}
	c.results[0] = bits
}

// ReturnRef returns an object.
func (c *Call) ReturnRef(r Ref) { c.results[0] = uint64(c.Pin(r)) }

// ReturnPtr returns a pointer, byref or native int.
func (c *Call) ReturnPtr(p uintptr) { c.results[0] = uint64(p) }

// ReturnInt returns an integer of any width.
func (c *Call) ReturnInt(n int) { c.ReturnUint64(uint64(n)) }

// ReturnInt64 returns an integer of any width.
func (c *Call) ReturnInt64(n int64) { c.ReturnUint64(uint64(n)) }

// ReturnBool returns 1 or 0.
func (c *Call) ReturnBool(b bool) {
	if c.results[0] = 0; b {
		c.results[0] = 1
	}
}

// ReturnFloat32 returns a float32.
func (c *Call) ReturnFloat32(x float32) { c.results[0] = uint64(math.Float32bits(x)) }

// ReturnFloat64 returns a float64.
func (c *Call) ReturnFloat64(x float64) { c.results[0] = math.Float64bits(x) }

// ReturnString returns a new string.
func (c *Call) ReturnString(s string) { c.ReturnRef(c.NewString(s)) }

// ReturnStruct returns the value at an address, whatever its type.
func (c *Call) ReturnStruct(address uintptr) {
	switch shape := c.plan.Result; {
	case shape.ByAddress:
		to := c.resultMemory()
		copy(to, abi.Slice[byte](address, len(to)))
	case shape.Layout != nil:
		for i, piece := range shape.Layout.Pieces {
			c.results[i] = abi.Load(address+uintptr(piece.Offset), piece.Width)
			c.Pin(Ref(c.results[i]))
		}
	case shape.Type != ir.Void:
		c.results[0] = abi.Load(address, shape.Width)
		c.Pin(Ref(c.results[0]))
	}
}

func (c *Call) resultMemory() []byte {
	return abi.Slice[byte](uintptr(c.args[len(c.plan.Params)-1]), int(c.plan.Result.Layout.Size))
}
