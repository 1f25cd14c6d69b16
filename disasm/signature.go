package disasm

import (
	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

const (
	// signatureBudget bounds the types in one signature, as TypeSpecs that name each other multiply.
	signatureBudget = 1 << 16
	// maxRank is well above the 32 dimensions that .NET allows.
	maxRank = 1024
)

func (p *printer) primitive(e metadata.ElementType) { p.text(keyword.Primitive.Word(uint32(e))) }

// finish marks the damage, if any, that a cursor met.
func (p *printer) finish(r *metadata.SigReader) {
	if err := r.Err(); err != nil {
		p.damaged(err.Error())
	}
}

// typ prints the type at the cursor (ECMA-335 II.7.1).
func (p *printer) typ(r *metadata.SigReader) {
	if p.nesting == 0 {
		p.budget = signatureBudget
	}
	if p.budget--; p.budget < 0 || p.nesting > metadata.MaxNesting || p.full() {
		p.budget = 0
		r.Fail("nested too deeply")
	}
	p.nesting++
	switch e := r.Element(); e {
	case metadata.ElemClass:
		p.text("class ")
		p.namedType(r)
	case metadata.ElemValueType:
		p.text("valuetype ")
		p.namedType(r)
	case metadata.ElemVar:
		p.genericParameter("!", p.typeParams, r.Uint())
	case metadata.ElemMVar:
		p.genericParameter("!!", p.methodParams, r.Uint())
	case metadata.ElemSZArray:
		p.suffixed(r, "[]")
	case metadata.ElemByRef:
		p.suffixed(r, "&")
	case metadata.ElemPtr:
		p.suffixed(r, "*")
	case metadata.ElemPinned:
		p.suffixed(r, " pinned")
	case metadata.ElemCModReqd:
		p.modified(r, " modreq(")
	case metadata.ElemCModOpt:
		p.modified(r, " modopt(")
	case metadata.ElemArray:
		p.typ(r)
		p.arrayShape(r)
	case metadata.ElemGenericInst:
		p.typ(r)
		p.typeArguments(r)
	case metadata.ElemFnPtr:
		p.text("method ")
		_, count := p.returnType(r)
		p.text(" *")
		p.parameterTypes(r, count)
	default:
		if !e.IsSimple() {
			r.Fail("unknown element type")
		}
		p.primitive(e)
	}
	p.nesting--
}

func (p *printer) namedType(r *metadata.SigReader) {
	if t := r.TypeToken(); t != 0 {
		p.typeReference(t)
	}
}

func (p *printer) suffixed(r *metadata.SigReader, suffix string) {
	p.typ(r)
	p.text(suffix)
}

func (p *printer) modified(r *metadata.SigReader, opening string) {
	modifier := r.TypeToken()
	p.suffixed(r, opening)
	if r.Err() == nil {
		p.typeReference(modifier)
	}
	p.char(')')
}

func (p *printer) typeArguments(r *metadata.SigReader) {
	p.char('<')
	for i, count := 0, r.Count(); i < count && r.Err() == nil; i++ {
		if i > 0 {
			p.char(',')
		}
		p.typ(r)
	}
	p.char('>')
}

func (p *printer) arrayShape(r *metadata.SigReader) {
	shape := r.ArrayShape()
	if shape.Rank == 0 || shape.Rank > maxRank {
		r.Fail("bad rank of array")
		return
	}
	p.char('[')
	for i := range int(shape.Rank) {
		if i > 0 {
			p.char(',')
		}
		switch hasSize := i < len(shape.Sizes); {
		case i < len(shape.LowerBounds):
			p.int(int64(shape.LowerBounds[i]))
			p.text("...")
			if hasSize {
				p.int(int64(shape.LowerBounds[i]) + int64(shape.Sizes[i]) - 1)
			}
		case hasSize:
			p.text("...") // a size alone would bring a lower bound of 0
			p.uint(shape.Sizes[i])
		case shape.Rank == 1:
			p.text("...")
		}
	}
	p.char(']')
}

func (p *printer) callConv(conv metadata.CallConv) {
	switch conv &^= metadata.CallGeneric; conv {
	case metadata.CallDefault:
	case metadata.CallHasThis:
		p.text("instance ")
	default:
		if text, rest := keyword.CallConv.Append(p.out, uint32(conv)); rest == 0 {
			p.out = text
		} else {
			p.exactCallConv(conv)
		}
	}
}

func (p *printer) exactCallConv(conv metadata.CallConv) {
	p.printf("callconv(%d) ", conv&^metadata.CallGeneric)
}

// returnType prints a method signature up to its parameters, and returns its counts.
func (p *printer) returnType(r *metadata.SigReader) (genericParams, params int) {
	conv, genericParams, params := r.MethodHeader()
	p.callConv(conv)
	p.typ(r)
	return genericParams, params
}

func (p *printer) parameterTypes(r *metadata.SigReader, count int) {
	p.char('(')
	for i := 0; i < count && r.Err() == nil; i++ {
		if i > 0 {
			p.text(", ")
		}
		if r.Peek() == metadata.ElemSentinel {
			r.Byte()
			p.text("..., ")
		}
		p.typ(r)
	}
	p.char(')')
}

// signature prints a method signature with no name, as calli takes it.
func (p *printer) signature(blob []byte) {
	r := metadata.NewSigReader(blob)
	_, count := p.returnType(&r)
	p.parameterTypes(&r, count)
	p.finish(&r)
}

func isFieldSignature(blob []byte) bool {
	return len(blob) > 0 && metadata.CallConv(blob[0]).Kind() == metadata.CallField
}

func (p *printer) fieldType(blob []byte) {
	r := metadata.NewSigReader(blob)
	if r.Byte(); !isFieldSignature(blob) {
		r.Fail("not a field signature")
	}
	p.typ(&r)
	p.finish(&r)
}
