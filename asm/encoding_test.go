package asm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

func fieldSig(f *metadata.File) []byte     { return f.Field(1).Signature }
func marshalBlob(f *metadata.File) []byte  { return f.FieldMarshal(1).NativeType }
func constantBlob(f *metadata.File) []byte { return f.Constant(1).Value }
func attribute(f *metadata.File) []byte    { return f.CustomAttribute(1).Value }
func permissions(f *metadata.File) []byte  { return f.DeclSecurity(1).PermissionSet }
func memberSig(f *metadata.File) []byte    { return f.MemberRef(1).Signature }

func code(f *metadata.File) []byte {
	body, _ := f.Body(f.MethodDef(1).RVA)
	return body.Code
}

// The expected bytes follow ECMA-335 II.23.
var encodings = []struct {
	text string
	blob func(*metadata.File) []byte
	want string
}{
	{".field int x", fieldSig, "\x06\x08"},
	{".field native unsigned int*[]& x", fieldSig, "\x06\x10\x1D\x0F\x19"},
	{".field class [mscorlib]System.String x", fieldSig, "\x06\x0E"},
	{".field int32[0...2, , -1...] x", fieldSig, "\x06\x14\x08\x03\x01\x03\x03\x00\x00\x7F"},
	{".field int32[255] x", fieldSig, "\x06\x14\x08\x01\x01\x80\xFF\x01\x00"},
	{".field int32[...5] x", fieldSig, "\x06\x14\x08\x01\x01\x05\x00"},
	{".field int32 modreq([a]R) modopt([a]O) x", fieldSig, "\x06\x20\x05\x1F\x09\x08"},
	{".field method unmanaged cdecl void* *(bool) x", fieldSig, "\x06\x1B\x01\x01\x0F\x01\x02"},
	{".class C<A, B> extends mdtoken(0) { .field valuetype [a]V<!B, !!0> x }", fieldSig, "\x06\x15\x11\x05\x02\x13\x01\x1E\x00"},
	{".method static vararg void M(int8) { call vararg void M(int8, ..., bool) ret }", memberSig, "\x05\x02\x01\x04\x41\x02"},
	{".method static void M() { ldtoken method instance void [a]C::G<[2]>() ret }", memberSig, "\x30\x02\x00\x01"},

	{".field marshal(lpwstr) string x", marshalBlob, "\x15"},
	{".field marshal(int32[+1]) string x", marshalBlob, "\x2A\x07\x01"},
	{".field marshal([7]) string x", marshalBlob, "\x2A\x50\x00\x07\x00"},
	{".field marshal(bool[7+1]) string x", marshalBlob, "\x2A\x02\x01\x07\x01"},
	{".field marshal(fixed array[3] unsigned int8) string x", marshalBlob, "\x1E\x03\x04"},
	{`.field marshal(safearray record, "T") string x`, marshalBlob, "\x1D\x24\x01T"},
	{".field marshal(interface(iidparam = 2)) string x", marshalBlob, "\x1C\x02"},
	{`.field marshal(custom("M", "c")) string x`, marshalBlob, "\x2C\x00\x00\x01M\x01c"},
	{".field marshal({2E}) string x", marshalBlob, "\x2E"},

	{".field float32 x = float32(1)", constantBlob, "\x01\x00\x00\x00"},
	{".field float32 x = float32(-0.0)", constantBlob, "\x00\x00\x00\x80"},
	{".field float64 x = float64(-inf)", constantBlob, "\x00\x00\x00\x00\x00\x00\xF0\xFF"},
	{".field uint16 x = unsigned int16(65535)", constantBlob, "\xFF\xFF"},
	{".field string x = \"\u00a0\"", constantBlob, "\xA0\x00"},
	{`.field string x = "é😀\351"`, constantBlob, "\xE9\x00\x3D\xD8\x00\xDE\xE9\x00"},

	{".custom void [a]A::.ctor(object) = { object(uint8[2](255 1)) }", attribute, "\x01\x00\x1D\x05\x02\x00\x00\x00\xFF\x01\x00\x00"},
	{".custom void [a]A::.ctor() = { property type[] P = type[2](class 'X' nullref) }", attribute,
		"\x01\x00\x01\x00\x54\x1D\x50\x01P\x02\x00\x00\x00\x01X\xFF"},
	{".assembly extern a { .ver 1:2:3:4 } .custom void [a]A::.ctor() = { field enum [a]N.E/'I+' F = int8(1) }", attribute,
		"\x01\x00\x01\x00\x53\x55\x41N.E+I\\+, a, Version=1.2.3.4, Culture=neutral, PublicKeyToken=null\x01F\x01"},
	{".class C { .permissionset demand = { class 'P' = { property bool B = bool(true) } } }", permissions, ".\x01\x01P\x06\x01\x54\x02\x01B\x01"},
	{`.class P {} .class C { .permission deny P ("B" = true) .permission deny P }`, permissions, ".\x02\x01P\x06\x01\x54\x02\x01B\x01\x01P\x01\x00"},

	{".method static void M() { A: br.s A br -5 switch (A, 0) }", code,
		"\x2B\xFE\x38\xFB\xFF\xFF\xFF\x45\x02\x00\x00\x00\xEC\xFF\xFF\xFF\x00\x00\x00\x00"},
	{".class C { .method void M(int32 a) { ldarg a ldarg.s A_1 unaligned. 1 no. 4 brnull.s 0 } }", code,
		"\xFE\x09\x01\x00\x0E\x01\xFE\x12\x01\xFE\x19\x04\x2C\x00"},
}

func TestEncodings(t *testing.T) {
	for _, c := range encodings {
		if got := c.blob(module(t, asm.Options{}, c.text)); string(got) != c.want {
			t.Errorf("%s\ngot  % X\nwant % X", c.text, got, c.want)
		}
	}
}

func TestMaxStack(t *testing.T) {
	for text, want := range map[string]int{
		strings.Repeat("ldnull ", 12) + "throw": 12,
		".locals (int8) ldnull dup throw":       2,
		"ldnull throw":                          8, // a tiny header
		".maxstack 3 ldnull throw":              3,
		".locals (int8) .try { leave A } catch object { dup dup throw } A: ret": 3,
	} {
		file := module(t, asm.Options{}, ".method static void M() { "+text+" }")
		if body, _ := file.Body(file.MethodDef(1).RVA); body.MaxStack != want {
			t.Errorf("%s: got %d, want %d", text, body.MaxStack, want)
		}
	}
}

func TestAListingGetsWhatItLeavesOut(t *testing.T) {
	file := module(t, asm.Options{Name: "out/book.dll"}, ".method public instance int Twice(int n) { ldarg n ldarg n add ret }")
	got := fmt.Sprintf("%s %s %s % X", file.Assembly(1).Name, file.AssemblyRef(1).Name, file.TypeDef(2).Name, code(file))
	if want := "book mscorlib Listing FE 09 01 00 FE 09 01 00 58 2A"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

//nolint:misspell // as monodis prints it
func TestQuirksOfOtherDisassemblers(t *testing.T) {
	file := module(t, asm.Options{}, `.module my-lib.2.dll .corflags 0x4
		.class C<T> {
			.field static int32 0A1F
			.method instance default !T get_P() cil managed agressive-inlining { ldsfld int32 C::0A1F ret }
			.property instance !T P() { .get instance default !(null) C::get_P() }
		}`)
	got := fmt.Sprintf("%s %#x %s %#x %d", file.Module(1).Name, file.CLI.Flags, file.Field(1).Name, file.MethodDef(1).ImplFlags, file.MethodSemantics(1).Method)
	if want := "my-lib.2.dll 0x1 0A1F 0x100 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACoreLibraryRefersToNothing(t *testing.T) {
	file := module(t, asm.Options{}, ".class System.Object {} .class System.ValueType {} .class value V {}")
	got := []metadata.Token{file.TypeDef(2).Extends, file.TypeDef(3).Extends, file.TypeDef(4).Extends}
	if want := []metadata.Token{0, 0x02000002, 0x02000003}; !cmp.Equal(got, want) || file.RowCount(metadata.TableAssemblyRef) > 0 {
		t.Errorf("got %v, want %v and no reference", got, want)
	}
}

// meaning lists the instructions in their long forms, with each branch target as an index into the list.
func meaning(t *rapid.T, file *metadata.File) (listing []string, size int) {
	bytes := code(file)
	var instructions []opcode.Instruction
	index := map[int]int{}
	for offset := 0; offset < len(bytes); {
		in, err := opcode.Decode(bytes, offset)
		if err != nil {
			t.Fatal(err)
		}
		index[offset], offset = len(instructions), in.Next
		instructions = append(instructions, in)
	}
	for _, in := range instructions {
		line := fmt.Sprint(in.Canonical().Op)
		for i := range in.NumTargets() {
			target, known := index[in.Target(i)]
			line += fmt.Sprint(" ", target, known)
		}
		if in.NumTargets() == 0 {
			line += fmt.Sprint(" ", in.Canonical().Operand)
		}
		listing = append(listing, line)
	}
	return listing, len(bytes)
}

func TestShortFormsKeepTheMeaning(test *testing.T) {
	rapid.Check(test, func(t *rapid.T) {
		count := rapid.IntRange(1, 150).Draw(t, "count")
		label := rapid.IntRange(0, count)
		var text strings.Builder
		for i := range count {
			format := rapid.SampledFrom([]string{"br L%d", "leave L%d", "blt.un L%d", "switch (L%d, L0)", "ldc.i4 -%d", "ldloc 2%d", `ldstr "%d"`})
			fmt.Fprintf(&text, "L%d: "+format.Draw(t, "instruction")+"\n", i, label.Draw(t, "operand"))
		}
		method := fmt.Sprintf(".method static void M() { br L0 %s L%d: ret }", &text, count)
		long, longSize := meaning(t, module(test, asm.Options{}, method))
		short, shortSize := meaning(t, module(test, asm.Options{ShortForms: true}, method))
		if diff := cmp.Diff(long, short); diff != "" || shortSize >= longSize {
			t.Fatalf("%d bytes became %d\n%s", longSize, shortSize, diff)
		}
	})
}
