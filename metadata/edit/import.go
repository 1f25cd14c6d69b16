package edit

import (
	"strings"

	"github.com/cil/cil/metadata"
)

// CoreType returns a reference to a type in the assembly from which m takes System.Object, or
// else in mscorlib.
func (m *Module) CoreType(namespace, name string) *TypeRef {
	scope := m.coreScope()
	if scope == nil {
		token := []byte{0xB7, 0x7A, 0x5C, 0x56, 0x19, 0x34, 0xE0, 0x89}
		scope = m.importAssembly(metadata.AssemblyRefRow{Name: "mscorlib", Version: metadata.Version{Major: 4}, PublicKeyOrToken: token})
	}
	return &TypeRef{Scope: scope, Namespace: namespace, Name: name}
}

func (m *Module) coreScope() Scope {
	for _, ref := range m.TypeRefs {
		if ref.Name == "Object" && ref.Namespace == "System" {
			return ref.Scope
		}
	}
	if m.Type("System", "Object") != nil {
		return m
	}
	return nil
}

// importAssembly returns m's reference to an assembly, which it adds if there is none.
func (m *Module) importAssembly(row metadata.AssemblyRefRow) Scope {
	if m.Assembly != nil && strings.EqualFold(m.Assembly.Name, row.Name) {
		return m
	}
	for _, ref := range m.AssemblyRefs {
		if strings.EqualFold(ref.Name, row.Name) {
			return ref
		}
	}
	ref := &AssemblyRef{AssemblyRefRow: row}
	m.AssemblyRefs = append(m.AssemblyRefs, ref)
	return ref
}

func (m *Module) importModule(other *Module) Scope {
	if other == m || other == nil {
		return m
	} else if other.Assembly == nil {
		return &ModuleRef{Name: other.Name}
	}
	a := other.Assembly
	return m.importAssembly(metadata.AssemblyRefRow{
		Name: a.Name, Version: a.Version, Culture: a.Culture, Flags: a.Flags & metadata.AssemblyPublicKey, PublicKeyOrToken: a.PublicKey,
	})
}

// ImportType returns a type of any module in a form that m can use.
// It adds the references to assemblies that this takes.
func (m *Module) ImportType(t Type) Type {
	switch t := t.(type) {
	case *TypeDef:
		if t.Module() == m {
			return t
		}
		ref := &TypeRef{Scope: m.importModule(t.Module()), Namespace: t.Namespace, Name: t.Name}
		if t.Enclosing != nil {
			ref.Scope, _ = m.ImportType(t.Enclosing).(Scope)
		}
		return ref
	case *TypeRef:
		ref := &TypeRef{Scope: t.Scope, Namespace: t.Namespace, Name: t.Name}
		switch scope := t.Scope.(type) {
		case *AssemblyRef:
			ref.Scope = m.importAssembly(scope.AssemblyRefRow)
		case *Module:
			ref.Scope = m.importModule(scope)
		case *TypeRef:
			ref.Scope, _ = m.ImportType(scope).(Scope)
		}
		return ref
	case *TypeSpec:
		return &TypeSpec{Sig: m.ImportSig(t.Sig)}
	}
	return nil
}

// ImportMethod is like ImportType for a method. For one of a generic type, set the Parent of the
// resulting *MethodRef to a *TypeSpec with the type arguments.
func (m *Module) ImportMethod(method Method) Method {
	switch method := method.(type) {
	case *MethodDef:
		if method.Owner.Module() == m {
			return method
		}
	case *MethodSpec:
		return &MethodSpec{Method: m.ImportMethod(method.Method), Args: m.importSigs(method.Args)}
	}
	parent, name := MethodName(method)
	return &MethodRef{Parent: m.importParent(parent), Name: name, Sig: m.importMethodSig(method.Signature())}
}

// ImportField is like ImportMethod for a field.
func (m *Module) ImportField(f Field) Field {
	switch f := f.(type) {
	case *FieldDef:
		if f.Owner.Module() != m {
			return &FieldRef{Parent: m.ImportType(f.Owner), Name: f.Name, Type: m.ImportSig(f.Type)}
		}
	case *FieldRef:
		return &FieldRef{Parent: m.importParent(f.Parent), Name: f.Name, Type: m.ImportSig(f.Type)}
	}
	return f
}

func (m *Module) importParent(parent Parent) Parent {
	switch parent := parent.(type) {
	case Type:
		return m.ImportType(parent)
	case *MethodDef:
		if parent.Owner.Module() != m {
			return m.ImportType(parent.Owner)
		}
	}
	return parent
}

// ImportSig is like ImportType for a signature.
func (m *Module) ImportSig(s *Sig) *Sig {
	if s == nil {
		return nil
	}
	return &Sig{s.Kind, s.Number, m.ImportType(s.Type), m.ImportSig(s.Elem), m.importSigs(s.Args), s.Shape, m.importMethodSig(s.Method)}
}

func (m *Module) importSigs(sigs []*Sig) (imported []*Sig) {
	for _, s := range sigs {
		imported = append(imported, m.ImportSig(s))
	}
	return imported
}

func (m *Module) importMethodSig(s *MethodSig) *MethodSig {
	if s == nil {
		return nil
	}
	return &MethodSig{s.CallConv, s.GenericParams, m.ImportSig(s.Return), m.importSigs(s.Params), m.importSigs(s.VarArgs)}
}
