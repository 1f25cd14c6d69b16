package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/builtin/number"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

type enumInfo struct {
	of      *types.Type
	isFlags bool
	members []enumMember // in order of value
}

type enumMember struct {
	name  string
	value uint64 // not sign-extended
}

func (l *Library) enum(t *types.Type) *enumInfo {
	if e := l.enums.Get(t.ID); e != nil {
		return e
	}
	e := &enumInfo{of: t, isFlags: t.HasAttribute("System", "FlagsAttribute")}
	for _, f := range t.Fields() {
		if constant, ok := t.Module.File().ConstantOf(f.Token); ok && f.IsStatic() {
			var bits uint64
			for i, b := range constant.Value {
				bits |= uint64(b) << (8 * i)
			}
			e.members = append(e.members, enumMember{f.Name, fromBits(t.Underlying(), bits).Unsigned()})
		}
	}
	slices.SortStableFunc(e.members, func(a, b enumMember) int { return cmp.Compare(a.value, b.value) })
	return l.enums.Publish(t.ID, e)
}

// enumArgument returns the enum that a static method is about, and the index of the next argument.
func (l *Library) enumArgument(c *vm.Call) (e *enumInfo, next int) {
	var t *types.Type
	if len(c.Method.Args) > 0 {
		t = c.Method.Args[0]
	} else {
		t, next = typeArgument(c, 0, "enumType"), 1
	}
	if !t.IsEnum() {
		throwBadArgument(c, "enumType", "Type provided must be an Enum.")
	}
	return l.enum(t), next
}

func enumValue(c *vm.Call, box vm.Ref) primitive {
	p, ok := unboxPrimitive(c.Thread, box)
	if !ok {
		throwBadArgument(c, "value", "The value passed in must be an enum base or an underlying type for an enum, such as an Int32.")
	}
	return p
}

func (l *Library) enumNatives() corelib.Natives {
	return corelib.Natives{
		"Enum::ToString": l.formatEnum,
		"Enum::Equals": func(c *vm.Call) {
			a, b := c.This(), c.Ref(1)
			c.ReturnBool(b != 0 && a.Table() == b.Table() && enumValue(c, a) == enumValue(c, b))
		},
		"Enum::GetHashCode": func(c *vm.Call) {
			v := enumValue(c, c.This())
			c.ReturnUint64(v.Int ^ v.Unsigned()>>32)
		},
		"Enum::CompareTo": compareEnums,
		"Enum::HasFlag": func(c *vm.Call) {
			flag := enumValue(c, required(c, 1, "flag")).Int
			c.ReturnBool(enumValue(c, c.This()).Int&flag == flag)
		},
		"Enum::GetUnderlyingType": func(c *vm.Call) {
			e, _ := l.enumArgument(c)
			returnType(c, e.of.Underlying())
		},
		"Enum::GetName": func(c *vm.Call) {
			e, _ := l.enumArgument(c)
			if name := e.name(enumValue(c, required(c, 1, "value")).Int); name != "" {
				c.ReturnString(name)
			}
		},
		"Enum::IsDefined": func(c *vm.Call) {
			e, _ := l.enumArgument(c)
			if c.TypeOf(required(c, 1, "value")).Is(types.String) {
				c.ReturnBool(slices.Contains(e.names(), c.String(1)))
			} else {
				c.ReturnBool(e.name(enumValue(c, c.Ref(1)).Int) != "")
			}
		},
		"Enum::GetNames": func(c *vm.Call) {
			e, _ := l.enumArgument(c)
			c.ReturnRef(c.NewStrings(e.names()))
		},
		"Enum::GetValues": func(c *vm.Call) {
			e, _ := l.enumArgument(c)
			values := c.NewVector(e.of, len(e.members))
			for i, member := range e.members {
				fromBits(e.of.Underlying(), member.value).store(elementAt(values, i))
			}
			c.ReturnRef(values)
		},
		"Enum::Parse": l.parseEnum,
		"Enum::TryParse": func(c *vm.Call) {
			e, i := l.enumArgument(c)
			value, ok := e.parse(c.String(i), option(c, "Boolean") != 0)
			value.store(c.Ptr(argumentCount(c) - 1))
			c.ReturnBool(ok)
		},
	}
}

func (e *enumInfo) names() (names []string) {
	for _, member := range e.members {
		names = append(names, member.name)
	}
	return names
}

func (e *enumInfo) name(bits uint64) string {
	value := fromBits(e.of.Underlying(), bits).Unsigned()
	if i, ok := slices.BinarySearchFunc(e.members, value, func(m enumMember, v uint64) int { return cmp.Compare(m.value, v) }); ok {
		return e.members[i].name
	}
	return ""
}

// flagNames lists the members that make up a value, or returns "" if none do.
func (e *enumInfo) flagNames(value uint64) string {
	var names []string
	for _, member := range slices.Backward(e.members) {
		if member.value != 0 && value&member.value == member.value {
			names, value = append(names, member.name), value&^member.value
		}
	}
	if value != 0 {
		return ""
	}
	slices.Reverse(names)
	return strings.Join(names, ", ")
}

func (l *Library) formatEnum(c *vm.Call) {
	e, value := l.enum(c.TypeOf(c.This())), enumValue(c, c.This())
	var s string
	switch format := strings.ToUpper(formatArgument(c)); format {
	case "", "G", "F":
		if s = e.name(value.Int); s == "" && (e.isFlags || format == "F") {
			s = e.flagNames(value.Unsigned())
		}
	case "D":
	case "X":
		s = fmt.Sprintf("%0*X", value.Bits/4, value.Unsigned())
	default:
		c.Throw("System.FormatException", `Format string can be only "G", "g", "X", "x", "F", "f", "D" or "d".`)
	}
	c.ReturnString(cmp.Or(s, value.String()))
}

func compareEnums(c *vm.Call) {
	if c.Ref(1) == 0 {
		c.ReturnInt(1)
		return
	}
	if mine, other := c.TypeOf(c.This()), c.TypeOf(c.Ref(1)); mine != other {
		c.Throw("System.ArgumentException", "Object must be the same type as the enum. The type passed in was '%s'; the enum type was '%s'.",
			other.ReflectionName(), mine.ReflectionName())
	}
	if a, b := enumValue(c, c.This()), enumValue(c, c.Ref(1)); a.Class == number.Signed {
		c.ReturnInt(cmp.Compare(int64(a.Int), int64(b.Int)))
	} else {
		c.ReturnInt(cmp.Compare(a.Int, b.Int))
	}
}

// parse takes a number, or names between commas. A failure gives zero.
func (e *enumInfo) parse(s string, ignoreCase bool) (value primitive, ok bool) {
	if value, err := parsePrimitive(textOf(s), e.of.Underlying()); err == nil {
		return value, true
	}
	var bits uint64
	for name := range strings.SplitSeq(s, ",") {
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(e.members, func(m enumMember) bool {
			return m.name == name || ignoreCase && strings.EqualFold(m.name, name)
		})
		if i < 0 {
			return fromBits(e.of.Underlying(), 0), false
		}
		bits |= e.members[i].value
	}
	return fromBits(e.of.Underlying(), bits), true
}

func (l *Library) parseEnum(c *vm.Call) {
	e, i := l.enumArgument(c)
	s := vm.GoString(required(c, i, "value"))
	value, ok := e.parse(s, option(c, "Boolean") != 0)
	switch {
	case !ok:
		c.Throw("System.ArgumentException", "Requested value '%s' was not found.", s)
	case len(c.Method.Args) > 0:
		c.ReturnUint64(value.bits())
	default:
		box := c.New(e.of)
		value.store(payload(box))
		c.ReturnRef(box)
	}
}
