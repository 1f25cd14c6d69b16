package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

func typeIntrinsic(name string) intrinsic {
	switch name {
	case "GetTypeFromHandle":
		return typeFromHandle
	case "op_Equality":
		return compareTypes(ir.EQ)
	case "op_Inequality":
		return compareTypes(ir.NE)
	case "get_IsValueType":
		return typeProperty(func(class *types.Type) bool { return class.IsValueType() || class.Kind == types.Void })
	case "get_IsEnum":
		return typeProperty((*types.Type).IsEnum)
	case "get_IsByRefLike":
		return typeProperty((*types.Type).IsByRefLike)
	case "get_IsPrimitive":
		return typeProperty(func(class *types.Type) bool { return class.Kind.IsPrimitive() })
	case "get_IsGenericType":
		return typeProperty(func(class *types.Type) bool { return len(class.Args) > 0 })
	case "GetEnumUnderlyingType":
		return relatedType((*types.Type).IsEnum, (*types.Type).Underlying)
	case "GetGenericTypeDefinition":
		return relatedType(func(class *types.Type) bool { return len(class.Args) > 0 }, func(class *types.Type) *types.Type { return class.Definition })
	case "IsAssignableFrom", "IsAssignableTo":
		return isAssignable
	case "GetTypeCode":
		return typeCode
	}
	return nil
}

func typeFromHandle(t *Translator, _ *call) bool {
	t.push(object(t.pop().pieces[0], t.shared.loader.Core(types.RuntimeType), exact))
	return true
}

// closedType returns the type that an item is the System.Type of, if it has no generic parameters.
func closedType(it item) *types.Type {
	if class := knownType(it); class != nil && !class.IsOpen() {
		return class
	}
	return nil
}

func typeProperty(has func(*types.Type) bool) intrinsic {
	return func(t *Translator, c *call) bool {
		class := closedType(t.args(c)[0])
		if class != nil {
			t.drop(1)
			t.pushConstantBool(has(class))
		}
		return class != nil
	}
}

func relatedType(applies func(*types.Type) bool, related func(*types.Type) *types.Type) intrinsic {
	return func(t *Translator, c *call) bool {
		class := closedType(t.args(c)[0])
		if class == nil || !applies(class) {
			return false
		}
		t.drop(1)
		t.push(t.typeObject(related(class)))
		return true
	}
}

func isAssignable(t *Translator, c *call) bool {
	args := t.args(c)
	from, to := closedType(args[0]), closedType(args[1])
	if c.method.Name == "IsAssignableFrom" {
		from, to = to, from
	}
	isPlain := func(class *types.Type) bool {
		return class != nil && (class.IsReference() || class.IsValueType()) && !class.IsNullable()
	}
	if !isPlain(from) || !isPlain(to) {
		return false
	}
	t.drop(2)
	t.pushConstantBool(from.CanCastTo(to))
	return true
}

// typeCodes are the values of System.TypeCode.
var typeCodes = [types.MethodParam + 1]int{
	types.Bool: 3, types.Char: 4, types.I1: 5, types.U1: 6, types.I2: 7, types.U2: 8,
	types.I4: 9, types.U4: 10, types.I8: 11, types.U8: 12, types.R4: 13, types.R8: 14,
}

func typeCode(t *Translator, c *call) bool {
	class := closedType(t.args(c)[0])
	if class == nil || typeCodes[class.Underlying().Kind] == 0 {
		return false
	}
	t.drop(1)
	t.pushValue(t.int32(typeCodes[class.Underlying().Kind]))
	return true
}

// compareTypes compares references, which is right if either is one of the runtime's own.
func compareTypes(cond ir.Cond) intrinsic {
	return func(t *Translator, c *call) bool {
		args := t.args(c)
		x, y := args[0], args[1]
		if y.facts&tableOf != 0 {
			x, y = y, x
		}
		isOurs := func(it item) bool { return it.isNull() || it.class != nil && it.class.Is(types.RuntimeType) }
		switch {
		case x.facts&tableOf != 0:
			y.value = t.table(knownType(y))
		case !isOurs(x) && !isOurs(y):
			return false
		}
		t.drop(2)
		t.pushBool(t.b.Compare(cond, x.value, y.value))
		return true
	}
}

func getType(t *Translator, _ *call) bool {
	receiver := t.pop()
	if class := receiver.exactClass(); class != nil {
		t.checked(t.placeAt(receiver))
		t.push(t.typeObject(class))
		return true
	}
	table := t.tableOf(receiver)
	if t.comparesWithKnownType() {
		t.push(object(table, nil, tableOf))
		return true
	}
	slow, done := t.newJoin(), t.newJoin()
	cached := t.b.Load(ir.Ref, ir.Place{Base: t.loadWord(constantAt(table, tableAuxiliary)), Offset: auxiliaryType}, abi.WordSize, false)
	result := t.orElse(cached, &slow, &done, func() *ir.Value { return t.helper(HelperTypeObject, ir.Ref, table) })
	t.push(object(result, t.shared.loader.Core(types.RuntimeType), exact|nonNull))
	return true
}

// comparesWithKnownType reports whether the next instructions only compare a System.Type with a typeof.
func (t *Translator) comparesWithKnownType() bool {
	calls := func(n int32, names ...string) bool {
		m := t.callsCore(t.peek(n))
		return m != nil && m.Owner.Is(types.SystemType) && (m.Name == names[0] || m.Name == names[len(names)-1])
	}
	if in := t.peek(0); in.Op == opcode.Ldtoken {
		if !calls(1, "GetTypeFromHandle") || !calls(2, "op_Equality", "op_Inequality") {
			return false
		}
		member, _ := t.frame.body.Tokens.Member(in.Token(), t.frame.body.Context) // ldtoken reports a failure
		_, isType := member.(*types.Type)
		return isType
	}
	return len(t.stack) > t.frame.base && knownType(t.top(1)[0]) != nil && calls(0, "op_Equality", "op_Inequality")
}
