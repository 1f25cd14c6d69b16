package emit

import (
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// createType lets the loader have a type. What decides its layout must have been created first.
func (e *Emitter) createType(c *vm.Call) {
	m, token := e.moduleArg(c, 0), typeArg(c, 1)
	m.finished.Store(token.Row(), true)
	m.Refresh()
	for _, needed := range neededBy(m.File(), token.Row()) {
		if m.IsFinished(needed) {
			continue
		}
		name := definedName(m.File(), needed)
		if e.reflector.Raise(c.Thread, "TypeResolve", m.Module, name); !m.IsFinished(needed) {
			c.Throw("System.TypeLoadException", "Could not load type '%s' from assembly '%s'.", name, reflection.DisplayName(reflection.NameOf(m.Module)))
		}
	}
	class := vm.Must(m.Type(token, types.Context{}))
	c.Check(class.Validate())
	qcall.SetType(c, 2, class)
}

// neededBy returns the rows of the module's own types that a type extends, implements or holds by value.
func neededBy(file *metadata.File, typeDef uint32) (rows []uint32) {
	var visitSig func(sig *metadata.TypeSig, needed bool)
	visit := func(token metadata.Token) {
		switch token.Table() {
		case metadata.TableTypeDef:
			rows = append(rows, token.Row())
		case metadata.TableTypeSpec:
			visitSig(new(vm.Must(metadata.ParseTypeSig(file.TypeSpec(token.Row()).Signature))), true)
		default:
		}
	}
	visitSig = func(sig *metadata.TypeSig, needed bool) {
		switch sig = sig.Unmodified(); {
		case sig.Kind == metadata.ElemValueType, sig.Kind == metadata.ElemClass && needed:
			visit(sig.Token)
		case sig.Kind == metadata.ElemGenericInst && (needed || sig.Elem.Kind == metadata.ElemValueType):
			visitSig(sig.Elem, true)
			for i := range sig.Args {
				visitSig(&sig.Args[i], false)
			}
		}
	}
	visit(file.TypeDef(typeDef).Extends)
	for row := range file.InterfaceImpls(typeDef).All() {
		visit(file.InterfaceImpl(row).Interface)
	}
	for row := range file.Fields(typeDef).All() {
		if field := file.Field(row); field.Flags&metadata.FieldLiteral == 0 {
			visitSig(new(vm.Must(metadata.ParseFieldSig(field.Signature))), false)
		}
	}
	return rows
}

// definedName returns the full name of a type without loading it.
func definedName(file *metadata.File, typeDef uint32) string {
	def := file.TypeDef(typeDef)
	name := def.Name
	if def.Namespace != "" {
		name = def.Namespace + "." + name
	}
	if outer := file.EnclosingType(typeDef); outer != 0 {
		return definedName(file, outer) + "+" + name
	}
	return name
}
