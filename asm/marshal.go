package asm

import (
	"slices"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// Native types that have no keyword (ECMA-335 II.23.4), and the modifiers of COM's variant types.
const (
	nativePointer     = 0x10
	nativeArray       = 0x2A
	nativeUnspecified = 0x50

	variantVector = 0x1000
	variantArray  = 0x2000
	variantByRef  = 0x4000
)

// optionalMarshal reads marshal(...), if it is there (II.7.4).
func (p *parser) optionalMarshal() *ref {
	if p.tok.kind != word || p.tok.text != "marshal" || p.peek().kind != '(' {
		return nil
	}
	p.next()
	p.expect('(')
	var blob []byte
	if p.tok.kind == '{' {
		blob = p.hexBytes(nil, '{', '}')
	} else {
		blob = p.nativeType()
	}
	if p.tok.kind != ')' {
		p.expectedOneOf("a native type or )", spellings(keyword.NativeType))
	}
	p.next()
	return p.bytesRef(refBytes, blob)
}

func (p *parser) nativeType() []byte {
	nesting := p.nesting
	p.enter()
	var blob []byte
	if k, ok := p.acceptKeyword(keyword.NativeType); ok {
		blob = p.nativeArguments([]byte{byte(k.Value)}, k.Word)
	}
	for ; ; p.enter() {
		switch {
		case p.accept('*'):
			blob = slices.Insert(blob, 0, nativePointer)
		case p.accept('['):
			if len(blob) == 0 {
				blob = []byte{nativeUnspecified}
			}
			blob = p.nativeArraySize(slices.Insert(blob, 0, nativeArray))
		default:
			p.nesting = nesting
			return blob
		}
	}
}

// nativeArraySize reads what follows the [ of [], [size], [+parameter] or [size+parameter].
func (p *parser) nativeArraySize(blob []byte) []byte {
	hasSize := p.tok.kind == integer
	var size, parameter, hasParameter uint32
	if hasSize {
		size = p.unsigned(metadata.MaxUint)
	}
	if p.accept('+') {
		parameter, hasParameter = p.unsigned(metadata.MaxUint), 1
	}
	p.expect(']')
	if hasSize || hasParameter != 0 {
		blob = metadata.AppendUint(blob, parameter)
	}
	if hasSize {
		blob = metadata.AppendUint(metadata.AppendUint(blob, size), hasParameter)
	}
	return blob
}

func appendCounted(blob []byte, text string) []byte {
	return append(metadata.AppendUint(blob, uint32(len(text))), text...)
}

func (p *parser) nativeArguments(blob []byte, name string) []byte {
	switch name {
	case "fixed sysstring":
		return metadata.AppendUint(blob, p.enclosed('[', ']', metadata.MaxUint))
	case "fixed array":
		blob = metadata.AppendUint(blob, p.enclosed('[', ']', metadata.MaxUint))
		return append(blob, p.nativeType()...)
	case "iunknown", "idispatch", "interface":
		if p.accept('(') {
			p.expectWord("iidparam")
			blob = metadata.AppendUint(blob, p.enclosed('=', ')', metadata.MaxUint))
		}
	case "safearray":
		variant := p.variantType()
		if variant != 0 || p.tok.kind == ',' {
			blob = metadata.AppendUint(blob, variant)
		}
		if p.accept(',') {
			blob = appendCounted(blob, p.stringLiteral())
		}
	case "custom":
		at := p.tok.span
		p.expect('(')
		texts := []string{p.stringLiteral()}
		for p.accept(',') {
			texts = append(texts, p.stringLiteral())
		}
		p.expect(')')
		if len(texts) == 2 {
			texts = slices.Insert(texts, 0, "", "")
		} else if len(texts) != 4 {
			p.errorf(p.since(at), "a custom marshaler takes 2 or 4 strings, not %d", len(texts))
		}
		for _, text := range texts {
			blob = appendCounted(blob, text)
		}
	}
	return blob
}

func (p *parser) variantType() uint32 {
	k, _ := p.acceptKeyword(keyword.VariantType)
	for variant := k.Value; ; {
		switch {
		case p.accept('['):
			p.expect(']')
			variant |= variantArray
		case p.acceptWord("vector"):
			variant |= variantVector
		case p.accept('&'):
			variant |= variantByRef
		default:
			return variant
		}
	}
}
