package verify_test

import (
	"path/filepath"
	"testing"

	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/verify"
)

func benchmarkFile(b *testing.B, path string) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := verify.File(path, verify.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSystemXml(b *testing.B) { benchmarkFile(b, testenv.MonoLibrary(b, "System.Xml.dll")) }

func BenchmarkCSharpCompiler(b *testing.B) {
	benchmarkFile(b, filepath.Join(filepath.Dir(testenv.Csc(b)), "Microsoft.CodeAnalysis.CSharp.dll"))
}
