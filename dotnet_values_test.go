package cil

import (
	"strings"
	"testing"
	"time"
)

// failure returns the text of a call's error.
func failure[T any](_ T, err error) string {
	if err == nil {
		return "no error"
	}
	return err.Error()
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func testQuantities(t *testing.T, s *shop) {
	ctx := t.Context()
	same(t, must(Call[string](ctx, s.rules, "Third", "-1"))(t), "-0.3333333333333333333333333333")
	same(t, must(Call[float64](ctx, s.rules, "Third", 0.3))(t), 0.1)
	same(t, must(must(Func1[uint64, int8](s.rules, "Third"))(t)(ctx, 9))(t), 3)
	contains(t, failure(Call[int](ctx, s.rules, "Third", 1)), "does not fit int")
	contains(t, failure(Call[int8](ctx, s.rules, "Third", 3000)), "1000 does not fit int8")
	contains(t, failure(Call[string](ctx, s.rules, "Third", "1,5")), "FormatException")
	contains(t, failure(Call[string](ctx, s.rules, "Third", 1e40)), "OverflowException")

	start := time.Date(2020, 2, 29, 1, 2, 3, 400, time.FixedZone("", 2*3600))
	same(t, must(Call[string](ctx, s.rules, "Text<System.DateTime>", start, "o"))(t), "2020-02-28T23:02:03.0000004Z")
	same(t, must(Call[string](ctx, s.rules, "Text<System.TimeSpan>", -90*time.Minute, "c"))(t), "-01:30:00")
	same(t, must(Call[time.Time](ctx, s.rules, "After", start, time.Hour))(t), start.Add(time.Hour))
	contains(t, failure(Call[Void](ctx, s.rules, "After", start.AddDate(9000, 0, 0), time.Hour)), "does not fit")
	dateTime, timeSpan := must(s.Type("System.DateTime"))(t), must(s.Type("System.TimeSpan"))(t)
	same(t, must(Get[time.Time](ctx, dateTime, "MinValue"))(t).IsZero(), true)
	same(t, must(Call[time.Time](ctx, must(Call[*Object](ctx, s.rules, "After", start, time.Duration(0)))(t), "ToLocalTime"))(t), start)
	same(t, must(Call[time.Duration](ctx, timeSpan, "FromTicks", 15))(t), 1500*time.Nanosecond)
	contains(t, failure(Get[time.Duration](ctx, timeSpan, "MaxValue")), "does not fit time.Duration")
}

func testCollections(t *testing.T, s *shop) {
	ctx := t.Context()
	same(t, must(Call[map[string][]string](ctx, s.rules, "Split", map[string]int{"a": 1, "b": 8}))(t), map[string][]string{"a": {"0.25"}, "b": {"2"}})
	same(t, must(Call[[]int](ctx, s.rules, "Upto", 3))(t), []int{0, 1, 2})
	contains(t, failure(Call[map[int]int](ctx, s.rules, "Upto", 3)), "does not convert to map[int]int")
}

func testMembers(t *testing.T, s *shop) {
	ctx := t.Context()
	for name, want := range map[string]any{"Limit": int32(-9), "Motto": "né", "Nothing": nil, "Usual": uint8(1)} {
		same(t, must(Get[any](ctx, s.rules, name))(t), want)
	}
	contains(t, failure(0, Set(ctx, s.rules, "Version", 2)), "Version is read-only")
	contains(t, failure(Get[int](ctx, s.rules, "Verson")), "no static property or field Verson: did you mean Version?")
	contains(t, failure(Call[string](ctx, must(s.Type("Shop.Dog"))(t), "Sound")), "Sound is not static")
	partial, err := Call[*order](ctx, s.rules, "Loop")
	same(t, partial == nil && err != nil, true)
}

func TestMapsOnTheBuiltinLibrary(t *testing.T) {
	rt := newRuntime(t, Options{Library: Builtin})
	const table = "class [mscorlib]System.Collections.Generic.Dictionary`2<string, int32>"
	assembly := must(rt.Load("same.il", []byte(".method static "+table+" Same("+table+") { ldarg.0 ret }")))(t)
	stock := map[string]int{"a": 1, "b": 2}
	same(t, must(Call[map[string]int](t.Context(), assembly, "Same", stock))(t), stock)
}
