package emit

import (
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// importers serves ModuleBuilder, which makes tokens for what a module refers to.
func (e *Emitter) importers() map[string]editor {
	bySignature := func(m *module, c *vm.Call) metadata.Token {
		return m.rows.Intern(metadata.TableMemberRef, c.Uint32(1), m.nameArg(c, 2), m.blobArg(c, 3))
	}
	return map[string]editor{
		"ModuleBuilder_GetMemberRefFromSignature": bySignature,
		"ModuleBuilder_GetArrayMethodToken":       bySignature,
		"ModuleBuilder_GetTypeRef": func(m *module, c *vm.Call) metadata.Token {
			scope := tokenArg(c, 3)
			if scope.IsNil() {
				scope = m.importAssembly(e.reflector.ModuleArg(c, 2))
			}
			namespace, name := reflection.SplitName(unescape(qcall.UTF16(c.Ptr(1))))
			return m.typeRef(scope, namespace, name)
		},
		"ModuleBuilder_GetMemberRef": func(m *module, c *vm.Call) metadata.Token {
			source := e.moduleArg(c, 1)
			m.unlocked(source.Refresh)
			return m.importMember(tokenArg(c, 2), source.Module, tokenArg(c, 3))
		},
		"ModuleBuilder_GetMemberRefOfMethodInfo": func(m *module, c *vm.Call) metadata.Token {
			method := c.MethodFromHandle(c.Ptr(2))
			token := m.importMember(tokenArg(c, 1), method.Module, method.Token)
			if method.IsConstructor() && method.Module == c.Loader.CoreModule() {
				m.coreConstructors[token] = method.Owner.FullName()
			}
			return token
		},
		"ModuleBuilder_GetMemberRefOfFieldInfo": func(m *module, c *vm.Call) metadata.Token {
			return m.importMember(tokenArg(c, 1), qcall.Type(c, 2).Module, tokenArg(c, 3))
		},
		"ModuleBuilder_GetTokenFromTypeSpec": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.Intern(metadata.TableTypeSpec, m.blobArg(c, 1))
		},
		"TypeBuilder_GetTokenFromSig": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.Intern(metadata.TableStandAloneSig, m.blobArg(c, 1))
		},
		"TypeBuilder_DefineMethodSpec": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.Intern(metadata.TableMethodSpec, c.Uint32(1), m.blobArg(c, 2))
		},
		"ModuleBuilder_GetStringConstant": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.UserString(abi.Slice[byte](c.Ptr(1), 2*c.Int(2)))
		},
	}
}

// unescape removes the backslashes of a name as reflection spells it.
func unescape(name string) string { return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(name) }

func (m *module) typeRef(scope metadata.Token, namespace, name string) metadata.Token {
	return m.rows.Intern(metadata.TableTypeRef, uint32(scope), m.rows.String(name), m.rows.String(namespace))
}

// importAssembly returns the scope of references to target's types.
func (m *module) importAssembly(target *types.Module) metadata.Token {
	if target == m.Module {
		return metadata.TableModule.Token(1)
	}
	if token, ok := m.imports[target]; ok {
		return token
	}
	name := reflection.NameOf(target)
	for { // two assemblies may have one name, and the reference must tell them apart
		if _, taken := m.byName.LoadOrStore(importKey(name.Name, name.Version), target); !taken {
			break
		}
		name.Version[3]++
	}
	v := name.Version
	m.imports[target] = m.rows.Add(metadata.TableAssemblyRef, uint32(v[0]), uint32(v[1]), uint32(v[2]), uint32(v[3]), 0,
		m.rows.Blob(reflection.KeyToken(name.PublicKeyOrToken)), m.rows.String(name.Name), m.rows.String(name.Culture), 0)
	return m.imports[target]
}

// importMember refers to a field or method of source as a member of parent.
func (m *module) importMember(parent metadata.Token, source *types.Module, member metadata.Token) metadata.Token {
	row := source.File().Member(member)
	var blob []byte
	if member.Table() == metadata.TableField {
		sig := vm.Must(metadata.ParseFieldSig(row.Signature))
		m.importType(source, &sig)
		blob = sig.Append([]byte{byte(metadata.CallField)})
	} else {
		sig := vm.Must(metadata.ParseMethodSig(row.Signature))
		m.importSignature(source, &sig)
		blob = sig.Append(nil)
	}
	return m.rows.Intern(metadata.TableMemberRef, uint32(parent), m.rows.String(row.Name), m.rows.Blob(blob))
}

func (m *module) importSignature(source *types.Module, sig *metadata.MethodSig) {
	m.importType(source, &sig.Return)
	for i := range sig.Params {
		m.importType(source, &sig.Params[i])
	}
}

// importType replaces source's tokens in sig by m's.
func (m *module) importType(source *types.Module, sig *metadata.TypeSig) {
	if sig.Token != 0 && source != m.Module {
		sig.Token = m.importToken(source, sig.Token)
	}
	if sig.Elem != nil {
		m.importType(source, sig.Elem)
	}
	if sig.Method != nil {
		m.importSignature(source, sig.Method)
	}
	for i := range sig.Args {
		m.importType(source, &sig.Args[i])
	}
}

// importToken copies a reference without loading the type, which may not be finished.
func (m *module) importToken(source *types.Module, token metadata.Token) metadata.Token {
	file := source.File()
	namespace, name := file.TypeName(token)
	switch token.Table() {
	case metadata.TableTypeSpec:
		sig := vm.Must(metadata.ParseTypeSig(file.TypeSpec(token.Row()).Signature))
		m.importType(source, &sig)
		return m.rows.Intern(metadata.TableTypeSpec, m.rows.Blob(sig.Append(nil)))
	case metadata.TableTypeDef:
		if outer := file.EnclosingType(token.Row()); outer != 0 {
			return m.typeRef(m.importToken(source, metadata.TableTypeDef.Token(outer)), namespace, name)
		}
	default:
		switch scope := file.TypeRef(token.Row()).Scope; scope.Table() {
		case metadata.TableTypeRef:
			return m.typeRef(m.importToken(source, scope), namespace, name)
		case metadata.TableAssemblyRef:
			m.unlocked(func() { source = vm.Must(source.Assembly(scope)) }) // It may run a program's handlers.
		default:
		}
	}
	return m.typeRef(m.importAssembly(source), namespace, name)
}

// unlocked runs f in the middle of an edit.
func (m *module) unlocked(f func()) {
	m.mutex.Unlock()
	defer m.mutex.Lock()
	f()
}
