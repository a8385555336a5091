package ccall

import (
	"errors"
	"os"
	"runtime"
	"unsafe"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/host"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
)

// C keeps state by kernel thread: errno, the owners of mutexes, and often the JNIEnv itself. So a goroutine that runs C
// is locked to its kernel thread, and an Env belongs to that kernel thread and not to Java's.
//
//	The goroutine                    Is locked until                    C runs on
//	is a Java thread's own           both end, and the kernel's too     the kernel thread's stack, below Go's part
//	has borrowed a thread from Go    that call from Go has ended        a mapping that stays with the Env
//	serves a thread of C's           that detaches                      its own stack (attach.go)

// Bind implements rt.CLinker.
func (r *Runtime) Bind(t *rt.Thread) { r.EnvOf(t) }

// EnvOf returns the Env with which the calling goroutine runs C for t, or throws and returns nil.
func (r *Runtime) EnvOf(t *rt.Thread) *Env {
	if at := t.BoundEnv(); at != 0 {
		return r.EnvAt(at)
	}
	if err := r.Start(t); err != nil {
		t.Throw(binding.UnsatisfiedLinkError, err.Error())
		return nil
	}
	e, err := r.bindGoThread(t)
	if err != nil {
		t.ThrowOutOfMemory(err.Error())
	}
	return e
}

// EnvAt returns the Env that C knows by an address, or nil.
func (r *Runtime) EnvAt(at layout.Addr) *Env {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byC[at]
}

func (r *Runtime) bindGoThread(t *rt.Thread) (*Env, error) {
	threads := &r.VM.Host.Threads
	if !threads.Pin() {
		return nil, host.ErrNoThread
	}
	keeper := t.IsKeeper()
	if keeper {
		thread.LockEndingThread()
	} else {
		runtime.LockOSThread()
	}
	e, err := r.kernelThreadsEnv()
	if err == nil {
		err = e.chooseStack(t, keeper && e.displaced == nil)
	}
	if err != nil {
		runtime.UnlockOSThread()
		threads.Unpin()
		return nil, err
	}
	if keeper {
		t.KeepKernelThread()
	}
	e.bind(t, func(byOwner bool) {
		if keeper {
			threads.Retire()
		} else {
			threads.Unpin()
		}
		if byOwner {
			e.leaveKernelThread(keeper)
			runtime.UnlockOSThread()
		}
	})
	return e, nil
}

// kernelThreadsEnv returns the kernel thread's Env. If that is in use, since a callback runs another Java thread on the
// same goroutine, a new one displaces it for a while.
func (r *Runtime) kernelThreadsEnv() (*Env, error) {
	present := r.EnvAt(r.Libc().Specific(r.key()))
	if present != nil && present.Thread == nil {
		return present, nil
	}
	e, err := r.takeEnv()
	if err != nil {
		return nil, err
	}
	e.displaced = present
	e.block.Errno = r.Libc().Errno()
	if err := r.Libc().SetSpecific(r.key(), e.Addr()); err != nil {
		r.giveEnv(e)
		return nil, err
	}
	return e, nil
}

// leaveKernelThread keeps the Env for the next Java thread there, unless the kernel thread is about to end.
func (e *Env) leaveKernelThread(ends bool) {
	r := e.Runtime
	if e.displaced == nil && !ends {
		return
	}
	var previous layout.Addr
	if e.displaced != nil {
		previous = e.displaced.Addr()
	}
	_ = r.Libc().SetSpecific(r.key(), previous) // it has had a value, so this needs no memory
	r.giveEnv(e)
}

func (e *Env) bind(t *rt.Thread, release func(byOwner bool)) {
	r := e.Runtime
	e.Thread, e.block.Thread = t, layout.AddrOf(t.Block)
	r.bound.Add(1)
	t.BindC(&thread.CBinding{
		Env: e.Addr(), Serve: e.serve,
		Release: func(byOwner bool) {
			e.Thread, e.block.Thread = nil, 0
			e.block.LocalTop, e.block.PinCount, e.morePins = e.block.LocalStart, 0, nil
			e.Checked = CheckState{}
			release(byOwner)
			r.bound.Add(-1)
		},
	})
}

// chooseStack gives C at least as much stack as the Java thread has. The kernel thread's own is better, since a library
// may ask for its bounds.
func (e *Env) chooseStack(t *rt.Thread, mayShare bool) error {
	const leastOwn, leastForGo = 2 << 20, 256 << 10
	wanted := t.StackTop - t.Block.StackLimit
	if mayShare {
		low, high, err := e.Runtime.Libc().Stack()
		forGo := max((high-low)/8, leastForGo)
		if err == nil && high-low >= wanted+forGo {
			e.useStack(low, high-forGo)
			return nil
		}
	}
	page := layout.Addr(os.Getpagesize())
	if size := uintptr(layout.AlignUp(max(wanted, leastOwn), page) + stackSlack); e.stack.Size < size {
		stack, err := addrspace.Map(size, addrspace.ForProgram)
		if err != nil {
			return err
		}
		guard := addrspace.Region{Start: stack.Start, Size: stackSlack}
		if err := errors.Join(guard.Forbid(), e.unmapStack()); err != nil {
			return errors.Join(err, stack.Unmap())
		}
		e.stack = stack
	}
	e.useStack(e.stack.Start+stackSlack, e.stack.End())
	return nil
}

// stackSlack is how far below its stack the signal handler still looks for C's stack pointer.
const stackSlack = 64 << 10

func (e *Env) useStack(low, high layout.Addr) {
	const shadow = 96 << 10 // what C may expect to find
	e.block.StackLow, e.block.StackHigh, e.block.StackPointer = low-stackSlack, high, high&^15
	e.block.StackLimit = low + min(shadow, (high-low)/4)
}

func (e *Env) unmapStack() error {
	if e.stack.Size == 0 {
		return nil
	}
	return e.stack.Unmap()
}

// takeEnv returns an Env that belongs to no kernel thread. The caller is in the Java state.
func (r *Runtime) takeEnv() (*Env, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := len(r.idle) - 1; last >= 0 {
		e := r.idle[last]
		r.idle = r.idle[:last]
		return e, nil
	}
	e := &Env{Runtime: r}
	if err := e.memory.reserve(); err != nil {
		return nil, err
	}
	e.block = e.memory.Start.Env()
	*e.block = layout.Env{Functions: r.process.envTable, Base: r.VM.Mem, JavaVM: r.javaVM}
	if r.VM.Options.CheckJNICalls {
		e.block.Functions = r.process.checkedTable
	}
	e.startLocals(e.memory.Start + layout.Addr(unsafe.Sizeof(layout.Env{})))
	if len(r.envs) > 0 {
		e.block.Next = r.envs[len(r.envs)-1].Addr()
	}
	r.envs, r.byC[e.Addr()] = append(r.envs, e), e
	thread.CatchFaultsInC(r.VM.Mem, e.Addr())
	return e, nil
}

func (r *Runtime) giveEnv(e *Env) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e.displaced = nil
	r.idle = append(r.idle, e)
}

func (e *Env) close() error { return errors.Join(e.unmapStack(), e.memory.Unmap()) }
