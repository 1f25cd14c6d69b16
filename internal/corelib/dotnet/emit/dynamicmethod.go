package emit

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// dynamicMethod is the runtime's half of a DynamicMethod.
type dynamicMethod struct {
	resolver heap.Handle // weak
}

func (e *Emitter) bindDynamicMethods(t *corelib.Table) {
	find := func(c *vm.Call) *dynamicMethod { return e.methods.Get(c.MethodFromHandle(c.Ptr(0)).ID) }
	t.Natives(corelib.Natives{
		"ModuleHandle_GetDynamicMethod":        e.defineDynamicMethod,
		"RuntimeMethodHandle::IsDynamicMethod": func(c *vm.Call) { c.ReturnBool(find(c) != nil) },
		"RuntimeMethodHandle::GetResolver":     func(c *vm.Call) { c.ReturnRef(find(c).resolver.Target()) },
		"ReflectionInvocation_CompileMethod":   func(c *vm.Call) { c.Prepare(c.MethodFromHandle(c.Ptr(0))) },
	})
	// Their finalizers would free the method's code.
	t.Overrides(corelib.Stubs{"DynamicResolver::Finalize": corelib.Nothing})
}

// defineDynamicMethod copies the whole method out of the managed heap, so that any goroutine can compile it.
func (e *Emitter) defineDynamicMethod(c *vm.Call) {
	t, resolver := c.Thread, qcall.Object(c, 4)
	managed := t.GetRef(resolver, "m_method")
	owner := t.TypeFromObject(t.GetRef(managed, "_typeOwner"))
	if owner == nil {
		owner = vm.Must(e.reflector.ModuleArg(c, 0).GlobalType())
	}
	tokens := &scope{}
	tokens.reader = types.SigReader{
		Module:   owner.Module,
		Internal: func(handle uint64) *types.Type { return e.rt.TypeFromHandle(uintptr(handle)) },
		Token:    func(token metadata.Token) (*types.Type, error) { return tokens.Type(token, types.Context{}) },
	}
	body := &il.Body{
		Code:       bytesOf(t.GetRef(resolver, "m_code")),
		Clauses:    clausesOf(t, resolver),
		InitLocals: qcall.Field[bool](t, managed, "_initLocals"),
		Tokens:     tokens,
	}
	locals := bytesOf(t.GetRef(resolver, "m_localSignature"))
	m := e.rt.NewMethod(owner, qcall.UTF8(c.Ptr(1)), signatureOf(t, managed), func() vm.Binding {
		return vm.Binding{Body: body, Visible: true}
	})
	e.fillScope(t, tokens, t.GetRef(t.GetRef(resolver, "m_scope"), "m_tokens"), managed, m)
	if len(locals) > 0 {
		body.Locals = vm.Must(tokens.reader.Locals(locals))
	}
	e.methods.Set(m.ID, &dynamicMethod{resolver: vm.Must(t.Heap.NewHandle(heap.WeakResurrection, resolver))})
	qcall.SetObject(c, 5, e.reflector.MethodObject(t, m))
}

func bytesOf(array abi.Ref) []byte {
	if array == 0 {
		return nil
	}
	return bytes.Clone(vm.Elements[byte](array))
}

// signatureOf returns that of a DynamicMethod.
func signatureOf(t *vm.Thread, managed abi.Ref) *types.Signature {
	params := t.GetRef(managed, "_parameterTypes")
	sig := &types.Signature{Return: t.TypeFromObject(t.GetRef(managed, "_returnType")), Fixed: params.Length()}
	for i := range params.Length() {
		sig.Params = append(sig.Params, t.TypeFromObject(t.Element(params, i)))
	}
	return sig
}

// fatClause is an exception clause in its long form (ECMA-335 II.25.4.6).
type fatClause struct {
	kind                                               metadata.ClauseKind
	tryOffset, tryLength, handlerOffset, handlerLength uint32
	classOrFilter                                      uint32
}

func (f fatClause) clause() metadata.Clause {
	c := metadata.Clause{Kind: f.kind, TryOffset: f.tryOffset, TryLength: f.tryLength, HandlerOffset: f.handlerOffset, HandlerLength: f.handlerLength}
	switch f.kind {
	case metadata.ClauseCatch:
		c.Class = metadata.Token(f.classOrFilter)
	case metadata.ClauseFilter:
		c.FilterOffset = f.classOrFilter
	default:
	}
	return c
}

func clausesOf(t *vm.Thread, resolver abi.Ref) []metadata.Clause {
	class := t.TypeOf(resolver)
	if section := bytesOf(t.GetRef(resolver, "m_exceptionHeader")); len(section) > 0 {
		return parseClauses(section)
	}
	exceptions := t.GetRef(resolver, "m_exceptions")
	if exceptions == 0 {
		return nil
	}
	clauses := make([]metadata.Clause, int32(t.Call(class.FindMethod("CalculateNumberOfExceptions", 1), uint64(exceptions))))
	buffer := t.Scratch(int(unsafe.Sizeof(fatClause{})))
	for i := range clauses {
		t.Call(class.FindMethod("GetEHInfo", 2), uint64(resolver), uint64(i), uint64(buffer))
		clauses[i] = abi.At[fatClause](buffer).clause()
	}
	return clauses
}

// parseClauses reads the one section that a DynamicILInfo may have.
func parseClauses(section []byte) []metadata.Clause {
	const isFat, headerSize = 0x40, 4
	widths, size := []int{2, 2, 1, 2, 1, 4}, 12
	if section[0]&isFat != 0 {
		widths, size = []int{4, 4, 4, 4, 4, 4}, 24
	}
	var clauses []metadata.Clause
	for rest := section[min(headerSize, len(section)):]; len(rest) >= size; {
		var cells [6]uint32
		for i, width := range widths {
			var padded [4]byte
			rest = rest[copy(padded[:width], rest):]
			cells[i] = binary.LittleEndian.Uint32(padded[:])
		}
		clauses = append(clauses, fatClause{metadata.ClauseKind(cells[0]), cells[1], cells[2], cells[3], cells[4], cells[5]}.clause())
	}
	return clauses
}
