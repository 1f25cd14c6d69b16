package explorer_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/explorer"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
)

type node struct{ Assembly, Token, Kind, Name, Detail, Owner string }

func (n node) query() string { return "?assembly=" + url.QueryEscape(n.Assembly) + "&token=" + n.Token }

func shop(token string) string { return node{Assembly: "shop", Token: token}.query() }

type page struct {
	Lines []struct {
		Spans  []struct{ Text, Token string }
		Offset *int
		Stacks *struct{ Before, After []string }
	}
	Findings []struct {
		Code   string
		Offset int
	}
}

func (p page) links() (links []string) {
	for _, line := range p.Lines {
		for _, span := range line.Spans {
			if span.Token != "" {
				links = append(links, span.Text+" "+span.Token[:2])
			}
		}
	}
	return links
}

func (p page) text() string {
	var text strings.Builder
	for _, line := range p.Lines {
		for _, span := range line.Spans {
			text.WriteString(span.Text)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func names(nodes []node) (list []string) {
	for _, n := range nodes {
		list = append(list, n.Kind+" "+n.Name+n.Detail)
	}
	return list
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestTreeAndSearch(t *testing.T) {
	s := serveShop(t)
	for path, want := range map[string][]string{
		"children" + shop("00000001"):                     {"namespace Shop"},
		"children" + shop("00000001") + "&namespace=Shop": {"class Till"},
		"children" + shop("02000002"): {
			"field shelf : Shelf<int32>", "method <img src=x onerror=alert(1)>\uFFFD[2J() : void",
			"method Broken() : int32", "method Main() : void", "method Sum(int32) : int32",
		},
		"search?text=till":           {"class Till"},
		"search?text=Shop.Till::sum": {"method Sum(int32) : int32"},
		"search?text=%22NEEDLE":      {"method Broken() : int32"},
		"search?text=0x06000002":     {"method Main() : void"},
		"search?text=Other.Sum":      nil,
	} {
		expect(t, path, names(ask[[]node](s, path, "")), want)
	}
}

func TestLinksLeadIntoOtherAssembliesAndBack(t *testing.T) {
	s := serveShop(t)
	main := ask[page](s, "item"+shop("06000002"), "")
	expect(t, "links", main.links(), []string{"Shop.Till 02", "Sum 06", "Stock.Shelf`1 01", "Take 0A", "System.Console 01", "WriteLine 0A"})
	expect(t, "links of a string that looks like one", ask[page](s, "item"+shop("06000004"), "").links(),
		[]string{"Shop.Till 02", `'<img src=x onerror=alert(1)>\033[2J' 06`})

	take := ask[node](s, "definition"+shop("0A000001"), "")
	expect(t, "definition", take, node{"stock", "06000001", "method", "Take", "(T) : T", "Stock.Shelf`1"})
	for token, want := range map[string][]string{
		"06000001": {"method Main() : void"},
		"06000002": nil, // another overload
		"02000002": {"class Till"},
		"02000003": {"field shelf : Shelf<int32>", "method Main() : void"},
	} {
		uses := ask[struct{ Nodes []node }](s, "uses"+node{Assembly: "stock", Token: token}.query(), "")
		expect(t, "uses of "+token, names(uses.Nodes), want)
	}
}

func TestStacksAndFindings(t *testing.T) {
	s := serveShop(t)
	broken := ask[page](s, "item"+shop("06000003"), "")
	expect(t, "text", broken.text(), `.method public static
        int32 Broken() cil managed
{
  // Code size       6 (0x6)
  .maxstack  8
  IL_0000:  ldstr      "a needle"
  IL_0005:  ret
} // end of method Till::Broken
`)
	var got []string
	for _, line := range broken.Lines {
		if line.Stacks != nil {
			got = append(got, fmt.Sprint(*line.Offset, *line.Stacks))
		}
	}
	expect(t, "stacks", got, []string{"0 {[] [string]}", "5 {[string] []}"})
	expect(t, "findings", fmt.Sprint(broken.Findings), "[{StackUnexpected 5}]")
	expect(t, "all findings", ask[struct{ Total, Methods int }](s, "findings"+shop("00000001"), ""), struct{ Total, Methods int }{1, 4})
}

func TestGraph(t *testing.T) {
	type graph []struct {
		Start int
		Edges []struct {
			To   int
			Kind string
		}
	}
	s := serveShop(t)
	expect(t, "a loop", fmt.Sprint(ask[graph](s, "graph"+shop("06000001"), "")), "[{0 [{2 always}]} {2 [{2 always}]} {11 [{1 taken} {3 skipped}]} {14 []}]")
	expect(t, "a handler", fmt.Sprint(ask[graph](s, "graph"+shop("06000002"), "")), "[{0 [{2 always} {1 handler}]} {18 []} {19 []}]")
}

// The text with links is the disassembler's, and each link is on the name of what it leads to.
func TestRealMembers(t *testing.T) {
	path := filepath.Join(testenv.Framework(t), "System.Linq.dll")
	file, err := metadata.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	s, plain, random := serve(t, explorer.Options{Files: []string{path}}), disasm.NewNames(file, nil), rand.New(rand.NewPCG(1, 2))
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for range 60 {
		table := []metadata.Table{metadata.TableMethodDef, metadata.TableMethodDef, metadata.TableTypeDef, metadata.TableField}[random.IntN(4)]
		token := table.Token(1 + random.Uint32N(file.RowCount(table)))
		p := ask[page](s, "item"+node{Assembly: "System.Linq", Token: fmt.Sprintf("%08X", uint32(token))}.query(), "")
		expect(t, token.String(), squeeze(p.text()), squeeze(plain.Declaration(token)))
		for _, line := range p.Lines {
			for _, span := range line.Spans {
				if span.Token == "" {
					continue
				}
				target := ask[node](s, "definition"+node{Assembly: "System.Linq", Token: span.Token}.query(), "")
				if !strings.HasSuffix(strings.TrimSuffix(span.Text, "'"), target.Name) {
					t.Errorf("%v: the link on %q leads to %q", token, span.Text, target.Name)
				}
			}
		}
	}
}

func TestDamageGivesMessages(t *testing.T) {
	assembly, err := input.Open(filepath.Join("testdata", "shop.il"))
	if err != nil {
		t.Fatal(err)
	}
	random, path, opened := rand.New(rand.NewPCG(3, 4)), filepath.Join(t.TempDir(), "shop.dll"), 0
	for range 40 {
		image := slices.Clone(assembly.File.Bytes())
		for range 8 {
			image[0x250+random.IntN(0x280)] = byte(random.Uint32())
		}
		if err := os.WriteFile(path, image, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := metadata.Parse(image); err != nil {
			continue
		}
		opened++
		s := serve(t, explorer.Options{Files: []string{path}})
		name := ask[struct{ First node }](s, "start", "").First.Assembly
		for _, view := range []string{"children", "definition", "item", "csharp", "graph", "native", "uses", "table"} {
			for _, token := range []string{"00000001", "02000002", "04000001", "06000001", "06000002", "0A000001", "06000000", "x"} {
				status, _, text := s.send("GET", s.URL()+"api/"+view+node{Assembly: name, Token: token}.query(), "")
				if status != http.StatusOK && status != http.StatusUnprocessableEntity {
					t.Errorf("%s of %s: status %d: %s", view, token, status, text)
				}
			}
		}
	}
	if opened < 10 {
		t.Errorf("only %d files could be opened", opened)
	}
}

func BenchmarkCoreLibrary(b *testing.B) {
	options := explorer.Options{Files: []string{filepath.Join(testenv.Framework(b), "System.Private.CoreLib.dll")}}
	s := serve(b, options)
	find := func(text string) string { return ask[[]node](s, "search?text="+text, "")[0].query() }
	for name, path := range map[string]string{
		"search": "search?text=reader", "uses": "uses" + find("System.Text.StringBuilder"),
		"item": "item" + find("Dictionary.TryInsert"), "native": "native" + find("Dictionary.TryInsert"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.send("GET", s.URL()+"api/"+path, "")
			}
		})
	}
}
