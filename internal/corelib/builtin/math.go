package builtin

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func mathNatives() corelib.Natives {
	exact := func(f func(float64) float64) vm.Native {
		return func(c *vm.Call) {
			p := primitiveArgument(c, 0)
			p.Float = f(p.Float)
			c.ReturnUint64(p.bits())
		}
	}
	return corelib.Natives{
		"Math::Abs":      exact(math.Abs),
		"Math::Truncate": exact(math.Trunc), "MathF::Truncate": exact(math.Trunc),
		"Math::Round": round, "MathF::Round": exact(math.RoundToEven),
		"Math::IEEERemainder": func(c *vm.Call) { c.ReturnFloat64(math.Remainder(c.Float64(0), c.Float64(1))) },

		"Random::AnySeed": func(c *vm.Call) { c.ReturnInt(int(rand.Int32())) },
		"Random::Seed": func(c *vm.Call) {
			c.SetRef(c.This(), "_state", c.NewVector(c.Loader.Primitive(types.I4), len(generator{})))
			thisGenerator(c).seed(c.Int32(1))
		},
		"Random::Next":       nextRandom,
		"Random::NextDouble": func(c *vm.Call) { c.ReturnFloat64(thisGenerator(c).fraction()) },
	}
}

func round(c *vm.Call) {
	x, digits, mode := c.Float64(0), option(c, "Int32"), option(c, "MidpointRounding")
	checkRange(c, 0 <= digits && digits <= 15, "digits", "Rounding digits must be between 0 and 15, inclusive.")
	modes := [...]func(float64) float64{math.RoundToEven, math.Round, math.Trunc, math.Floor, math.Ceil}
	if mode < 0 || mode >= len(modes) {
		throwBadArgument(c, "mode", fmt.Sprintf("The value '%d' is not valid for this usage of the type MidpointRounding.", mode))
	}
	if scale := math.Pow10(digits); math.Abs(x) < 1e16 {
		x = modes[mode](x*scale) / scale
	}
	c.ReturnFloat64(x)
}

// generator is the subtractive one of Knuth's volume 2, section 3.6, with the
// constants and the lag of .NET's. The state follows the index of the next result.
type generator [1 + stateSize]int32

const stateSize = 55

func thisGenerator(c *vm.Call) *generator {
	return (*generator)(vm.Elements[int32](c.GetRef(c.This(), "_state")))
}

func subtract(a, b int32) int32 {
	if a -= b; a < 0 {
		a += math.MaxInt32
	}
	return a
}

func (g *generator) seed(seed int32) {
	state := g[1:]
	previous, next := 161803398-int32(min(max(int64(seed), -int64(seed)), math.MaxInt32)), int32(1)
	state[stateSize-1] = previous
	for i := 1; i < stateSize; i++ {
		state[21*i%stateSize-1] = next
		previous, next = next, subtract(previous, next)
	}
	for i := range 4 * stateSize {
		state[i%stateSize] = subtract(state[i%stateSize], state[(i+31)%stateSize])
	}
}

func (g *generator) next() int32 {
	state, i := g[1:], g[0]
	state[i] = min(subtract(state[i], state[(i+21)%stateSize]), math.MaxInt32-1)
	g[0] = (i + 1) % stateSize
	return state[i]
}

func (g *generator) fraction() float64 { return float64(g.next()) * (1.0 / math.MaxInt32) }

func nextRandom(c *vm.Call) {
	g := thisGenerator(c)
	switch argumentCount(c) {
	case 1:
		c.ReturnInt(int(g.next()))
	case 2:
		limit := nonNegative(c, 1, "maxValue")
		c.ReturnInt(int(g.fraction() * float64(limit)))
	default:
		low, size := c.Int(1), c.Int(2)-c.Int(1)
		checkRange(c, size >= 0, "minValue", "'minValue' cannot be greater than maxValue.")
		if size <= math.MaxInt32 {
			c.ReturnInt(low + int(g.fraction()*float64(size)))
			return
		}
		// One result has too few bits, so a second gives it a sign.
		wide := float64(g.next())
		if g.next()%2 == 0 {
			wide = -wide
		}
		c.ReturnInt(low + int((wide+math.MaxInt32-1)/(2*math.MaxInt32-1)*float64(size)))
	}
}
