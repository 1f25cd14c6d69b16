package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

const (
	charSize       = 2
	stringBaseSize = abi.CharsOffset - abi.HeaderOffset + charSize // with the terminator
	// maxUnrolledText is the most bytes of a literal that are compared without a loop.
	maxUnrolledText = 48
)

func stringIntrinsic(name string) intrinsic {
	switch name {
	case "get_Length":
		return always(func(t *Translator, _ *call) { t.pushValue(t.lengthOf(t.pop())) })
	case "get_Chars":
		return stringChar
	case "FastAllocateString":
		return allocateString
	case "Equals", "op_Equality", "op_Inequality":
		return equalsLiteral
	case "op_Implicit":
		return literalSpan
	}
	return nil
}

func extensionIntrinsic(name string) intrinsic {
	switch name {
	case "AsSpan":
		return literalSpan
	case "SequenceEqual", "StartsWith":
		return spanEqualsLiteral
	}
	return nil
}

func stringChar(t *Translator, _ *call) bool {
	index, text := t.pop().value, t.pop()
	t.checkIndex(index, t.lengthOf(text))
	t.push(t.load(t.indexed(elements(text.value, abi.CharsOffset), index, charSize), uint16Shape, nil))
	return true
}

func allocateString(t *Translator, c *call) bool {
	length := t.pop().value
	t.drop(len(c.convention.Args) - 1)
	t.newElements(t.core(types.String), stringBaseSize, charSize, length)
	return true
}

// shortLiteral returns the text of a value, if it is a literal that is worth unrolling.
func (t *Translator) shortLiteral(v *ir.Value) (text string, ok bool) {
	if !t.options.Optimize || t.b.Block.Weight < lukewarm || v == nil || v.Op != ir.OpSymbol || v.Sym.Kind != ir.SymString {
		return "", false
	}
	return v.Sym.Text, len(v.Sym.Text) <= maxUnrolledText
}

func literalSpan(t *Translator, c *call) bool {
	if len(c.convention.Args) != 1 {
		return false
	}
	literal := t.args(c)[0].value
	text, ok := t.shortLiteral(literal)
	if ok {
		t.drop(1)
		t.push(t.structOf(c.convention.source.Return, t.b.Addr(elements(literal, abi.CharsOffset)), t.int32(len(text)/charSize)))
	}
	return ok
}

func equalsLiteral(t *Translator, c *call) bool {
	args := t.args(c)
	if len(args) != 2 || !c.convention.argClass(1).Is(types.String) {
		return false
	}
	other := args[0]
	text, ok := t.shortLiteral(args[1].value)
	if !ok {
		other = args[1]
		if text, ok = t.shortLiteral(args[0].value); !ok {
			return false
		}
	}
	if !c.method.IsStatic() {
		t.checked(t.placeAt(args[0]))
	}
	t.drop(2)
	differs := t.newJoin()
	if t.fork(ir.EQ, other.value, t.null(), &differs) {
		other.facts |= nonNull
		t.fork(ir.NE, t.lengthOf(other), t.int32(len(text)/charSize), &differs)
	}
	t.matchText(c, elements(other.value, abi.CharsOffset), text, &differs)
	return true
}

func spanEqualsLiteral(t *Translator, c *call) bool {
	args := t.args(c)
	if len(args) != 2 || args[0].pieces == nil || args[1].pieces == nil || len(c.method.Args) != 1 || c.method.Args[0].Kind != types.Char {
		return false
	}
	span, start, length := args[0].pieces, args[1].pieces[0], args[1].pieces[1]
	if start.Op != ir.OpAddr || start.Aux != abi.CharsOffset || start.Scale != 0 {
		return false
	}
	text, ok := t.shortLiteral(start.Args[0])
	if !ok || !length.Is(int64(len(text)/charSize)) {
		return false
	}
	t.drop(2)
	differs, wrongLength := t.newJoin(), ir.NE
	if c.method.Name == "StartsWith" {
		wrongLength = ir.LT
	}
	t.fork(wrongLength, span[1], length, &differs)
	t.matchText(c, ir.Place{Base: span[0], Flags: ir.MayFault}, text, &differs)
	return true
}

// matchText ends a comparison whose other tests have gone to differs.
func (t *Translator) matchText(c *call, p ir.Place, text string, differs *join) {
	width, word := 8, ir.I64
	for width > len(text) && width > charSize {
		width, word = width/2, ir.I32
	}
	for at := 0; at < len(text) && t.reachable(); at += width {
		from := min(at, len(text)-width) // the last word may overlap the one before
		found := t.b.Load(word, p.At(int32(from)), uint8(width), false)
		t.fork(ir.NE, found, t.constantFrom([]byte(text[from:from+width]), word), differs)
	}
	done, negated := join{base: differs.base}, c.method.Name == "op_Inequality"
	t.pushConstantBool(!negated)
	t.jump(&done)
	if t.land(differs) {
		t.pushConstantBool(negated)
		t.jump(&done)
	}
	t.threadResults(c, &done, t.edges[done.first].from.Region)
	t.land(&done)
}
