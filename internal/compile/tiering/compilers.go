package tiering

import (
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/moka/moka/internal/compile/deopt"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/thread"
	"github.com/moka/moka/tier1"
	"github.com/moka/moka/tier2"
)

// A compilerPool holds the compilers that nobody is using, so that their buffers serve again.
type compilerPool struct {
	mu   sync.Mutex
	idle [numTiers][]jit.Compiler
}

func newCompiler(t tier) jit.Compiler {
	if t == quickTier {
		return new(tier1.Compiler)
	}
	return new(tier2.Compiler)
}

func (p *compilerPool) get(t tier) jit.Compiler {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle[t]) - 1
	if last < 0 {
		return newCompiler(t)
	}
	compiler := p.idle[t][last]
	p.idle[t] = p.idle[t][:last]
	return compiler
}

// put takes back a compiler whose last result is no longer needed.
func (p *compilerPool) put(t tier, compiler jit.Compiler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle[t] = append(p.idle[t], compiler)
}

func (p *compilerPool) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = [numTiers][]jit.Compiler{}
}

// A compilerPanic is the error of a compiler that has panicked.
type compilerPanic struct {
	value any
	stack []byte
}

func (p *compilerPanic) Error() string { return fmt.Sprint("internal error: ", p.value) }

// runCompiler returns either code that can be deoptimized or an error. The thread is outside the Java state.
func runCompiler(compiler jit.Compiler, task *jit.Task) (code *jit.Code, err error) {
	defer func() {
		value := recover()
		if value == thread.ErrHalted {
			panic(value)
		}
		if value != nil {
			code, err = nil, &compilerPanic{value, debug.Stack()}
		}
	}()
	code, err = compiler.Compile(task)
	if err != nil {
		return nil, err
	}
	if !deopt.Fits(&code.Maps) {
		return nil, jit.Refusal("frames too large to deoptimize")
	}
	return code, nil
}
