package obfuscate

import (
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

	measured *textUse // the text whose length the last instruction took
}

func (s *textScanner) caught(edit.Type) spot     { return s.traces }
func (s *textScanner) meeting() spot             { return s.newSpot(true) }
func (s *textScanner) merge(meeting, value spot) { s.assign(meeting, value) }

func (s *textScanner) step(in *edit.Instruction, args []spot) spot {
	if s.measured != nil && in.Op != opcode.ConvI4 {
		s.settleLength(in)
	}
	switch in.Op {
	case opcode.Ldlen:
		if s.isCharacters[args[0]] {
			s.measured = &textUse{text: args[0], method: s.method}
		}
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
			return s.convert(s.takenBack(in.Op, args[0], sigOf(t)), sigOf(t))
		}
	case opcode.StindRef, opcode.StelemRef, opcode.Stelem, opcode.Stobj:
		s.store(args[0], args[len(args)-1])
	case opcode.LdelemI1, opcode.LdelemU1, opcode.LdelemI2, opcode.LdelemU2, opcode.LdindI1, opcode.LdindU1, opcode.LdindI2, opcode.LdindU2,
		opcode.ConvI, opcode.ConvU:
		s.use(nil, args[0])
	case opcode.Ldstr:
		return s.literal(in)
	case opcode.Newarr:
		if t, ok := in.Operand.(edit.Type); ok {
			_, name := edit.TypeName(t)
			array := s.newSpot(true)
			s.isCharacters[array] = oneOf(name, "Char Byte") || isCharacter(sigOf(t))
			return array
		}
	case opcode.Localloc:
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

func (s *textScanner) use(by *callee, texts ...spot) {
	for _, text := range texts {
		if text != 0 {
			s.uses = append(s.uses, textUse{text, s.method, by})
		}
	}
}

// settleLength counts the length of a text as a use, unless the next instruction drops it or says with it how much to write.
func (s *textScanner) settleLength(next *edit.Instruction) {
	m, isCall := next.Operand.(*edit.MethodRef)
	if next.Op != opcode.Pop && (!isCall || !s.callee(m).is("Stream FileStream TextWriter", "Write WriteAsync")) {
		s.uses = append(s.uses, *s.measured)
	}
	s.measured = nil
}

// literal gives equal literals one spot, by which they can name the same file.
func (s *textScanner) literal(in *edit.Instruction) spot {
	text, _ := in.Operand.(edit.String)
	return spotOf(s.textGraph, s.literals, text.String(), edit.Simple(metadata.ElemString))
}

// takenBack ends the time of a value as a log argument, if it is cast to text.
func (s *textScanner) takenBack(op opcode.Op, value spot, sig *edit.Sig) spot {
	_, name := edit.TypeName(sig.Named())
	if op == opcode.Ldobj || op == opcode.Ldelem || sig.Kind != metadata.ElemString && !oneOf(name, "String StringBuilder") {
		return value
	}
	return s.through(takesBack, value)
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
		if def := s.fieldDef(operand); def != nil {
			return spotOf(s.textGraph, s.fieldSpots, def, def.Type), def.Type
		} else if ref, ok := operand.(*edit.FieldRef); ok && in.Op == opcode.Ldfld {
			return s.convert(args[0], substitute(ref.Type, typeArguments(ref.Parent), nil)), nil
		} else if in.Op == opcode.Ldflda || in.Op == opcode.Stfld {
			return args[0], nil
		}
	}
	return 0, nil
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
