package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// A textCall is a call as a textScanner sees it.
type textCall struct {
	*textScanner
	ofType, ofMethod []*edit.Sig
	sig              *edit.MethodSig
	resultType       *edit.Sig
	isNew            bool
	this             spot
	args             []spot
}

func (s *textScanner) call(op opcode.Op, m edit.Method, args []spot) spot {
	parent, _ := edit.MethodName(m)
	c := textCall{textScanner: s, ofType: typeArguments(parent), sig: m.Signature(), args: args}
	if len(args) > len(c.sig.Params)+len(c.sig.VarArgs) {
		c.this, c.args = args[0], args[1:]
	}
	if spec, ok := m.(*edit.MethodSpec); ok {
		c.ofMethod = spec.Args
	}
	c.resultType = c.actual(c.sig.Return)
	if t, ok := parent.(edit.Type); ok && op == opcode.Newobj {
		if s.isDelegate(t, c.sig) {
			s.assign(s.receiver, args[0])
			s.copyElements(s.untyped, sigOf(t))
			if arguments := typeArguments(t); len(arguments) == 0 || arguments[len(arguments)-1].Kind == metadata.ElemObject {
				s.copyText(args[1], s.returned)
			}
			return args[1]
		}
		c.isNew, c.resultType = true, sigOf(t)
	}
	if def := s.methodDef(m); def != nil && (s.bodies[def] != nil || def.Flags&metadata.MethodAbstract != 0) {
		return c.own(def, isVirtual(def) && (op == opcode.Callvirt || !c.sig.CallConv.HasThis()))
	}
	if t, ok := parent.(edit.Type); ok && c.this != 0 && s.kindOfType(t) == traceSource {
		c.this = s.traces // it may have come through a join
	}
	return c.external(s.callee(m))
}

func (c *textCall) actual(s *edit.Sig) *edit.Sig { return substitute(s, c.ofType, c.ofMethod) }

func (c *textCall) own(def *edit.MethodDef, virtual bool) spot {
	if c.isNew {
		c.this = c.spotFor(c.resultType)
	}
	// What generic code hands back is taken from this call alone, or all of its callers would share their text.
	ofType := c.this != 0 && mentions(def.Sig.Return, metadata.ElemVar, -1)
	var returned []spot
	for i, param := range def.Sig.Params {
		arg := at(c.args, i)
		if arg == 0 {
			continue
		}
		c.put(c.parameterSpot(def, i+1, virtual), param, arg)
		if c.isTyped(c.actual(param)) {
			continue
		} else if mentions(param, metadata.ElemVar, -1) {
			c.store(c.this, arg)
		} else if mentions(param, metadata.ElemMVar, -1) && mentions(def.Sig.Return, metadata.ElemMVar, -1) {
			returned = append(returned, arg)
		}
	}
	if c.isNew {
		return c.this
	} else if ofType {
		returned = append(returned, c.this)
	}
	if c.isTyped(c.resultType) {
		return c.spotFor(c.resultType)
	} else if len(returned) == 0 {
		return c.parameterSpot(def, 0, virtual)
	}
	result := c.spotFor(c.resultType)
	c.copyText(result, c.madeGeneric(def.Owner))
	if c.hasOwnText(def.Sig.Return) {
		c.assign(result, c.parameterSpot(def, 0, virtual))
	}
	for _, source := range returned {
		c.assign(result, source)
	}
	return result
}

// hasOwnText reports whether a generic type has text besides that of its type arguments.
func (g *textGraph) hasOwnText(s *edit.Sig) bool {
	if s.Kind == metadata.ElemGenericInst {
		return slices.ContainsFunc(s.Args, g.hasOwnText)
	} else if s.Elem != nil {
		return g.hasOwnText(s.Elem)
	}
	return s.Kind != metadata.ElemVar && s.Kind != metadata.ElemMVar && !g.isTyped(s)
}

// madeGeneric returns the spot for what the methods of a type cast to a generic parameter.
func (g *textGraph) madeGeneric(t *edit.TypeDef) spot {
	return spotOf(g, g.casts, t, edit.Simple(metadata.ElemObject))
}
