package asm

import "github.com/cil/cil/metadata"

// kindOfClass finds out whether a type that the text gives without a keyword is a class or a value type.
func (l *linker) kindOfClass(r *ref) metadata.ElementType {
	var isValue bool
	if c := l.localClass(r); c != nil {
		isValue = c.isValueType()
	} else if file, row := l.findExternal(r); row != 0 {
		namespace, base := file.TypeName(file.TypeDef(row).Extends)
		isValue = namespace == "System" && (base == "Enum" || base == "ValueType" && !r.is("System", "Enum"))
	} else {
		problem := l.errorf(r.at, "%s needs class or valuetype before it, since its definition was not found", r.fullName())
		problem.once, problem.help = true, "add the keyword, or put the assembly that defines it beside the source"
	}
	if isValue {
		return metadata.ElemValueType
	}
	return metadata.ElemClass
}

// findExternal returns the TypeDef row of a type in a referenced assembly, or 0.
func (l *linker) findExternal(r *ref) (file *metadata.File, row uint32) {
	const maxForwards = 8
	switch {
	case r.kind != refType || r.parent == nil:
		return nil, 0
	case r.parent.kind == refType:
		if file, row = l.findExternal(r.parent); row == 0 {
			return nil, 0
		}
		return file, file.FindNestedType(row, r.namespace, r.name)
	case r.parent.kind != refAssembly || l.isThisModule(r.parent):
		return nil, 0
	}
	name := l.assemblyRefs[l.token(r.parent).Row()-1].name
	for range maxForwards {
		if file = l.openReference(name); file == nil {
			break
		}
		if row = file.FindTypeDef(r.namespace, r.name); row != 0 {
			return file, row
		}
		next := file.ExportedType(file.FindExportedType(r.namespace, r.name)).Implementation
		if next.Table() != metadata.TableAssemblyRef {
			break
		}
		name = file.AssemblyRef(next.Row()).Name
	}
	return nil, 0
}

func (l *linker) openReference(name string) *metadata.File {
	file, tried := l.references[name]
	if !tried && l.options.OpenReference != nil {
		if l.references == nil {
			l.references = map[string]*metadata.File{}
		}
		file, _ = l.options.OpenReference(name) // the message is about the type that needs it
		l.references[name] = file
	}
	return file
}

func (l *linker) closeReferences() {
	for _, file := range l.references {
		if file != nil {
			_ = file.Close() // only read
		}
	}
}
