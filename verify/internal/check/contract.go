package check

import (
	"slices"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

const (
	compilerServices = "System.Runtime.CompilerServices"
	interopServices  = "System.Runtime.InteropServices"
	codeAnalysis     = "System.Diagnostics.CodeAnalysis"
)

// A contract is what a method promises about the references that it takes and returns.
type contract struct {
	this            paramRule
	params          []paramRule
	returnsReadOnly bool
	onRefStruct     bool // this is one
}

type paramRule struct {
	life     lifetime // of a managed pointer, as the callee sees it
	scoped   bool     // a ref struct that the callee does not keep
	readOnly bool
	out      bool
}

var (
	plainParam    = paramRule{life: returnOnly}
	plainContract = contract{this: paramRule{life: thisFrame}}
)

func (c *contract) param(i int) paramRule {
	if i < len(c.params) {
		return c.params[i]
	}
	return plainParam
}

// signatureContract reads what the modifiers of a signature promise.
func signatureContract(sig *types.Signature) *contract {
	c := &contract{this: plainContract.this, params: slices.Repeat([]paramRule{plainParam}, len(sig.Params))}
	c.returnsReadOnly = sig.HasModifier(-1, interopServices, "InAttribute")
	for i := range c.params {
		c.params[i].readOnly = sig.HasModifier(i, interopServices, "InAttribute") || sig.HasModifier(i, compilerServices, "RequiresLocationAttribute")
		if sig.HasModifier(i, interopServices, "OutAttribute") {
			c.params[i].out, c.params[i].life = true, thisFrame
		}
	}
	return c
}

func readContract(m *types.Method, sig *types.Signature) *contract {
	c := signatureContract(sig)
	module, f := m.Module, m.Module.File()
	if m.Token == 0 {
		return c
	}
	if slices.ContainsFunc(sig.Params, isByRef) && !followsCSharp11(module) {
		for i := range c.params {
			c.params[i].life = pointerOnly
		}
	}
	for row := range f.Params(m.Token.Row()).All() {
		param, token := f.Param(row), metadata.TableParam.Token(row)
		i := int(param.Sequence) - 1
		if i < 0 {
			c.returnsReadOnly = c.returnsReadOnly || module.HasAttribute(token, compilerServices, "IsReadOnlyAttribute")
		} else if i < len(c.params) && holdsReferences(sig.Params[i]) {
			c.params[i].read(module, token, param.Flags, sig.Params[i])
		}
	}
	if m.IsStatic() || m.Owner.Kind == types.Class {
		return c
	}
	c.onRefStruct = m.Owner.IsByRefLike()
	c.this.out = m.IsConstructor() || isInitAccessor(sig)
	c.this.readOnly = !c.this.out && isReadOnlyMember(m)
	if m.HasAttribute(codeAnalysis, "UnscopedRefAttribute") || inUnscopedProperty(m) {
		c.this.life = returnOnly
	}
	return c
}

func (r *paramRule) read(module *types.Module, param metadata.Token, flags metadata.ParamFlags, t *types.Type) {
	has := func(namespace, name string) bool { return module.HasAttribute(param, namespace, name) }
	unscoped := has(codeAnalysis, "UnscopedRefAttribute")
	if t.Kind != types.ByRef {
		r.scoped = has(compilerServices, "ScopedRefAttribute") || has(compilerServices, "ParamCollectionAttribute") && !unscoped
		return
	}
	r.readOnly = r.readOnly || has(compilerServices, "IsReadOnlyAttribute") || has(compilerServices, "RequiresLocationAttribute")
	r.out = flags&(metadata.ParamIn|metadata.ParamOut) == metadata.ParamOut
	switch {
	case unscoped && r.out:
		r.life = returnOnly
	case unscoped:
		r.life = callerWide
	case has(compilerServices, "ScopedRefAttribute"):
		r.life = thisFrame
	case r.out && followsCSharp11(module):
		r.life = thisFrame
	}
}

// followsCSharp11 reports whether a module was compiled with ref fields in mind.
// In others, an out parameter can be returned, and no ref struct keeps a ref parameter.
func followsCSharp11(module *types.Module) bool {
	return module.HasAttribute(metadata.TableModule.Token(1), compilerServices, "RefSafetyRulesAttribute")
}

func isByRef(t *types.Type) bool { return t.Kind == types.ByRef }

func isInitAccessor(sig *types.Signature) bool {
	return sig.HasModifier(-1, compilerServices, "IsExternalInit")
}

// isReadOnlyMember reports whether an instance method of a value type leaves it unchanged.
// Compilers assume so of primitives and Nullable, which older libraries do not mark.
func isReadOnlyMember(m *types.Method) bool {
	owner := m.Owner
	return owner.IsValueType() && (owner.Kind.IsPrimitive() || owner.IsNullable() ||
		owner.HasAttribute(compilerServices, "IsReadOnlyAttribute") || m.HasAttribute(compilerServices, "IsReadOnlyAttribute"))
}

func inUnscopedProperty(m *types.Method) bool {
	if m.Flags&metadata.MethodSpecialName == 0 {
		return false
	}
	f := m.Module.File()
	for row := range f.Properties(m.Owner.Token.Row()).All() {
		property := metadata.TableProperty.Token(row)
		for accessor := range f.Accessors(property).All() {
			if f.MethodSemantics(accessor).Method == m.Token.Row() {
				return m.Module.HasAttribute(property, codeAnalysis, "UnscopedRefAttribute")
			}
		}
	}
	return false
}

// breach says how a method with the contract impl fails a caller who relies on
// promised, or nothing if it does not. The first skip parameters of impl are not the caller's.
func breach(impl, promised *contract, sig *types.Signature, skip int) string {
	if impl.returnsReadOnly && !promised.returnsReadOnly {
		return "it returns a read-only reference"
	}
	fillsRefStruct := impl.onRefStruct && !impl.this.readOnly || sig.Return.MayBeByRefLike() || slices.ContainsFunc(sig.Params, func(t *types.Type) bool {
		return t.Kind == types.ByRef && holdsReferences(t.Elem)
	})
	canLeak := fillsRefStruct || isByRef(sig.Return)
	for i, t := range sig.Params {
		does, may := impl.param(i+skip), promised.param(i)
		if !fillsRefStruct {
			does.life = max(does.life, pointerOnly)
		}
		switch {
		case t.Kind == types.ByRef && may.readOnly && !does.readOnly:
			return "it may write to an in parameter"
		case canLeak && t.Kind == types.ByRef && does.life < may.life, canLeak && may.scoped && !does.scoped:
			return "it may keep a scoped parameter"
		case t.Kind == types.ByRef && holdsReferences(t.Elem) && does.out != may.out:
			return "only one of them has an out parameter"
		}
	}
	return ""
}
