package disasm

import (
	"sync"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// Names prints single references, instructions and declarations of a module.
// It is safe for concurrent use. What cannot be read is marked in the text.
//
// A method that takes a MethodDef row uses it for the names of arguments,
// locals and generic parameters; with 0 these go by number.
type Names struct {
	references   *module
	declarations func() *module // indexed, which references do not need
}

// NewNames returns the printer for f. pdb may be nil.
func NewNames(f *metadata.File, pdb *metadata.PDB) *Names {
	return &Names{references: newModule(f, Options{PDB: pdb}), declarations: sync.OnceValue(func() *module {
		m := newModule(f, Options{PDB: pdb})
		m.index()
		return m
	})}
}

// WithTokens returns a printer that adds each token in a comment, as [Options.Tokens] does.
func (n *Names) WithTokens() *Names {
	other := NewNames(n.references.f, n.references.PDB)
	other.references.Tokens, other.declarations().Tokens = true, true
	return other
}

// Manifest returns the lines that declare the assembly, its module and what they refer to.
func (n *Names) Manifest() string {
	p := &printer{module: n.declarations()}
	p.step(step{kind: stepManifest})
	return string(p.out)
}

func (n *Names) within(method uint32) *printer {
	p := &printer{module: n.references, oneLine: true}
	p.scratch.method = method
	p.enterType(p.f.MethodOwner(method))
	p.enterMethod(method)
	return p
}

// Token returns a type, field, method, call signature or string as an operand
// gives it, such as "void [System.Console]System.Console::WriteLine(string)".
func (n *Names) Token(method uint32, t metadata.Token) string {
	p := n.within(method)
	switch t.Table() {
	case metadata.TableUserString:
		p.userString(t)
	case metadata.TableStandAloneSig:
		p.callSite(t)
	default:
		p.reference(t)
	}
	return string(p.out)
}

// Type returns a type, such as "class List`1<int32>[]", from its encoding.
func (n *Names) Type(method uint32, signature []byte) string {
	p, r := n.within(method), metadata.NewSigReader(signature)
	p.typ(&r)
	p.finish(&r)
	return string(p.out)
}

// Instruction returns an instruction on one line without its label, such as "br.s IL_0012".
func (n *Names) Instruction(method uint32, in opcode.Instruction) string {
	p := n.within(method)
	if kind := in.Op.Info().Operand; kind == opcode.OperandLocal || kind == opcode.OperandShortLocal {
		if body, err := p.f.Body(p.f.MethodDef(method).RVA); err == nil {
			p.capture(func() { p.locals(method, &body) })
		}
	}
	p.instruction(&in)
	return string(p.out)
}

// Declaration returns the lines that declare a field, method, property or
// event, or a TypeDef without its members and nested types.
func (n *Names) Declaration(t metadata.Token) string {
	p := &printer{module: n.declarations()}
	p.declaration(t)
	return string(p.out)
}

func (p *printer) declaration(t metadata.Token) {
	switch row := t.Row(); t.Table() {
	case metadata.TableTypeDef:
		p.step(step{kind: stepOpenClass, owner: row})
		p.closeLine()
	case metadata.TableField:
		p.step(step{kind: stepField, owner: p.f.FieldOwner(row), row: row})
	case metadata.TableMethodDef:
		p.step(step{kind: stepMethod, owner: p.f.MethodOwner(row), row: row})
	case metadata.TableEvent:
		p.step(step{kind: stepEvent, owner: p.f.EventOwner(row), row: row})
	case metadata.TableProperty:
		p.step(step{kind: stepProperty, owner: p.f.PropertyOwner(row), row: row})
	default:
		p.badToken(t)
	}
}
