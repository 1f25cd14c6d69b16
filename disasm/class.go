package disasm

import (
	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// continuation is the column at which a class's header goes on.
const continuation = len(".class ")

// securityFlag says how a type or method comes by its HasSecurity flag: an
// assembler sets it for a permission set, or for one well-known attribute.
func (p *printer) securityFlag(owner metadata.Token) bool {
	return p.mayHave(owner, markSecurity) && p.f.DeclSecurities(owner).Len() > 0 ||
		p.mayHave(owner, markAttributes) && p.f.FindAttribute(owner, "System.Security", "SuppressUnmanagedCodeSecurityAttribute") != 0
}

func (p *printer) classHeader(row uint32) {
	f, t, token := p.f, p.f.TypeDef(row), metadata.TableTypeDef.Token(row)
	isInterface := t.Flags&metadata.TypeInterface != 0
	baseNamespace, base := f.TypeName(t.Extends)
	isValueType := baseNamespace == "System" && (base == "Enum" || base == "ValueType" && t.Name != "Enum")
	// An assembler would correct each of these.
	unusual := isInterface && t.Flags&metadata.TypeAbstract == 0 || isValueType && t.Flags&metadata.TypeSealed == 0 ||
		(f.EnclosingType(row) != 0) != (t.Flags&metadata.TypeVisibilityMask > metadata.TypePublic) ||
		t.Flags&metadata.TypeSerializable == 0 && f.FindAttribute(token, "System", "SerializableAttribute") != 0
	p.start(".class ")
	p.tokenComment(token)
	p.flags(keyword.Type, uint32(t.Flags), bitIf(p.securityFlag(token), metadata.TypeHasSecurity), unusual)
	p.typeName(token)
	p.genericDeclaration(token)
	if t.Extends != 0 {
		p.wrap(continuation)
		p.text("extends ")
		p.typeReference(t.Extends)
	} else if !isInterface && row != globalType && (t.Namespace != "System" || t.Name != "Object") {
		p.wrap(continuation)
		p.text("extends mdtoken(0)")
	}
	interfaces := f.InterfaceImpls(row)
	for i := range interfaces.Len() {
		if i == 0 {
			p.wrap(continuation)
			p.text("implements ")
		} else {
			p.char(',')
			p.wrap(continuation + len("implements "))
		}
		p.typeReference(f.InterfaceImpl(interfaces.At(i)).Interface)
	}
	p.end()
}

// openClass prints a class up to its nested types and members (ECMA-335 II.10).
func (p *printer) openClass(row uint32) {
	f, token := p.f, metadata.TableTypeDef.Token(row)
	p.declare(token)
	p.classHeader(row)
	p.open()
	if layout, ok := f.ClassLayoutOf(row); ok && (!p.canonical || layout.PackingSize != 0 || layout.ClassSize != 0) {
		p.linef(".pack %d", layout.PackingSize)
		p.linef(".size %d", layout.ClassSize)
	}
	p.attributes(token)
	p.permissions(token)
	if p.showsSymbols() {
		p.notes(token)
	}
	p.genericAttributes(token, p.typeParams)
	for impl := range f.InterfaceImpls(row).All() {
		for attribute := range p.attributeRows(metadata.TableInterfaceImpl.Token(impl)).All() {
			p.start(".interfaceimpl type ") // it takes only one attribute
			p.typeReference(f.InterfaceImpl(impl).Interface)
			p.end()
			p.indent++
			p.attribute(attribute, 0)
			p.indent--
		}
	}
	for impl := range f.MethodImpls(row).All() {
		if impl := f.MethodImpl(impl); !p.statedByMethod(impl) {
			p.start(".override method ")
			p.methodReference(impl.Declaration)
			p.text(" with method ")
			p.methodReference(impl.Body)
			p.end()
		}
	}
}

func (p *printer) closeClass(row uint32) {
	p.start("} // end of class ")
	p.typeName(metadata.TableTypeDef.Token(row))
	p.text("\n\n")
}

// forward declares the types nested in a TypeDef row, without their members.
func (p *printer) forward(enclosing uint32) {
	for row := range p.f.NestedTypes(enclosing).All() {
		if row != globalType && p.indent <= metadata.MaxNesting {
			p.enterType(row)
			p.classHeader(row)
			p.open()
			p.forward(row)
			p.closeLine()
			p.spillIfFull()
		}
	}
}

// field prints a field (ECMA-335 II.16).
func (p *printer) field(row uint32) {
	f, field, token := p.f, p.f.Field(row), metadata.TableField.Token(row)
	p.declare(token)
	constant, hasConstant := p.constantOf(token)
	marshal, hasMarshal := p.marshalOf(token)
	rva, hasRVA := f.FieldRVAOf(row)
	if _, ok := p.importOf(token); ok {
		p.warn("the import of a field cannot be written")
	}
	p.start(".field ")
	p.tokenComment(token)
	if offset, ok := f.FieldOffsetOf(row); ok {
		p.printf("[%d] ", offset)
	}
	implied := bitIf(hasConstant, metadata.FieldHasDefault) | bitIf(hasMarshal, metadata.FieldHasMarshal) | bitIf(hasRVA, metadata.FieldHasRVA)
	const special = metadata.FieldSpecialName | metadata.FieldRTSpecialName
	unusual := field.Name == "value__" && field.Flags&special != special || p.scopeType == globalType && field.Flags&metadata.FieldStatic == 0
	p.flags(keyword.Field, uint32(field.Flags), implied, unusual)
	if hasMarshal {
		p.marshal(marshal)
		p.char(' ')
	}
	p.fieldType(field.Signature)
	p.char(' ')
	p.declaredName(token, field.Name)
	if hasRVA {
		p.fieldData(row, rva)
	}
	if hasConstant {
		p.constant(constant)
	}
	p.end()
	p.attributes(token)
}

// event prints an event (ECMA-335 II.18).
func (p *printer) event(row uint32) {
	event, token := p.f.Event(row), metadata.TableEvent.Token(row)
	p.declare(token)
	p.start(".event ")
	p.tokenComment(token)
	p.flags(keyword.Event, uint32(event.Flags), 0, false)
	if event.Type != 0 {
		p.typeReference(event.Type)
		p.char(' ')
	}
	p.name(event.Name)
	p.accessors(token, "event", event.Name)
}

// property prints a property (ECMA-335 II.17).
func (p *printer) property(row uint32) {
	property, token := p.f.Property(row), metadata.TableProperty.Token(row)
	p.declare(token)
	constant, hasConstant := p.constantOf(token)
	p.start(".property ")
	p.tokenComment(token)
	p.flags(keyword.Property, uint32(property.Flags), bitIf(hasConstant, metadata.PropertyHasDefault), false)
	r := metadata.NewSigReader(property.Signature)
	conv, _, count := r.MethodHeader()
	p.callConv(conv &^ metadata.CallKindMask)
	p.suffixed(&r, " ")
	p.name(property.Name)
	p.parameterTypes(&r, count)
	p.finish(&r)
	if hasConstant {
		p.constant(constant)
	}
	p.accessors(token, "property", property.Name)
}

func (p *printer) accessors(owner metadata.Token, kind, name string) {
	p.end()
	p.open()
	p.attributes(owner)
	rows := p.f.Accessors(owner)
	printed := 0
	// In a fixed order, since that of the rows means nothing.
	for _, semantics := range [...]metadata.Semantics{
		metadata.SemanticsGetter, metadata.SemanticsSetter, metadata.SemanticsAddOn,
		metadata.SemanticsRemoveOn, metadata.SemanticsFire, metadata.SemanticsOther,
	} {
		for row := range rows.All() {
			if accessor := p.f.MethodSemantics(row); accessor.Semantics == semantics {
				p.start(keyword.Accessor.Word(uint32(semantics)))
				p.char(' ')
				p.reference(metadata.TableMethodDef.Token(accessor.Method))
				p.end()
				printed++
			}
		}
	}
	if printed < rows.Len() {
		p.damagedLine("an accessor is of no known kind")
	}
	p.closeMember(kind, name)
}

func (p *printer) closeMember(kind, name string) {
	p.close()
	if !p.canonical {
		p.text(" // end of ")
		p.text(kind)
		p.char(' ')
		if p.scopeType != globalType {
			p.name(p.f.TypeDef(p.scopeType).Name)
			p.text("::")
		}
		p.declaredName(0, name)
	}
	p.end()
}
