package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// A scanner adds one method's code to the graph. One pass is enough, since the stack at an
// instruction follows from those before it (ECMA-335 III.1.7.5).
type scanner struct {
	*analysis
	appended    *node // see builtHere
	method      *edit.MethodDef
	context     context
	stack       []*node
	joins       map[*edit.Instruction][]*node
	locals      map[*edit.Local]*node
	constrained edit.Type
	addressed   *call // the last ldftn, whose method the constructor of a delegate takes
}

func (a *analysis) scan(m *edit.MethodDef, body *edit.Body) {
	s := scanner{analysis: a, method: m, joins: map[*edit.Instruction][]*node{}, locals: map[*edit.Local]*node{}}
	s.context = context{a.genericNodes(m.Owner.GenericParams), a.genericNodes(m.GenericParams)}
	for _, h := range body.Handlers {
		switch h.Kind {
		case metadata.ClauseCatch:
			s.joins[h.Start] = []*node{a.valuesOfType(h.Catches, s.context)}
		case metadata.ClauseFilter:
			s.joins[h.Start], s.joins[h.Filter] = []*node{a.objects}, []*node{a.objects}
		default:
		}
	}
	for _, in := range body.Instructions {
		if joined := s.joins[in]; joined != nil {
			s.branch(in)
			s.stack = append(s.stack[:0], joined...)
		}
		pop, push := in.StackEffect(m)
		for len(s.stack) < pop {
			s.stack = append([]*node{a.objects}, s.stack...)
		}
		rest := len(s.stack) - pop
		result := s.step(in, s.stack[rest:])
		s.stack = s.stack[:rest]
		for range push {
			s.stack = append(s.stack, result)
		}
		if in.Op != opcode.Leave {
			eachTarget(in, s.branch)
		}
		if !in.Op.Info().Flow.FallsThrough() {
			s.stack = s.stack[:0]
		}
	}
}

func eachTarget(in *edit.Instruction, visit func(*edit.Instruction)) {
	switch operand := in.Operand.(type) {
	case *edit.Instruction:
		visit(operand)
	case edit.Targets:
		for _, target := range operand {
			visit(target)
		}
	}
}

func (s *scanner) branch(target *edit.Instruction) {
	for i, value := range s.stack {
		if i == len(s.joins[target]) {
			join := variable()
			join.isJoin = true
			s.joins[target] = append(s.joins[target], join)
		}
		if s.store(s.joins[target][i], value); value != nil && value.takes != nil {
			s.joins[target][i].takes = value.takes
		}
	}
}

// step returns what an instruction pushes.
func (s *scanner) step(in *edit.Instruction, args []*node) *node {
	t, _ := in.Operand.(edit.Type)
	switch in.Op {
	case opcode.Ldstr:
		text, _ := in.Operand.(edit.String)
		return &node{literal: new(text.String())}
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
		return args[0]
	case opcode.LdelemRef:
		return s.element(args[0])
	case opcode.StindRef, opcode.StelemRef, opcode.Stelem, opcode.Stobj:
		if args[0] == nil || args[0].sink == args[0] {
			s.store(s.objects, args[len(args)-1])
		}
		s.store(args[0], args[len(args)-1])
	case opcode.Throw:
		s.store(s.objects, args[0])
	case opcode.Castclass, opcode.Isinst, opcode.UnboxAny, opcode.Unbox:
		target := s.valuesOfType(t, s.context)
		if in.Op != opcode.Isinst {
			s.connect(s.failures, nameOnly(s.analysis, target, args[0]))
		}
		if target != nil && (target.sink == target || target.opaque) {
			return args[0]
		}
		s.store(target, args[0])
		return target
	case opcode.Box, opcode.Ldobj, opcode.Ldelem, opcode.Ldelema, opcode.Mkrefany, opcode.Refanyval:
		return s.valuesOfType(t, s.context)
	case opcode.Newarr:
		return container(nil, s.valuesOfType(t, s.context))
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

// nameOnly returns a node for text that shows the types of values, but not the values.
func nameOnly(a *analysis, values ...*node) *node {
	return &node{react: func(_ demand, why string) {
		for _, value := range values {
			a.demand(value, byName, why)
		}
	}}
}

// element returns the node for what an array holds.
func (s *scanner) element(array *node) *node {
	if array != nil && array.isName && array.sink != nil && len(array.sources) == 1 {
		return array.sources[0]
	} else if array != nil && array.sink == array {
		return nameOf(array, s.objects)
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
		index := int(operand)
		if !s.method.Sig.CallConv.HasThis() {
			index++
		}
		if index == 0 && len(s.context.ofType) == 0 {
			return s.family(s.method.Owner), nil
		} else if index == 0 {
			return container(s.family(s.method.Owner), s.context.ofType...), nil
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
		return nameOf(s.only(operand, s.context))
	case edit.Method:
		if def := s.methodDef(operand); def != nil {
			s.demand(s.methodInfo(def), byName, why)
			return s.methodInfo(def)
		}
	case edit.Field:
		if def := s.fieldDef(operand); def != nil && def.Data == nil {
			s.keepType(def.Owner, why)
			return nameOf(s.exactly(def.Owner), s.reachField(def, why))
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
	c := call{scanner: s, op: in.Op, sig: sig, args: args, generics: s.contextIn(parent)}
	if spec, ok := method.(*edit.MethodSpec); ok {
		if c.generics.ofMethod = s.valuesOfEach(spec.Args, s.context); def != nil {
			s.bindMethod(def, c.generics.ofMethod)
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
		s.addressed = nil
	} else if spec, ok := parent.(*edit.TypeSpec); ok && c.this != nil && s.isVariant(spec) {
		s.store(container(nil, c.generics.ofType...), c.this)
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
		s.expose(def)
		s.connect(s.delegates, s.methodInfo(def))
		return nil
	}
	s.reach(def)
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

// isVariant reports whether an instance of t may have been made with other type arguments (ECMA-335 II.9.5).
func (a *analysis) isVariant(t *edit.TypeSpec) bool {
	def := a.typeDef(t.Sig.Named())
	return def != nil && slices.ContainsFunc(def.GenericParams, func(p *edit.GenericParam) bool {
		return p.Flags&metadata.GenericVarianceMask != 0
	})
}

// bindDelegate covers a method that takes more, or returns less, than its delegate does (ECMA-335 II.14.6.1).
func (s *scanner) bindDelegate(t edit.Type, generics context, target *call) {
	def := s.typeDef(t)
	if def == nil || def.Method("Invoke") == nil {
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
	if def.Flags&metadata.MethodVirtual != 0 {
		s.bind(s.slot(def).GenericParams, args)
	}
}
