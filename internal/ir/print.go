package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// The words of the text form, each list in the order of its constants.
const (
	opWords = "invalid const symbol slot param exception phi copy result thread " +
		"add sub mul div rem udiv urem mulhigh umulhigh and or xor shl shr ushr rotl " +
		"addchecked uaddchecked subchecked usubchecked mulchecked umulchecked " +
		"neg not leadingzeros trailingzeros popcount byteswap sqrt abs round " +
		"signextend zeroextend truncate inttofloat uinttofloat floattoint floattouint floatresize bitcast " +
		"fusedmuladd vector compare select addr load store copymem zeromem movebytes fillbytes alloca " +
		"compareexchange exchange atomicadd fence keepalive nullcheck boundscheck check " +
		"new newarray astype cast checkarraystore lookup inittype tick " +
		"call callindirect callvirtual callhost callc jump if switch return endfilter unreachable"
	typeWords   = "void i32 i64 ref ptr f32 f64 v128 v256"
	condWords   = "eq ne lt ge gt le ult uge ugt ule"
	aliasWords  = "any field element static immutable"
	flagWords   = "mayfault signed volatile barrier tail nonnull noreturn"
	regionWords = "catch filter fault"
	symbolWords = "table call function dispatch virtualtarget castcache static threadstatics " +
		"methodhandle fieldhandle host counter import data interned string typeobject"
)

func word(words string, index uint8) string {
	for w := range strings.FieldsSeq(words) {
		if index == 0 {
			return w
		}
		index--
	}
	return "?"
}

func (op Op) String() string        { return word(opWords, uint8(op)) }
func (t Type) String() string       { return word(typeWords, uint8(t)) }
func (c Cond) String() string       { return word(condWords, uint8(c)) }
func (k SymbolKind) String() string { return word(symbolWords, uint8(k)) }
func (b *Block) String() string     { return "b" + strconv.Itoa(int(b.ID)) }

func (s *Symbol) String() string {
	var name string
	switch {
	case s.Field != nil:
		name = s.Field.String()
	case s.Method != nil:
		name = s.Method.String()
	case s.Type != nil:
		name = s.Type.String()
	case s.Text != "":
		name = strconv.QuoteToASCII(strings.ReplaceAll(s.Text, "\x00", ""))
	default:
		name = strconv.Itoa(int(s.Number))
	}
	return "@" + s.Kind.String() + ":" + name
}

// String returns v as an operand.
func (v *Value) String() string {
	switch {
	case v.IsConst() && v.Type.IsFloat():
		return v.Type.String() + ":" + strconv.FormatFloat(v.Float(), 'g', -1, v.Type.Size()*8)
	case v.IsConst():
		return v.Type.String() + ":" + strconv.FormatInt(v.Aux, 10)
	case v.Op == OpSymbol:
		return v.Sym.String()
	case v.Op == OpSlotAddr:
		return "s" + strconv.FormatInt(v.Aux, 10)
	}
	return "v" + strconv.Itoa(int(v.ID))
}

// HasCond reports whether the operation compares its first two operands by Cond.
func (op Op) HasCond() bool { return op == OpCompare || op == OpSelect || op == OpCheck || op == OpIf }

// Definition returns v as a line of the text form.
func (v *Value) Definition() string {
	var words []string
	if v.Type != Void || v.Op.IsCall() {
		words = append(words, v.String(), "=")
	}
	words = append(words, v.Op.String())
	if v.Type != Void {
		words = append(words, v.Type.String())
	}
	if v.Op.HasCond() {
		words = append(words, v.Cond.String())
	}
	for _, arg := range v.Args {
		words = append(words, arg.String())
	}
	number := func(name string, n int64) {
		if n != 0 {
			words = append(words, name+"="+strconv.FormatInt(n, 10))
		}
	}
	if v.Op == OpVector {
		words = append(words, "op="+v.Vector().String())
	} else {
		number("aux", v.Aux)
	}
	number("width", int64(v.Width))
	number("scale", int64(v.Scale))
	if v.Extra != nil && v.Extra.Layout != nil {
		number("size", int64(v.Extra.Layout.Size))
	}
	if v.Alias != AnyMemory {
		words = append(words, word(aliasWords, uint8(v.Alias)))
	}
	for bit := range uint8(8) {
		if v.Has(1 << bit) {
			words = append(words, word(flagWords, bit))
		}
	}
	if v.Sym != nil {
		words = append(words, "sym="+v.Sym.String())
	}
	return strings.Join(words, " ")
}

// String returns the text form of f, which Parse reads.
func (f *Func) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "func%s ->%s\n", typeList(f.Sig.Params), typeList(f.Sig.Results))
	for _, s := range f.Slots {
		if s.Size > 0 {
			fmt.Fprintf(&text, "slot s%d size=%d%s%s\n", s.ID, s.Size, when(s.HasRefs, " refs"), when(s.Fixed, " fixed"))
		}
	}
	for _, r := range f.Regions {
		fmt.Fprintf(&text, "region r%d %s %v", r.Index, word(regionWords, uint8(r.Kind)), r.Handler)
		if r.Filter != nil {
			fmt.Fprintf(&text, " %v", r.Filter)
		}
		text.WriteString(regionSuffix(r.Next) + "\n")
	}
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "%v:", b)
		for _, pred := range b.Preds {
			fmt.Fprintf(&text, " %v", pred)
		}
		fmt.Fprintln(&text, regionSuffix(b.Region)+when(b.Weight != 1, fmt.Sprintf(" weight=%.3g", b.Weight)))
		for _, v := range b.Values {
			text.WriteString("  " + v.Definition())
			if v.Op.IsTerminator() {
				for _, succ := range b.Succs {
					fmt.Fprintf(&text, " %v", succ)
				}
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func typeList(list []Type) string {
	var text strings.Builder
	for _, t := range list {
		text.WriteString(" " + t.String())
	}
	return text.String()
}

func regionSuffix(r *Region) string {
	if r == nil {
		return ""
	}
	return " r" + strconv.Itoa(int(r.Index))
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
