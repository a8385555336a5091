package bytecode

import (
	"iter"
	"slices"
	"sort"

	"github.com/moka/moka/classfile"
)

// Block is a run of instructions that is entered only at its start, and that the same exception
// handlers cover throughout.
type Block struct {
	Index      int // in Graph.Blocks
	Start, End int // the bytecode range [Start, End)
	Last       int // the bci of the last instruction

	Succs   []*Block // where control goes without an exception, with no repeats
	Catches []Catch  // the handlers that cover the block, in the order in which they are tried

	Order      int  // position in Graph.Order, or -1 if the block is unreachable
	NumPreds   int  // edges from reachable blocks, as successor or handler; the method's entry counts as one
	IsHandler  bool // an exception handler starts here
	LoopHeader bool // the target of an edge from itself or from a block later in Graph.Order
}

// Catch is an edge to an exception handler.
type Catch struct {
	Block     *Block
	CatchType uint16 // a pool index, or 0 for any exception
}

// Graph is the control-flow graph of a method. A jsr has its target and the next instruction as
// successors, and a ret has none.
type Graph struct {
	Code           *classfile.Code
	Blocks         []Block  // in bytecode order
	Order          []*Block // the reachable blocks, in reverse postorder
	HasLoops       bool
	HasMonitors    bool
	HasSubroutines bool // the code has jsr or ret; see InlineSubroutines
}

// NewGraph splits code into basic blocks. It checks that instructions are whole, that locals are in
// range, that branches and handlers name instruction starts, and that control cannot run off the end.
// It refuses code that is too large to analyse.
func NewGraph(code *classfile.Code) (*Graph, error) {
	g := &Graph{Code: code}
	leaders, starts, err := g.findLeaders()
	if err != nil {
		return nil, err
	}
	g.split(leaders, starts)
	if !fitsLimits(code, len(g.Blocks)) {
		return nil, &Error{0, "Method is too large to verify"}
	}
	g.linkSuccessors()
	g.linkHandlers()
	g.Order = g.ReversePostorder(&g.Blocks[0])
	for i, b := range g.Order {
		b.Order = i
	}
	if last := &g.Blocks[len(g.Blocks)-1]; last.Order >= 0 {
		op := Decode(code.Bytes, last.Last).Op
		if op.FallsThrough() && op != Jsr {
			return nil, &Error{last.Last, "Control flow falls through code end"}
		}
	}
	g.countEdges()
	return g, nil
}

// countEdges sets NumPreds and LoopHeader.
func (g *Graph) countEdges() {
	g.Blocks[0].NumPreds++
	for _, b := range g.Order {
		for i := range b.NumEdges() {
			to := b.Edge(i)
			to.NumPreds++
			if to.Order <= b.Order {
				to.LoopHeader = true
				g.HasLoops = true
			}
		}
	}
}

// BlockAt returns the block that holds bci.
func (g *Graph) BlockAt(bci int) *Block {
	return &g.Blocks[sort.Search(len(g.Blocks), func(i int) bool { return g.Blocks[i].End > bci })]
}

// Instructions yields the instructions of a block.
func (g *Graph) Instructions(b *Block) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for bci := b.Start; bci < b.End; {
			in := Decode(g.Code.Bytes, bci)
			if !yield(in) {
				return
			}
			bci = in.Next
		}
	}
}

// NumEdges returns the number of b's successors and handlers together.
func (b *Block) NumEdges() int { return len(b.Succs) + len(b.Catches) }

// Edge returns successor i, counting on through the handlers.
func (b *Block) Edge(i int) *Block {
	if i < len(b.Succs) {
		return b.Succs[i]
	}
	return b.Catches[i-len(b.Succs)].Block
}

// findLeaders returns the bcis at which blocks start, and those at which instructions do.
func (g *Graph) findLeaders() (leaders, starts Bits, err error) {
	code := g.Code.Bytes
	if len(code) == 0 {
		return nil, nil, &Error{0, "Code of a method has length 0"}
	}
	leaders, starts = NewBits(len(code)+1), NewBits(len(code)+1)
	leaders.Add(0)
	for bci := 0; bci < len(code); {
		in, err := DecodeChecked(code, bci)
		if err != nil {
			return nil, nil, err
		}
		starts.Add(bci)
		if (in.Op.ReadsLocal() || in.Op.WritesLocal()) && in.Operand+in.Op.LocalSlots() > g.Code.MaxLocals {
			return nil, nil, &Error{bci, "Illegal local variable number"}
		}
		targets := in.NumTargets()
		for i := range targets {
			target := in.Target(code, i)
			if target < 0 || target >= len(code) {
				return nil, nil, &Error{bci, "Illegal target of jump or branch"}
			}
			leaders.Add(target)
		}
		if targets > 0 || !in.Op.FallsThrough() {
			leaders.Add(in.Next)
		}
		g.HasSubroutines = g.HasSubroutines || in.Op == Jsr || in.Op == Ret
		g.HasMonitors = g.HasMonitors || in.Op == Monitorenter || in.Op == Monitorexit
		bci = in.Next
	}
	starts.Add(len(code))
	leaders.Add(len(code))
	for bci := 0; bci >= 0; bci = leaders.Next(bci + 1) {
		if !starts.Has(bci) {
			return nil, nil, &Error{bci, "Illegal target of jump or branch"}
		}
	}
	for _, h := range g.Code.Handlers {
		if h.Start >= h.End || h.End > len(code) || !starts.Has(h.Start) || !starts.Has(h.End) {
			return nil, nil, &Error{h.Start, "Illegal exception table range"}
		}
		if h.Target >= len(code) || !starts.Has(h.Target) {
			return nil, nil, &Error{h.Target, "Illegal exception table handler"}
		}
		leaders.Add(h.Start)
		leaders.Add(h.End)
		leaders.Add(h.Target)
	}
	return leaders, starts, nil
}

// split makes a block of the code from each leader to the next.
func (g *Graph) split(leaders, starts Bits) {
	count := 0
	for bci := leaders.Next(1); bci >= 0; bci = leaders.Next(bci + 1) {
		count++
	}
	g.Blocks = make([]Block, count)
	start := 0
	for i := range g.Blocks {
		end := leaders.Next(start + 1)
		last := end - 1
		for !starts.Has(last) {
			last--
		}
		g.Blocks[i] = Block{Index: i, Start: start, End: end, Last: last, Order: -1}
		start = end
	}
}

func (g *Graph) linkSuccessors() {
	code := g.Code.Bytes
	edges := make([]*Block, 0, 2*len(g.Blocks))
	linked := NewBits(len(g.Blocks))
	for i := range g.Blocks {
		b, first := &g.Blocks[i], len(edges)
		add := func(to *Block) {
			if !linked.Has(to.Index) {
				linked.Add(to.Index)
				edges = append(edges, to)
			}
		}
		in := Decode(code, b.Last)
		if in.Op.FallsThrough() && i+1 < len(g.Blocks) {
			add(&g.Blocks[i+1])
		}
		for t := range in.NumTargets() {
			add(g.BlockAt(in.Target(code, t)))
		}
		b.Succs = slices.Clip(edges[first:])
		for _, to := range b.Succs {
			linked.Remove(to.Index)
		}
	}
}

func (g *Graph) linkHandlers() {
	for _, h := range g.Code.Handlers {
		handler := g.BlockAt(h.Target)
		handler.IsHandler = true
		for i := g.BlockAt(h.Start).Index; i < len(g.Blocks) && g.Blocks[i].Start < h.End; i++ {
			g.Blocks[i].Catches = append(g.Blocks[i].Catches, Catch{handler, h.CatchType})
		}
	}
}

// ReversePostorder lists the blocks reachable from entry so that each comes before its successors
// and handlers, back edges apart. It stays close to bytecode order.
func (g *Graph) ReversePostorder(entry *Block) []*Block {
	type visit struct {
		block *Block
		edges int // how many are left to follow
	}
	order := make([]*Block, len(g.Blocks))
	first := len(order)
	seen := NewBits(len(g.Blocks))
	seen.Add(entry.Index)
	stack := append(make([]visit, 0, 16), visit{entry, entry.NumEdges()})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.edges == 0 {
			first--
			order[first] = top.block
			stack = stack[:len(stack)-1]
			continue
		}
		top.edges--
		if next := top.block.Edge(top.edges); !seen.Has(next.Index) {
			seen.Add(next.Index)
			stack = append(stack, visit{next, next.NumEdges()})
		}
	}
	return order[first:]
}
