//go:build !(linux || darwin) || nodl

package interp

// call cannot be reached by way of an import, since this build loads no libraries.
func (s *cSignature) call(uintptr, []uint64) { panic("this build of cil cannot call C functions") }
