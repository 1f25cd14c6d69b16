package decompile

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/cil/cil/decompile/internal/csharp"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/metadata"
)

// A File is one file of a project. Its Path is relative, uses slashes, and is safe on every system.
type File struct {
	Path string
	Data []byte
}

// Project returns the module as a folder that "dotnet build" takes: a file for each top-level type,
// the embedded resources, and a project file.
func (d *Decompiler) Project() ([]File, Report) {
	p := &project{Decompiler: d, taken: map[string]bool{}}
	texts := []*csharp.Text{d.module.Attributes()}
	p.source(p.path("Properties", "AssemblyInfo", ".cs"), "", texts[0])
	for _, part := range d.printAll(false) {
		texts = append(texts, part.Text)
		p.source(p.path(part.namespace, symbols.WithoutArity(d.file.TypeDef(part.row).Name), ".cs"), part.namespace, part.Text)
	}
	report := d.report(texts)
	report.Problems = append(report.Problems, p.projectFile()...)
	return p.files, report
}

type project struct {
	*Decompiler
	files []File
	taken map[string]bool // in lower case, for some file systems ignore it
}

// safeName makes a file name of a name from the assembly.
func safeName(name string) string {
	const maxLength = 100
	name = strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, strings.ToValidUTF8(name[:min(len(name), maxLength)], "_")), ".")
	switch stem, _, _ := strings.Cut(strings.ToLower(name), "."); strings.TrimRight(stem, "0123456789") {
	case "", "con", "prn", "aux", "nul", "com", "lpt", "bin", "obj": // devices on Windows, and folders that a build skips
		return "_" + name
	}
	return name
}

func (p *project) path(folder, name, extension string) string {
	stem := safeName(name)
	if folder != "" {
		stem = safeName(folder) + "/" + stem
	}
	path := stem + extension
	for i := 2; p.taken[strings.ToLower(path)]; i++ {
		path = stem + "_" + strconv.Itoa(i) + extension
	}
	p.taken[strings.ToLower(path)] = true
	return path
}

func (p *project) source(path, namespace string, text *csharp.Text) {
	var b bytes.Buffer
	p.writeHeader(&b, text)
	outer, inner := imports(namespace, "", text)
	writeParagraph(&b, outer)
	if namespace != "" {
		writeParagraph(&b, []byte("namespace "+csharp.Namespace(namespace)+";"))
	}
	writeParagraph(&b, inner)
	writeParagraph(&b, text.Code)
	p.files = append(p.files, File{path, b.Bytes()})
}

// escape keeps a name from being read as XML, or as an expression of MSBuild.
func escape(name string) string {
	var b strings.Builder
	for _, r := range name {
		if r < ' ' || strings.ContainsRune(`%$@;'?*"<>&`, r) {
			fmt.Fprintf(&b, "%%%02X", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func (p *project) projectFile() (problems []Problem) {
	f, name, kind := p.file, p.universe.Main.Name(), "Library"
	if f.CLI.EntryPoint != 0 {
		kind = "Exe"
	}
	var items strings.Builder
	for row := range f.Rows(metadata.TableManifestResource).All() {
		resource := f.ManifestResource(row)
		data, err := f.ResourceData(resource)
		if err != nil {
			problems = append(problems, Problem{metadata.TableManifestResource.Token(row), strings.Clone(resource.Name), "left out: " + err.Error()})
			continue
		}
		path := p.path("Resources", resource.Name, ".bin")
		p.files = append(p.files, File{path, bytes.Clone(data)})
		fmt.Fprintf(&items, "    <EmbeddedResource Include=\"%s\" LogicalName=\"%s\" WithCulture=\"false\" />\n", path, escape(resource.Name))
	}
	dotnet, _ := locate.DotNet() // Without it, no reference is known to be part of it.
	for row := range f.Rows(metadata.TableAssemblyRef).All() {
		reference := escape(f.AssemblyRef(row).Name)
		module, err := p.universe.Main.Assembly(metadata.TableAssemblyRef.Token(row))
		if err != nil || module.Path == "" {
			fmt.Fprintf(&items, "    <Reference Include=\"%s\" />\n", reference)
		} else if path, err := filepath.Abs(module.Path); err == nil && filepath.Dir(module.Path) != dotnet.Dir && module != module.Loader.CoreModule() {
			fmt.Fprintf(&items, "    <Reference Include=\"%s\" HintPath=\"%s\" />\n", reference, escape(path))
		}
	}
	p.files = append(p.files, File{p.path("", name, ".csproj"), fmt.Appendf(nil, projectTemplate, escape(name), kind, items.String())})
	return problems
}

const projectTemplate = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <AssemblyName>%s</AssemblyName>
    <OutputType>%s</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <GenerateAssemblyInfo>false</GenerateAssemblyInfo>
    <GenerateTargetFrameworkAttribute>false</GenerateTargetFrameworkAttribute>
  </PropertyGroup>
  <ItemGroup>
%s  </ItemGroup>
</Project>
`
