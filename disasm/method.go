package disasm

import (
	"bytes"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// signatureColumn is the column at which a method's header goes on.
const signatureColumn = len(".method ")

// Columns of the Param table that are read on their own.
const (
	columnParamFlags = 0
	columnSequence   = 1
)

// method prints a method (ECMA-335 II.15.4).
func (p *printer) method(row uint32) {
	method, token := p.f.MethodDef(row), metadata.TableMethodDef.Token(row)
	p.declare(token)
	p.enterMethod(row)
	p.start(".method ")
	p.tokenComment(token)
	p.methodFlags(token, method)
	p.wrap(signatureColumn)
	p.methodSignature(token, method)
	p.char(' ')
	p.flags(keyword.Impl, uint32(method.ImplFlags), 0, false)
	p.end()
	p.open()
	if token == p.f.CLI.EntryPoint && p.f.CLI.Flags&metadata.CLINativeEntryPoint == 0 {
		p.line(".entrypoint")
	}
	p.attributes(token)
	p.permissions(token)
	p.genericAttributes(token, p.methodParams)
	p.parameterDetails(row)
	p.methodOverrides(row, method)
	p.nativeEntry(token)
	switch {
	case p.NoCode:
	case method.HasBody():
		p.body(row, method.RVA)
	case method.RVA != 0:
		p.warn("native code cannot be written as CIL")
	case p.expectsBody(method):
		p.line(pragma + ".nobody")
	}
	if p.showsSymbols() && !p.NoCode && !method.HasBody() {
		p.scratch.starts, p.scratch.checked = p.scratch.starts[:0], true // It has no labels.
		p.methodNotes(row)
	}
	p.closeMember("method", method.Name)
	if !p.canonical {
		p.char('\n')
	}
}

// expectsBody reports whether an assembler would give the method a body if it had none.
func (p *printer) expectsBody(method metadata.MethodDefRow) bool {
	return method.Flags&(metadata.MethodAbstract|metadata.MethodPInvokeImpl) == 0 &&
		method.ImplFlags&(metadata.ImplCodeTypeMask|metadata.ImplInternalCall|metadata.ImplForwardRef) == 0 &&
		p.f.TypeDef(p.scopeType).Flags&metadata.TypeImport == 0
}

func (p *printer) methodFlags(token metadata.Token, method metadata.MethodDefRow) {
	const special = metadata.MethodSpecialName | metadata.MethodRTSpecialName
	imported, isImported := p.importOf(token)
	unusual := (method.Name == ".ctor" || method.Name == ".cctor") && method.Flags&special != special ||
		p.scopeType == globalType && method.Flags&metadata.MethodStatic == 0
	marked := method.Flags&metadata.MethodPInvokeImpl != 0
	implied := bitIf(p.securityFlag(token), metadata.MethodHasSecurity) | bitIf(isImported || marked, metadata.MethodPInvokeImpl)
	p.flags(keyword.Method, uint32(method.Flags), implied, unusual)
	if !isImported {
		if marked {
			p.text("pinvokeimpl()")
		}
		return
	}
	p.text("pinvokeimpl(")
	p.quoted(p.f.ModuleRef(imported.ImportScope).Name, '"')
	if imported.ImportName != method.Name {
		p.text(" as ")
		p.quoted(imported.ImportName, '"')
	}
	p.char(' ')
	p.flags(keyword.PInvoke, uint32(imported.Flags), 0, false)
	p.out = append(bytes.TrimSuffix(p.out, []byte(" ")), ')')
}

// methodSignature prints from the calling convention to the parameters, and
// notes the names by which the code can refer to its arguments.
func (p *printer) methodSignature(token metadata.Token, method metadata.MethodDefRow) {
	lineStart := len(p.out)
	r := metadata.NewSigReader(method.Signature)
	conv, arity, count := r.MethodHeader()
	rows := p.parameterRows(token.Row(), count)
	if conv.HasThis() == (method.Flags&metadata.MethodStatic == 0) {
		p.callConv(conv)
	} else {
		p.exactCallConv(conv) // an assembler would make it agree with static
	}
	p.parameter(&r, rows[0])
	p.char(' ')
	p.declaredName(token, method.Name)
	p.genericDeclaration(token)
	if arity != p.genericParams(token).Len() && r.Err() == nil {
		p.damaged("the signature has another number of generic parameters")
	}
	p.char('(')
	column := signatureColumn + len(p.out) - lineStart
	if column > 64 {
		column = signatureColumn + 4
	}
	for i := 1; i <= count && r.Err() == nil; i++ {
		if i > 1 {
			p.char(',')
		}
		if i > 1 || count > 1 && column == signatureColumn+4 {
			p.wrap(column)
		}
		if name := p.parameter(&r, rows[i]); name != "" {
			p.char(' ')
			p.id(name)
		}
	}
	p.char(')')
	p.finish(&r)
}

// parameterRows returns the Param row, or 0, of the return value and each parameter.
func (p *printer) parameterRows(method uint32, count int) []uint32 {
	rows := append(p.scratch.paramRows[:0], make([]uint32, count+1)...)
	for row := range p.f.Params(method).All() {
		if sequence := int(p.f.Cell(metadata.TableParam, row, columnSequence)); sequence <= count {
			rows[sequence] = row
		}
	}
	p.scratch.paramRows = rows
	return rows
}

// parameter prints the flags, type and marshalling of a parameter and returns its name.
func (p *printer) parameter(r *metadata.SigReader, row uint32) string {
	param := p.f.Param(row)
	flags := uint32(param.Flags &^ (metadata.ParamHasDefault | metadata.ParamHasMarshal))
	if flags != 0 {
		if _, rest := keyword.Param.Append(nil, flags); rest != 0 {
			p.printf("[%d]", flags-1) // ilasm adds one
			flags = 0
		}
		for _, k := range keyword.Param {
			if flags&k.Mask != 0 {
				p.text("[" + k.Word + "]")
			}
		}
		p.char(' ')
	}
	p.typ(r)
	if descriptor, ok := p.marshalOf(metadata.TableParam.Token(row)); ok && row != 0 {
		p.char(' ')
		p.marshal(descriptor)
	}
	return param.Name
}

// parameterDetails prints the default values and attributes of parameters.
func (p *printer) parameterDetails(method uint32) {
	for row := range p.f.Params(method).All() {
		sequence, token := int(p.f.Cell(metadata.TableParam, row, columnSequence)), metadata.TableParam.Token(row)
		if sequence >= len(p.scratch.paramRows) || p.scratch.paramRows[sequence] != row {
			p.damagedLine("Param " + token.String() + " belongs to no parameter, or to one that has another")
			continue
		}
		constant, hasConstant := p.constantOf(token)
		_, hasMarshal := p.marshalOf(token)
		flags := p.f.Cell(metadata.TableParam, row, columnParamFlags) & uint32(metadata.ParamHasDefault|metadata.ParamHasMarshal)
		if flags != bitIf(hasConstant, metadata.ParamHasDefault)|bitIf(hasMarshal, metadata.ParamHasMarshal) {
			p.warn("the flags of Param " + token.String() + " will be made to agree with its default value and marshalling")
		}
		if hasConstant || p.hasAttributes(token) {
			p.start(".param [")
			p.int(int64(sequence))
			p.char(']')
			if hasConstant {
				p.constant(constant)
			}
			p.end()
			p.indentedAttributes(token)
		}
		if sequence == 0 && p.f.Param(row).Name != "" {
			p.start(pragma + ".returnname ")
			p.id(p.f.Param(row).Name)
			p.end()
		}
	}
}

func (p *printer) methodOverrides(row uint32, method metadata.MethodDefRow) {
	for _, impl := range p.overrides[row] {
		declaration := p.f.MethodImpl(impl).Declaration
		member := p.f.Member(declaration)
		p.start(".override ")
		// The short form borrows this method's signature.
		if bytes.Equal(member.Signature, method.Signature) && len(p.methodParams) == 0 && !p.canonical &&
			isType(member.Parent) && member.Parent.Table() != metadata.TableTypeSpec {
			p.qualifiedMemberName(declaration, member)
		} else {
			p.text("method ")
			p.methodReference(declaration)
		}
		p.end()
	}
}
