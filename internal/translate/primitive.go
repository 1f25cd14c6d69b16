package translate

import (
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

var helperResults = [...]ir.Extra{ir.I64: {Results: []ir.Type{ir.I64}}, ir.Ref: {Results: []ir.Type{ir.Ref}}}

func (t *Translator) helper(helper Helper, result ir.Type, args ...*ir.Value) *ir.Value {
	v := t.b.Emit(ir.OpCallHost, result, args...)
	v.Sym, v.Extra = t.symbol(ir.Symbol{Kind: ir.SymHost, Number: int32(helper)}), &helperResults[result]
	return v
}

// importOf returns the C function of a P/Invoke, or the one that calls a method from C.
func (t *Translator) importOf(m *types.Method) *ir.Value {
	slow, done := t.newJoin(), t.newJoin()
	function := t.loadWord(ir.Place{Base: t.address(ir.Symbol{Kind: ir.SymImport, Method: m}), Alias: ir.StaticMemory})
	return t.orElse(function, &slow, &done, func() *ir.Value {
		return t.helper(HelperResolveImport, ir.I64, t.address(ir.Symbol{Kind: ir.SymMethodHandle, Method: m}))
	})
}

func (t *Translator) primitive(p *il.Primitive) {
	switch p.Kind {
	case il.Import:
		t.pushValue(t.importOf(p.Method))
	case il.Host:
		c := call{convention: must(t.shared.SignatureConvention(p.Signature))}
		t.coerceArguments(c.convention)
		t.callHost(&c, ir.Symbol{Kind: ir.SymHost, Number: int32(p.Number)})
	case il.Native:
		c := t.prepare(p.Method, false, false)
		t.callNative(&c)
	case il.Thread:
		t.pushValue(t.threadPlace(0).Base)
	case il.TypeHandle:
		t.pushValue(t.table(p.Type))
	case il.MethodHandle:
		t.pushValue(t.address(ir.Symbol{Kind: ir.SymMethodHandle, Method: p.Method}))
	case il.Allocate:
		t.push(t.allocate(p.Type))
	case il.InitType:
		t.initialize(p.Type)
	case il.BriefCalli:
		t.calli(p.Signature, true)
	}
}
