package disasm

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"unicode/utf16"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// saveResources hands each readable resource to the caller. The damaged are reported where they are declared.
func (m *module) saveResources() error {
	if m.SaveResource == nil || len(m.Only) > 0 {
		return nil
	}
	m.resourceFiles = make(map[uint32]string)
	room := 16 * len(m.f.Bytes()) // rows can share their data, to fill a disk
	for row := range m.f.Rows(metadata.TableManifestResource).All() {
		resource := m.f.ManifestResource(row)
		data, err := m.f.ResourceData(resource)
		if room -= len(data); err != nil || room < 0 {
			continue
		}
		if m.resourceFiles[row], err = m.SaveResource(resource.Name, data); err != nil {
			return err
		}
	}
	var err error
	if resources, _ := distinctWin32Resources(m.f); len(resources) > 0 {
		m.win32File, err = m.SaveResource(m.f.Module(1).Name+".res", resFile(resources))
	}
	return err
}

// resource prints a manifest resource (ECMA-335 II.6.2.2).
func (p *printer) resource(row uint32) {
	resource := p.f.ManifestResource(row)
	p.start(".mresource ")
	p.tokenComment(p.current)
	p.flags(keyword.Resource, uint32(resource.Flags), 0, false)
	p.name(resource.Name)
	file, saved := p.resourceFiles[row]
	if saved && file != resource.Name {
		p.text(" as ")
		p.name(file)
	}
	p.end()
	p.open()
	p.attributes(p.current)
	switch data, err := p.f.ResourceData(resource); {
	case resource.Implementation != 0:
		p.implementation(resource.Implementation)
		if resource.Implementation.Table() == metadata.TableFile {
			p.printf(" at 0x%08X", resource.Offset)
		}
		p.end()
	case err != nil:
		p.damagedLine(err.Error())
	case p.canonical:
		p.digest(data)
	case !saved:
		p.warn(fmt.Sprintf("resource %q (%d bytes) is not saved", resource.Name, len(data)))
	}
	p.closeLine()
}

func (p *printer) digest(data []byte) {
	p.linef("// %d bytes, SHA-256 %x", len(data), sha256.Sum256(data))
}

func (p *printer) win32Resources() {
	resources, err := distinctWin32Resources(p.f)
	if err != nil {
		p.damagedLine(err.Error())
	}
	switch {
	case len(resources) == 0:
	case p.canonical:
		p.digest(resFile(resources))
	case p.win32File == "":
		p.warn("the Win32 resources are not saved")
	default:
		p.start(pragma + ".win32resource ")
		p.quoted(p.win32File, '"')
		p.end()
	}
}

// distinctWin32Resources keeps the first of those with the same identity, which some linkers repeat.
func distinctWin32Resources(f *metadata.File) ([]metadata.Win32Resource, error) {
	resources, err := f.Win32Resources()
	return slices.CompactFunc(resources, func(a, b metadata.Win32Resource) bool {
		return a.Type == b.Type && a.Name == b.Name && a.Language == b.Language
	}), err
}

// resFile returns resources in the .res format of Windows' resource compiler.
func resFile(resources []metadata.Win32Resource) []byte {
	le := binary.LittleEndian
	var out []byte
	align := func() { out = append(out, make([]byte, -len(out)&3)...) }
	for _, r := range append([]metadata.Win32Resource{{}}, resources...) { // an empty entry marks the format
		start := len(out)
		out = le.AppendUint32(le.AppendUint32(out, uint32(len(r.Data))), 0)
		for _, id := range [...]metadata.ResourceID{r.Type, r.Name} {
			units := []uint16{0xFFFF, id.Number}
			if id.Name != "" {
				units = append(utf16.Encode([]rune(id.Name)), 0)
			}
			for _, unit := range units {
				out = le.AppendUint16(out, unit)
			}
		}
		align()
		out = le.AppendUint16(append(out, make([]byte, 6)...), r.Language) // after a version and memory flags
		out = append(out, make([]byte, 8)...)
		le.PutUint32(out[start+4:], uint32(len(out)-start))
		out = append(out, r.Data...)
		align()
	}
	return out
}
