package obfuscate

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// A textScanner adds one method's code to a textGraph.
type textScanner struct {
	*textGraph
	method *edit.MethodDef
	locals map[*edit.Local]spot

	// What the method that the last ldftn named gets as its instance and as parameters of type object, and what it returns.
	receiver, untyped, returned spot
}

func (s *textScanner) caught(edit.Type) spot     { return s.traces }
func (s *textScanner) meeting() spot             { return s.newSpot(true) }
func (s *textScanner) merge(meeting, value spot) { s.assign(meeting, value) }

func (s *textScanner) step(in *edit.Instruction, args []spot) spot {
	switch in.Op {
	case opcode.Ldarg, opcode.Ldloc, opcode.Ldfld, opcode.Ldsfld:
		variable, _ := s.variable(in, args)
		return variable
	case opcode.Ldarga, opcode.Ldloca, opcode.Ldflda, opcode.Ldsflda:
		variable, sig := s.variable(in, args)
		if sig == nil || s.kindOf(sig) != plainText {
			return variable
		}
		address := s.newSpot(true)
		s.copyText(address, variable)
		s.addEdge(address.written(), variable.written())
		return address
	case opcode.Starg, opcode.Stloc, opcode.Stfld, opcode.Stsfld:
		if variable, sig := s.variable(in, args); sig != nil {
			s.put(variable, sig, args[len(args)-1])
		} else {
			s.store(variable, args[len(args)-1])
		}
	case opcode.Ret:
		s.put(s.parameterSpot(s.method, 0, false), s.method.Sig.Return, at(args, 0))
	case opcode.Dup, opcode.LdindRef, opcode.LdelemRef, opcode.Ldelema, opcode.Mkrefany, opcode.Refanyval, opcode.Unbox:
		return args[0]
	case opcode.Box:
		if spec, ok := in.Operand.(*edit.TypeSpec); ok {
			return s.shown(args[0], spec.Sig)
		}
		return args[0]
	case opcode.Castclass, opcode.Isinst, opcode.UnboxAny, opcode.Ldobj, opcode.Ldelem:
		if t, ok := in.Operand.(edit.Type); ok {
			if kind := sigOf(t).Kind; in.Op == opcode.UnboxAny && (kind == metadata.ElemVar || kind == metadata.ElemMVar) {
				s.copyText(s.madeGeneric(s.method.Owner), args[0])
			}
			return s.convert(args[0], sigOf(t))
		}
	case opcode.StindRef, opcode.StelemRef, opcode.Stelem, opcode.Stobj:
		s.store(args[0], args[len(args)-1])
	case opcode.Newarr, opcode.Localloc:
		return s.newSpot(true)
	case opcode.Call, opcode.Callvirt, opcode.Newobj:
		if m, ok := in.Operand.(edit.Method); ok {
			return s.call(in.Op, m, args)
		}
	case opcode.Ldftn, opcode.Ldvirtftn:
		if m, ok := in.Operand.(edit.Method); ok {
			return s.address(m)
		}
	case opcode.Calli:
		for _, arg := range args[:max(len(args)-1, 0)] {
			s.store(args[len(args)-1], arg)
		}
		return at(args, max(len(args)-1, 0))
	default:
	}
	return 0
}

func sigOf(t edit.Type) *edit.Sig {
	if spec, ok := t.(*edit.TypeSpec); ok {
		return spec.Sig
	}
	return edit.Class(t)
}

// convert returns a value as one of a type.
func (s *textScanner) convert(value spot, sig *edit.Sig) spot {
	converted := s.spotFor(sig)
	if s.put(converted, sig, value); value != 0 && !s.isHolder[value] && s.kindOf(sig) == textHolder {
		s.alias(converted, s.boxed)
	}
	return converted
}

// shown returns the text of a value such as a pair, which includes that of its elements.
func (s *textScanner) shown(value spot, sig *edit.Sig) spot {
	if sig.Kind != metadata.ElemGenericInst {
		return value
	}
	text := s.newSpot(false)
	s.copyText(text, value)
	s.copyElements(text, sig)
	return text
}

// store puts a value inside a holder.
func (s *textScanner) store(holder, value spot) {
	if s.isHolder[holder] {
		s.write(holder, value)
		s.contain(holder, value)
	}
}

// variable returns what an instruction loads or stores. The type is nil for what is only part of another value.
func (s *textScanner) variable(in *edit.Instruction, args []spot) (spot, *edit.Sig) {
	switch operand := in.Operand.(type) {
	case *edit.Local:
		return spotOf(s.textGraph, s.locals, operand, operand.Type), operand.Type
	case edit.Arg:
		if index := parameterIndex(s.method, operand); index == 0 && s.isException(s.method.Owner) {
			return s.traces, nil
		} else if index == 0 {
			return s.class(s.method.Owner), nil
		} else if index <= len(s.method.Sig.Params) {
			return s.parameterSpot(s.method, index, false), typeAt(s.method, index)
		}
	case edit.Field:
		if def := s.fieldDef(operand); def != nil && s.messageArguments[def] {
			return 0, nil
		} else if def != nil {
			return spotOf(s.textGraph, s.fieldSpots, def, def.Type), def.Type
		} else if ref, ok := operand.(*edit.FieldRef); ok && in.Op == opcode.Ldfld {
			return s.convert(args[0], substitute(ref.Type, typeArguments(ref.Parent), nil)), nil
		} else if in.Op == opcode.Ldflda || in.Op == opcode.Stfld {
			return args[0], nil
		}
	}
	return 0, nil
}

func typeArguments(instance edit.Parent) []*edit.Sig {
	if spec, ok := instance.(*edit.TypeSpec); ok {
		return spec.Sig.Args
	}
	return nil
}

// substitute puts type arguments in the place of generic parameters.
func substitute(s *edit.Sig, ofType, ofMethod []*edit.Sig) *edit.Sig {
	switch {
	case s.Kind == metadata.ElemVar:
		return cmp.Or(at(ofType, int(s.Number)), s)
	case s.Kind == metadata.ElemMVar:
		return cmp.Or(at(ofMethod, int(s.Number)), s)
	case !mentions(s, metadata.ElemVar, -1) && !mentions(s, metadata.ElemMVar, -1):
		return s
	}
	result := *s
	result.Elem, result.Args = substitute(s.Elem, ofType, ofMethod), make([]*edit.Sig, len(s.Args))
	for i, arg := range s.Args {
		result.Args[i] = substitute(arg, ofType, ofMethod)
	}
	return &result
}

// address returns the spot of a delegate, which gives its method what it holds, and holds the result.
func (s *textScanner) address(m edit.Method) spot {
	delegate, sig := s.newSpot(true), m.Signature()
	s.receiver, s.untyped = delegate, s.newSpot(false)
	s.copyText(s.untyped, delegate)
	var args []spot
	if sig.CallConv.HasThis() {
		s.receiver = s.newSpot(true)
		args = append(args, s.receiver)
	}
	for _, param := range sig.Params {
		if param.Kind == metadata.ElemObject || param.Kind == metadata.ElemMVar {
			args = append(args, s.untyped)
		} else {
			args = append(args, delegate)
		}
	}
	if s.returned = s.call(opcode.Callvirt, m, args); !s.isTyped(sig.Return) {
		s.copyText(delegate, s.returned)
	}
	return delegate
}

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
