package keyword

import (
	"strings"
	"sync"

	"github.com/cil/cil/opcode"
)

// grammar lists the words that some assembler reserves and no Set holds.
const grammar = `
	algorithm alignment as at bestfit bytearray callconv catch charmaperror codelabel constraint default
	disablejitoptimizer enablejittracking endmac enum extends extern false fault field filter finally flags
	float fullorigin handler iidparam illegal implements implicitcom implicitres inf init is lazyinit lcid
	legacy library lpvoid marshal mdtoken modopt modreq nan noappdomain nomachine noprocess not_in_gc_heap
	nullref off ole on pinned pinvokeimpl prefix1 prefix2 prefix3 prefix4 prefix5 prefix6 prefix7 prefixref
	property readonly retval special tls to true type typespec value vbbyrefstr vector with wrapper`

var reserved struct {
	once  sync.Once
	words map[string]struct{}
}

// Reserved reports whether a name must be quoted for every assembler to take it as one.
func Reserved(name string) bool {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return false
	}
	reserved.once.Do(collectReserved)
	_, found := reserved.words[name]
	return found || strings.HasPrefix(name, "unused")
}

func collectReserved() {
	reserved.words = make(map[string]struct{}, 512)
	add := func(words string) {
		for word := range strings.FieldsSeq(words) {
			reserved.words[word] = struct{}{}
		}
	}
	add(grammar)
	for _, set := range []Set{
		Type, ExportedType, Field, Method, Impl, Param, GenericParam, PInvoke, Assembly, File,
		VTableFixup, CallConv, Primitive, SecurityAction, NativeType, VariantType,
	} {
		for _, k := range set {
			add(k.Word)
		}
	}
	for op := range opcode.All() {
		add(op.String())
		add(strings.Join(op.Aliases(), " "))
	}
}
