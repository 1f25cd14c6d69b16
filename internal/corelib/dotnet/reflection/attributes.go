package reflection

import (
	"encoding/binary"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

const attributeProlog = 1

func (r *Reflector) bindAttributes(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"CustomAttribute_CreateCustomAttributeInstance": r.constructAttribute,
		"CustomAttribute_CreatePropertyOrFieldData": func(c *vm.Call) {
			reader := r.readAttribute(c, 1)
			named := reader.Named()
			reader.finish()
			qcall.SetString(c, 3, named.Name)
			qcall.Set(c, 4, qcall.BoolOf(named.IsProperty))
			of := reader.typeOf(named.Value.Type)
			qcall.SetType(c, 5, of)
			qcall.SetObject(c, 6, reader.object(named.Value, of))
		},
		"CustomAttribute_ParseAttributeUsageAttribute": parseAttributeUsage,
		"RuntimeMethodHandle_IsCAVisibleFromDecoratedType": func(c *vm.Call) {
			class, constructor, from := qcall.Type(c, 0), c.MethodFromHandle(c.Ptr(1)), qcall.Type(c, 2)
			if from == nil || !hasTable(from) {
				from = vm.Must(r.ModuleArg(c, 3).GlobalType())
			}
			if constructor == nil {
				constructor = class.DefaultConstructor()
			}
			c.ReturnBool(types.CanAccessType(from, class) && (constructor == nil || types.CanAccessMethod(from, constructor, nil)))
		},
	})
}

// attributeReader turns part of an attribute's blob into objects.
type attributeReader struct {
	*metadata.AttributeCursor
	thread   *vm.Thread
	named    func(string) *types.Type
	position *uintptr // the library's own cursor
	end      uintptr
}

// readAttribute starts at the cursor in argument i, whose end is the next.
func (r *Reflector) readAttribute(c *vm.Call, i int) *attributeReader {
	m := r.ModuleArg(c, 0)
	a := &attributeReader{thread: c.Thread, position: abi.At[uintptr](c.Ptr(i)), end: c.Ptr(i + 1)}
	a.named = func(name string) *types.Type { return r.TypeNamed(c.Thread, m, name) }
	rest := abi.Slice[byte](*a.position, int(a.end-*a.position))
	a.AttributeCursor = m.File().NewAttributeCursor(rest, func(_ metadata.Token, name string) (metadata.ElementType, error) {
		return ElementType(a.named(name).Underlying()), nil
	})
	return a
}

// finish moves the library's cursor past what has been read.
func (a *attributeReader) finish() {
	rest, err := a.Rest()
	if err != nil {
		a.thread.Throw("System.Reflection.CustomAttributeFormatException", "")
	}
	*a.position = a.end - uintptr(len(rest))
}

// TypeNamed resolves a name that one of a module's attributes gives.
func (r *Reflector) TypeNamed(t *vm.Thread, scope *types.Module, name string) *types.Type {
	resolve := t.CoreMethod("System.Reflection.TypeNameResolver", "GetTypeReferencedByCustomAttribute", 2)
	return t.TypeFromObject(abi.Ref(t.Call(resolve, uint64(t.NewString(name)), uint64(r.ModuleObject(t, scope)))))
}

func (r *Reflector) constructAttribute(c *vm.Call) {
	class := c.TypeFromObject(qcall.Object(c, 1))
	constructor := class.MethodFor(MethodIn(c.Thread, qcall.Object(c, 2)))
	params := vm.Must(constructor.Signature()).Params
	reader := r.readAttribute(c, 3)
	if reader.Uint16() != attributeProlog {
		c.Throw("System.Reflection.CustomAttributeFormatException", "")
	}
	values := make([]metadata.AttributeValue, len(params))
	for i, param := range params {
		values[i] = reader.Fixed(attributeType(c.Thread, param))
	}
	var namedCount int32
	if rest, _ := reader.Rest(); len(rest) > 0 {
		namedCount = int32(reader.Uint16())
	}
	reader.finish()

	args := make([]uint64, len(params))
	for i, value := range values {
		args[i] = uint64(value.Int())
		if params[i].IsReference() {
			args[i] = uint64(reader.object(value, params[i]))
		}
	}
	qcall.Set(c, 5, namedCount)
	qcall.SetObject(c, 6, c.Construct(constructor, args...))
}

// attributeType says how a blob holds an argument of a constructor.
func attributeType(t *vm.Thread, param *types.Type) metadata.AttributeType {
	switch {
	case param.Underlying().Kind.IsPrimitive():
		return metadata.AttributeType{Kind: ElementType(param.Underlying())}
	case param.Is(types.String):
		return metadata.AttributeType{Kind: metadata.ElemString}
	case param.Is(types.Object):
		return metadata.AttributeType{Kind: metadata.ElemBoxed}
	case param.Is(types.SystemType):
		return metadata.AttributeType{Kind: metadata.ElemSystemType}
	case param.Kind != types.Vector:
		t.Throw("System.Reflection.CustomAttributeFormatException", "")
	}
	return metadata.AttributeType{Kind: metadata.ElemSZArray, Elem: new(attributeType(t, param.Elem))}
}

// typeOf returns a type that a blob spells out.
func (a *attributeReader) typeOf(t metadata.AttributeType) *types.Type {
	loader := a.thread.Loader
	switch t.Kind {
	case metadata.ElemString:
		return loader.Core(types.String)
	case metadata.ElemBoxed:
		return loader.Core(types.Object)
	case metadata.ElemSystemType:
		return loader.Core(types.SystemType)
	case metadata.ElemEnum:
		return a.named(t.EnumName)
	case metadata.ElemSZArray:
		return a.typeOf(*t.Elem).VectorOf()
	default:
		return loader.Primitive(types.Bool + types.Kind(t.Kind-metadata.ElemBoolean))
	}
}

func (a *attributeReader) object(value metadata.AttributeValue, of *types.Type) abi.Ref {
	t := a.thread
	switch kind := value.Type.Kind; {
	case value.Null:
		return 0
	case kind == metadata.ElemString:
		return t.NewString(value.Text)
	case kind == metadata.ElemSystemType:
		return t.TypeObject(a.named(value.Text))
	case kind == metadata.ElemBoxed:
		return a.object(value.Elems[0], a.typeOf(value.Elems[0].Type))
	case kind == metadata.ElemSZArray:
		return a.array(value.Elems, of.Elem)
	}
	bits := t.Scratch(abi.WordSize)
	*abi.At[uint64](bits) = value.Bits
	return t.Box(of, bits)
}

func (a *attributeReader) array(values []metadata.AttributeValue, element *types.Type) abi.Ref {
	array := a.thread.NewVector(element, len(values))
	size := vm.Must(element.Layout()).Size
	for i, value := range values {
		if element.IsReference() {
			a.thread.SetElement(array, i, a.object(value, element))
		} else {
			copy(abi.Slice[byte](vm.Data(array)+uintptr(i*size), size), binary.LittleEndian.AppendUint64(nil, value.Bits))
		}
	}
	return array
}

func parseAttributeUsage(c *vm.Call) {
	cursor := c.Loader.CoreModule().File().NewAttributeCursor(blobArg(c, 0), nil)
	prolog := cursor.Uint16()
	qcall.Set(c, 2, int32(cursor.Fixed(metadata.AttributeType{Kind: metadata.ElemI4}).Bits))
	qcall.Set(c, 4, qcall.BoolOf(true))
	for range cursor.Uint16() {
		switch named := cursor.Named(); named.Name {
		case "AllowMultiple":
			qcall.Set(c, 3, int32(named.Value.Bits))
		case "Inherited":
			qcall.Set(c, 4, int32(named.Value.Bits))
		}
	}
	_, err := cursor.Rest()
	c.ReturnBool(err == nil && prolog == attributeProlog)
}

// ElementType returns the library's CorElementType of a type, which is Class for strings and Object.
func ElementType(t *types.Type) metadata.ElementType {
	switch t.Kind {
	case types.I:
		return metadata.ElemI
	case types.U:
		return metadata.ElemU
	case types.ValueType:
		if t.Is(types.TypedReference) {
			return metadata.ElemTypedByRef
		}
		return metadata.ElemValueType
	case types.Class, types.Interface:
		return metadata.ElemClass
	case types.Vector:
		return metadata.ElemSZArray
	case types.Array:
		return metadata.ElemArray
	case types.Pointer:
		return metadata.ElemPtr
	case types.ByRef:
		return metadata.ElemByRef
	case types.FnPtr:
		return metadata.ElemFnPtr
	case types.TypeParam:
		return metadata.ElemVar
	case types.MethodParam:
		return metadata.ElemMVar
	default:
		return metadata.ElemVoid + metadata.ElementType(t.Kind-types.Void)
	}
}

// firstString returns the argument of an attribute whose constructor takes a string.
func firstString(file *metadata.File, blob []byte) string {
	cursor := file.NewAttributeCursor(blob, nil)
	cursor.Uint16()
	return cursor.Fixed(metadata.AttributeType{Kind: metadata.ElemString}).Text
}
