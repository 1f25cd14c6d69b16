package metadata

import "strings"

// A PDB is a portable PDB: metadata tables that map a module's code to its
// source. Its methods take MethodDef rows of that module.
type PDB struct{ *File }

// ParsePDB reads a portable PDB from memory.
func ParsePDB(data []byte) (*PDB, error) {
	f, err := Parse(data)
	if err != nil {
		return nil, err
	}
	if f.pdbStream == nil {
		return nil, damaged("metadata root", 0, "no #Pdb stream")
	}
	return &PDB{f}, nil
}

// HiddenLine is the line of a sequence point that has no source.
const HiddenLine = 0xFEEFEE

// A SequencePoint ties the code from an offset on to a span of source text.
type SequencePoint struct {
	Offset                 uint32
	Document               uint32 // row of Document
	StartLine, EndLine     uint32
	StartColumn, EndColumn uint32
}

// IsHidden reports whether the code belongs to no line.
func (p SequencePoint) IsHidden() bool { return p.StartLine == HiddenLine }

// DocumentName returns the path of a Document row, cut short if absurdly long.
func (p *PDB) DocumentName(document uint32) string {
	const maxLength = 1 << 16
	r := NewSigReader(p.Document(document).Name)
	separator := r.Byte()
	var name strings.Builder
	for first := true; len(r.Rest()) > 0 && name.Len() < maxLength; first = false {
		if !first && separator != 0 {
			name.WriteByte(separator)
		}
		name.Write(p.BlobAt(r.Uint()))
	}
	return name.String()
}

// AppendSequencePoints appends those of a method, in order of offset.
func (p *PDB) AppendSequencePoints(points []SequencePoint, method uint32) ([]SequencePoint, error) {
	info := p.MethodDebugInformation(method)
	if len(info.SequencePoints) == 0 {
		return points, nil
	}
	r := NewSigReader(info.SequencePoints)
	r.Uint() // the signature of the locals
	document := info.Document
	if document == 0 {
		document = r.Uint()
	}
	var offset, line, column uint32
	for first := true; len(r.Rest()) > 0; first = false {
		step := r.Uint()
		if step == 0 && !first {
			document = r.Uint()
			continue
		}
		offset += step
		var columns uint32
		lines := r.Uint()
		if lines == 0 {
			columns = r.Uint()
		} else {
			columns = uint32(r.Int())
		}
		point := SequencePoint{offset, document, HiddenLine, HiddenLine, 0, 0}
		if lines != 0 || columns != 0 {
			if line == 0 {
				line, column = r.Uint(), r.Uint()
			} else {
				line, column = line+uint32(r.Int()), column+uint32(r.Int())
			}
			point = SequencePoint{offset, document, line, line + lines, column, column + columns}
		}
		if r.err == nil {
			points = append(points, point)
		}
	}
	return points, r.finish("sequence points")
}

// SequencePointAt returns the last visible sequence point at or before an
// offset of a method, as a stack trace wants it.
func (p *PDB) SequencePointAt(method, offset uint32) (found SequencePoint, ok bool) {
	points, _ := p.AppendSequencePoints(nil, method) // those before any damage still serve
	for _, point := range points {
		if point.Offset <= offset && !point.IsHidden() {
			found, ok = point, true
		}
	}
	return found, ok
}

// Scopes returns the LocalScope rows of a method, outermost first.
func (p *PDB) Scopes(method uint32) RowList { return p.withKey(TableLocalScope, method) }

// Variables returns the LocalVariable rows of a LocalScope row.
func (p *PDB) Variables(scope uint32) RowList {
	const columnVariables = 2
	return p.run(TableLocalScope, scope, columnVariables)
}

// Constants returns the LocalConstant rows of a LocalScope row.
func (p *PDB) Constants(scope uint32) RowList {
	const columnConstants = 3
	return p.run(TableLocalScope, scope, columnConstants)
}

// LocalNames returns a name for each of a method's first count locals, or ""
// where there is none. A slot that several scopes share gets its first name.
func (p *PDB) LocalNames(method uint32, count int) []string {
	names := make([]string, count)
	for scope := range p.Scopes(method).All() {
		for row := range p.Variables(scope).All() {
			if v := p.LocalVariable(row); int(v.Index) < count && names[v.Index] == "" {
				names[v.Index] = v.Name
			}
		}
	}
	return names
}

// Kickoff returns the async or iterator method whose state machine has this MoveNext method, or 0.
func (p *PDB) Kickoff(moveNext uint32) uint32 {
	for row := range p.withKey(TableStateMachineMethod, moveNext).All() {
		return p.StateMachineMethod(row).Kickoff
	}
	return 0
}

// CustomDebugInformations returns the CustomDebugInformation rows of anything in the module or the PDB.
func (p *PDB) CustomDebugInformations(owner Token) RowList {
	return p.withOwner(TableCustomDebugInformation, owner)
}

// EmbeddedSource returns the text of a Document row if the PDB holds it, and otherwise nil.
func (p *PDB) EmbeddedSource(document uint32) ([]byte, error) {
	const kind = "0E8A571B-6926-466E-B4AD-8AB04611F5FE"
	for row := range p.CustomDebugInformations(TableDocument.Token(document)).All() {
		if info := p.CustomDebugInformation(row); info.Kind.String() == kind && len(info.Value) >= 4 {
			if size := le.Uint32(info.Value); size != 0 {
				return inflate(info.Value[4:], size)
			}
			return info.Value[4:], nil
		}
	}
	return nil, nil
}
