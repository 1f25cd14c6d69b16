package explorer

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/opcode"
)

// maxBlocks is more than anyone can read as a picture.
const maxBlocks = 1000

// A block is a node of a method's control-flow graph. The page lays them out.
type block struct {
	Start  uint32 `json:"start"`
	End    uint32 `json:"end"`
	Region string `json:"region,omitempty"`
	Edges  []edge `json:"edges"`
}

type edge struct {
	To   int32  `json:"to"`
	Kind string `json:"kind"` // always, taken, skipped or handler
}

func (it item) graph() ([]block, error) {
	body, err := it.body()
	if err != nil {
		return nil, err
	}
	var g flow.Graph
	if err := g.Build(body.Code, body.Clauses); err != nil {
		return nil, err
	}
	if len(g.Blocks) > maxBlocks {
		return nil, fmt.Errorf("this method has %d blocks, and at most %d are drawn", len(g.Blocks), maxBlocks)
	}
	blocks := make([]block, len(g.Blocks))
	for i, b := range g.Blocks {
		blocks[i] = block{Start: b.Start, End: b.End, Edges: edgesOf(&g, int32(i))}
		if b.Region != 0 {
			blocks[i].Region = g.Regions[b.Region].Kind.String()
		}
	}
	handle := func(from, to int32) {
		entry := &blocks[g.Regions[from].Entry]
		entry.Edges = append(entry.Edges, edge{g.Regions[to].Entry, "handler"})
	}
	for _, clause := range g.Clauses {
		if clause.Filter == 0 {
			handle(clause.Try, clause.Handler)
		} else {
			handle(clause.Try, clause.Filter)
			handle(clause.Filter, clause.Handler)
		}
	}
	return blocks, nil
}

func edgesOf(g *flow.Graph, b int32) []edge {
	edges, successors := []edge{}, g.Successors(b, nil)
	conditional := g.Last(b).Op.Info().Flow == opcode.FlowCondBranch
	for i, to := range successors {
		e := edge{to, "always"}
		if conditional && i == len(successors)-1 && !g.Blocks[b].FallsOff {
			e.Kind = "skipped"
		} else if conditional {
			e.Kind = "taken"
		}
		if !slices.Contains(edges, e) {
			edges = append(edges, e)
		}
	}
	return edges
}
