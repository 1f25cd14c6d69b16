package obfuscate

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// The code of the assemblies around the inputs is not part of the graph. What they import from reflection says
// what they may observe without being given it.

// An outlook is what the imports of an assembly let it do.
type outlook struct{ listsTypes, listsMembers, looksUp, readsFrames, readsTraces bool }

func outlookOf(m *edit.Module) (o outlook) {
	f := m.Source()
	if f == nil {
		return o
	}
	for row := range f.Rows(metadata.TableMemberRef).All() {
		ref := f.MemberRef(row)
		switch namespace, owner := f.TypeName(ref.Parent); {
		case !strings.HasPrefix(namespace, "System"):
		case owner == "ReferenceAssemblyAttribute": // its code is elsewhere
			o.listsTypes = true
		case owner == "StackFrame" && ref.Name == "GetMethod", ref.Name == "get_TargetSite":
			o.readsFrames = true
		case ref.Name == "get_StackTrace":
			o.readsTraces = true
		case libraryOf(namespace, owner) != reflection:
		case oneOf(ref.Name, listsTypes):
			o.listsTypes = true
		case oneOf(ref.Name, listsMembers):
			o.listsMembers = true
		case oneOf(ref.Name, "GetType GetField GetMethod GetProperty GetEvent GetMember GetNestedType GetInterface GetDeclared* InvokeMember CreateInstance*"):
			o.looksUp = true
		}
	}
	return o
}

func (a *analysis) meetNeighbours() {
	if a.hasCallers() {
		a.meetCallers()
	}
	for _, user := range a.options.Users {
		a.meetUser(user)
	}
	met := map[string]bool{}
	for _, m := range a.modules {
		for _, ref := range m.AssemblyRefs {
			if a.isLibrary(ref) {
				a.meetLibrary(ref, met)
			}
		}
	}
}

// isLibrary reports whether ref is to neither an input nor a part of .NET, whose calls have rules of their own.
func (p *program) isLibrary(ref *edit.AssemblyRef) bool {
	return p.byName[strings.ToLower(ref.Name)] == nil && (ref.Name == "System.Web" || oneOf(ref.Name, "System.Web.*") ||
		!oneOf(ref.Name, "System System.* mscorlib netstandard Microsoft.CSharp Microsoft.VisualBasic* Microsoft.Win32.* FSharp.Core"))
}

// meetUser covers the reflection of an assembly that refers to the inputs.
func (a *analysis) meetUser(user *edit.Module) {
	o, why := outlookOf(user), user.Name+" may find it by reflection"
	if o.listsTypes {
		a.demand(a.allTypes, byConvention, user.Name+" lists the types of an assembly")
	}
	if o.readsFrames {
		a.demand(a.frames, byName, user.Name+" inspects stack frames")
	} else if o.readsTraces {
		if use := a.traceUseIn(user); use != "" {
			a.demand(a.frames, byName, "in "+user.Name+", "+use)
		}
	}
	if o.listsMembers {
		a.listsHandedOut = why
		for _, ref := range user.TypeRefs {
			if t := a.ownType(ref); t != nil {
				a.demand(a.exactly(t), handedOut, why)
			}
		}
	}
	if o.looksUp {
		for text := range literalsOf(user.Source()) {
			a.demand(a.findNamed(text, true, why), handedOut, why)
			a.demand(a.findNamed(text, false, why), handedOut, why)
		}
	}
	for _, use := range a.readAttributes(user) {
		if _, name := use.TypeName(); strings.HasPrefix(name, "UnsafeAccessor") {
			a.attribute(use)
		}
	}
}

// traceUseIn returns what the methods of a user that read StackTrace do with it, besides logging it or passing it on.
func (a *analysis) traceUseIn(user *edit.Module) string {
	p, err := newProgram([]*edit.Module{user}, Options{Resolver: quiet{a.program}})
	if err != nil || p.link() != nil {
		return "code that cannot be followed reads a stack trace"
	}
	own := newAnalysis(p)
	readsTrace := func(in *edit.Instruction) bool {
		ref, ok := in.Operand.(*edit.MethodRef)
		return ok && ref.Name == "get_StackTrace"
	}
	for _, t := range p.types {
		for _, m := range t.Methods {
			if body := p.bodies[m]; body != nil && slices.ContainsFunc(body.Instructions, readsTrace) {
				own.live = append(own.live, m)
			}
		}
	}
	return followTraces(own)
}

// meetLibrary covers an assembly that an input refers to. It may catch what a callback throws, and
// it or any that it uses may search the program for types, as web frameworks do.
func (a *analysis) meetLibrary(ref *edit.AssemblyRef, met map[string]bool) {
	a.demand(a.exceptions, byName, ref.Name+" may show the type of an exception")
	library, err := a.Resolve(ref)
	if err != nil {
		a.demand(a.allTypes, byConvention, ref.Name+" was not found, and may find types by convention")
		return
	}
	if outlookOf(library).readsFrames && !oneOf(ref.Name, loggers) {
		a.demand(a.frames, byName, ref.Name+" inspects stack frames")
	}
	for queue := []*edit.Module{library}; len(queue) > 0 && a.allTypes.wanted&byConvention == 0; queue = queue[1:] {
		if outlookOf(queue[0]).listsTypes {
			a.demand(a.allTypes, byConvention, queue[0].Name+" may find types by convention")
		}
		for _, next := range queue[0].AssemblyRefs {
			if !met[next.Name] && a.isLibrary(next) {
				met[next.Name] = true
				if used, err := (quiet{a.program}).Resolve(next); err == nil {
					queue = append(queue, used)
				}
			}
		}
	}
}

// literalsOf returns the strings of the #US heap, if there is a file (ECMA-335 II.24.2.4).
func literalsOf(f *metadata.File) iter.Seq[string] {
	return func(yield func(string) bool) {
		for offset := uint32(1); f != nil && offset <= metadata.MaxRow; {
			units, ok := f.UserString(metadata.TableUserString.Token(offset))
			text := make(edit.String, len(units)/2)
			if _, err := binary.Decode(units, binary.LittleEndian, []uint16(text)); !ok || err != nil || !yield(text.String()) {
				return
			}
			size := uint32(len(units)) + 1 // with the flag byte
			offset += uint32(len(metadata.AppendUint(nil, size))) + size
		}
	}
}
