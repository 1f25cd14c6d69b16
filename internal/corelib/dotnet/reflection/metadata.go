package reflection

import (
	"encoding/binary"
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

const noRecord = -0x7FECEED0 // CLDB_E_RECORD_NOTFOUND

// constArray is CoreLib's view of a blob.
type constArray struct {
	length  int32
	address uintptr
}

// setBlob fills a ConstArray.
func setBlob(c *vm.Call, i int, blob []byte) {
	qcall.Set(c, i, constArray{int32(len(blob)), qcall.Address(blob)})
}

// rowReader serves a method of MetadataImport that asks about one row.
type rowReader func(c *vm.Call, file *metadata.File, token metadata.Token)

func (r *Reflector) bindMetadata(t *corelib.Table) {
	natives := corelib.Natives{
		"MetadataImport::GetMetadataImport": func(c *vm.Call) { c.ReturnPtr(qcall.Field[uintptr](c.Thread, c.This(), "m_pData")) },
		"MetadataImport::IsValidToken":      func(c *vm.Call) { c.ReturnBool(isValid(r.fileArg(c), tokenArg(c, 1))) },
		"MetadataImport::GetScopeProps":     func(c *vm.Call) { qcall.Set(c, 1, r.fileArg(c).Module(1).MVID) },
		"MetadataImport_GetMarshalAs":       r.getMarshalAs,
		"MetadataImport_Enum": func(c *vm.Call) {
			tokens := children(r.fileArg(c), tokenArg(c, 1).Table(), tokenArg(c, 2))
			count := abi.At[int32](c.Ptr(3))
			if len(tokens) <= int(*count) {
				copy(abi.Slice[metadata.Token](c.Ptr(4), len(tokens)), tokens)
			} else {
				qcall.SetObject(c, 5, qcall.NewVector(c.Thread, types.I4, tokens))
			}
			*count = int32(len(tokens))
		},
		"MdUtf8String_EqualsCaseInsensitive": func(c *vm.Call) {
			a, b := abi.Slice[byte](c.Ptr(0), c.Int(2)), abi.Slice[byte](c.Ptr(1), c.Int(2))
			c.ReturnBool(strings.EqualFold(string(a), string(b)))
		},
	}
	for name, read := range r.rowReaders() {
		natives[name] = func(c *vm.Call) {
			file, token := r.fileArg(c), tokenArg(c, 1)
			if !token.IsNil() && !isValid(file, token) {
				c.ReturnInt(noRecord)
				return
			}
			read(c, file, token)
		}
	}
	t.Natives(natives)
}

func (r *Reflector) fileArg(c *vm.Call) *metadata.File {
	return r.current(r.ModuleAt(c, c.Ptr(0))).File()
}

func isValid(file *metadata.File, token metadata.Token) bool {
	if token.Table() == metadata.TableUserString {
		_, ok := file.UserString(token)
		return ok
	}
	return file.Has(token)
}

func (r *Reflector) rowReaders() map[string]rowReader {
	memberSignature := func(c *vm.Call, file *metadata.File, token metadata.Token) {
		setBlob(c, 2, file.Member(token).Signature)
	}
	return map[string]rowReader{
		"MetadataImport::GetSigOfMethodDef": memberSignature,
		"MetadataImport::GetSigOfFieldDef":  memberSignature,
		"MetadataImport::GetMemberRefProps": memberSignature,
		"MetadataImport::GetDefaultValue":   getDefaultValue,
		"MetadataImport::GetUserString": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			text, _ := file.UserString(token)
			qcall.Set(c, 2, max(qcall.Address(text), 1)) // null would mean that there is none
			qcall.Set(c, 3, int32(len(text)/2))
		},
		"MetadataImport::GetName": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			qcall.Set(c, 2, r.heapString(file.Name(token)))
		},
		"MetadataImport::GetNamespace": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			qcall.Set(c, 2, r.heapString(file.TypeDef(token.Row()).Namespace))
		},
		"MetadataImport::GetEventProps": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			event := file.Event(token.Row())
			qcall.Set(c, 2, r.heapString(event.Name))
			qcall.Set(c, 3, int32(event.Flags))
		},
		"MetadataImport::GetPropertyProps": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			property := file.Property(token.Row())
			qcall.Set(c, 2, r.heapString(property.Name))
			qcall.Set(c, 3, int32(property.Flags))
			setBlob(c, 4, property.Signature)
		},
		"MetadataImport::GetFieldDefProps": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			qcall.Set(c, 2, int32(file.Field(token.Row()).Flags))
		},
		"MetadataImport::GetParentToken": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			qcall.Set(c, 2, file.Parent(token))
		},
		"MetadataImport::GetParamDefProps": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			param := file.Param(token.Row())
			qcall.Set(c, 2, int32(param.Sequence))
			qcall.Set(c, 3, int32(param.Flags))
		},
		"MetadataImport::GetGenericParamProps": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			qcall.Set(c, 2, int32(file.GenericParam(token.Row()).Flags))
		},
		"MetadataImport::GetSignatureFromToken": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			switch token.Table() {
			case metadata.TableStandAloneSig:
				setBlob(c, 2, file.StandAloneSig(token.Row()).Signature)
			case metadata.TableTypeSpec:
				setBlob(c, 2, file.TypeSpec(token.Row()).Signature)
			default:
				memberSignature(c, file, token)
			}
		},
		"MetadataImport::GetCustomAttributeProps": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			attribute := file.CustomAttribute(token.Row())
			qcall.Set(c, 2, attribute.Constructor)
			setBlob(c, 3, attribute.Value)
		},
		"MetadataImport::GetClassLayout": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			layout, _ := file.ClassLayoutOf(token.Row())
			qcall.Set(c, 2, int32(layout.PackingSize))
			qcall.Set(c, 3, layout.ClassSize)
		},
		"MetadataImport::GetFieldOffset": func(c *vm.Call, file *metadata.File, _ metadata.Token) {
			offset, ok := file.FieldOffsetOf(tokenArg(c, 2).Row())
			qcall.Set(c, 3, offset)
			qcall.Set(c, 4, ok)
		},
		"MetadataImport::GetFieldMarshal": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			descriptor, _ := file.MarshalOf(token)
			setBlob(c, 2, descriptor)
		},
		"MetadataImport::GetPInvokeMap": func(c *vm.Call, file *metadata.File, token metadata.Token) {
			imported, _ := file.ImplMapOf(token)
			qcall.Set(c, 2, int32(imported.Flags))
			qcall.Set(c, 3, r.heapString(imported.ImportName))
			qcall.Set(c, 4, r.heapString(file.ModuleRef(imported.ImportScope).Name))
		},
	}
}

func getDefaultValue(c *vm.Call, file *metadata.File, token metadata.Token) {
	constant, ok := file.ConstantOf(token)
	if !ok {
		constant.Type = metadata.ElemVoid
	}
	var bits [8]byte
	var text uintptr
	length := len(constant.Value)
	if constant.Type == metadata.ElemString {
		text, length = qcall.Address(constant.Value), length/2
	} else {
		copy(bits[:], constant.Value)
	}
	qcall.Set(c, 2, binary.LittleEndian.Uint64(bits[:]))
	qcall.Set(c, 3, text)
	qcall.Set(c, 4, int32(length))
	qcall.Set(c, 5, int32(constant.Type))
}

func (r *Reflector) getMarshalAs(c *vm.Call) {
	marshal, err := metadata.ParseMarshal(blobArg(c, 0))
	setText := func(i int, s string) {
		qcall.Set(c, i, r.cString(s))
		qcall.Set(c, i+1, int32(len(s)))
	}
	qcall.Set(c, 2, int32(marshal.Type))
	qcall.Set(c, 8, int32(max(marshal.Count, 0)))
	switch marshal.Type {
	case metadata.NativeSafeArray:
		qcall.Set(c, 3, int32(max(marshal.VariantType, 0)))
		setText(4, marshal.TypeName)
	case metadata.NativeArray:
		qcall.Set(c, 6, int32(marshal.Elem))
		qcall.Set(c, 7, int32(max(marshal.Param, 0)))
	case metadata.NativeFixedArray:
		if marshal.Elem != metadata.NativeUnspecified {
			qcall.Set(c, 6, int32(marshal.Elem))
		}
	case metadata.NativeCustom:
		setText(9, marshal.TypeName)
		setText(11, marshal.Cookie)
	default:
		qcall.Set(c, 13, int32(max(marshal.Param, 0)))
	}
	c.ReturnBool(err == nil)
}
