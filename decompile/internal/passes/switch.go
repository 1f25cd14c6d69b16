package passes

import (
	"math"
	"slices"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// minCases is how many comparisons read better as a switch.
const minCases = 4

// unlikely is a value, at any size, that a switch has no case for.
const unlikely = 0x7A5B_6C3D_7E5F_7B9D

// findSwitches gathers the trees of tests into which the compiler turns a switch.
func findSwitches(f *tree.Function) {
	gathered := map[*tree.Block]bool{}
	for _, b := range f.Blocks {
		if b.Test == nil || gathered[b] {
			continue
		}
		for _, part := range append(stringSwitch(b), integerSwitch(b)...) {
			gathered[part] = true
		}
		if b.Exit == tree.Select && len(b.Cases) > 0 && b.Cases[0].Op == tree.Const {
			tidySelect(b)
		}
	}
}

// tidySelect moves an offset from the test to the cases, and drops those that are the default.
func tidySelect(b *tree.Block) {
	var offset int64
	if t := b.Test; t.Op == tree.Binary && t.Operator <= tree.Sub && t.Flags == 0 && t.Args[1].Op == tree.Const && t.Args[0].Type.StackKind() == flow.Int32 {
		if b.Test, offset = t.Args[0], t.Args[1].Int; t.Operator == tree.Add {
			offset = -offset
		}
	}
	fallback, kept := b.Succs[len(b.Cases)], 0
	for i, c := range b.Cases {
		if offset != 0 {
			c.Int = int64(int32(c.Int + offset))
		}
		if b.Succs[i] != fallback && (c.Op != tree.Const || lift.Fits(c, b.Test.Type) || b.Test.Type.StackKind() != flow.Int32) {
			b.Cases[kept], b.Succs[kept] = c, b.Succs[i]
			kept++
		}
	}
	b.Cases, b.Succs = b.Cases[:kept], append(b.Succs[:kept], fallback)
}

// testTree returns root and the blocks after it that pass the test and are reached only through each other.
func testTree(root *tree.Block, belongs func(*tree.Block) bool) []*tree.Block {
	parts := []*tree.Block{root}
	for i := 0; i < len(parts); i++ {
		for _, next := range parts[i].Succs {
			if next.Test != nil && next.Region == root.Region && belongs(next) && !slices.Contains(parts, next) &&
				!slices.ContainsFunc(next.Preds, func(pred *tree.Block) bool { return !slices.Contains(parts, pred) }) {
				parts = append(parts, next)
			}
		}
	}
	return parts
}

// testedInteger splits a test of the form "v - offset op constant", or a jump table on "v - offset".
func testedInteger(b *tree.Block) (v *tree.Var, offset int64) {
	n := b.Test
	if b.Exit == tree.Branch {
		if n.Op != tree.Compare || n.Args[1].Op != tree.Const {
			return nil, 0
		}
		n = n.Args[0]
	}
	if n.Op == tree.Binary && n.Operator == tree.Sub && n.Flags == 0 && n.Args[1].Op == tree.Const {
		n, offset = n.Args[0], n.Args[1].Int
	}
	if n.Op != tree.Local || n.Kind() == types.Bool || n.Type.StackKind() != flow.Int32 && n.Type.StackKind() != flow.Int64 {
		return nil, 0
	}
	return n.Var, offset
}

func integerSwitch(root *tree.Block) []*tree.Block {
	v, _ := testedInteger(root)
	if v == nil {
		return nil
	}
	parts := testTree(root, func(b *tree.Block) bool { w, _ := testedInteger(b); return w == v && isEmpty(b) })
	hasTable := slices.ContainsFunc(parts, func(b *tree.Block) bool { return b.Exit == tree.Select })
	if len(parts) == 1 || !hasTable && len(parts) < minCases {
		return nil
	}
	// Between two of these points every test has one outcome.
	kind := v.Type.Underlying().Kind
	points := []int64{-1, 0, math.MaxInt32, math.MaxInt32 + 1, math.MinInt64, math.MaxInt64}
	for _, b := range parts {
		_, offset := testedInteger(b)
		low, high := offset, offset+int64(len(b.Cases))
		if b.Exit == tree.Branch {
			if high = offset + b.Test.Args[1].Int; offset == 0 || high-low > 64 || high < low {
				points, low = append(points, low-1, low, low+1), high
			}
		}
		for point := low - 1; point != high+2; point++ {
			points = append(points, point)
		}
	}
	target := func(value int64) *tree.Block {
		a := assumption{[]*tree.Var{v}, value}
		return a.follow(a.successor(root), func(b *tree.Block) bool { return b != root && slices.Contains(parts, b) })
	}
	for i := range points {
		points[i] = symbols.Narrow(kind, points[i])
	}
	fallback := target(symbols.Narrow(kind, unlikely))
	slices.Sort(points)
	points = slices.Compact(points)
	var cases []*tree.Node
	var succs []*tree.Block
	for i, point := range points {
		next := target(point)
		if next == fallback {
			continue
		}
		if i+1 < len(points) && points[i+1] != point+1 && target(point+1) != fallback {
			return nil // a range
		}
		cases, succs = append(cases, tree.Int(v.Type, point)), append(succs, next)
	}
	if !hasTable && len(cases) < minCases {
		return nil
	}
	root.Exit, root.Test, root.Cases, root.Succs = tree.Select, tree.Use(v), cases, append(succs, fallback)
	return parts
}

// comparedString splits the test "v == literal".
func comparedString(b *tree.Block) (*tree.Var, *tree.Node) {
	test := b.Test
	if test.Op == tree.Not {
		test = test.Args[0]
	}
	if b.Exit == tree.Branch && test.CallsOn("String", "op_Equality") && test.Args[0].Op == tree.Local && test.Args[1].Op == tree.String {
		return test.Args[0].Var, test.Args[1]
	}
	return nil, nil
}

// probed returns the string of which n takes the hash, the length or a character.
func probed(n *tree.Node) *tree.Var {
	if n.Calls("ComputeStringHash") || n.CallsOn("String", "get_Length") || n.CallsOn("String", "get_Chars") && n.Args[1].Op == tree.Const {
		return n.Args[0].Subject()
	}
	return nil
}

// stringSwitch recognises a search by hash, or by length and characters, that ends in comparisons.
func stringSwitch(root *tree.Block) []*tree.Block {
	v, _ := comparedString(root)
	own := len(root.Stmts)
	if v == nil {
		v, _ = testedForNull(root.Test)
	}
	if v == nil && own > 0 && root.Stmts[own-1].Op == tree.Assign && root.Stmts[own-1].Args[1].Calls("ComputeStringHash") {
		own--
		v = probed(root.Stmts[own].Args[1])
	}
	if v == nil || !v.Type.Is(types.String) {
		return nil
	}
	var probes []*tree.Var
	onlyProbes := func(stmts []*tree.Node) bool {
		for _, s := range stmts {
			probe, value := s.Stored()
			if probe == nil || probed(value) != v || !probe.IsLocal() || probe.Name != "" {
				return false
			}
			probes = append(probes, probe)
		}
		return true
	}
	if !onlyProbes(root.Stmts[own:]) {
		return nil
	}
	parts := testTree(root, func(b *tree.Block) bool {
		w, _ := comparedString(b)
		null, _ := testedForNull(b.Test)
		return onlyProbes(b.Stmts) && (w == v || null == v || b.Test.Op != tree.Call && b.Test.Find(func(n *tree.Node) bool {
			return probed(n) == v || n.Op == tree.Local && slices.Contains(probes, n.Var)
		}) != nil)
	})
	var cases []*tree.Node
	var succs []*tree.Block
	var fallback, onNull *tree.Block
	for _, b := range parts {
		others := b.Succs
		if _, literal := comparedString(b); literal != nil {
			hit := bit(b.Test.Op == tree.Not)
			if slices.Contains(parts, b.Succs[hit]) || slices.ContainsFunc(cases, func(c *tree.Node) bool { return c.Text == literal.Text }) {
				return nil
			}
			cases, succs, others = append(cases, literal), append(succs, b.Succs[hit]), b.Succs[1-hit:][:1]
		} else if null, present := testedForNull(b.Test); null == v {
			onNull, others = b.Succs[bit(present)], b.Succs[bit(!present):][:1]
		}
		for _, next := range others {
			if !slices.Contains(parts[1:], next) {
				if fallback != nil && fallback != next {
					return nil
				}
				fallback = next
			}
		}
	}
	if len(cases) < minCases-1 || fallback == nil || slices.Contains(parts, onNull) || !searchFindsCases(parts, v, probes, cases, succs) {
		return nil
	}
	if onNull != nil && onNull != fallback {
		cases, succs = append(cases, tree.Make(tree.Null, nil)), append(succs, onNull)
	}
	root.Stmts = root.Stmts[:own]
	root.Exit, root.Test, root.Cases, root.Succs = tree.Select, tree.Use(v), cases, append(succs, fallback)
	return parts
}

// searchFindsCases runs the search on each literal, and checks that nothing else needs its variables.
func searchFindsCases(parts []*tree.Block, v *tree.Var, probes []*tree.Var, cases []*tree.Node, succs []*tree.Block) bool {
	for _, probe := range probes {
		loads := 0
		for _, b := range parts {
			loads += b.Test.Mentions(probe)
		}
		if loads != probe.Loads+probe.Addrs {
			return false
		}
	}
	for i, c := range cases {
		values := map[*tree.Var]*tree.Node{}
		known := func(n *tree.Node) *tree.Node { return probeValue(n, v, c.Text, values) }
		b := parts[0]
		for steps := 0; steps <= len(parts) && slices.Contains(parts, b); steps++ {
			for _, s := range b.Stmts {
				if probe, value := s.Stored(); slices.Contains(probes, probe) {
					values[probe] = known(value)
				}
			}
			b = assumption{}.successor(&tree.Block{Exit: b.Exit, Test: b.Test.Clone().Rewrite(known), Cases: b.Cases, Succs: b.Succs})
		}
		if b != succs[i] {
			return false
		}
	}
	return true
}

// probeValue returns the constant that n is when v holds the UTF-16 text, or else n.
func probeValue(n *tree.Node, v *tree.Var, text string, values map[*tree.Var]*tree.Node) *tree.Node {
	unit := func(i int) int64 { return int64(text[i]) | int64(text[i+1])<<8 }
	switch {
	case n.Op == tree.Local && values[n.Var] != nil:
		return values[n.Var]
	case len(n.Args) == 0 || !n.Args[0].Reads(v):
	case n.Op == tree.Compare && n.Args[1].Op == tree.Null:
		return tree.Int(n.Type, bit(n.Operator == tree.Ne))
	case n.Calls("op_Equality"):
		return tree.Int(n.Type, bit(n.Args[1].Text == text))
	case n.Calls("get_Length"):
		return tree.Int(n.Type, int64(len(text)/2))
	case n.Calls("get_Chars") && n.Args[1].Int >= 0 && n.Args[1].Int < int64(len(text)/2):
		return tree.Int(n.Type, unit(2*int(n.Args[1].Int)))
	case n.Calls("ComputeStringHash"):
		hash := uint32(2166136261) // FNV-1a over UTF-16 units
		for i := 0; i+1 < len(text); i += 2 {
			hash = (hash ^ uint32(unit(i))) * 16777619
		}
		return tree.Int(n.Type, int64(int32(hash)))
	}
	return n
}
