package cil

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/vm"
)

type line struct {
	SKU    string
	Amount int `cil:"Count"`
	Weight *float64
}

type order struct {
	Lines []line
	Size  int
	Next  *order
	Note  string `cil:"-"`
}

// shop is a runtime with the C# library loaded.
type shop struct {
	*Runtime
	rules *Type
}

func newShop(t *testing.T, library string, debug vm.Debug) *shop {
	s := &shop{}
	s.Runtime = must(New(Options{Library: DotNet, Env: []string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "SHOP=open"}, debug: debug, Functions: map[string]any{
		"Lookup": func(sku string) line { return line{SKU: sku, Amount: 9} },
		"Reenter": func(ctx context.Context) error {
			if held, err := Call[bool](ctx, s.rules, "HoldsLock"); err != nil || !held {
				return errors.Join(err, errors.New("a nested call is on another thread"))
			}
			return nil
		},
	}}))(t)
	s.rules = must(must(s.LoadFile(library))(t).Type("Shop.Rules"))(t)
	return s
}

func (s *shop) new(t *testing.T, name string, args ...any) *Object {
	t.Helper()
	return must(must(s.Type(name))(t).New(t.Context(), args...))(t)
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCSharpLibrary(t *testing.T) {
	library := filepath.Join(t.TempDir(), "Shop.dll")
	testenv.CompileCSharp(t, library, "-target:library", "testdata/Shop.cs")
	for name, test := range map[string]func(*testing.T, *shop){
		"values": testValues, "overloads": testOverloads, "objects": testObjects, "lifetime": testLifetime,
		"delegates": testDelegates, "tasks": testTasks, "refusals": testRefusals, "crash": testCrash,
		"quantities": testQuantities, "collections": testCollections, "members": testMembers,
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, library, vm.Debug{GCStress: 7})
			defer func() { _ = s.Close() }()
			test(t, s)
		})
	}
	t.Run("cycles", func(t *testing.T) {
		checkFlat(t, 12, func() {
			s := newShop(t, library, vm.Debug{})
			same(t, must(Await[int](t.Context(), must(Call[*Object](t.Context(), s.rules, "Later", 5))(t)))(t), 20)
			same(t, s.Close(), nil)
		})
	})
}

func testValues(t *testing.T, s *shop) {
	ctx := t.Context()
	grow := must(Func1[*order, order](s.rules, "Grow"))(t)
	first := line{"a", 1, new(2.5)}
	same(t, must(grow(ctx, &order{Lines: []line{first}, Next: &order{}}))(t), order{Lines: []line{first, {SKU: "new", Amount: 9}}, Size: 1, Next: &order{}})
	for _, value := range []any{nil, true, "é\U0001F600", int64(-1 << 40), uint8(200), float32(1.5), []byte{1, 2}, [][]string{{"a"}, nil}, []any{"a", int32(1)}} {
		same(t, must(Call[any](ctx, s.rules, "Echo", value))(t), value)
	}
	parsed := 0
	same(t, must(Call[bool](ctx, must(s.Type("int"))(t), "TryParse", "-12", &parsed))(t), true)
	same(t, parsed, -12)
	same(t, must(Call[string](ctx, must(s.Type("System.Environment"))(t), "GetEnvironmentVariable", "SHOP"))(t), "open")
}

func testOverloads(t *testing.T, s *shop) {
	for want, arg := range map[string]any{"int": 1, "long": int64(1), "double": 1.0, "string": "", "animal": s.new(t, "Shop.Dog", "Rex"), "sequence": []int{1}, "object": true} {
		same(t, must(Call[string](t.Context(), s.rules, "Which", arg))(t), want)
	}
	same(t, must(Call[string](t.Context(), s.rules, "Largest", []string{"a", "c", "b"}))(t), "c")
	same(t, must(Call[string](t.Context(), s.rules, "NameOf<System.Collections.Generic.Dictionary<string, Shop.Line[]>>"))(t), "Dictionary`2")
	same(t, must(Call[bool](t.Context(), must(s.Type("System.Text.RegularExpressions.Regex"))(t), "IsMatch", "abc", "^a.c$"))(t), true)
}

func testObjects(t *testing.T, s *shop) {
	ctx, dog := t.Context(), s.new(t, "Shop.Dog", "Rex")
	same(t, Set(ctx, dog, "Name", "Fido"), nil)
	same(t, must(must(Func0[string](dog, "Sound"))(t)(ctx))(t), "Fido barks")
	same(t, must(Call[int](ctx, dog, "CompareTo", 4))(t), 4)
	same(t, must(As[struct{ Name string }](dog))(t).Name, "Fido")

	counter := s.new(t, "Shop.Counter")
	same(t, Set(ctx, counter, "Value", 40), nil)
	must(Call[Void](ctx, counter, "Add", 2))(t)
	same(t, must(Get[int](ctx, counter, "Value"))(t), 42)

	list := s.new(t, "System.Collections.Generic.List<string>", []string{"b", "a"})
	must(Call[Void](ctx, list, "Sort"))(t)
	same(t, must(As[[]string](list))(t), []string{"a", "b"})
}

func testLifetime(t *testing.T, s *shop) {
	tracked := s.new(t, "Shop.Tracked")
	finalized := func() int {
		must(Call[Void](t.Context(), s.rules, "Collect"))(t)
		return must(Get[int](t.Context(), must(s.Type("Shop.Tracked"))(t), "Finalized"))(t)
	}
	same(t, finalized(), 0)
	tracked.Release()
	tracked.Release()
	same(t, finalized(), 1)
	_, err := Call[string](t.Context(), tracked, "ToString")
	wantException(t, err, "System.ObjectDisposedException")
}

func testDelegates(t *testing.T, s *shop) {
	ctx, refused := t.Context(), errors.New("refused")
	for n := range 100 {
		same(t, must(Call[[]int](ctx, s.rules, "Map", []int{1, 2}, func(x int) int { return x * n }))(t), []int{n, 2 * n})
	}
	same(t, must(Call[string](ctx, s.rules, "Guarded", func() error { return refused }))(t), "Exception: refused")
	_, err := Call[Void](ctx, s.rules, "Wrap", func() error { return refused })
	if e := wantException(t, err, "System.ArgumentException"); e.Message != "outer (Parameter 'body')" || !errors.Is(err, refused) {
		t.Errorf("got %v", err)
	} else {
		same(t, must(Get[string](ctx, e.Object, "ParamName"))(t), "body")
	}
	must(Call[Void](ctx, s.rules, "Locked"))(t)
}

func testTasks(t *testing.T, s *shop) {
	ctx := t.Context()
	start := func(method string, args ...any) *Object { return must(Call[*Object](ctx, s.rules, method, args...))(t) }
	_, err := Await[int](ctx, start("Later", 0))
	wantException(t, err, "System.DivideByZeroException")
	brief, cancel := context.WithTimeout(ctx, 1)
	defer cancel()
	if _, err := Await[Void](brief, start("Never")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	nested := func(ctx context.Context) (string, error) { return Call[string](ctx, s.rules, "Which", 1) }
	same(t, must(Await[string](ctx, start("Elsewhere", nested)))(t), "int")
}

func testRefusals(t *testing.T, s *shop) {
	ctx := t.Context()
	errorOf := func(_ any, err error) error { return err }
	cycle := &order{}
	cycle.Next = cycle
	for want, err := range map[string]error{
		"has no static method Missing":     errorOf(Call[Void](ctx, s.rules, "Missing")),
		"string does not convert to int32": errorOf(Func1[string, *Object](s.rules, "Later")),
		"string does not convert to int":   errorOf(Func1[int, int](s.rules, "Which")),
		"has no field for struct":          errorOf(Call[Void](ctx, s.rules, "Grow", struct{ Price int }{})),
		"cannot be inferred":               errorOf(Call[string](ctx, s.rules, "NameOf")),
		"256 does not fit uint8":           errorOf(Call[Void](ctx, s.rules, "Grow", order{Size: 256})),
		"contains itself":                  errorOf(Call[order](ctx, s.rules, "Loop")),
		"nested more than":                 errorOf(Call[Void](ctx, s.rules, "Grow", cycle)),
		"there is no type \"Shop.Cat\"":    errorOf(s.Type("System.Nullable<Shop.Cat>")),
		"the target is nil":                errorOf(Call[Void](ctx, (*Object)(nil), "ToString")),
		"belongs to another runtime":       errorOf(Call[Void](ctx, s.rules, "Echo", must(must(newRuntime(t, Options{Library: Builtin}).Type("object"))(t).New(ctx))(t))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func testCrash(t *testing.T, s *shop) {
	_, _ = Call[Void](t.Context(), s.rules, "Crash") // It may end either side of the crash.
	<-s.Done()
	if exit, ok := errors.AsType[*ExitError](s.Err()); !ok || !strings.Contains(exit.Reason, "FormatException: on a thread") {
		t.Errorf("got %v", s.Err())
	}
}
