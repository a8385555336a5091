package event

import "time"

// These events say enough to explain a run. They are large, and slow the compilers down.

// Code is the machine code of a compilation, and where each part of it came from.
type Code struct {
	Compilation
	Bytes   []byte   `json:"bytes,omitempty"`
	Methods []Method `json:"methods,omitempty"`
	Places  []Place  `json:"places,omitempty"`
	// Ranges ascend. Each lasts until the next, and one with no place is the compiler's own.
	Ranges []Mark `json:"ranges,omitempty"`
	// Sites are the return addresses of calls and traps.
	Sites []Mark `json:"sites,omitempty"`
	// Assumptions are the dependencies, which no instruction checks, in words.
	Assumptions []string `json:"assumptions,omitempty"`
}

// NoPlace stands where an index of Code.Places would.
const NoPlace = -1

// A Place is an instruction of the compiled method, or of one inlined into it.
type Place struct {
	Method int `json:"method"` // in Code.Methods
	BCI    int `json:"bci"`
	Line   int `json:"line,omitempty"`
	Caller int `json:"caller"` // an earlier place, or NoPlace
}

// A Mark ties an offset in the code to a place.
type Mark struct {
	Offset int    `json:"offset"`
	Place  int    `json:"place"`
	Trap   string `json:"trap,omitempty"` // the reason, if the site is a trap
}

// Graph is the optimising compiler's graph after a pass that has changed it.
type Graph struct {
	ID   int    `json:"id"` // of the compilation
	Pass string `json:"pass,omitempty"`
	Text string `json:"text,omitempty"`
}

// Profile is the bytecode of a method with all that was counted in it, as its class or the VM ends.
// The interpreter counts once a method is warm, and level 3 does. Level 4 counts nothing.
type Profile struct {
	Method       Method        `json:"method"`
	Calls        uint32        `json:"calls"`
	Loops        uint32        `json:"loops"`
	Instructions []Instruction `json:"instructions,omitempty"`
}

// An Instruction is one bytecode.
type Instruction struct {
	BCI  int    `json:"bci"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text,omitempty"`
	// Counts are, for a branch, taken and not taken; for a switch, the default and then each case.
	Counts []uint32 `json:"counts,omitempty"`
	// Receivers are the classes that a call or a type check saw first. Others counts the rest.
	Receivers []Receiver `json:"receivers,omitempty"`
	Others    uint32     `json:"others,omitempty"`
	Nulls     uint32     `json:"nulls,omitempty"`
}

// A Receiver is a class and how often it was seen.
type Receiver struct {
	Class string `json:"class"` // with slashes
	Count uint32 `json:"count"`
}

// Samples is where the process spent its CPU time, as the VM ends.
type Samples struct {
	Period time.Duration  `json:"period"`
	Frames []SampledFrame `json:"frames,omitempty"`
	Stacks []Stack        `json:"stacks,omitempty"`
}

// A SampledFrame is a place, and the code that was running it.
type SampledFrame struct {
	Frame
	Level   int  `json:"level"`
	Inlined bool `json:"inlined,omitempty"` // into the next frame of the stack
}

// A Stack is the Java frames of a running thread, or else an activity of the VM.
type Stack struct {
	Frames   []int         `json:"frames,omitempty"`   // in Samples.Frames, the newest first
	Activity string        `json:"activity,omitempty"` // "compiler", "collector" or "runtime"
	Count    int           `json:"count"`
	CPU      time.Duration `json:"cpu"`
}
