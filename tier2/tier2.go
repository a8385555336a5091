// Package tier2 is the optimising compiler, level 4. It runs three stages on the graph of package ssa, whose
// package comment is the place to start reading:
//
//  1. Package build parses bytecode into a graph, inlining and speculating on the profile as it goes.
//  2. Package opt runs a table of passes over it, with the help of the packages loop and vector.
//  3. Package codegen turns it into machine code, with the help of package regalloc.
package tier2

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/tier2/build"
	"github.com/moka/moka/tier2/codegen"
	"github.com/moka/moka/tier2/opt"
	"github.com/moka/moka/tier2/ssa"
)

// Compiler implements jit.Compiler. It keeps its buffers between compilations, and the zero value is ready.
type Compiler struct {
	graph     ssa.Func
	builder   build.Builder
	optimizer opt.Optimizer
	generator codegen.Generator
}

// Compile compiles one method, or one loop of it.
func (c *Compiler) Compile(task *jit.Task) (*jit.Code, error) {
	verify := task.Options.VerifyIR
	inlining, err := c.builder.Build(&c.graph, task)
	if err != nil {
		return nil, err
	}
	options := opt.Options{
		Target:       task.Target,
		Verify:       verify,
		AssertProofs: verify && task.Options.StressCompilers,
		Disabled:     task.Options.DisablePasses,
		HeapHasRoom:  task.View.HeapHasRoom,
	}
	if task.Graphs != nil {
		options.After = func(pass string, f *ssa.Func) { task.Graphs(pass, f.String()) }
		c.graph.Clean()
		options.After("building", &c.graph)
	}
	if err := c.optimizer.Run(&c.graph, options); err != nil {
		return nil, err
	}
	code, err := c.generator.Generate(&c.graph, task)
	if err != nil {
		return nil, err
	}
	code.Inlining, code.InlinedBytes = inlining, c.builder.InlinedBytes
	return code, nil
}
