package asm

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/cil/cil/metadata"
)

func (l *linker) describeMethod(c *class, m *method) {
	l.addGenerics(m.token, m.generics, false)
	l.addAttributes(m.token, m.attributes)
	l.addSecurity(m.token, m.security)
	for i := range m.params {
		if item := &m.params[i]; item.extras != nil {
			l.addExtras(item.token, item.constant, item.marshal, item.attributes)
		}
	}
	for _, o := range m.overrides {
		l.Add(metadata.TableMethodImpl, c.token.Row(), uint32(m.token), l.methodCell(o.declaration, o.at))
	}
	if from := m.pinvoke; from != nil {
		l.Add(metadata.TableImplMap, from.flags, uint32(m.token), l.String(cmp.Or(from.name, publicName(m.name))), l.token(from.library).Row())
	}
	if m.entryPoint.pos != 0 {
		if !m.has(metadata.MethodStatic) {
			l.errorf(m.entryPoint, "the entry point must be a static method").help = "add static to the .method line"
		}
		l.setEntryPoint(m.token, m.entryPoint)
	}
	if m.code != nil {
		l.Set(m.token, "RVA", uint32(l.addBody(m)))
	}
}

// addBody puts real tokens in a body, and stores it.
func (l *linker) addBody(m *method) metadata.Address {
	body, refs := m.body(), m.sig.unit.refs
	for _, offset := range m.tokens {
		operand := body.Code[offset:]
		binary.LittleEndian.PutUint32(operand, l.value(refs[binary.LittleEndian.Uint32(operand)]))
	}
	for i := range body.Clauses {
		if c := &body.Clauses[i]; c.Kind == metadata.ClauseCatch {
			c.Class = l.typeToken(refs[c.Class])
		}
	}
	body.Locals = l.token(m.locals)
	if !l.options.FoldBodies {
		return l.AddBody(body)
	}
	key := fmt.Sprint(body.MaxStack, body.InitLocals, body.Locals, body.Clauses, string(body.Code))
	address, known := l.foldedBodies[key]
	if !known {
		if l.foldedBodies == nil {
			l.foldedBodies = map[string]metadata.Address{}
		}
		address = l.AddBody(body)
		l.foldedBodies[key] = address
	}
	return address
}
