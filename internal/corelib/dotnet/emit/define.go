package emit

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// definers serves TypeBuilder.
func definers() map[string]editor {
	return map[string]editor{
		"TypeBuilder_DefineType":            (*module).defineType,
		"TypeBuilder_DefineGenericParam":    (*module).defineGenericParam,
		"TypeBuilder_DefineMethod":          (*module).defineMethod,
		"TypeBuilder_SetMethodIL":           (*module).setMethodIL,
		"TypeBuilder_SetConstantValue":      (*module).setConstant,
		"TypeBuilder_DefineCustomAttribute": (*module).defineAttribute,
		"TypeBuilder_DefineField": func(m *module, c *vm.Call) metadata.Token {
			flags := metadata.FieldFlags(c.Int(5))
			if qcall.UTF16(c.Ptr(2)) == "value__" {
				flags |= metadata.FieldSpecialName | metadata.FieldRTSpecialName
			}
			return m.rows.AddMember(typeArg(c, 1), metadata.TableField, uint32(flags), m.nameArg(c, 2), m.blobArg(c, 3))
		},
		"TypeBuilder_DefineProperty": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.AddMember(typeArg(c, 1), metadata.TableProperty, c.Uint32(3), m.nameArg(c, 2), m.blobArg(c, 4))
		},
		"TypeBuilder_DefineEvent": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.AddMember(typeArg(c, 1), metadata.TableEvent, c.Uint32(3), m.nameArg(c, 2), c.Uint32(4))
		},
		"TypeBuilder_SetParamInfo": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.AddMember(tokenArg(c, 1), metadata.TableParam, c.Uint32(3), c.Uint32(2), m.nameArg(c, 4))
		},
		"TypeBuilder_SetParentType": func(m *module, c *vm.Call) metadata.Token {
			m.rows.Update(typeArg(c, 1), "Extends", 0, c.Uint32(2))
			return 0
		},
		"TypeBuilder_AddInterfaceImpl": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.Intern(metadata.TableInterfaceImpl, typeArg(c, 1).Row(), c.Uint32(2))
		},
		"TypeBuilder_DefineMethodSemantics": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.Intern(metadata.TableMethodSemantics, c.Uint32(2), tokenArg(c, 3).Row(), c.Uint32(1))
		},
		"TypeBuilder_DefineMethodImpl": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.Intern(metadata.TableMethodImpl, typeArg(c, 1).Row(), c.Uint32(2), c.Uint32(3))
		},
		"TypeBuilder_SetMethodImpl": func(m *module, c *vm.Call) metadata.Token {
			m.rows.Update(tokenArg(c, 1), "ImplFlags", 0, c.Uint32(2))
			return 0
		},
		"TypeBuilder_SetFieldLayoutOffset": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.Add(metadata.TableFieldLayout, c.Uint32(2), tokenArg(c, 1).Row())
		},
		"TypeBuilder_SetClassLayout": func(m *module, c *vm.Call) metadata.Token {
			return m.rows.Add(metadata.TableClassLayout, c.Uint32(2), c.Uint32(3), typeArg(c, 1).Row())
		},
		"TypeBuilder_SetPInvokeData": func(m *module, c *vm.Call) metadata.Token {
			m.importFunction(tokenArg(c, 3), c.Uint32(4), qcall.UTF16(c.Ptr(1)), qcall.UTF16(c.Ptr(2)))
			return 0
		},
		"ModuleBuilder_SetFieldRVAContent": func(m *module, c *vm.Call) metadata.Token {
			data := make([]byte, c.Int(3))
			if c.Ptr(2) != 0 {
				copy(data, bytesArg(c, 2))
			}
			m.setFlags(tokenArg(c, 1), uint32(metadata.FieldHasRVA))
			return m.rows.Add(metadata.TableFieldRVA, m.rows.AddData(data), tokenArg(c, 1).Row())
		},
	}
}

func (m *module) defineType(c *vm.Call) metadata.Token {
	namespace, name := reflection.SplitName(qcall.UTF16(c.Ptr(1)))
	token := m.rows.Add(metadata.TableTypeDef, c.Uint32(3), m.rows.String(name), m.rows.String(namespace), c.Uint32(2), 0, 0)
	if enclosing := tokenArg(c, 4); !enclosing.IsNil() {
		m.rows.Add(metadata.TableNestedClass, token.Row(), enclosing.Row())
	}
	for _, implemented := range tokensArg(c, 5) {
		m.rows.Intern(metadata.TableInterfaceImpl, token.Row(), implemented)
	}
	return token
}

func (m *module) defineGenericParam(c *vm.Call) metadata.Token {
	token := m.rows.Add(metadata.TableGenericParam, c.Uint32(4), c.Uint32(3), c.Uint32(2), m.nameArg(c, 1))
	for _, constraint := range tokensArg(c, 5) {
		m.rows.Add(metadata.TableGenericParamConstraint, token.Row(), constraint)
	}
	return token
}

func (m *module) defineMethod(c *vm.Call) metadata.Token {
	flags := metadata.MethodFlags(c.Int(5)) &^ metadata.MethodRTSpecialName
	if name := qcall.UTF16(c.Ptr(2)); name == ".ctor" || name == ".cctor" {
		flags |= metadata.MethodSpecialName | metadata.MethodRTSpecialName
	}
	return m.rows.AddMember(typeArg(c, 1), metadata.TableMethodDef, 0, 0, uint32(flags), m.nameArg(c, 2), m.blobArg(c, 3), 0)
}

// exceptionHandler is CoreLib's struct of that name.
type exceptionHandler struct {
	class, tryStart, tryEnd, filter, handlerStart, handlerEnd uint32
	kind                                                      metadata.ClauseKind
}

func (m *module) setMethodIL(c *vm.Call) metadata.Token {
	body := metadata.Body{InitLocals: qcall.Bool(c, 2), Code: bytesArg(c, 3), MaxStack: min(c.Int(7), 0xFFFF)}
	if len(body.Code) == 0 {
		return 0
	}
	if locals := bytesArg(c, 5); len(locals) > 1 && locals[1] != 0 {
		body.Locals = m.rows.Intern(metadata.TableStandAloneSig, m.rows.Blob(locals))
	}
	for _, h := range abi.Slice[exceptionHandler](c.Ptr(8), c.Int(9)) {
		clause := fatClause{h.kind, h.tryStart, h.tryEnd - h.tryStart, h.handlerStart, h.handlerEnd - h.handlerStart, h.class}
		if h.kind == metadata.ClauseFilter {
			clause.classOrFilter = h.filter
		}
		body.Clauses = append(body.Clauses, clause.clause())
	}
	m.rows.Update(tokenArg(c, 1), "RVA", 0, m.rows.AddBody(body))
	return 0
}

func (m *module) setConstant(c *vm.Call) metadata.Token {
	owner, kind := tokenArg(c, 1), metadata.ElementType(c.Int(2))
	var value []byte
	switch kind {
	case metadata.ElemClass:
		value = make([]byte, 4)
	case metadata.ElemString:
		value = abi.Slice[byte](c.Ptr(3), 2*len(qcall.Terminated[uint16](c.Ptr(3))))
	default:
		value = abi.Slice[byte](c.Ptr(3), kind.Size())
	}
	if owner.Table() == metadata.TableField {
		m.setFlags(owner, uint32(metadata.FieldHasDefault))
	} else {
		m.setFlags(owner, uint32(metadata.ParamHasDefault)) // a property's is the same bit
	}
	return m.rows.Add(metadata.TableConstant, uint32(kind), uint32(owner), m.rows.Blob(value))
}

func (m *module) importFunction(method metadata.Token, flags uint32, library, name string) {
	scope := m.rows.Intern(metadata.TableModuleRef, m.rows.String(library))
	m.rows.Add(metadata.TableImplMap, flags, uint32(method), m.rows.String(name), scope.Row())
	m.setFlags(method, uint32(metadata.MethodPInvokeImpl))
}
