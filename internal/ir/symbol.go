package ir

import "github.com/cil/cil/internal/types"

// Symbol names an address that is known only when code is installed, so that
// the same code serves the JIT, the code cache and a built executable. Every
// such address lies within 2 GiB of the code. Equal symbols are equal structs.
type Symbol struct {
	Kind   SymbolKind
	Number int32
	Type   *types.Type
	Method *types.Method
	Field  *types.Field
	Text   string
}

// SymbolKind says what a Symbol is the address of.
type SymbolKind uint8

// The kinds of symbol, with the fields that each uses.
const (
	SymTable         SymbolKind = iota // Type: its type handle
	SymCall                            // Method: the cell that holds its current code
	SymFunction                        // Method: its one function pointer
	SymDispatch                        // Method: the type cache from a receiver's table to code
	SymVirtualTarget                   // Method: the type cache from a receiver's table to a function pointer
	SymCastCache                       // Type: the type cache of casts to it
	SymStatic                          // Field: a static field, or a copy of a field's data in the image
	SymThreadStatics                   // Type: a word that holds its index in abi.Thread.Statics
	SymMethodHandle                    // Method: its handle
	SymFieldHandle                     // Field: its handle
	SymHost                            // Method, or else Number (a helper): a word that names the Go function
	SymCounter                         // Method and Number: zeroed or preset memory for tiering and profiles
	SymImport                          // Method: a word that holds the C function, or zero until resolved
	SymData                            // Text: those bytes, aligned to 32
	SymInterned                        // Text (UTF-16LE): a word that holds the handle of a string that the program interned
	SymString                          // Text (UTF-16LE): the interned literal, an object that never moves
	SymTypeObject                      // Type: its System.Type, an object that never moves
)

func (k SymbolKind) isObject() bool { return k >= SymString }
