package bytecode

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomGraph returns a method in which each block ends in a branch to any other.
func randomGraph(t *testing.T, random *rand.Rand) *Graph {
	const blockSize = 4
	blocks := 1 + random.IntN(12)
	var ops []Op
	for i := range blocks {
		offset := blockSize*(random.IntN(blocks+1)-i) - 1
		branch := []Op{Iload0, Ifeq}
		if random.IntN(4) == 0 {
			branch = []Op{Nop, Goto}
		}
		ops = append(ops, branch[0], branch[1], Op(offset>>8), Op(offset))
	}
	g, err := NewGraph(body(1, append(ops, Return)...))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// loopByDefinition returns the positions of the header and of the later blocks that reach it through later blocks.
func loopByDefinition(g *Graph, header *Block) (positions []int, irreducible bool) {
	positions = []int{header.Order}
	for next := 0; next < len(positions); next++ {
		member := g.Order[positions[next]]
		for _, pred := range g.Order {
			switch {
			case !slices.Contains(pred.Succs, member):
			case pred.Order < header.Order:
				irreducible = irreducible || member != header
			case !slices.Contains(positions, pred.Order):
				positions = append(positions, pred.Order)
			}
		}
	}
	slices.Sort(positions)
	return positions, irreducible
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		g := randomGraph(t, random)
		spans := map[*Block]LoopSpan{}
		for span := range g.LoopSpans(g.Order) {
			spans[span.Header()] = span
		}
		for i, loop := range g.NaturalLoops() {
			header := &g.Blocks[i]
			span, hasSpan := spans[header]
			if header.LoopHeader != (loop != nil) || header.LoopHeader != hasSpan {
				t.Fatalf("% x: the finders disagree on whether block %d is a header", g.Code.Bytes, i)
			}
			if loop == nil {
				continue
			}
			want, irreducible := loopByDefinition(g, header)
			got := slices.Collect(loop.Blocks.All)
			if !slices.Equal(got, want) || loop.Irreducible != irreducible {
				t.Fatalf("% x: got %v %t, want %v %t", g.Code.Bytes, got, loop.Irreducible, want, irreducible)
			}
			if slices.Max(want) >= header.Order+len(span.Blocks) || irreducible && !span.SideEntry {
				t.Fatalf("% x: the span of block %d misses part of its loop, or an entry", g.Code.Bytes, i)
			}
		}
	}
}
