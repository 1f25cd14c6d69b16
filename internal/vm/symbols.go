package vm

import (
	"fmt"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// firstNativeID is added to a method's ID to name it to Host.Native. Smaller numbers are helpers.
const firstNativeID = 256

// address resolves a symbol, or throws.
func (rt *Runtime) address(sym *ir.Symbol) uintptr {
	switch sym.Kind {
	case ir.SymTable:
		return rt.TypeHandle(sym.Type)
	case ir.SymCall:
		return rt.entryOf(sym.Method).cell
	case ir.SymFunction:
		return rt.FunctionPointer(sym.Method)
	case ir.SymDispatch:
		return rt.dispatchCache(sym.Method)
	case ir.SymVirtualTarget:
		return rt.targetCache(sym.Method)
	case ir.SymCastCache:
		return rt.castCache(sym.Type)
	case ir.SymStatic:
		return rt.staticStorage(sym.Field)
	case ir.SymThreadStatics:
		return rt.threadStaticBlock(sym.Type).index
	case ir.SymMethodHandle:
		return rt.MethodHandle(sym.Method)
	case ir.SymFieldHandle:
		return rt.FieldHandle(sym.Field)
	case ir.SymHost:
		return rt.hostWord(sym)
	case ir.SymCounter:
		return rt.counter(sym.Method, sym.Number)
	case ir.SymImport:
		return rt.importWord(sym.Method)
	case ir.SymData:
		return rt.constantData(sym.Text)
	case ir.SymInterned:
		return rt.newWord(uint64(rt.interned(sym.Text)))
	case ir.SymString:
		return uintptr(rt.literal(sym.Text))
	case ir.SymTypeObject:
		return uintptr(rt.TypeObject(sym.Type))
	}
	panic(fmt.Sprintf("unknown kind of symbol %d", sym.Kind))
}

func (rt *Runtime) hostWord(sym *ir.Symbol) uintptr {
	if m := sym.Method; m != nil {
		return rt.methodInfo(m).hostWord.get(func() uintptr { return rt.newWord(firstNativeID + uint64(m.ID)) })
	}
	return remembered(&rt.frozen.mu, &rt.frozen.helpers, sym.Number, func() uintptr { return rt.newWord(uint64(sym.Number)) })
}

func (rt *Runtime) importWord(m *types.Method) uintptr {
	return rt.methodInfo(m).importWord.get(func() uintptr { return rt.newWord(0) })
}
