package obfuscate

import (
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// A scanner adds one method's code to the graph.
type scanner struct {
	*analysis
	method      *edit.MethodDef
	context     context
	locals      map[*edit.Local]*node
	constrained edit.Type
	addressed   *call // the last ldftn, whose method the constructor of a delegate takes
}

func (a *analysis) scan(m *edit.MethodDef) {
	s := &scanner{analysis: a, method: m, locals: map[*edit.Local]*node{}}
	s.context = context{a.genericNodes(m.Owner.GenericParams), a.genericNodes(m.GenericParams)}
	walk(m, a.bodies[m], interpreter[*node]{s.caught, s.step, s.meeting, s.merge})
}

func (s *scanner) caught(t edit.Type) *node {
	if t != nil && s.poolOf(t) == nil {
		return s.valuesOfType(t, s.context)
	}
	return s.anythingThrown()
}

func (a *analysis) anythingThrown() *node {
	n := variable()
	n.sources = []*node{a.objects, a.exceptions}
	return n
}

func (s *scanner) meeting() *node {
	n := variable()
	n.isJoin = true
	return n
}

func (s *scanner) merge(meeting, value *node) {
	if s.store(meeting, share(value)); value != nil && value.takes != nil {
		meeting.takes = value.takes
	}
}

func share(n *node) *node {
	if n != nil && n.literal != nil {
		n.isShared = true
	}
	return n
}

func (s *scanner) step(in *edit.Instruction, args []*node) *node {
	t, _ := in.Operand.(edit.Type)
	switch in.Op {
	case opcode.Ldstr:
		return &node{literal: in}
	case opcode.Ldarg, opcode.Ldloc, opcode.Ldfld, opcode.Ldsfld:
		n, _ := s.variable(in)
		return n
	case opcode.Ldarga, opcode.Ldloca, opcode.Ldflda, opcode.Ldsflda:
		n, sig := s.variable(in)
		if sig != nil {
			s.leak(n, sig)
		}
		return n
	case opcode.Starg, opcode.Stloc, opcode.Stfld, opcode.Stsfld:
		n, _ := s.variable(in)
		s.store(n, args[len(args)-1])
	case opcode.Ret:
		if len(args) > 0 {
			s.store(s.parameter(s.method, 0, s.context), args[0])
		}
	case opcode.Dup, opcode.LdindRef, opcode.Refanytype:
		return share(args[0])
	case opcode.LdelemRef:
		return s.element(args[0])
	case opcode.StindRef, opcode.StelemRef, opcode.Stelem, opcode.Stobj:
		if args[0] == nil || args[0].sink == args[0] {
			s.store(s.objects, args[len(args)-1])
		}
		s.store(args[0], args[len(args)-1])
	case opcode.Throw:
		if args[0] != nil && (args[0].def == nil || !s.isException(args[0].def)) {
			s.store(s.objects, args[0])
		}
	case opcode.Castclass, opcode.Isinst, opcode.UnboxAny, opcode.Unbox:
		s.entrustToHandler(sigOf(t))
		return s.cast(in.Op, s.valuesOfType(t, s.context), args[0])
	case opcode.Box, opcode.Ldobj, opcode.Ldelem, opcode.Ldelema, opcode.Mkrefany, opcode.Refanyval:
		return s.valuesOfType(t, s.context)
	case opcode.Newarr:
		return s.container(nil, s.valuesOfType(t, s.context))
	case opcode.Constrained:
		s.constrained = t
	case opcode.Ldtoken:
		return s.token(in.Operand)
	case opcode.Call, opcode.Callvirt, opcode.Newobj, opcode.Ldftn, opcode.Ldvirtftn, opcode.Jmp:
		return s.call(in, args)
	case opcode.Calli:
		for _, arg := range args {
			s.store(s.objects, arg)
		}
		if sig, ok := in.Operand.(*edit.MethodSig); ok {
			return s.valuesOf(sig.Return, s.context)
		}
	default:
	}
	return nil
}

func (s *scanner) cast(op opcode.Op, target, value *node) *node {
	if op != opcode.Isinst {
		s.connect(s.castFailures, target)
		s.connect(s.castFailures, value)
	}
	switch {
	case target == nil:
	case target.sink == target || target.opaque:
		return value
	case target.casts != nil:
		s.connect(target.casts, value)
	default:
		s.store(target, value)
	}
	return target
}

// element returns the node for what an array holds.
func (s *scanner) element(array *node) *node {
	if array != nil && array.showsTypes() && array.sink != nil && len(array.sources) == 1 {
		return array.sources[0]
	} else if array != nil && array.sink == array {
		return derived.of(array, s.objects)
	}
	return array
}

func (s *scanner) variable(in *edit.Instruction) (*node, *edit.Sig) {
	switch operand := in.Operand.(type) {
	case *edit.Local:
		if s.locals[operand] == nil {
			s.locals[operand] = place(s.analysis, s.locals, operand, operand.Type, s.context)
		}
		return s.locals[operand], operand.Type
	case edit.Arg:
		index := parameterIndex(s.method, operand)
		if index == 0 && len(s.context.ofType) == 0 {
			return s.family(s.method.Owner), nil
		} else if index == 0 {
			return s.container(s.family(s.method.Owner), s.context.ofType...), nil
		} else if index <= len(s.method.Sig.Params) {
			return s.parameter(s.method, index, s.context), s.method.Sig.Params[index-1]
		}
	case edit.Field:
		c := s.context
		if ref, ok := operand.(*edit.FieldRef); ok {
			c = s.contextIn(ref.Parent)
		}
		if def := s.fieldDef(operand); def != nil {
			return place(s.analysis, s.fields, def, def.Type, c), def.Type
		}
		return s.valuesOf(operand.FieldType(), c), nil
	}
	return nil, nil
}

// contextIn returns the type arguments of a member's parent.
func (s *scanner) contextIn(parent edit.Parent) context {
	if spec, ok := parent.(*edit.TypeSpec); ok {
		return context{ofType: s.instantiate(spec.Sig, s.context)}
	}
	return context{}
}

// token handles ldtoken. For a member, it is how expression trees name one.
func (s *scanner) token(operand edit.Operand) *node {
	why := "an expression tree or handle in " + s.method.String() + " shows it"
	switch operand := operand.(type) {
	case edit.Type:
		n := theType.of(s.only(operand, s.context))
		if s.ownType(operand) == nil {
			n.react = s.onSearch(edit.TypeName(sigOf(operand).Named()))
		}
		return n
	case edit.Method:
		if def := s.methodDef(operand); def != nil {
			s.demand(s.methodInfo(def), byName, why)
			return s.methodInfo(def)
		}
	case edit.Field:
		if def := s.fieldDef(operand); def != nil && def.Data == nil {
			s.keepType(def.Owner, why)
			return derived.of(s.exactly(def.Owner), s.reachField(def, why))
		}
	}
	return nil
}

func (s *scanner) call(in *edit.Instruction, args []*node) *node {
	method, ok := in.Operand.(edit.Method)
	if !ok {
		return nil
	}
	parent, _ := edit.MethodName(method)
	sig, def := method.Signature(), s.methodDef(method)
	c := call{scanner: s, op: in.Op, def: def, sig: sig, args: args, generics: s.contextIn(parent)}
	if spec, ok := method.(*edit.MethodSpec); ok {
		if c.generics.ofMethod = s.valuesOfEach(spec.Args, s.context); def != nil {
			s.bindMethod(def, c.generics.ofMethod)
		} else if _, name := edit.MethodName(method); oneOf(name, "Cast OfType As") && len(spec.Args) > 0 {
			s.entrustToHandler(spec.Args[len(spec.Args)-1])
		}
	}
	if len(args) > len(sig.Params)+len(sig.VarArgs) {
		c.this, c.args = args[0], args[1:]
	}
	if s.constrained != nil {
		if n := s.valuesOfType(s.constrained, s.context); n == nil || n.sink != n {
			c.this = n
		}
		s.constrained = nil
	}
	if t, isType := parent.(edit.Type); isType && in.Op == opcode.Newobj {
		if c.this = s.only(t, s.context); c.this == nil {
			c.this = s.valuesOfType(t, s.context)
		}
	}
	isAddress := in.Op == opcode.Ldftn || in.Op == opcode.Ldvirtftn || in.Op == opcode.Jmp
	if isAddress {
		s.addressed = &c
	} else if t, isType := parent.(edit.Type); isType && in.Op == opcode.Newobj && s.addressed != nil {
		s.bindDelegate(t, c.generics, s.addressed)
		target := s.addressed
		if s.addressed = nil; len(c.args) == 2 && s.isDelegate(t, sig) {
			s.showTarget(t, target.def)
			if target.callee != nil || !target.sig.CallConv.HasThis() {
				s.store(s.objects, c.args[0]) // the method gets it as an object
			}
			return c.this
		}
	} else if spec, ok := parent.(*edit.TypeSpec); ok && c.this != nil && s.isVariant(spec) {
		s.store(s.container(nil, c.generics.ofType...), c.this)
	}
	switch {
	case def == nil && isAddress: // a delegate may pass it anything
		c.args = s.valuesOfEach(sig.Params, c.generics)
		if t, isType := parent.(edit.Type); isType && c.this == nil && sig.CallConv.HasThis() {
			c.this = s.valuesOfType(t, s.context)
		}
		s.store(s.valuesOf(sig.Return, c.generics), c.external(method))
		return nil
	case def == nil:
		return c.external(method)
	case isAddress:
		if s.expose(def); isToString(def) {
			s.demand(s.family(def.Owner), asText, s.method.String()+" calls "+def.String())
		}
		s.connect(s.delegates, s.methodInfo(def))
		if in.Op == opcode.Ldvirtftn {
			s.connect(s.delegates, s.overridesInfo(def))
		}
		return nil
	}
	if s.reach(def); in.Op == opcode.Callvirt && isToString(def) {
		s.demand(s.family(def.Owner), asText, s.method.String()+" calls "+def.String())
	}
	for i, arg := range c.args {
		if i < len(def.Sig.Params) {
			s.store(s.parameter(def, i+1, c.generics), arg)
		} else {
			s.store(s.objects, arg)
		}
	}
	if in.Op == opcode.Newobj {
		return c.this
	}
	return s.parameter(def, 0, c.generics)
}

// isDelegate reports whether a constructor of t is that of a delegate (ECMA-335 II.14.6).
func (p *program) isDelegate(t edit.Type, constructor *edit.MethodSig) bool {
	def := p.typeDef(t)
	if def == nil || len(constructor.Params) != 2 || constructor.Params[0].Kind != metadata.ElemObject || constructor.Params[1].Kind != metadata.ElemI {
		return false
	}
	return isUnknown(def) || p.derivesFrom(def, "System", "MulticastDelegate")
}

// bindDelegate covers a method that takes more, or returns less, than its delegate does (ECMA-335 II.14.6.1).
func (s *scanner) bindDelegate(t edit.Type, generics context, target *call) {
	def := s.typeDef(t)
	if def == nil || def.Method("Invoke") == nil { // any type argument may stand for any parameter, or the result
		for _, argument := range generics.ofType {
			s.store(argument, s.valuesOf(target.sig.Return, target.generics))
			for _, param := range target.sig.Params {
				s.store(s.valuesOf(param, target.generics), argument)
			}
		}
		return
	}
	invoke, taken := def.Method("Invoke").Sig, target.sig.Params
	s.store(s.valuesOf(invoke.Return, generics), s.valuesOf(target.sig.Return, target.generics))
	// From the end, since a static method may have its first argument bound.
	for i := 1; i <= min(len(invoke.Params), len(taken)); i++ {
		s.store(s.valuesOf(taken[len(taken)-i], target.generics), s.valuesOf(invoke.Params[len(invoke.Params)-i], generics))
	}
}

// bindMethod lets type arguments flow to a generic method and to whatever overrides it.
func (s *scanner) bindMethod(def *edit.MethodDef, args []*node) {
	s.bind(def.GenericParams, args)
	if isVirtual(def) {
		s.bind(s.slot(def).GenericParams, args)
	}
}
