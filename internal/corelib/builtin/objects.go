package builtin

import (
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func objectNatives() corelib.Natives {
	return corelib.Natives{
		"Object::GetType":         func(c *vm.Call) { returnType(c, c.TypeOf(c.This())) },
		"Object::MemberwiseClone": func(c *vm.Call) { c.ReturnRef(c.Clone(c.This())) },
		"ValueType::Equals":       func(c *vm.Call) { c.ReturnBool(equalFields(c, c.This(), c.Ref(1))) },
		"ValueType::GetHashCode":  hashFields,
		"RuntimeHelpers::GetObjectValue": func(c *vm.Call) {
			object := c.Ref(0)
			if object != 0 && c.TypeOf(object).Underlying().Kind == types.ValueType {
				object = c.Clone(object)
			}
			c.ReturnRef(object)
		},
		"RuntimeHelpers::RunClassConstructor": func(c *vm.Call) { c.InitType(typeArgument(c, 0, "type")) },
		"RuntimeHelpers::InitializeArray":     initializeArray,
		"Exception::get_StackTrace": func(c *vm.Call) {
			if trace := c.GetRef(c.This(), "_stackTrace"); trace != 0 {
				c.ReturnString(traceText(c, c.Trace(trace)))
			}
		},
		"Exception::ToString": exceptionText,
		"EqualityComparer`1::CreateDefault": func(c *vm.Call) {
			defaultComparer(c, "System.IEquatable`1", "EqualityComparer`1")
		},
		"Comparer`1::CreateDefault": func(c *vm.Call) { defaultComparer(c, "System.IComparable`1", "Comparer`1") },
	}
}

// boxedFields returns the fields of a boxed struct, each as an object.
func boxedFields(c *vm.Call, box vm.Ref) (fields []uint64) {
	for _, f := range c.TypeOf(box).Fields() {
		if f.IsStatic() {
			continue
		}
		of := vm.Must(f.Type())
		if !of.IsValueType() && !of.IsReference() {
			of = c.Loader.Primitive(types.I) // a pointer
		}
		fields = append(fields, uint64(c.Box(of, payload(box)+uintptr(vm.Must(f.Offset())))))
	}
	return fields
}

func equalFields(c *vm.Call, a, b vm.Ref) bool {
	if b == 0 || a.Table() != b.Table() {
		return false
	}
	others := boxedFields(c, b)
	for i, field := range boxedFields(c, a) {
		if byte(c.Call(c.CoreMethod("System.Object", "Equals", 2), field, others[i])) == 0 {
			return false
		}
	}
	return true
}

func hashFields(c *vm.Call) {
	hash := uint64(c.TypeOf(c.This()).Token)
	for _, field := range boxedFields(c, c.This()) {
		if hash *= 31; field != 0 {
			hash += c.CallVirtual(c.CoreMethod("System.Object", "GetHashCode", 0), field)
		}
	}
	c.ReturnUint64(hash)
}

func initializeArray(c *vm.Call) {
	array := required(c, 0, "array")
	field := c.FieldFromHandle(c.Ptr(1))
	if field == nil || !field.HasRVA() || !c.TypeOf(array).Elem.Underlying().Kind.IsPrimitive() {
		c.Throw("System.ArgumentException", "The field is invalid for initializing array or span.")
	}
	to, from := abi.Slice[byte](vm.Data(array), array.Length()*elementSize(array)), vm.Must(field.Data())
	if len(from) < len(to) {
		c.Throw("System.ArgumentException", "The field is invalid for initializing array or span.")
	}
	copy(to, from)
}

func traceText(c *vm.Call, frames []vm.Frame) string {
	return strings.TrimRight(c.FormatTrace(frames), "\r\n")
}

func exceptionText(c *vm.Call) {
	property := func(name string) string {
		return vm.GoString(vm.Ref(c.CallVirtual(c.CoreMethod("System.Exception", name, 0), uint64(c.This()))))
	}
	s := c.TypeOf(c.This()).ReflectionName()
	if message := property("get_Message"); message != "" {
		s += ": " + message
	}
	if inner := c.GetRef(c.This(), "_innerException"); inner != 0 {
		s += newLine() + " ---> " + objectText(c.Thread, inner, "").String() + newLine() + "   --- End of inner exception stack trace ---"
	}
	if trace := property("get_StackTrace"); trace != "" {
		s += newLine() + trace
	}
	c.ReturnString(s)
}

// defaultComparer makes the comparer that calls T's generic interface, if it has that, or else the one that boxes.
func defaultComparer(c *vm.Call, generic, base string) {
	of, prefix := c.Method.Owner.Args[0], "Object"
	if !of.IsNullable() && of.CanCastTo(vm.Must(c.Class(generic).Instantiate(of))) {
		prefix = "Generic"
	}
	c.ReturnRef(c.New(vm.Must(c.Class("System.Collections.Generic." + prefix + base).Instantiate(of))))
}
