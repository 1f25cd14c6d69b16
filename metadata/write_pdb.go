package metadata

import (
	"crypto/sha256"
	"strings"
)

// DocumentName returns the Name cell of a Document row.
func (b *Builder) DocumentName(path string) uint32 {
	separator := "/"
	if strings.Count(path, `\`) > strings.Count(path, "/") {
		separator = `\`
	}
	name := []byte(separator)
	for part := range strings.SplitSeq(path, separator) {
		name = AppendUint(name, b.Blob([]byte(part)))
	}
	return b.Blob(name)
}

// AddSequencePoints adds the MethodDebugInformation row of the next method; a PDB has one for each.
// The points must have rising offsets, and each visible one must end after it starts.
func (b *Builder) AddSequencePoints(locals Token, points []SequencePoint) {
	if len(points) == 0 {
		b.Add(TableMethodDebugInformation, 0, 0)
		return
	}
	document := points[0].Document
	only := document
	for _, p := range points {
		if p.Document != document {
			only = 0
		}
	}
	blob := AppendUint(make([]byte, 0, 8*len(points)), locals.Row())
	if only == 0 {
		blob = AppendUint(blob, document)
	}
	var offset uint32
	var visible *SequencePoint
	for i := range points {
		p := &points[i]
		if i > 0 && p.Offset <= offset || !p.IsHidden() && !p.isValid() {
			b.failf("the sequence point %+v is out of order, empty or out of range", *p)
			return
		}
		if p.Document != document {
			document = p.Document
			blob = AppendUint(append(blob, 0), document)
		}
		blob, offset = AppendUint(blob, p.Offset-offset), p.Offset
		if p.IsHidden() {
			blob = append(blob, 0, 0)
			continue
		}
		blob, visible = p.appendSpan(blob, visible), p
	}
	b.Add(TableMethodDebugInformation, only, b.Blob(blob))
}

// The limits of a sequence point. The format allows more lines, but not the distance between them.
const (
	MaxLine   = 1<<28 - 1
	MaxColumn = 1<<16 - 1
)

func (p *SequencePoint) isValid() bool {
	return p.StartLine > 0 && p.EndLine <= MaxLine && max(p.StartColumn, p.EndColumn) <= MaxColumn &&
		(p.EndLine > p.StartLine || p.EndLine == p.StartLine && p.EndColumn > p.StartColumn)
}

func (p *SequencePoint) appendSpan(blob []byte, previous *SequencePoint) []byte {
	if blob = AppendUint(blob, p.EndLine-p.StartLine); p.EndLine == p.StartLine {
		blob = AppendUint(blob, p.EndColumn-p.StartColumn)
	} else {
		blob = AppendInt(blob, int32(p.EndColumn-p.StartColumn))
	}
	if previous == nil {
		return AppendUint(AppendUint(blob, p.StartLine), p.StartColumn)
	}
	return AppendInt(AppendInt(blob, int32(p.StartLine-previous.StartLine)), int32(p.StartColumn-previous.StartColumn))
}

// PDB writes the builder's rows as the portable PDB of module, whose rows must be complete.
// The link belongs in that module's [ImageOptions]; path is where debuggers are to find the PDB.
func (b *Builder) PDB(module *Builder, entryPoint Token, path string) ([]byte, *PDBLink, error) {
	if b.err != nil {
		return nil, nil, b.err
	}
	const idSize = 20
	var rows [NumTables]uint32
	var present uint64
	var counts []byte
	for t := range TableDocument {
		if rows[t] = module.RowCount(t); rows[t] > 0 {
			present |= 1 << t
			counts = le.AppendUint32(counts, rows[t])
		}
	}
	if entryPoint.Table() != TableMethodDef {
		entryPoint = 0
	}
	header := le.AppendUint64(le.AppendUint32(make([]byte, idSize), uint32(entryPoint)), present)
	w := newRootWriter(b, b.guids, "PDB v1.0", rows, Stream{"#Pdb", append(header, counts...)})
	out := make([]byte, w.size())
	if err := w.write(out, func(Address) uint32 { return 0 }); err != nil {
		return nil, nil, err
	}
	link := &PDBLink{Path: path, Checksum: sha256.Sum256(out)}
	link.ID, link.Stamp = contentID(link.Checksum)
	copy(out[w.streamOffset("#Pdb"):], le.AppendUint32(link.ID[:], link.Stamp))
	return out, link, nil
}
