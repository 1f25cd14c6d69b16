package check

import (
	"slices"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Facts caches what the checkers of one universe learn about its methods. Its zero value is ready.
type Facts struct {
	methods types.Table[methodFacts]
}

type methodFacts struct {
	sig      *types.Signature
	contract *contract
	hazard   hazard
	isInit   bool // an init accessor
	// lends is set if references go in or come out.
	lends bool
	// unrestricted is set if any code may use the method: it and all its types are public, and its constraints hold.
	unrestricted bool
}

func (f *Facts) of(m *types.Method) (*methodFacts, error) {
	if facts := f.methods.Get(m.ID); facts != nil {
		return facts, nil
	}
	sig, err := m.Signature()
	if err != nil {
		return nil, err
	}
	facts := &methodFacts{sig: sig, contract: &plainContract, hazard: hazardOf(m, sig), isInit: isInitAccessor(sig)}
	facts.lends = holdsReferences(sig.Return) || slices.ContainsFunc(sig.Params, holdsReferences) || sig.HasThis && m.Owner.IsValueType()
	if facts.lends {
		facts.contract = readContract(m, sig)
	}
	facts.unrestricted = m.Flags&metadata.MethodAccessMask == metadata.MethodPublic && m.Owner.IsPublic() && sig.Return.IsPublic() &&
		allPublic(sig.Params) && allPublic(m.Args) && m.Owner.CheckConstraints() == nil && m.CheckConstraints() == nil
	return f.methods.Publish(m.ID, facts), nil
}

func allPublic(list []*types.Type) bool {
	return !slices.ContainsFunc(list, func(t *types.Type) bool { return !t.IsPublic() })
}

// resolved ends the block if err is set.
func (c *Checker) resolved(err error) {
	if err != nil {
		c.add(loadProblem(c.method.Token, "TokenResolve", err))
		panic(abandon{})
	}
}

// typeOperand resolves and checks the type that the instruction names.
func (c *Checker) typeOperand() *types.Type {
	return c.namedType(c.in.Token(), "UnsatisfiedConstraint")
}

func (c *Checker) namedType(token metadata.Token, constraintCode string) *types.Type {
	t, err := c.module.Type(token, c.context)
	c.resolved(err)
	c.checkType(t, constraintCode)
	return t
}

func (c *Checker) checkType(t *types.Type, constraintCode string) {
	if !types.CanAccessType(c.method.Owner, t) {
		c.report(Invalid, "TypeAccess", "the type %v is not accessible from %v", t, c.method.Owner)
	}
	c.satisfied(t.CheckConstraints(), constraintCode)
}

func (c *Checker) satisfied(err error, code string) {
	if err != nil {
		c.add(loadProblem(c.method.Token, code, err))
	}
}

// storableOperand is typeOperand for an instruction that needs a type that a value can have.
func (c *Checker) storableOperand() *types.Type {
	t := c.typeOperand()
	if t.Kind == types.Void || t.Kind == types.ByRef {
		c.fatal("ExpectedValClassObjRefVariable", "%v cannot take the type %v", c.in.Op, t)
	}
	return t
}

func (c *Checker) methodOperand() (*types.Method, *methodFacts) {
	m, err := c.module.Method(c.in.Token(), c.context)
	c.resolved(err)
	facts, err := c.facts.of(m)
	c.resolved(err)
	if m.IsGeneric() && c.in.Token().Table() != metadata.TableMethodSpec {
		c.fatal("UnsatisfiedMethodInst", "the generic method %v is used without type arguments", m)
	}
	c.requireInstantiated(m.Owner)
	return m, facts
}

// requireInstantiated refuses a member of a generic type that is named without the type's arguments.
func (c *Checker) requireInstantiated(owner *types.Type) {
	if owner.IsGenericDefinition() && owner != c.method.Owner {
		c.fatal("TokenResolve", "a member of the generic type %v is used without type arguments", owner)
	}
}

// checkMethodUse checks access and constraints. The instance is the type of the object, if there is one.
func (c *Checker) checkMethodUse(m *types.Method, facts *methodFacts, instance *types.Type) {
	if facts.unrestricted {
		return
	}
	from := c.method.Owner
	c.satisfied(m.Owner.CheckConstraints(), "UnsatisfiedMethodParentInst")
	c.satisfied(m.CheckConstraints(), "UnsatisfiedMethodInst")
	hidden := func(t *types.Type) bool { return !types.CanAccessType(from, t) }
	switch {
	case !types.CanAccessMethod(from, m, nil):
		c.report(Invalid, "MethodAccess", "%v is not accessible from %v", m, from)
	case instance != nil && isFamily(m.Flags) && !types.CanAccessMethod(from, m, instance):
		c.report(Unverifiable, "MethodAccess", "%v is protected, so %v may use it only on its own kind of object, not on %v", m, from, instance)
	case hidden(facts.sig.Return) || slices.ContainsFunc(facts.sig.Params, hidden):
		c.report(Unverifiable, "MethodAccess", "the signature of %v has a type that is not accessible from %v", m, from)
	}
}

func isFamily(flags metadata.MethodFlags) bool {
	access := flags & metadata.MethodAccessMask
	return access == metadata.MethodFamily || access == metadata.MethodFamANDAssem || access == metadata.MethodFamORAssem
}

func (c *Checker) fieldOperand() (*types.Field, *types.Type) {
	f, err := c.module.Field(c.in.Token(), c.context)
	c.resolved(err)
	t, err := f.Type()
	c.resolved(err)
	if f.IsLiteral() {
		c.report(Invalid, "LiteralField", "%v is a literal, which has no storage: load its value as a constant", f)
	}
	if f.Owner != c.method.Owner {
		c.requireInstantiated(f.Owner)
		c.satisfied(f.Owner.CheckConstraints(), "UnsatisfiedFieldParentInst")
	}
	return f, t
}

func (c *Checker) checkFieldAccess(f *types.Field, instance *types.Type) {
	from := c.method.Owner
	switch {
	case f.Owner == from || types.CanAccessField(from, f, instance):
	case types.CanAccessField(from, f, nil):
		c.report(Unverifiable, "FieldAccess", "%v is protected, so %v may use it only on its own kind of object, not on %v", f, from, instance)
	default:
		c.report(Invalid, "FieldAccess", "%v is not accessible from %v", f, from)
	}
}
