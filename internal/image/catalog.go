package image

import "slices"

// Class is a kind of member. Each has its own numbers.
type Class uint8

// The classes.
const (
	Types Class = iota
	Methods
	Fields
	numClasses
)

// recipe says how to make a member from types that have numbers. Equal members have equal recipes.
// Its words are a tag, a number that the tag explains, the stub's kind and the count of types, and the types.
type recipe []uint32

const (
	recipeHeader = 3
	stubShift    = 24
)

func newRecipe(buffer []uint32, tag, number uint32) recipe { return append(buffer[:0], tag, number, 0) }

func (r recipe) tag() uint32     { return r[0] }
func (r recipe) number() uint32  { return r[1] }
func (r recipe) stub() StubKind  { return StubKind(r[2] >> stubShift) }
func (r recipe) types() []uint32 { return r[recipeHeader:] }

func (r recipe) with(typeID uint32) recipe {
	r[2]++
	return append(r, typeID)
}

func (r recipe) hash() uint32 {
	var hash uint32
	for _, word := range r {
		hash = (hash ^ word) * 0x9E3779B1
		hash ^= hash >> 15
	}
	return hash
}

// catalog numbers the members of one class. There may be gaps.
type catalog struct {
	starts  []uint32 // by ID: one more than the start of its recipe, or zero
	words   []uint32
	buckets []uint32 // IDs, by the hashes of their recipes
	count   int      // of the buckets in use, once anything has been added
}

// last returns the greatest ID that the catalog has taken.
func (c *catalog) last() uint32 { return uint32(max(len(c.starts), 1) - 1) }

// recipe returns nil if no member has that ID.
func (c *catalog) recipe(id uint32) recipe {
	if int(id) >= len(c.starts) || c.starts[id] == 0 {
		return nil
	}
	words := c.words[c.starts[id]-1:]
	return words[:recipeHeader+words[2]&(1<<stubShift-1)]
}

// find returns the ID of a recipe, or zero.
func (c *catalog) find(r recipe) uint32 {
	if len(c.buckets) == 0 {
		return 0
	}
	for i := r.hash(); ; i++ {
		if id := c.buckets[int(i)&(len(c.buckets)-1)]; id == 0 || slices.Equal(c.recipe(id), r) {
			return id
		}
	}
}

func (c *catalog) clone() catalog {
	clone := catalog{starts: slices.Clone(c.starts), words: slices.Clone(c.words), buckets: slices.Clone(c.buckets)}
	for _, id := range c.buckets {
		if id != 0 {
			clone.count++
		}
	}
	return clone
}

// set gives an ID, which has none, its recipe.
func (c *catalog) set(id uint32, r recipe) {
	c.starts = grown(c.starts, id)
	c.starts[id] = uint32(len(c.words)) + 1
	c.words = append(c.words, r...)
	if c.count++; 3*c.count > 2*len(c.buckets) {
		old := c.buckets
		c.buckets = make([]uint32, max(256, 2*len(old)))
		for _, other := range old {
			if other != 0 {
				c.place(other)
			}
		}
	}
	c.place(id)
}

func (c *catalog) place(id uint32) {
	mask := len(c.buckets) - 1
	i := int(c.recipe(id).hash()) & mask
	for c.buckets[i] != 0 {
		i = (i + 1) & mask
	}
	c.buckets[i] = id
}

// grown returns list, lengthened with zeros if it does not reach index.
func grown(list []uint32, index uint32) []uint32 {
	if missing := int(index) + 1 - len(list); missing > 0 {
		return append(list, make([]uint32, missing)...)
	}
	return list
}
