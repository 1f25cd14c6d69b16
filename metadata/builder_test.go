package metadata_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

func ExampleBuilder() {
	var b metadata.Builder
	b.Add(metadata.TableModule, 0, b.String("answer.dll"), 0, 0, 0)
	b.Add(metadata.TableTypeDef, 0, b.String("<Module>"), 0, 0, 1, 1)
	body := b.AddBody(metadata.Body{MaxStack: 8, Code: []byte{byte(opcode.LdcI4S), 42, byte(opcode.Ret)}})
	signature := b.Blob([]byte{byte(metadata.CallDefault), 0, byte(metadata.ElemI4)})
	flags := metadata.MethodPublic | metadata.MethodStatic
	b.Add(metadata.TableMethodDef, uint32(body), 0, uint32(flags), b.String("Answer"), signature, 1)
	image, err := b.Image(metadata.ImageOptions{DLL: true, Flags: metadata.CLIILOnly})
	if err != nil {
		log.Fatal(err)
	}

	file, err := metadata.Parse(image)
	if err != nil {
		log.Fatal(err)
	}
	read, _ := file.Body(file.MethodDef(1).RVA)
	fmt.Printf("%s: % X\n", file.MethodDef(1).Name, read.Code)
	// Output: Answer: 1F 2A 2A
}

func TestBuilderKeepsReferencesThroughSorting(t *testing.T) {
	var b metadata.Builder
	b.Add(metadata.TableModule, 0, 0, 0, 0, 0)
	for _, owner := range []metadata.Token{0x02000003, 0x06000001, 0x02000002} {
		param := b.Add(metadata.TableGenericParam, 0, 0, uint32(owner), b.String(owner.String()))
		constraint := b.Add(metadata.TableGenericParamConstraint, param.Row(), 0)
		b.Add(metadata.TableCustomAttribute, uint32(constraint), 0, b.Blob([]byte(owner.String())))
	}
	image, err := b.Image(metadata.ImageOptions{})
	if err != nil {
		t.Fatal(err)
	}
	file, _ := metadata.Parse(image)
	for i, want := range []string{"0x06000001", "0x02000002", "0x02000003"} {
		attribute := file.CustomAttribute(uint32(i + 1))
		param := file.GenericParam(file.GenericParamConstraint(attribute.Parent.Row()).Owner)
		if string(attribute.Value) != want || param.Name != want {
			t.Errorf("attribute %s is on %s, want %s", attribute.Value, param.Name, want)
		}
	}
}

func TestBuilderRefusesWhatDoesNotFit(t *testing.T) {
	for want, add := range map[string]func(*metadata.Builder){
		"has 3 cells, not 1":      func(b *metadata.Builder) { b.Add(metadata.TableField, 0) },
		"cannot be its Flags":     func(b *metadata.Builder) { b.Add(metadata.TableField, 1<<16, 0, 0) },
		"cannot be its Scope":     func(b *metadata.Builder) { b.Add(metadata.TableTypeRef, 0x06000001, 0, 0) },
		"holds the character 0":   func(b *metadata.Builder) { b.String("a\x00") },
		"over the limit of 16 MB": func(b *metadata.Builder) { b.UserString(make([]byte, 1<<24)); b.UserString(nil) },
	} {
		var b metadata.Builder
		b.Add(metadata.TableModule, 0, 0, 0, 0, 0)
		add(&b)
		if _, err := b.Image(metadata.ImageOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// resourceObject is a COFF object with one resource, of type 10, name 7 and language 9.
func resourceObject() []byte {
	var out []byte
	words := func(values ...uint32) {
		for _, v := range values {
			out = append(out, byte(v), byte(v>>8), byte(v>>16), byte(v>>24))
		}
	}
	const tree, data, relocations, symbols = 100, 188, 196, 206
	words(2<<16|0x8664, 0, symbols, 1, 0)
	out = append(out, ".rsrc$01"...)
	words(0, 0, 88, tree, relocations, 0, 1, 0)
	out = append(out, ".rsrc$02"...)
	words(0, 0, 8, data, 0, 0, 0, 0)
	words(0, 0, 0, 1<<16, 10, 1<<31|24, 0, 0, 0, 1<<16, 7, 1<<31|48, 0, 0, 0, 1<<16, 9, 72, 0, 4, 0, 0)
	out = append(out, "....data"...)
	words(72, 0)
	out = append(out, "\x03\x00$R000004"...)
	words(4, 2)
	return append(out, 3, 0)
}

func TestParseWin32ResourcesFromAnObject(t *testing.T) {
	got, err := metadata.ParseWin32Resources(resourceObject())
	if err != nil || len(got) != 1 || fmt.Sprintf("%d %d %d %s", got[0].Type.Number, got[0].Name.Number, got[0].Language, got[0].Data) != "10 7 9 data" {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzParseWin32Resources(f *testing.F) {
	const entry = "\x20\x00\x00\x00\xFF\xFF\x00\x00\xFF\xFF\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	f.Add(resourceObject())
	f.Add([]byte("\x00\x00\x00\x00" + entry + "\x01\x00\x00\x00" + entry + "x"))
	f.Fuzz(func(t *testing.T, data []byte) {
		resources, _ := metadata.ParseWin32Resources(data)
		for _, r := range resources {
			if len(r.Data) > len(data) {
				t.Errorf("%d bytes came out of %d", len(r.Data), len(data))
			}
		}
	})
}

func FuzzParseStrongNameKey(f *testing.F) {
	f.Add([]byte("\x07\x02\x00\x00\x00\x24\x00\x00RSA2\x10\x00\x00\x00\x11\x00\x00\x00\xA1\x0C\x3D\x35\x35\x31\x26\xC1\x0A"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if key, err := metadata.ParseStrongNameKey(data); err == nil && len(key.PublicKey()) <= 32 {
			t.Error("a key without a modulus")
		}
	})
}
