package metadata_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
)

func openFile(t testing.TB, path string) *metadata.File {
	t.Helper()
	f, err := metadata.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func compileReaderSample(t *testing.T, options ...string) *metadata.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "zoo.dll")
	testenv.CompileCSharp(t, path, append(options, "-t:library", "-optimize-", "testdata/reader.cs")...)
	return openFile(t, path)
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func methodNamed(f *metadata.File, typeDef uint32, name string) uint32 {
	for row := range f.Methods(typeDef).All() {
		if f.MethodDef(row).Name == name {
			return row
		}
	}
	return 0
}

func TestReadCompilerOutput(t *testing.T) {
	f := compileReaderSample(t, "-debug:portable", "-resource:testdata/reader.cs,text")
	cage, keeper := f.FindTypeDef("Zoo", "Cage`1"), f.FindTypeDef("Zoo", "Keeper")
	cageToken := metadata.TableTypeDef.Token(cage)

	t.Run("members", func(t *testing.T) {
		hinge := f.FindNestedType(f.FindNestedType(cage, "", "Door"), "", "Hinge")
		expect(t, "outermost type", f.EnclosingType(f.EnclosingType(hinge)), cage)
		expect(t, "a nested type at the top level", f.FindTypeDef("", "Door"), 0)
		expect(t, "property", f.Property(f.Properties(cage).At(0)).Name, "Size")
		expect(t, "owner of the event", f.EventOwner(f.Events(cage).At(0)), cage)
		expect(t, "overridden", f.Member(f.MethodImpl(f.MethodImpls(cage).At(0)).Declaration).Name, "Dispose")
		_, constraint := f.TypeName(f.GenericParamConstraint(f.Constraints(f.GenericParams(cageToken).At(0)).At(0)).Constraint)
		expect(t, "constraint", constraint, "IComparable")
		bars, _ := f.ConstantOf(metadata.TableField.Token(f.Fields(cage).At(0)))
		expect(t, "constant", bars.Value, []byte{12, 0, 0, 0})
	})

	t.Run("names and parents", func(t *testing.T) {
		feed := metadata.TableMethodDef.Token(methodNamed(f, keeper, "Feed"))
		for token, want := range map[metadata.Token][2]string{
			cageToken: {"Cage`1", ""},
			metadata.TableTypeDef.Token(f.FindNestedType(cage, "", "Door")):    {"Door", "Cage`1"},
			metadata.TableProperty.Token(f.Properties(cage).At(0)):             {"Size", "Cage`1"},
			metadata.TableGenericParam.Token(f.GenericParams(cageToken).At(0)): {"T", "Cage`1"},
			metadata.TableParam.Token(f.Params(feed.Row()).At(0)):              {f.Param(f.Params(feed.Row()).At(0)).Name, "Feed"},
			metadata.TableModule.Token(1):                                      {"zoo.dll", ""},
			metadata.TableTypeSpec.Token(1):                                    {},
			metadata.TableField.Token(99_999):                                  {},
			feed:                                                               {"Feed", "Keeper"},
			^metadata.Token(0):                                                 {},
		} {
			expect(t, token.String(), [2]string{f.Name(token), f.Name(f.Parent(token))}, want)
		}
	})

	t.Run("attributes", func(t *testing.T) {
		row := f.CustomAttribute(f.FindAttribute(cageToken, "Zoo", "NoteAttribute"))
		if _, err := f.DecodeAttribute(row, nil); err == nil || !strings.Contains(err.Error(), "System.AttributeTargets") {
			t.Errorf("without a resolver: %v", err)
		}
		a, err := f.DecodeAttribute(row, func(metadata.Token, string) (metadata.ElementType, error) { return metadata.ElemI4, nil })
		if err != nil {
			t.Fatal(err)
		}
		expect(t, "enum", a.Fixed[0].Int(), -2)
		expect(t, "array", []any{a.Fixed[1].Elems[0].Text, a.Fixed[1].Elems[1].Null}, []any{"a", true})
		expect(t, "box", a.Fixed[2].Elems[0].Float(), 1.5)
		expect(t, "field", []any{a.Named[0].Name, a.Named[0].Value.Text}, []any{"Kind", "Zoo.Cage`1"})
		expect(t, "property", []any{a.Named[1].IsProperty, a.Named[1].Value.Int()}, []any{true, int64(256)})
		generic, err := f.DecodeAttribute(f.CustomAttribute(f.FindAttribute(cageToken, "Zoo", "TypedAttribute`1")), nil)
		if err != nil || generic.Fixed[0].Int() != -7 {
			t.Errorf("generic attribute: %+v, %v", generic, err)
		}
	})

	t.Run("import", func(t *testing.T) {
		feed := methodNamed(f, keeper, "Feed")
		imported, _ := f.ImplMapOf(metadata.TableMethodDef.Token(feed))
		expect(t, "import", f.ModuleRef(imported.ImportScope).Name+" "+imported.ImportName, "libzoo feed")
		descriptor, _ := f.MarshalOf(metadata.TableParam.Token(f.Params(feed).At(0)))
		m, _ := metadata.ParseMarshal(descriptor)
		expect(t, "marshal", m, metadata.Marshal{Type: metadata.NativeArray, Elem: 5, Count: -1, Param: 1, VariantType: -1})
	})

	t.Run("body", func(t *testing.T) {
		method := f.MethodDef(methodNamed(f, keeper, "Count"))
		sig, err := metadata.ParseMethodSig(method.Signature)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, "shape", *sig.Params[0].Args[0].Shape, metadata.ArrayShape{Rank: 2, LowerBounds: []int32{0, 0}})
		body, err := f.Body(method.RVA)
		if err != nil {
			t.Fatal(err)
		}
		_, caught := f.TypeName(body.Clauses[0].Class)
		expect(t, "caught", caught, "NullReferenceException")
	})

	t.Run("resources", func(t *testing.T) {
		want, _ := os.ReadFile("testdata/reader.cs")
		got, _ := f.ResourceData(f.ManifestResource(1))
		expect(t, "resource", got, want)
		const version = 16
		native, _ := f.Win32Resources()
		expect(t, "Win32 resource", native[0].Type, metadata.ResourceID{Number: version})
	})

	t.Run("PDB", func(t *testing.T) {
		checkPDB(t, f)
		other := compileReaderSample(t, "-debug:embedded", "-embed")
		source, _ := checkPDB(t, other).EmbeddedSource(1)
		if !bytes.Contains(source, []byte("namespace Zoo;")) {
			t.Errorf("embedded source: %q", source)
		}
	})
}

func checkPDB(t *testing.T, f *metadata.File) *metadata.PDB {
	t.Helper()
	pdb, err := f.OpenPDB()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pdb.Close() })
	method := methodNamed(f, f.FindTypeDef("Zoo", "Keeper"), "Count")
	expect(t, "locals", pdb.LocalNames(method, 2), []string{"total", ""})
	point, _ := pdb.SequencePointAt(method, 2)
	expect(t, "point", point, metadata.SequencePoint{Offset: 1, Document: 1, StartLine: 35, EndLine: 35, StartColumn: 9, EndColumn: 23})
	expect(t, "document", filepath.Base(pdb.DocumentName(point.Document)), "reader.cs")
	return pdb
}

func openCoreLib(t testing.TB) *metadata.File {
	return openFile(t, filepath.Join(testenv.Framework(t), "System.Private.CoreLib.dll"))
}

func TestReadAllOfCoreLib(t *testing.T) {
	f := openCoreLib(t)
	for table := range metadata.Table(metadata.NumTables) {
		for row := range f.Rows(table).All() {
			if err := f.CheckRow(table.Token(row)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for typeDef := range f.Rows(metadata.TableTypeDef).All() {
		def, outer := f.TypeDef(typeDef), f.EnclosingType(typeDef)
		if outer == 0 && f.FindTypeDef(def.Namespace, def.Name) != typeDef || !slices.Contains(slices.Collect(f.NestedTypes(outer).All()), typeDef) {
			t.Fatalf("%s is not found", def.Name)
		}
		for row := range f.Methods(typeDef).All() {
			method := f.MethodDef(row)
			sig, err := metadata.ParseMethodSig(method.Signature)
			if err != nil || !bytes.Equal(sig.Append(nil), method.Signature) || f.MethodOwner(row) != typeDef {
				t.Fatalf("%s::%s: %v", def.Name, method.Name, err)
			}
			if _, err := f.Body(method.RVA); method.HasBody() && err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestNotAnAssembly(t *testing.T) {
	for _, data := range []string{"", "hello", "\x7FELF" + strings.Repeat("\x00", 100), "MZ" + strings.Repeat("\x00", 100)} {
		if _, err := metadata.Parse([]byte(data)); !errors.Is(err, metadata.ErrNotAssembly) {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func BenchmarkOpenAndFind(b *testing.B) {
	path := openCoreLib(b).Path
	for b.Loop() {
		f, _ := metadata.Open(path)
		f.FindTypeDef("System", "String")
		f.Close()
	}
}

func BenchmarkMethodRow(b *testing.B) {
	f, row := openCoreLib(b), uint32(0)
	for b.Loop() {
		row++
		f.MethodDef(row%30000 + 1)
	}
}
