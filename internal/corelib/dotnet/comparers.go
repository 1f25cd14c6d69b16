package dotnet

import (
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

const genericCollections = "System.Collections.Generic."

// bindComparers chooses the default comparers while compiling. The library
// makes the same choice by reflection, at the first use of a dictionary.
func bindComparers(t *corelib.Table) {
	t.Overrides(corelib.Stubs{
		"Comparer`1::.cctor":         func(s *corelib.Stub) { writeDefaultComparer(s, "Comparer", "System.IComparable`1") },
		"EqualityComparer`1::.cctor": func(s *corelib.Stub) { writeDefaultComparer(s, "EqualityComparer", "System.IEquatable`1") },
	})
}

func writeDefaultComparer(s *corelib.Stub, family, ability string) {
	rt, owner := s.Runtime, s.For.Owner
	if owner.Module != rt.Loader.CoreModule() {
		return
	}
	of := owner.Args[0]
	instance := func(kind string, arg *types.Type) *types.Type {
		return vm.Must(rt.Class(genericCollections + kind + family + "`1").Instantiate(arg))
	}
	var class *types.Type
	switch {
	case of.Is(types.String) && family == "EqualityComparer":
		class = rt.Class(genericCollections + "StringEqualityComparer")
	case of.CanCastTo(vm.Must(rt.Class(ability).Instantiate(of))):
		class = instance("Generic", of)
	case of.IsNullable():
		class = instance("Nullable", of.Args[0])
	case of.IsEnum():
		class = instance("Enum", of)
	default:
		class = instance("Object", of)
	}
	s.Method(opcode.Newobj, class.DefaultConstructor())
	s.Field(opcode.Stsfld, owner.FindField("<Default>k__BackingField"))
	s.Op(opcode.Ret)
}
