package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// analyse keeps every name that the code can observe.
func analyse(p *program) *analysis {
	a := newAnalysis(p)
	for _, t := range p.types {
		a.declare(t)
	}
	for _, use := range p.attributes {
		a.attribute(use)
	}
	a.meetNeighbours()
	for scanned := 0; scanned < len(a.live) || len(a.pending)+len(a.spellingEdges) > 0; {
		for ; scanned < len(a.live); scanned++ {
			a.scan(a.live[scanned])
		}
		a.spell()
		a.propagate()
	}
	if a.frames.wanted&showsName == 0 {
		if why := followTraces(a); why != "" {
			a.keepFrames(byName, why)
		}
	}
	return a
}

func newAnalysis(p *program) *analysis {
	a := &analysis{
		program: p, objects: variable(), members: variable(), bothPools: variable(), anyString: &node{opaque: true},
		allTypes: derived.of(), delegates: derived.of(), frames: derived.of(), failures: derived.of(),
		entrusted: &node{}, exceptions: &node{}, castFailures: namesOnly.of(), machines: namesOnly.of(), unknownArguments: namesOnly.of(),
		inheritedArguments: theType.of(), libraryArguments: &node{}, delegateResults: &node{}, compared: &node{}, invocations: &node{},
		exact: map[*edit.TypeDef]*node{}, families: map[*edit.TypeDef]*node{}, hidden: map[*edit.TypeDef]*node{},
		subtypes: map[*edit.TypeDef][]*edit.TypeDef{}, slotMembers: map[*edit.MethodDef][]*edit.MethodDef{},
		generics: map[*edit.GenericParam]*node{}, fields: map[*edit.FieldDef]*node{}, parameters: map[parameter]*node{},
		observed: map[*edit.TypeDef]demand{}, callees: map[edit.Method]*callee{}, reached: map[*edit.MethodDef]bool{},
		reachedSlots: map[*edit.MethodDef]bool{}, reflectedOn: map[*string]*node{}, passages: map[typeParameter]*passage{},
	}
	a.frames.react, a.members.view = a.keepFrames, anyType
	a.connect(a.failures, a.castFailures)
	a.connect(a.objects, a.bothPools)
	a.connect(a.members, a.bothPools)
	a.connect(a.exceptions, a.exactly(a.standIn("System", "Exception")))
	for _, t := range p.types {
		a.connect(a.allTypes, a.exactly(t))
		if p.isException(t) {
			a.connect(a.exceptions, a.exactly(t))
		}
		if slices.ContainsFunc(p.ancestry(t), isUnknown) {
			a.heirs = append(a.heirs, t)
		}
		for _, ancestor := range p.ancestry(t) {
			a.subtypes[ancestor] = append(a.subtypes[ancestor], t)
		}
		if p.derivesFrom(t, "System.Runtime.InteropServices", "IDynamicInterfaceCastable") {
			for _, other := range p.types {
				if isInterface(other) {
					a.subtypes[other] = append(a.subtypes[other], t)
				}
			}
		}
		for _, m := range t.Methods {
			if isVirtual(m) {
				a.slotMembers[p.slot(m)] = append(a.slotMembers[p.slot(m)], m)
			}
		}
	}
	return a
}

// reach notes that a method can run, and so can its overrides. What only dead code observes need not be kept.
func (a *analysis) reach(m *edit.MethodDef) {
	if a.reached[m] {
		return
	}
	if a.reached[m] = true; a.bodies[m] != nil {
		a.live = append(a.live, m)
	}
	if root := a.slot(m); isVirtual(m) && !isToString(m) && !a.reachedSlots[root] {
		a.reachedSlots[root] = true
		for _, member := range a.slotMembers[root] {
			a.reach(member)
		}
	}
}

// isToString reports whether m overrides Object.ToString, and so runs when an instance becomes text.
func isToString(m *edit.MethodDef) bool {
	return m.Name == "ToString" && len(m.Sig.Params) == 0 && isVirtual(m) && m.Flags&metadata.MethodNewSlot == 0
}
