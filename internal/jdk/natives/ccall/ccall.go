// Package ccall is what JNI and the foreign function API share: it lets a VM's threads run C, and C's threads run Java.
//
//	process.go   the entries and tables that all VMs share
//	standins.go  the libraries that take the place of libjvm.so and libjava.so
//	bind.go      gives a thread its kernel thread, its Env and a stack for C
//	env.go       calls between Go and C
//	attach.go    threads that C has started
//	locals.go    local references; globals.go has the global and weak ones, and pins.go the critical regions
//
// Package cstub generates the machine code, and package thread deals with Go's scheduler.
// Nothing is set up before a program first needs C.
package ccall

import (
	"errors"
	"fmt"
	"path"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
)

// A Runtime is one VM's side of C.
type Runtime struct {
	VM *rt.VM
	// Function runs one of the functions that take an Env, and Upcall one of the foreign function API's.
	// Both run in the Java state, and set the frame's result.
	Function, Upcall func(*Env, *layout.CFrame)

	Globals, Weaks Table

	once    sync.Once
	err     error
	process *process
	javaVM  layout.Addr

	mu   sync.Mutex
	envs []*Env // every one that has been made
	byC  map[layout.Addr]*Env
	idle []*Env // those of kernel threads that have ended

	bound atomic.Int32 // the Envs that have a thread
}

// Start prepares the VM for C, unless that has been done.
func (r *Runtime) Start(t *rt.Thread) error {
	if !libc.IsLinked() {
		return libc.ErrStatic
	}
	buffer := t.BootClass(binding.DirectByteBuffer) // first, since no safepoint may come within the Once
	address := buffer.KnownField(binding.BufferAddress)
	r.once.Do(func() { r.err = r.start(address.Offset, buffer.Offset) })
	return r.err
}

func (r *Runtime) start(bufferAddress uint32, buffer layout.Offset) error {
	if refusal := r.VM.Code.Refusal(); refusal != nil {
		return fmt.Errorf("calling C needs executable memory: %w", refusal)
	}
	p, err := sharedProcess()
	if err != nil {
		return err
	}
	if r.VM.Host.IsCommand() {
		p.libc.AdoptLocale()
	}
	at := p.libc.Allocate(int(unsafe.Sizeof(layout.JavaVM{})))
	if at == 0 {
		return addrspace.Refusal("a JavaVM")
	}
	key, err := p.libc.NewKey(p.entry(p.entries.ThreadExit))
	if err != nil {
		return fmt.Errorf("make a key for JNI's threads: %w", err)
	}
	*at.JavaVM() = layout.JavaVM{
		Functions: p.vmTable, Key: uint32(key), DirectBufferClass: buffer, BufferAddress: bufferAddress,
	}
	r.process, r.javaVM, r.byC = p, at, map[layout.Addr]*Env{}
	p.runtimes.Store(at, r)
	return nil
}

// The methods from here to Thunks are for a Runtime that has started.

// JavaVM returns what C knows the VM by.
func (r *Runtime) JavaVM() layout.Addr { return r.javaVM }

// Libc returns the C library.
func (r *Runtime) Libc() *libc.Library { return r.process.libc }

func (r *Runtime) key() libc.Key { return libc.Key(r.javaVM.JavaVM().Key) }

// Claim reports whether the VM may use a JNI library. Such a library keeps classes and methods in its own variables,
// so it serves one VM until that calls Disclaim.
func (r *Runtime) Claim(handle layout.Addr) bool {
	owner, _ := r.process.owners.LoadOrStore(handle, r.javaVM)
	return owner == r.javaVM
}

// Disclaim undoes Claim.
func (r *Runtime) Disclaim(handle layout.Addr) { r.process.owners.CompareAndDelete(handle, r.javaVM) }

// Thunks installs C functions for count upcalls from first on, cstub.ThunkSize apart, and returns their blocks.
// The caller is in the Java state.
func (r *Runtime) Thunks(first layout.CFunction, count int) (thunks layout.Addr, blocks []layout.Upcall, err error) {
	at := r.VM.Mem.At(r.VM.Classes.Object.Alloc(count*cstub.UpcallSize, layout.SlotSize))
	blocks = layout.Slice[layout.Upcall](at, count)
	for i := range blocks {
		blocks[i].JavaVM = r.javaVM
	}
	code, err := cstub.Thunks(r.Target(), at, r.process.entry(r.process.entries.Upcall), first, count)
	if err == nil {
		thunks, err = r.VM.Code.AddStubs(code)
	}
	return thunks, blocks, err
}

// Target returns the machine for which the VM's stubs are generated.
func (r *Runtime) Target() jit.Target { return jit.HostTarget(r.VM.Options.UseAVX) }

// EnterThrough makes a stub that calls C the entry of a native method.
func EnterThrough(m *class.Method, stub layout.Addr) {
	layout.AddrOf(&m.Block().Entry).Atomic64().Store(uint64(stub))
	m.Block().CallsC = true
}

// Describe implements rt.CLinker.
func (r *Runtime) Describe(pc layout.Addr) string {
	at, found := r.Libc().Locate(pc)
	if !found {
		return fmt.Sprintf("%#x, which is in no library", pc)
	}
	text := fmt.Sprintf("[%s+%#x]", path.Base(at.File), pc-at.FileStart)
	if at.Symbol != "" {
		text += fmt.Sprintf("  %s+%#x", at.Symbol, pc-at.SymbolStart)
	}
	return text
}

// HasThreadsInC implements rt.CLinker.
func (r *Runtime) HasThreadsInC() bool { return r.bound.Load() > 0 }

// VisitRoots passes C's local and global references to visit. The world is stopped.
func (r *Runtime) VisitRoots(visit func(*layout.Ref)) {
	for _, e := range r.envs {
		e.visitLocals(visit)
	}
	refs := r.Globals.slots()
	for i := range refs {
		visit(&refs[i])
	}
}

// UpdateWeak clears the weak global references to objects that have died. The world is stopped.
func (r *Runtime) UpdateWeak(youngOnly bool, survivor func(layout.Ref) layout.Ref) {
	refs := r.Weaks.slots()
	for i, object := range refs {
		if object != 0 {
			refs[i] = survivor(object)
		}
	}
}

// Close frees what the VM has made for C, but for its JavaVM. The libraries stay, since they may have threads of their
// own. No thread of the VM's is left.
func (r *Runtime) Close() error {
	if r.javaVM == 0 {
		return nil
	}
	atomic.StoreUint32(&r.javaVM.JavaVM().Closed, 1)
	r.process.runtimes.Delete(r.javaVM)
	r.Libc().DeleteKey(r.key())
	r.Libc().Flush()
	thread.CatchFaultsInC(r.VM.Mem, 0)
	err := errors.Join(r.Globals.close(), r.Weaks.close())
	for _, e := range r.envs {
		err = errors.Join(err, e.close())
	}
	return err
}
