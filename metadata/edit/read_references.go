package edit

import (
	"unsafe"

	"github.com/cil/cil/metadata"
)

func (r *reader) readReferences() {
	f, m := r.f, r.module
	for row := range f.Rows(metadata.TableAssemblyRef).All() {
		ref := &r.assemblyRefs[row-1]
		ref.AssemblyRefRow, m.AssemblyRefs = f.AssemblyRef(row), append(m.AssemblyRefs, ref)
		r.hold(metadata.TableAssemblyRef.Token(row), &ref.Attributes)
	}
	for row := range f.Rows(metadata.TableModuleRef).All() {
		ref := &r.moduleRefs[row-1]
		ref.Name, m.ModuleRefs = f.ModuleRef(row).Name, append(m.ModuleRefs, ref)
		r.hold(metadata.TableModuleRef.Token(row), &ref.Attributes)
	}
	for row := range f.Rows(metadata.TableTypeRef).All() {
		r.readTypeRef(row)
	}
	for row := range f.Rows(metadata.TableTypeSpec).All() {
		r.readTypeSpec(row)
	}
	for row := range f.Rows(metadata.TableMemberRef).All() {
		r.readMemberRef(row)
	}
	for row := range f.Rows(metadata.TableMethodSpec).All() {
		def, spec := f.MethodSpec(row), &r.methodSpecs[row-1]
		args, err := metadata.ParseInstantiation(def.Instantiation)
		r.checkSig(err)
		spec.Method, spec.Args = required[Method](r, def.Method, "method"), r.sigs(args)
		r.hold(metadata.TableMethodSpec.Token(row), &spec.Attributes)
	}
	for row := range f.Rows(metadata.TableStandAloneSig).All() {
		switch blob := f.StandAloneSig(row).Signature; {
		case len(blob) == 0 || metadata.CallConv(blob[0]) == metadata.CallField: // only debuggers use these
		case metadata.CallConv(blob[0]) == metadata.CallLocals:
			types, err := metadata.ParseLocalsSig(blob)
			r.checkSig(err)
			r.locals[metadata.TableStandAloneSig.Token(row)] = r.sigs(types)
		default:
			r.callSites[row-1] = r.methodSig(blob)
		}
	}
}

func (r *reader) readTypeRef(row uint32) {
	def, ref := r.f.TypeRef(row), &r.typeRefs[row-1]
	ref.Namespace, ref.Name = def.Namespace, def.Name
	r.module.TypeRefs = append(r.module.TypeRefs, ref)
	r.hold(metadata.TableTypeRef.Token(row), &ref.Attributes)
	if !r.f.Has(def.Scope) {
		return
	}
	switch i := def.Scope.Row() - 1; def.Scope.Table() {
	case metadata.TableAssemblyRef:
		ref.Scope = &r.assemblyRefs[i]
	case metadata.TableModuleRef:
		ref.Scope = &r.moduleRefs[i]
	case metadata.TableTypeRef:
		ref.Scope = &r.typeRefs[i]
	default:
		ref.Scope = r.module
	}
	for depth := 0; def.Scope.Table() == metadata.TableTypeRef && r.err == nil; depth++ {
		if def = r.f.TypeRef(def.Scope.Row()); depth == metadata.MaxNesting {
			r.failf("damaged metadata: the reference to %q is nested in itself", ref.Name)
		}
	}
}

func (r *reader) readTypeSpec(row uint32) {
	const maxDepth = 4 // compilers nest none but a modifier
	spec := &r.typeSpecs[row-1]
	if spec.Sig != nil || r.err != nil {
		return
	}
	if r.specDepth++; r.specDepth > maxDepth {
		r.failf("damaged metadata: TypeSpec %d contains itself, or others more than %d deep", row, maxDepth)
	}
	parsed, err := metadata.ParseTypeSig(r.f.TypeSpec(row).Signature)
	r.checkSig(err)
	spec.Sig = r.sig(&parsed)
	r.specDepth--
	r.hold(metadata.TableTypeSpec.Token(row), &spec.Attributes)
}

func (r *reader) readMemberRef(row uint32) {
	def, token := r.f.MemberRef(row), metadata.TableMemberRef.Token(row)
	parent := required[Parent](r, def.Parent, "parent of a member")
	if len(def.Signature) > 0 && metadata.CallConv(def.Signature[0]).Kind() == metadata.CallField {
		ref := &FieldRef{Parent: parent, Name: def.Name, Type: r.fieldSig(def.Signature)}
		r.memberRefs[row-1] = ref
		r.hold(token, &ref.Attributes)
		return
	}
	ref := &MethodRef{Parent: parent, Name: def.Name, Sig: r.methodSig(def.Signature)}
	r.memberRefs[row-1] = ref
	r.hold(token, &ref.Attributes)
}

func (r *reader) checkSig(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) fieldSig(blob []byte) *Sig {
	parsed, err := metadata.ParseFieldSig(blob)
	r.checkSig(err)
	return r.sig(&parsed)
}

func (r *reader) methodSig(blob []byte) *MethodSig {
	sig := r.methodSigs[unsafe.SliceData(blob)]
	if sig == nil {
		parsed, err := metadata.ParseMethodSig(blob)
		r.checkSig(err)
		sig = r.convertMethodSig(&parsed)
		r.methodSigs[unsafe.SliceData(blob)] = sig
	}
	return sig
}

func (r *reader) convertMethodSig(s *metadata.MethodSig) *MethodSig {
	return &MethodSig{s.CallConv, s.GenericParams, r.sig(&s.Return), r.sigs(s.Params), r.sigs(s.VarArgs)}
}

func (r *reader) sigs(parsed []metadata.TypeSig) []*Sig {
	if parsed == nil {
		return nil
	}
	list := make([]*Sig, len(parsed))
	for i := range parsed {
		list[i] = r.sig(&parsed[i])
	}
	return list
}

func (r *reader) sig(t *metadata.TypeSig) *Sig {
	if t.Kind.IsSimple() {
		return &r.simple[t.Kind]
	}
	s := &Sig{Kind: t.Kind, Number: t.Number, Args: r.sigs(t.Args), Shape: t.Shape}
	switch t.Kind {
	case metadata.ElemClass, metadata.ElemValueType, metadata.ElemCModOpt, metadata.ElemCModReqd:
		s.Type = required[Type](r, t.Token, "type")
		if _, isSpec := s.Type.(*TypeSpec); isSpec {
			r.readTypeSpec(t.Token.Row())
		}
	default:
	}
	if t.Elem != nil {
		s.Elem = r.sig(t.Elem)
	}
	if t.Method != nil {
		s.Method = r.convertMethodSig(t.Method)
	}
	return s
}
