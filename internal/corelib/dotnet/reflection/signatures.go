package reflection

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// The values of System.Reflection.CallingConventions.
const (
	standardCall = 0x01
	varArgCall   = 0x02
	hasThis      = 0x20
	explicitThis = 0x40
)

const badSignature = -0x7FECEE6E // META_E_BAD_SIGNATURE

func (r *Reflector) bindSignatures(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"Signature_Init": initSignature,
		"Signature_AreEqual": func(c *vm.Call) {
			a, b := declaredSignature(c, 0), declaredSignature(c, 3)
			c.ReturnBool(a.HasThis == b.HasThis && a.Return == b.Return && slices.Equal(a.Params, b.Params))
		},
		"Signature::GetParameterOffsetInternal": func(c *vm.Call) {
			blob := blobArg(c, 0)
			if len(blob) == 0 {
				c.ReturnInt(0)
				return
			}
			reader := metadata.NewSigReader(blob)
			if metadata.CallConv(blob[0]).Kind() == metadata.CallField {
				reader.Byte()
			} else {
				reader.MethodHeader()
				skipTypes(&reader, c.Int(2))
			}
			returnOffset(c, blob, &reader)
		},
		"Signature::GetTypeParameterOffsetInternal": getTypeArgumentOffset,
		"Signature::GetCallingConventionFromFunctionPointerAtOffsetInternal": func(c *vm.Call) {
			reader := readerAt(blobArg(c, 0), c.Int(2))
			reader.SkipModifiers()
			convention := metadata.CallDefault
			if reader.Element() == metadata.ElemFnPtr {
				convention = metadata.CallConv(reader.Byte()).Kind()
			}
			c.ReturnInt(int(convention))
		},
		"Signature_GetCustomModifiersAtOffset": getCustomModifiers,
	})
}

// blobArg reads a pointer, and the next argument, a length.
func blobArg(c *vm.Call, i int) []byte { return abi.Slice[byte](c.Ptr(i), c.Int(i+1)) }

func readerAt(blob []byte, offset int) metadata.SigReader {
	return metadata.NewSigReader(blob[min(offset, len(blob)):])
}

func skipTypes(reader *metadata.SigReader, count int) {
	for range count {
		reader.SkipType()
	}
}

func returnOffset(c *vm.Call, blob []byte, reader *metadata.SigReader) {
	if reader.Err() != nil {
		c.ReturnInt(badSignature)
		return
	}
	c.ReturnInt(len(blob) - len(reader.Rest()))
}

func initSignature(c *vm.Call) {
	object, blob := qcall.Object(c, 0), blobArg(c, 1)
	field, method := c.FieldFromHandle(c.Ptr(3)), c.MethodFromHandle(c.Ptr(4))
	switch {
	case method != nil && method.Token != 0:
		blob = method.Module.File().MethodDef(method.Token.Row()).Signature
	case field != nil:
		blob = field.Module.File().Field(field.Token.Row()).Signature
	}
	qcall.SetField(c.Thread, object, "_sig", qcall.Address(blob))
	qcall.SetField(c.Thread, object, "_csig", int32(len(blob)))
	qcall.SetField(c.Thread, object, "_pMethod", c.Ptr(4))
	if c.GetRef(object, "_returnTypeORfieldType") != 0 { // a dynamic method's is filled in already
		return
	}
	if method != nil {
		setSignature(c.Thread, object, vm.Must(method.Signature()))
		return
	}
	var result *types.Type
	if field != nil {
		result = vm.Must(field.Type())
	} else {
		owner := c.TypeFromObject(c.GetRef(object, "_declaringType"))
		reader := types.SigReader{Module: owner.Module, Context: owner.Context()}
		if len(blob) == 0 || metadata.CallConv(blob[0]).Kind() != metadata.CallField {
			setSignature(c.Thread, object, vm.Must(reader.Method(blob)))
			return
		}
		result = vm.Must(reader.Field(blob))
	}
	c.SetRef(object, "_returnTypeORfieldType", c.TypeObject(result))
}

func setSignature(t *vm.Thread, object abi.Ref, sig *types.Signature) {
	convention := int32(standardCall)
	if sig.CallConv == types.VarArg {
		convention = varArgCall
	}
	if sig.HasThis {
		convention |= hasThis
	}
	if sig.ExplicitThis {
		convention |= explicitThis
	}
	qcall.SetField(t, object, "_managedCallingConventionAndArgIteratorFlags", convention)
	t.SetRef(object, "_arguments", typeArray(t, sig.Params, true))
	t.SetRef(object, "_returnTypeORfieldType", t.TypeObject(sig.Return))
}

// declaredSignature decodes a blob, its length and its type, so that generic
// parameters compare by their numbers alone.
func declaredSignature(c *vm.Call, i int) *types.Signature {
	owner := qcall.Type(c, i+2)
	standIns := make([]*types.Type, len(owner.Args))
	for n := range standIns {
		standIns[n] = c.Loader.Primitive(types.Void).PointerTo().ArrayOf(n + 1)
	}
	reader := types.SigReader{Module: owner.Module, Context: types.Context{TypeArgs: standIns}}
	return vm.Must(reader.Method(blobArg(c, i)))
}

// getTypeArgumentOffset steps from a type into its element, or one of its arguments.
func getTypeArgumentOffset(c *vm.Call) {
	blob, index := blobArg(c, 0), c.Int(3)
	reader := readerAt(blob, c.Int(2))
	reader.SkipModifiers()
	switch reader.Element() {
	case metadata.ElemFnPtr:
		reader.MethodHeader()
		skipTypes(&reader, index)
	case metadata.ElemGenericInst:
		reader.SkipType()
		reader.Count()
		skipTypes(&reader, index)
	case metadata.ElemArray, metadata.ElemSZArray, metadata.ElemByRef, metadata.ElemPtr:
	default:
		c.ReturnInt(-1)
		return
	}
	returnOffset(c, blob, &reader)
}

func getCustomModifiers(c *vm.Call) {
	object := qcall.Object(c, 0)
	blob := abi.Slice[byte](qcall.Field[uintptr](c.Thread, object, "_sig"), int(qcall.Field[int32](c.Thread, object, "_csig")))
	owner := c.TypeFromObject(c.GetRef(object, "_declaringType"))
	context := owner.Context()
	if method := c.MethodFromHandle(qcall.Field[uintptr](c.Thread, object, "_pMethod")); method != nil {
		context = method.Context()
	}
	var modifiers []*types.Type
	reader := readerAt(blob, c.Int(1))
	for reader.Peek() == metadata.ElemCModReqd || reader.Peek() == metadata.ElemCModOpt {
		required := reader.Element() == metadata.ElemCModReqd
		if token := reader.TypeToken(); required == qcall.Bool(c, 2) {
			modifiers = append(modifiers, vm.Must(owner.Module.Type(token, context)))
		}
	}
	slices.Reverse(modifiers)
	qcall.SetObject(c, 3, typeArray(c.Thread, modifiers, false))
}
