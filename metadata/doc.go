// Package metadata reads and writes the files that hold CIL: the PE image, its
// metadata tables and heaps, signatures, method bodies and portable PDBs
// (ECMA-335 Partition II).
//
// [Open] maps a file and [Parse] takes one from memory. Either gives a [File],
// which is immutable, safe for concurrent use, and decodes a row only when it
// is asked for:
//
//	for row := range f.Rows(metadata.TableTypeDef).All() {
//		fmt.Println(f.TypeDef(row).Name)
//	}
//
// Rows are numbered from 1, and 0 means none. Strings and byte slices point
// into the file: do not modify them, and copy any that must outlive
// [File.Close].
//
// Nothing here panics on a damaged file. A row or heap index that is out of
// range reads as the zero value, and [File.CheckRow] says what was wrong.
package metadata
