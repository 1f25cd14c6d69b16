package bridge

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// quantity returns both conversions for a decimal, DateTime or TimeSpan, or nil if the types are no such pair.
func quantity(goType reflect.Type, managed *types.Type) (storeFunc, loadFunc) {
	if managed.Kind != types.ValueType || managed.Module != managed.Loader().CoreModule() || managed.Namespace != "System" {
		return nil, nil
	}
	switch {
	case managed.Name == "Decimal" && (goType.Kind() == reflect.String || goScalar(goType).kind > boolean):
		return decimalConversions(managed)
	case managed.Name == "DateTime" && goType == reflect.TypeFor[time.Time]():
		return dateTimeConversions(managed)
	case managed.Name == "TimeSpan" && goType == reflect.TypeFor[time.Duration]():
		return storeTimeSpan, loadTimeSpan
	}
	return nil, nil
}

func throwOverflow(t *vm.Thread, value string, to fmt.Stringer) {
	t.Throw("System.OverflowException", "%s does not fit %v.", value, to)
}

// decimalConversions go by way of text, so that 0.1 stays 0.1.
func decimalConversions(decimal *types.Type) (storeFunc, loadFunc) {
	core := func(name string) *types.Type { return vm.FindType(decimal.Module, "System."+name) }
	format, provider, styles := core("Globalization.NumberFormatInfo"), core("IFormatProvider"), core("Globalization.NumberStyles")
	if format == nil {
		return nil, nil
	}
	invariant := format.FindMethod("get_InvariantInfo", 0)
	parse, toString := decimal.FindMethodBySig("Parse", core("String"), styles, provider), decimal.FindMethodBySig("ToString", provider)
	store := func(t *vm.Thread, to uintptr, v reflect.Value, _ int) {
		const floatStyle = 0xA7 // NumberStyles.Float, which takes no comma for a separator of thousands
		value := t.Call(parse, uint64(t.NewString(numberText(v))), floatStyle, t.Call(invariant))
		t.CopyValue(to, uintptr(value), decimal)
	}
	load := func(t *vm.Thread, from uintptr, v reflect.Value, _ int) {
		if text := vm.GoString(vm.Ref(t.Call(toString, uint64(from), t.Call(invariant)))); !setNumber(v, text) {
			throwOverflow(t, text, v.Type())
		}
	}
	return store, load
}

func numberText(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	}
	return v.String()
}

// setNumber reports whether the number fits: an integer takes no fraction.
func setNumber(v reflect.Value, text string) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	isWhole := strings.Trim(fraction, "0") == ""
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(whole, 10, v.Type().Bits())
		v.SetInt(n)
		return err == nil && isWhole
	case v.CanUint():
		n, err := strconv.ParseUint(whole, 10, v.Type().Bits())
		v.SetUint(n)
		return err == nil && isWhole
	case v.CanFloat():
		x, err := strconv.ParseFloat(text, v.Type().Bits())
		v.SetFloat(x)
		return err == nil
	}
	v.SetString(text)
	return true
}

// A TimeSpan is a count of ticks. A DateTime counts them from the year 1, as a time.Time does, below two bits for its kind.
const (
	tick           = 100 * time.Nanosecond
	ticksPerSecond = int64(time.Second / tick)
	kindShift      = 62
	kindUTC        = 1
)

func storeTimeSpan(_ *vm.Thread, to uintptr, v reflect.Value, _ int) {
	*abi.At[int64](to) = v.Int() / int64(tick)
}

func loadTimeSpan(t *vm.Thread, from uintptr, v reflect.Value, _ int) {
	const limit = math.MaxInt64 / int64(tick)
	ticks := *abi.At[int64](from)
	if ticks > limit || ticks < -limit {
		throwOverflow(t, fmt.Sprintf("A TimeSpan of %d ticks", ticks), v.Type())
	}
	v.SetInt(ticks * int64(tick))
}

func dateTimeConversions(dateTime *types.Type) (storeFunc, loadFunc) {
	toUTC := dateTime.FindMethod("ToUniversalTime", 0)
	if toUTC == nil {
		return nil, nil
	}
	epoch := time.Time{}.Unix()
	store := func(t *vm.Thread, to uintptr, v reflect.Value, _ int) {
		moment, _ := reflect.TypeAssert[time.Time](v)
		if year := moment.UTC().Year(); year < 1 || year > 9999 {
			throwOverflow(t, moment.String(), dateTime)
		}
		*abi.At[int64](to) = ((moment.Unix()-epoch)*ticksPerSecond + int64(moment.Nanosecond())/int64(tick)) | kindUTC<<kindShift
	}
	load := func(t *vm.Thread, from uintptr, v reflect.Value, _ int) {
		if isLocal := *abi.At[uint64](from)>>kindShift > kindUTC; isLocal {
			from = uintptr(t.Call(toUTC, uint64(from)))
		}
		ticks := *abi.At[int64](from) & (1<<kindShift - 1)
		v.Set(reflect.ValueOf(time.Unix(epoch+ticks/ticksPerSecond, ticks%ticksPerSecond*int64(tick)).UTC()))
	}
	return store, load
}
