// Package tree is the one representation that every pass of the decompiler works on.
//
// A method starts as a graph of blocks whose statements are trees with the meaning of CIL. Passes
// fold the graph into statements, and typing then gives each node the meaning that it has in C#.
package tree

import (
	"fmt"

	"github.com/cil/cil/internal/types"
)

// Op is the kind of a node. Its comment lists the fields in use, and Args in order of evaluation.
type Op uint8

// The expressions, then the statements.
const (
	Const    Op = iota // Int: an integer, or the bits of a float64
	String             // Text, in little-endian UTF-16
	Null               //
	Default            //
	Literal            // Text, as C# spells it
	TypeOf             // Of
	SizeOf             // Of
	Handle             // ldtoken of Of, Method or Field
	Closure            // an object that the compiler made to hold captured variables
	Local              // Var
	Field              // Field; [receiver]
	Property           // Method, an accessor; [receiver], indexes
	Element            // array, indexes
	Deref              // address
	Addr               // place
	Length             // array

	Assign   // place, value
	Compound // Operator; place, value
	Postfix  // Operator; place
	Binary   // Operator; left, right
	Compare  // Operator; left, right
	Unary    // Operator; operand
	Not      // condition
	AndAlso  // left, right
	OrElse   // left, right
	Cond     // condition, then, else
	Choice   // a switch expression: value, Arms, of which the last is the default
	Arm      // result, constants
	Coalesce // value, alternative
	Access   // the ?. operator: value, an expression around one Hole
	Hole     // the object of an Access or an Init
	Convert  // a numeric conversion: operand
	Cast     // operand
	Box      // Of; operand
	As       // Of; operand
	Is       // Of, [Var]; operand

	Call        // Method, [Of, the constraint]; [receiver], arguments
	Indirect    // Of, the type of the pointer; arguments, pointer
	New         // Method; arguments
	NewArray    // lengths
	ArrayInit   // elements; for several dimensions, ArrayInits
	Collection  // elements
	Tuple       // elements
	Init        // object, then Assigns and Calls on a Hole
	StackAlloc  // Of; a count or an ArrayInit
	FuncPtr     // Method
	Delegate    // Method; [receiver]
	Lambda      // Func; body
	Await       // operand
	Interpolate // Strings and Formats
	Format      // Text, the format, and Int, the alignment; value
	Template    // Text, in which each % stands for an argument and # for Of

	Seq        // statements
	If         // condition, then, else
	Loop       // initialiser, condition, body, step
	Switch     // value, Cases
	Case       // body, constants
	Try        // body, Catches, [Finally]
	Catch      // Of, [Var]; filter, body
	Finally    // body
	Using      // [Var]; resource, body
	Lock       // object, body
	Foreach    // Var; collection, body
	Fixed      // Var; target, body
	Unsafe     // body
	Pin        // Var, the pointer, and Int, the pinned slot; target
	Unpin      // Int
	Fresh      // Of: the variables of this closure start their life here
	Declare    // Var; [value]
	LocalFunc  // Func; body
	Return     // [value]
	Throw      // [exception]
	EndFilter  // verdict
	Yield      // value
	YieldBreak //
	Break      //
	Continue   //
	Goto       // Label
	Label      // Label
)

// Operator refines an arithmetic node or a comparison.
type Operator uint8

// The operators.
const (
	Add Operator = iota
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Eq
	Ne
	Lt
	Ge
	Gt
	Le
	Neg
	Complement
	UnsignedShr
	IfNull
)

func (o Operator) String() string {
	return [...]string{"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", ">=", ">", "<=", "-", "~", ">>>", "??"}[o]
}

// Flags qualify a node.
type Flags uint16

// The flags.
const (
	Unsigned     Flags = 1 << iota // for floats, true if unordered
	Checked                        // throws on overflow
	Virtual                        // dispatched on the receiver
	TestLast                       // a do-while loop
	IsDefault                      // a Case that holds the default label
	With                           // an Init of a copy
	Async                          // await using, await foreach
	Declares                       // an out argument that declares its variable
	Inferred                       // a call whose generic arguments go unsaid
	Extension                      // a call written on its first argument
	Base                           // a member reached through base
	Overloaded                     // an operator that the user defined
	Bare                           // a Delegate that is written as just its method
	UsesPointers                   // a LocalFunc that is declared unsafe
	UTF8                           // a String whose Text is bytes
)

// A Node is an expression or a statement.
type Node struct {
	Op       Op
	Operator Operator
	Flags    Flags
	Type     *types.Type // nil for statements and for null
	Args     []*Node
	Var      *Var
	Method   *types.Method
	Field    *types.Field
	Of       *types.Type
	Func     *Function
	Label    *Block
	Int      int64
	Text     string
}

// Make returns a node that keeps args.
func Make(op Op, t *types.Type, args ...*Node) *Node { return &Node{Op: op, Type: t, Args: args} }

// Stmt returns a statement.
func Stmt(op Op, args ...*Node) *Node { return &Node{Op: op, Args: args} }

// Int returns a constant.
func Int(t *types.Type, value int64) *Node { return &Node{Op: Const, Type: t, Int: value} }

// Use returns a mention of v.
func Use(v *Var) *Node { return &Node{Op: Local, Type: v.Type, Var: v} }

// Store returns an assignment to v.
func Store(v *Var, value *Node) *Node { return Make(Assign, v.Type, Use(v), value) }

// Spell returns a Template.
func Spell(t *types.Type, text string, of *types.Type, args ...*Node) *Node {
	return &Node{Op: Template, Type: t, Text: text, Of: of, Args: args}
}

// AddrOf returns the address of a place.
func AddrOf(place *Node) *Node {
	if place.Op == Deref && place.Args[0].Kind() == types.ByRef && place.Args[0].Type.Elem == place.Type {
		return place.Args[0]
	}
	return Make(Addr, place.Type.ByRefTo(), place)
}

// At returns the place of type t that an address refers to.
func At(address *Node, t *types.Type) *Node {
	if address.Op == Addr && address.Args[0].Type == t {
		return address.Args[0]
	}
	return Make(Deref, t, address)
}

// Negate returns the opposite of a condition, which it may change.
func Negate(n *Node) *Node {
	switch n.Op {
	case Not:
		return n.Args[0]
	case Const:
		return Int(n.Type, 1-min(n.Int&0xFFFFFFFF, 1))
	case Compare:
		n.Operator ^= 1
		if n.Operator >= Lt && n.Args[0].Kind().IsFloat() {
			n.Flags ^= Unsigned
		}
		return n
	case AndAlso, OrElse:
		n.Op = AndAlso + OrElse - n.Op
		n.Args[0], n.Args[1] = Negate(n.Args[0]), Negate(n.Args[1])
		return n
	}
	return Make(Not, n.Type, n)
}

// Unsupported is what a pass panics with when C# cannot express a method.
type Unsupported string

// Fail abandons the method.
func Fail(format string, args ...any) { panic(Unsupported(fmt.Sprintf(format, args...))) }

// Must abandons the method if err is set.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(Unsupported(err.Error()))
	}
	return value
}
