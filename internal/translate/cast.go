package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// isInstance says whether an object, unless null, is an instance of a class, if its own class tells.
func (t *Translator) isInstance(o item, class *types.Type) (is, known bool) {
	switch from := o.class; {
	case class.Is(types.Object) || from == class:
		return true, true
	case from == nil:
		return false, false
	case o.exactClass() != nil:
		return from.CanCastTo(class), true
	case from.Kind == types.Class && class.Kind == types.Class:
		return true, from.DerivesFrom(class)
	}
	return true, t.options.Optimize && o.class.CanCastTo(class)
}

func (t *Translator) typeTest(op ir.Op, result ir.Type, o item, class *types.Type) *ir.Value {
	v := t.b.NewValue(op, result, o.value)
	switch {
	case isFinal(class):
		v.Sym, v.Aux = t.tableSymbol(class), ir.CastExact
	case class.Kind == types.Class && !class.HasVariance() && class.Depth() < abi.SuperDepth:
		v.Sym, v.Aux = t.tableSymbol(class), int64(class.Depth())
	default:
		v.Sym, v.Aux = t.symbol(ir.Symbol{Kind: ir.SymCastCache, Type: class}), ir.CastByCache
	}
	return t.b.Append(v)
}

func (t *Translator) cast(o item, class *types.Type) item {
	class = boxedClass(class)
	if is, known := t.isInstance(o, class); is && known {
		return o
	}
	t.typeTest(ir.OpCast, ir.Void, o, class)
	return object(o.value, class, o.facts&nonNull)
}

func (t *Translator) asType(o item, class *types.Type) item {
	class = boxedClass(class)
	switch is, known := t.isInstance(o, class); {
	case !known:
		return object(t.typeTest(ir.OpAsType, ir.Ref, o, class), class, 0)
	case is:
		return o
	}
	return scalar(t.null())
}
