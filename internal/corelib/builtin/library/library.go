// Package library holds the built-in class library as an assembly, made from
// the CIL in the folder source. Package builtin runs it.
package library

import _ "embed"

//go:generate go run ./generate

// Name is the assembly's.
const Name = "System.Private.CoreLib"

// Image is the assembly. Nothing may change it.
//
//go:embed corelib.dll
var Image []byte

// StandsFor reports whether a reference to an assembly of .NET means this one.
// Other names that begin with System may be a program's own packages.
func StandsFor(assembly string) bool {
	switch assembly {
	case Name, "mscorlib", "netstandard", "System", "System.Core", "System.Collections", "System.Console",
		"System.Globalization", "System.IO", "System.Reflection", "System.Runtime", "System.Runtime.Extensions",
		"System.Runtime.InteropServices", "System.Threading", "System.Threading.Thread":
		return true
	}
	return false
}
