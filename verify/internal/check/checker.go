package check

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// Checker verifies types and methods one at a time, reusing its memory.
//
// A body is checked by abstract interpretation (III.1.8.1.1): each block is run
// on the types that reach it, and again whenever a join widens those. Only the
// problems of a block's last run are kept.
type Checker struct {
	facts    *Facts
	graph    flow.Graph
	declared []declaration
	seed     maphash.Seed
	inquiry  inquiry // if set, this is taken to be read-only

	method     *types.Method
	module     *types.Module
	context    types.Context
	own        *methodFacts
	maxStack   int
	initLocals bool
	args       []variable
	locals     []variable
	// thisChanges is set if the method stores to argument 0 or takes its address.
	thisChanges bool
	rooms       map[uint32]extent // after the allocated address that an instruction gives

	frame
	paths

	block    int32
	index    int32 // of in, in graph.Instrs
	in       *flow.Instr
	depth    int // of the stack before in
	problems []Problem
	stacks   map[int]Stacks // by offset; nil unless they are wanted
}

// A frame is the state at one point of a method.
type frame struct {
	stack     []value
	vars      []value // the variables that hold references
	thisReady bool    // false in a class's constructor until another has been called
}

type variable struct {
	typ     *types.Type
	loaded  value // what loading it gives, if it is not tracked
	tracked int   // its index in frame.vars, or untracked
}

const untracked = -1

// abandon is the panic that ends a block after which nothing can be known.
type abandon struct{}

// NewChecker returns a checker for one goroutine.
func NewChecker(facts *Facts) *Checker { return &Checker{facts: facts, seed: maphash.MakeSeed()} }

// Method returns the problems in a method's body, in order of offset.
func (c *Checker) Method(m *types.Method) []Problem {
	c.method, c.module, c.context = m, m.Module, m.Context()
	c.problems, c.in, c.block = nil, nil, noBlock
	body, ok, err := m.ReadBody()
	if err != nil {
		return []Problem{loadProblem(m.Token, "BadMetadata", err)}
	}
	if !ok {
		return nil
	}
	if err := c.graph.Build(body.Code, body.Clauses); err != nil {
		broken, _ := errors.AsType[*flow.Error](err)
		c.addFlowError(broken)
		return c.problems
	}
	if err := c.declareVariables(&body); err != nil {
		return []Problem{loadProblem(m.Token, "TokenResolve", err)}
	}
	if !body.InitLocals && len(c.locals) > 0 {
		c.report(Unverifiable, "InitLocals", "the local variables are not zeroed: declare them with .locals init")
	}
	c.maxStack, c.initLocals = body.MaxStack, body.InitLocals
	c.explore()
	c.checkStructure()
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return cmp.Compare(a.Offset, b.Offset) })
	return slices.CompactFunc(c.problems, func(a, b Problem) bool { return a.Offset == b.Offset && a.Code == b.Code })
}

func (c *Checker) declareVariables(body *metadata.Body) (err error) {
	if c.own, err = c.facts.of(c.method); err != nil {
		return err
	}
	locals, err := c.module.Locals(body.Locals, c.context)
	if err != nil {
		return err
	}
	c.args, c.locals, c.vars, c.stack = c.args[:0], c.locals[:0], c.vars[:0], c.stack[:0]
	owner := c.method.Owner
	c.thisReady = !c.method.IsConstructor() || owner.IsValueType() || owner.Base() == nil
	if this := c.method.ThisType(); this != nil {
		rule := c.own.contract.this
		rule.readOnly = rule.readOnly || c.inquiry != nil
		c.args = append(c.args, c.declare(this, argument(this, rule)))
		c.thisChanges = changesThis(c.graph.Instrs)
	}
	for i, t := range c.own.sig.Params {
		c.args = append(c.args, c.declare(t, argument(t, c.own.contract.param(i))))
	}
	written := metadata.NewSigReader(c.module.File().StandAloneSig(body.Locals.Row()).Signature)
	written.Byte()
	written.Count()
	for i, local := range locals {
		for _, p := range appendMisnamed(nil, c.method.Token, &written, local.Type) {
			c.add(p)
		}
		if local.Type.Kind == types.Void {
			return fmt.Errorf("local %d has the type void", i)
		}
		c.satisfied(local.Type.CheckConstraints(), "UnsatisfiedConstraint")
		c.locals = append(c.locals, c.declare(local.Type, valueOf(local.Type)))
	}
	return nil
}

func changesThis(instrs []flow.Instr) bool {
	for i := range instrs {
		if in := &instrs[i]; (in.Op == opcode.Starg || in.Op == opcode.Ldarga) && in.Operand == 0 {
			return true
		}
	}
	return false
}

func (c *Checker) declare(t *types.Type, initial value) variable {
	if !holdsReferences(t) {
		return variable{t, valueOf(t), untracked}
	}
	c.vars = append(c.vars, initial)
	return variable{typ: t, tracked: len(c.vars) - 1}
}

// runBlock interprets one block and passes its final state on.
func (c *Checker) runBlock(b int32) {
	defer func() {
		if r := recover(); r != nil && r != (abandon{}) {
			panic(r)
		}
	}()
	block := &c.graph.Blocks[b]
	c.in, c.depth = &c.graph.Instrs[block.First], len(c.stack)
	c.enterRegions(b)
	for c.index = block.First; c.index < block.Limit; c.index++ {
		c.in, c.depth = &c.graph.Instrs[c.index], len(c.stack)
		if c.in.Prefixes != 0 {
			c.checkPrefixes()
		}
		if c.stacks == nil {
			c.step()
		} else {
			c.stepAndRecord()
		}
	}
	c.depth = len(c.stack)
	c.leaveBlock(b)
}

// previous returns the instruction n before the current one, if both are in one block.
func (c *Checker) previous(n int32) flow.Instr {
	if c.index-n < c.graph.Blocks[c.block].First {
		return flow.Instr{Op: opcode.Nop}
	}
	return c.graph.Instrs[c.index-n]
}

// following returns the instruction n after the current one.
func (c *Checker) following(n int32) flow.Instr {
	if int(c.index+n) >= len(c.graph.Instrs) {
		return flow.Instr{Op: opcode.Nop}
	}
	return c.graph.Instrs[c.index+n]
}

func (c *Checker) push(v value) {
	if len(c.stack) == c.maxStack {
		c.overflow()
	}
	c.stack = append(c.stack, v)
}

func (c *Checker) overflow() {
	c.report(Invalid, "StackOverflow", "%v makes the stack deeper than .maxstack %d", c.in.Op, c.maxStack)
}

func (c *Checker) underflow(rest int) {
	c.fatal("StackUnderflow", "%v needs %s on the stack, which holds %d", c.in.Op, flow.Values(c.depth-rest), c.depth)
}

func (c *Checker) pushKind(kind flow.StackKind) { c.push(value{kind: kind}) }

// take pops n values and returns them, bottom first. They last until the next push.
func (c *Checker) take(n int) []value {
	rest := len(c.stack) - n
	if rest < 0 {
		c.underflow(rest)
	}
	taken := c.stack[rest:]
	c.stack = c.stack[:rest]
	return taken
}

func (c *Checker) pop() value { return c.ready(c.take(1)[0]) }

// ready reports a use of this before the base class's constructor has run (III.1.8.1.4).
func (c *Checker) ready(v value) value {
	if v.flags&unready != 0 {
		c.useThis()
	}
	return v
}

func (c *Checker) useThis() {
	if !c.thisReady {
		c.report(Unverifiable, "UninitStack", "%v uses this before a constructor of %v or of its base class has been called", c.in.Op, c.method.Owner)
	}
}

func (c *Checker) add(p Problem) {
	p.block = c.block
	if c.in != nil {
		p.Offset, p.Stack, p.visit = int(c.in.Offset), describe(c.stack[:c.depth]), c.entries[c.block].visits
	}
	c.problems = append(c.problems, p)
}

func (c *Checker) report(level Level, code, format string, args ...any) {
	c.add(problemWith(c.method.Token, level, code, format, args...))
}

func (c *Checker) fatal(code, format string, args ...any) {
	c.report(Invalid, code, format, args...)
	panic(abandon{})
}

// mismatch reports that the instruction found a value where, in some role, it needs something else.
func (c *Checker) mismatch(level Level, code string, found value, expected, role string) {
	if found.isUnknown() {
		return
	}
	if role != "" {
		role = " for " + role
	}
	p := problemWith(c.method.Token, level, code, "%v needs %s%s, and the stack holds %v", c.in.Op, expected, role, found)
	p.Found, p.Expected = found.String(), expected
	c.add(p)
}

func (c *Checker) addFlowError(err *flow.Error) {
	p := problemWith(c.method.Token, Invalid, err.Code, "%s", err.Message)
	p.Offset, p.block = int(err.Offset), noBlock
	c.problems = append(c.problems, p)
}

// A role names the place that a value goes to. It is formatted only for a message.
type role struct {
	what  string
	index int
	of    types.Member
}

func (r role) String() string {
	name := r.what
	if r.index > 0 {
		name = fmt.Sprintf("%s %d", r.what, r.index-1)
	}
	if r.of != nil && r.index > 0 {
		name += " of"
	}
	if r.of != nil {
		name += " " + r.of.String()
	}
	return name
}

// assign checks that v may be stored in a location of type t.
func (c *Checker) assign(v value, t *types.Type, to role) {
	if v.typ == t && v.kind == flow.ObjRef && t.IsReference() {
		return
	}
	level := misfit(v, t)
	if level == fine {
		return
	}
	if v.kind == flow.ObjRef && v.typ != nil {
		c.resolved(v.typ.LoadInterfaces())
	}
	if level == Unverifiable && (t.Kind == types.Pointer || t.Kind == types.FnPtr && v.typ == nil) {
		c.report(level, "UnmanagedPointer", "%v is an unmanaged pointer, %v", to, t)
		return
	}
	c.mismatch(level, "StackUnexpected", v, t.String(), to.String())
}

// writable reports a write, or the chance of one, through a pointer that does not allow it.
func (c *Checker) writable(pointer value, forbidden valueFlags) {
	switch flags := pointer.flags & forbidden; {
	case flags&initOnly != 0:
		c.report(Unverifiable, "InitOnly", "%v may change an initonly field outside its type's constructor", c.in.Op)
	case flags != 0:
		c.report(Unverifiable, "ReadOnlyIllegalWrite", "%v may write through a read-only pointer, %v", c.in.Op, pointer)
	}
}
