package cstub

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// A Downcall is a call of the foreign function API, as the JDK has arranged it.
//
// Its parameters are named by their indexes. A reference is the base of an address, which may be null, and the next
// parameter is the offset from it. Only a critical call has those.
type Downcall struct {
	Params []layout.Kind
	Result layout.Kind

	Target    int // the function
	Arguments []Move
	// ResultBuffer is where Results go, each at the offset of its move; or NoParam.
	ResultBuffer int
	Results      []Place
	Errno        int // where errno goes after the call, or NoParam
	// Critical says that the thread stays in the Java state.
	Critical bool
}

// NoParam stands for a parameter that a Downcall lacks.
const NoParam = -1

// A Move says where C takes a parameter.
type Move struct {
	Param int
	To    Place
}

// Generate returns the entry of the native method that makes the call.
func (d *Downcall) Generate(target jit.Target) ([]byte, error) {
	c, err := newCaller(target, d.Params)
	if err != nil {
		return nil, err
	}
	end := c.NewLabel()
	if d.isLeaf() {
		c.callLeaf(d)
	}
	if d.Critical { // it calls no Java, and needs a whole frame only to ask Go for its Env
		c.storeArguments()
		c.loadEnv(c.publishFrame, end)
	} else {
		c.checkStack()
		c.storeArguments()
		c.publishFrame()
		c.loadEnv(func() {}, end)
	}
	c.switchToC(d.stackBytes())
	for _, m := range d.Arguments {
		c.pass(m.To, func(dst emit.Reg) { c.loadValue(dst, m.Param) })
	}
	if !d.Critical {
		c.leaveJava(c.Thread)
	}
	c.LeaveVectors()
	c.CallTo(c.argument(d.Target))
	c.saveResults(d)
	c.switchToJava()
	if !d.Critical {
		c.reenterJava(d.Result)
	}
	c.narrowResult(d.Result)
	c.Bind(end)
	return c.finish()
}

// isLeaf reports whether the call is critical, and needs its parameters only as C's arguments.
func (d *Downcall) isLeaf() bool {
	return d.Critical && d.ResultBuffer == NoParam && d.Errno == NoParam && !slices.Contains(d.Params, layout.Reference)
}

// callLeaf makes such a call straight from the registers, and returns. With no Env it goes on with what follows.
func (c *caller) callLeaf(d *Downcall) {
	general := c.NewLabel()
	c.load(c.env, at(c.Thread, threadEnv))
	c.Branch(isNull(emit.R(c.env)), general)
	c.EnterFrame(returnFrame)
	c.switchToC(d.stackBytes())
	from, sources := c.Arguments(), make([]emit.Operand, len(d.Params))
	for i, k := range d.Params {
		sources[i] = from.Next(emit.TypeOf(k))
	}
	for _, m := range d.Arguments {
		to := at(c.SP, m.To.Offset)
		if m.To.Reg != emit.NoReg {
			to = emit.R(m.To.Reg)
		}
		c.AddMove(emit.TypeOf(d.Params[m.Param]), to, sources[m.Param])
	}
	target := emit.R(c.env)
	c.AddMove(emit.I64, target, sources[d.Target])
	c.FlushMoves()
	c.LeaveVectors()
	c.CallTo(target)
	c.switchToJava()
	c.narrowResult(d.Result)
	c.LeaveFrame(returnFrame)
	c.Return()
	c.Bind(general)
}

func (d *Downcall) stackBytes() (size int32) {
	for _, m := range d.Arguments {
		if m.To.Reg == emit.NoReg {
			size = max(size, m.To.Offset+layout.SlotSize)
		}
	}
	return size
}

// loadValue puts in dst a parameter, or the address that starts there.
func (c *caller) loadValue(dst emit.Reg, param int) {
	if c.params[param] != layout.Reference {
		c.load(dst, c.argument(param))
		return
	}
	offHeap := c.NewLabel()
	c.Move(emit.I32, emit.R(dst), c.argument(param))
	c.Branch(emit.IsZero(emit.R(dst)), offHeap)
	c.Lea(emit.I64, dst, c.Field(dst, 0))
	c.Bind(offHeap)
	c.Binary(emit.Add, emit.I64, dst, dst, c.argument(param+1))
}

// saveResults stores what C has returned besides the method's own result.
func (c *caller) saveResults(d *Downcall) {
	if d.ResultBuffer != NoParam {
		c.loadValue(c.temp, d.ResultBuffer)
		for _, result := range d.Results {
			c.store(at(c.temp, result.Offset), result.Reg)
		}
	}
	if d.Errno != NoParam {
		errno := c.c.temps[1]
		c.load(errno, at(c.env, envErrno))
		c.Move(emit.I32, emit.R(errno), at(errno, 0))
		c.loadValue(c.temp, d.Errno)
		c.Move(emit.I32, at(c.temp, 0), emit.R(errno))
	}
}
