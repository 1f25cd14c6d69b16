package translate

import (
	"strings"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// intrinsic translates a call itself, replacing the arguments on the stack by
// the result. If it reports false it has done nothing, and the method's own body is used.
type intrinsic func(t *Translator, c *call) bool

const compilerServices = "System.Runtime.CompilerServices"

func (s *Shared) findIntrinsic(m *types.Method) intrinsic {
	switch {
	case m.ArrayOp != types.NotArrayOp && m.ArrayOp != types.ArrayCtor:
		return arrayAccessor
	case m.IsRuntime() && m.Owner.IsDelegate() && m.Name == "Invoke":
		return delegateInvoke
	case m.IsRuntime() && m.Owner.IsDelegate() && m.IsConstructor():
		return delegateConstructor
	case m.Module != s.loader.CoreModule() || m.Token == 0:
		return nil
	}
	if expand := s.vectorIntrinsic(m); expand != nil {
		return expand
	}
	owner := m.Owner
	for owner.Namespace == "" && owner.Enclosing() != nil {
		owner = owner.Enclosing()
	}
	if owner.Namespace == "System.Runtime.Intrinsics.X86" {
		return s.instructionSetIntrinsic(m)
	}
	if strings.HasPrefix(owner.Namespace, "System.Runtime.Intrinsics") {
		return hardwareIntrinsic(m)
	}
	switch m.Owner.Namespace {
	case "System":
		return systemIntrinsic(m)
	case compilerServices:
		return compilerIntrinsic(m)
	case "System.Threading":
		return threadingIntrinsic(m)
	case "System.Numerics":
		return numericsIntrinsic(m)
	case "System.Buffers.Binary":
		return when(m.Name == "ReverseEndianness", reverseEndianness)
	case "System.Runtime.InteropServices":
		return when(m.Name == "GetArrayDataReference" && m.IsGeneric(), arrayDataReference)
	case "System.Collections.Generic":
		return when(m.Name == "get_Default", defaultComparer)
	}
	return nil
}

func when(condition bool, expand intrinsic) intrinsic {
	if condition {
		return expand
	}
	return nil
}

func hardwareIntrinsic(m *types.Method) intrinsic {
	isFeature := m.Name == "get_IsSupported" && len(m.Owner.Args) == 0
	return when(isFeature || m.Name == "get_IsHardwareAccelerated", isFalse)
}

func isFalse(t *Translator, _ *call) bool {
	t.pushConstantBool(false)
	return true
}

func doNothing(t *Translator, c *call) bool {
	t.drop(len(c.convention.Args))
	return true
}

func systemIntrinsic(m *types.Method) intrinsic {
	switch m.Owner.Name {
	case "Object":
		if m.IsConstructor() {
			return objectConstructor
		}
		return when(m.Name == "GetType", getType)
	case "String":
		return stringIntrinsic(m.Name)
	case "Span`1", "ReadOnlySpan`1":
		return spanIntrinsic(m.Name)
	case "MemoryExtensions":
		return extensionIntrinsic(m.Name)
	case "SpanHelpers", "Buffer":
		return blockIntrinsic(m.Name)
	case "Array":
		return arrayIntrinsic(m.Name)
	case "Type":
		return typeIntrinsic(m.Name)
	case "Math", "MathF", "Double", "Single":
		return mathIntrinsic(m)
	case "BitConverter":
		return when(strings.HasSuffix(m.Name, "Bits") || strings.Contains(m.Name, "BitsTo"), bitCast)
	case "GC":
		if m.Name == "AllocateUninitializedArray" {
			return allocateUninitialized
		}
		return when(m.Name == "KeepAlive", keepAlive)
	case "Enum":
		return when(m.Name == "HasFlag", hasFlag)
	case "Environment":
		return when(m.Name == "get_CurrentManagedThreadId", threadID)
	}
	return nil
}

func objectConstructor(t *Translator, c *call) bool { return !c.virtual && doNothing(t, c) }

func keepAlive(t *Translator, _ *call) bool {
	t.b.Emit(ir.OpKeepAlive, ir.Void, t.pop().value)
	return true
}

func hasFlag(t *Translator, c *call) bool {
	args := t.args(c)
	value, flag, class := args[0], args[1], args[0].exactClass()
	if class == nil || !class.IsEnum() || flag.exactClass() != class || !value.isNonNull() || !flag.isNonNull() {
		return false
	}
	t.drop(2)
	shape := t.shape(class)
	x, y := t.load(payload(value), shape, nil).value, t.load(payload(flag), shape, nil).value
	t.pushBool(t.b.Compare(ir.EQ, t.b.Op(ir.OpAnd, shape.Type, x, y), y))
	return true
}

// defaultComparer reads the field behind EqualityComparer<T>.Default or Comparer<T>.Default,
// so that its exact class is known even where the getter would not be inlined.
func defaultComparer(t *Translator, c *call) bool {
	owner := c.method.Owner
	field := owner.FindField("<Default>k__BackingField")
	if field == nil || !t.options.Optimize {
		return false
	}
	return t.isInitialized(owner) && t.loadConstant(field, t.staticPlace(field), refShape, owner)
}
