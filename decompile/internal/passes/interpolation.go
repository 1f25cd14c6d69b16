package passes

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/tree"
)

// interpolation folds the calls on a DefaultInterpolatedStringHandler.
func (f *folder) interpolation(s site) bool {
	if s.value.Op != tree.New || !isHandler(s.value) || s.v.Stores != 1 || s.v.Loads > 0 {
		return false
	}
	var parts []*tree.Node
	for _, stmt := range s.rest() {
		part := interpolatedPart(stmt, s.v)
		if part == nil {
			break
		}
		parts = append(parts, part)
	}
	next := s.next(len(parts) + 1)
	if next == nil || s.v.Addrs != len(parts)+1 {
		return false
	}
	if len(s.value.Args) == 3 {
		return appendInterpolation(s, *next, parts)
	}
	end := (*next).Find(func(n *tree.Node) bool { return n.Calls("ToStringAndClear") && n.Args[0].Subject() == s.v })
	if end == nil {
		return false
	}
	v := f.NewVar(tree.Temp, end.Type)
	v.Stores, v.Loads, s.v.Stores, s.v.Addrs = 1, 1, 0, 0
	s.b.Stmts[s.i] = tree.Store(v, tree.Make(tree.Interpolate, end.Type, parts...))
	*end = *tree.Use(v)
	s.remove(1, len(parts))
	return true
}

func isHandler(n *tree.Node) bool {
	return n.Type.Name == "DefaultInterpolatedStringHandler" && len(n.Args) == 2 ||
		n.Type.Name == "AppendInterpolatedStringHandler" && len(n.Args) == 3 && n.Args[2].Op == tree.Local
}

// appendInterpolation ends the fold at a call on the StringBuilder that the handler writes to.
func appendInterpolation(s site, call *tree.Node, parts []*tree.Node) bool {
	builder := s.value.Args[2].Var
	for call.Op == tree.Call && len(call.Args) > 0 && !call.Args[0].Reads(builder) {
		call = call.Args[0]
	}
	if !call.CallsOn("StringBuilder", "Append") && !call.CallsOn("StringBuilder", "AppendLine") || len(call.Args) != 2 || call.Args[1].Subject() != s.v ||
		slices.ContainsFunc(parts, func(part *tree.Node) bool { return assigns(part, builder) }) {
		return false
	}
	call.Args[1] = tree.Make(tree.Interpolate, s.v.Type, parts...)
	s.v.Stores, s.v.Addrs = 0, 0
	builder.Loads--
	s.remove(0, len(parts))
	return true
}

func interpolatedPart(stmt *tree.Node, handler *tree.Var) *tree.Node {
	if stmt.Op != tree.Call || len(stmt.Args) < 2 || stmt.Args[0].Subject() != handler {
		return nil
	}
	if stmt.Calls("AppendLiteral") && stmt.Args[1].Op == tree.String {
		return stmt.Args[1]
	}
	if !stmt.Calls("AppendFormatted") {
		return nil
	}
	part := &tree.Node{Op: tree.Format, Of: tree.Must(stmt.Method.Signature()).Params[0], Args: stmt.Args[1:2:2]}
	for _, option := range stmt.Args[2:] {
		switch {
		case option.Op == tree.Const:
			part.Int = option.Int
		case option.Op == tree.String && option.Text != "" && !strings.ContainsAny(option.Text, "{}"):
			part.Text = option.Text
		case option.Op != tree.Null:
			return nil
		}
	}
	return part
}
