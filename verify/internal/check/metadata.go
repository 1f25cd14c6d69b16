package check

import (
	"bytes"

	"github.com/cil/cil/metadata"
)

// maxPerTable keeps a table that is damaged throughout from burying all else.
const maxPerTable = 10

// rowChecker applies the rules of II.22 that need no other assembly.
type rowChecker struct {
	*metadata.File
	problems []Problem
}

func (r *rowChecker) require(ok bool, token metadata.Token, message string) {
	if !ok {
		r.problems = append(r.problems, problemWith(token, Invalid, "BadMetadata", "%s", message))
	}
}

func (r *rowChecker) parsed(token metadata.Token, err error) bool {
	if err != nil {
		r.problems = append(r.problems, problemWith(token, Invalid, "BadMetadata", "%v row %d: %v", token.Table(), token.Row(), err))
	}
	return err == nil
}

// Table returns the problems in the rows of one table.
func Table(f *metadata.File, table metadata.Table) []Problem {
	r := rowChecker{File: f}
	schema := table.Schema()
	switch count := f.RowCount(table); table {
	case metadata.TableModule:
		r.require(count == 1, table.Token(1), "a file has exactly one Module row")
		if err := f.CheckLength(); err != nil {
			r.require(false, table.Token(1), err.Error())
		}
		r.entryPoint()
	case metadata.TableAssembly:
		r.require(count <= 1, table.Token(1), "a file has at most one Assembly row")
	case metadata.TableTypeDef:
		r.require(count > 0, table.Token(1), "the TypeDef table lacks the row for <Module>")
	}
	sorted := schema.Sorted
	for row := uint32(1); row <= f.RowCount(table) && len(r.problems) < maxPerTable; row++ {
		token := table.Token(row)
		if err := f.CheckRow(token); err != nil {
			r.require(false, token, err.Error())
			continue
		}
		if sorted && f.Cell(table, row, schema.Key) < f.Cell(table, row-1, schema.Key) {
			sorted = false
			r.problems = append(r.problems, problemWith(token, Unverifiable, "UnsortedTable", "the %v table is not sorted by %s", table, schema.Columns[schema.Key].Name))
		}
		r.row(token)
	}
	return r.problems
}

func (r *rowChecker) row(token metadata.Token) {
	switch row := token.Row(); token.Table() {
	case metadata.TableTypeRef:
		r.require(r.TypeRef(row).Name != "", token, "a TypeRef has no name")
	case metadata.TableAssemblyRef:
		r.require(r.AssemblyRef(row).Name != "", token, "an AssemblyRef has no name")
	case metadata.TableAssembly:
		r.require(r.Assembly(row).Name != "", token, "the assembly has no name")
		if r.FindAttribute(token, compilerServices, "IgnoresAccessChecksToAttribute") != 0 {
			r.problems = append(r.problems, problemWith(token, Unverifiable, "Unverifiable", "[IgnoresAccessChecksTo] opens the private state of another assembly"))
		}
	case metadata.TableTypeSpec:
		r.signature(token, r.TypeSpec(row).Signature, 1)
	case metadata.TableMemberRef:
		ref := r.MemberRef(row)
		r.require(ref.Name != "" && !ref.Parent.IsNil(), token, "a MemberRef has no name or no parent")
		r.memberSignature(token, ref.Signature)
	case metadata.TableCustomAttribute:
		attribute := r.CustomAttribute(row)
		r.require(r.Member(attribute.Constructor).Name == ".ctor", token, "a custom attribute names a method that is not a constructor")
		r.require(len(attribute.Value) == 0 || bytes.HasPrefix(attribute.Value, []byte{1, 0}), token, "the value of a custom attribute does not start with 01 00")
	case metadata.TableConstant:
		constant := r.Constant(row)
		r.require(len(constant.Value) >= constant.Type.Size(), token, "a constant is shorter than its type")
	case metadata.TableFieldRVA:
		r.require(len(r.At(r.FieldRVA(row).RVA)) > 0, token, "the data of a field lies outside the file")
	case metadata.TableMethodSemantics:
		r.accessor(token)
	case metadata.TableGenericParam:
		param := r.GenericParam(row)
		r.require(r.GenericParams(param.Owner).At(int(param.Number)) == row, token, "generic parameters are not numbered in order from 0")
	case metadata.TableNestedClass:
		outer := r.NestedClass(row).Enclosing
		for steps := 0; outer != 0 && steps < metadata.MaxNesting; steps++ {
			outer = r.EnclosingType(outer)
		}
		r.require(outer == 0, token, "a type is nested in itself")
	}
}

// signature checks that what is left of a blob holds that many types.
func (r *rowChecker) signature(token metadata.Token, blob []byte, count int) bool {
	reader := metadata.NewSigReader(blob)
	for range count {
		reader.SkipType()
	}
	return r.parsed(token, reader.Err())
}

// memberSignature checks a field's or a method's, and returns the method's header.
func (r *rowChecker) memberSignature(token metadata.Token, blob []byte) (conv metadata.CallConv, generics, params int, ok bool) {
	if len(blob) > 0 && metadata.CallConv(blob[0]) == metadata.CallField {
		return metadata.CallField, 0, 0, r.signature(token, blob[1:], 1)
	}
	reader := metadata.NewSigReader(blob)
	conv, generics, params = reader.MethodHeader()
	return conv, generics, params, r.parsed(token, reader.Err()) && r.signature(token, reader.Rest(), params+1)
}

func (r *rowChecker) accessor(token metadata.Token) {
	semantics := r.MethodSemantics(token.Row())
	r.require(semantics.Method != 0 && !r.Parent(semantics.Association).IsNil(), token, "an accessor names no method, or no property or event")
}

func (r *rowChecker) entryPoint() {
	token := r.CLI.EntryPoint
	if token.IsNil() || token.Table() == metadata.TableFile || r.CLI.Flags&metadata.CLINativeEntryPoint != 0 {
		return
	}
	if token.Table() != metadata.TableMethodDef || !r.Has(token) {
		r.require(false, metadata.TableModule.Token(1), "the entry point is not a method")
		return
	}
	method := r.MethodDef(token.Row())
	sig, err := metadata.ParseMethodSig(method.Signature)
	if err != nil {
		return // It is reported with its type.
	}
	result := sig.Return.Unmodified().Kind
	takesArguments := len(sig.Params) == 1 && sig.Params[0].Unmodified().Kind == metadata.ElemSZArray &&
		sig.Params[0].Unmodified().Elem.Unmodified().Kind == metadata.ElemString
	generic := sig.GenericParams > 0 || r.GenericParams(metadata.TableTypeDef.Token(r.MethodOwner(token.Row()))).Len() > 0
	if method.Flags&metadata.MethodStatic == 0 || generic || len(sig.Params) > 0 && !takesArguments ||
		result != metadata.ElemVoid && result != metadata.ElemI4 && result != metadata.ElemU4 {
		r.problems = append(r.problems, problemWith(token, Invalid, "BadEntryPoint",
			"the entry point must be static and not generic, take nothing or string[], and return void, int32 or uint32"))
	}
}
