package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// A textKind says how the values of a type hold text.
type textKind uint8

const (
	noText      textKind = iota
	plainText            // a string, or an object that may be one
	textHolder           // it can be written into
	traceSource          // its text is a stack trace
	ownClass             // see textGraph.class
)

func (g *textGraph) kindOf(s *edit.Sig) textKind {
	switch s = s.Unmodified(); s.Kind {
	case metadata.ElemString, metadata.ElemObject, metadata.ElemVar, metadata.ElemMVar:
		return plainText
	case metadata.ElemGenericInst, metadata.ElemFnPtr, metadata.ElemTypedByRef:
		return textHolder
	case metadata.ElemClass, metadata.ElemValueType:
		return g.kindOfType(s.Type)
	case metadata.ElemSZArray, metadata.ElemArray, metadata.ElemByRef, metadata.ElemPtr:
		if isCharacter(s.Elem) || g.kindOf(s.Elem) != noText {
			return textHolder
		}
	default:
	}
	return noText
}

func (g *textGraph) kindOfType(t edit.Type) textKind {
	if spec, ok := t.(*edit.TypeSpec); ok {
		return g.kindOf(spec.Sig)
	}
	kind, known := g.kinds[t]
	if known {
		return kind
	}
	switch def := g.typeDef(t); {
	case def == nil, def.IsEnum(), def.Namespace == "System.Reflection", g.poolOf(t) == g.members:
	case def.Namespace == "System" && oneOf(def.Name, "Object String"):
		kind = plainText
	case def.Namespace == "System" && oneOf(def.Name, "Boolean Char Int* UInt* Byte SByte Single Double Decimal Guid DateTime* TimeSpan"):
	case def.Namespace == "System.Threading" && def.Name == "CancellationToken":
	case g.isException(def), def.Namespace == "System.Diagnostics" && oneOf(def.Name, "StackTrace StackFrame"):
		kind = traceSource
	case g.owns(def) && !g.derivesFrom(def, "System", "MulticastDelegate"):
		kind = ownClass
	default:
		kind = textHolder
	}
	g.kinds[t] = kind
	return kind
}

// fixed returns the spot that all values of a type share, if they do.
func (g *textGraph) fixed(s *edit.Sig) (spot, bool) {
	switch g.kindOf(s) {
	case noText:
		return 0, true
	case traceSource:
		return g.traces, true
	case ownClass:
		return g.class(g.typeDef(s.Named())), true
	default:
		return 0, false
	}
}

// spotFor returns a new spot for a value of a type, unless the type has a fixed one.
func (g *textGraph) spotFor(s *edit.Sig) spot {
	if shared, isFixed := g.fixed(s); isFixed {
		return shared
	}
	fresh := g.newSpot(g.kindOf(s) == textHolder)
	if s.Kind == metadata.ElemSZArray && isCharacter(s.Elem) {
		g.isCharacters[fresh] = true
	} else if def := g.ownType(s.Named()); def != nil {
		g.assign(fresh, g.class(def))
	}
	if g.isTyped(s) && !g.isCallback(s) {
		g.copyElements(fresh, s)
	}
	return fresh
}

// isTyped reports whether the type alone says what text a value has: it is built from types with fixed spots.
func (g *textGraph) isTyped(s *edit.Sig) bool {
	switch s = s.Unmodified(); s.Kind {
	case metadata.ElemGenericInst:
		return !slices.ContainsFunc(s.Args, g.isElementOfText)
	case metadata.ElemSZArray, metadata.ElemArray, metadata.ElemByRef:
		return !g.isElementOfText(s.Elem)
	default:
		kind := g.kindOf(s)
		return kind != plainText && kind != textHolder
	}
}

func (g *textGraph) isElementOfText(s *edit.Sig) bool {
	return isCharacter(s) || !g.isTyped(s)
}

// copyElements gives a spot the text of the types with fixed spots that s is built from.
func (g *textGraph) copyElements(to spot, s *edit.Sig) {
	if s = s.Unmodified(); s.Kind == metadata.ElemGenericInst {
		for _, arg := range s.Args {
			g.copyElements(to, arg)
		}
	} else if s.Elem != nil {
		g.copyElements(to, s.Elem)
	} else if shared, isFixed := g.fixed(s); isFixed {
		g.copyText(to, shared)
	}
}

// put assigns a value to a variable of a type.
func (g *textGraph) put(variable spot, s *edit.Sig, value spot) {
	if kind := g.kindOf(s); kind == plainText || kind == textHolder {
		g.assign(variable, value)
	}
}

func spotOf[K comparable](g *textGraph, known map[K]spot, key K, s *edit.Sig) spot {
	if shared, isFixed := g.fixed(s); isFixed {
		return shared
	}
	found := known[key]
	if found == 0 {
		found = g.spotFor(s)
		known[key] = found
	}
	return found
}

func (g *textGraph) parameterSpot(m *edit.MethodDef, index int, virtual bool) spot {
	key := textParameter{parameter{m, index}, virtual}
	if virtual {
		key.slot = g.slot(m)
	}
	return spotOf(g, g.paramSpots, key, typeAt(m, index))
}
