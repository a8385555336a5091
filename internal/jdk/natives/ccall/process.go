package ccall

import (
	"errors"
	"os"
	"sync"

	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/execmem"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// LatestVersion is the newest version of JNI.
const LatestVersion = 0x00180000

// Versions returns those of JNI that a library may ask for.
func Versions() []int32 {
	return []int32{
		0x00010001, 0x00010002, 0x00010004, 0x00010006, 0x00010008,
		0x00090000, 0x000a0000, 0x00130000, 0x00140000, 0x00150000, LatestVersion,
	}
}

// A process is what the VMs of one share, because libraries do: those keep the addresses of JNI's functions for good.
type process struct {
	libc    *libc.Library
	entries *cstub.Entries
	code    layout.Addr // of the entries

	// The tables of a JNIEnv, of one under -Xcheck:jni, and of a JavaVM.
	envTable, checkedTable, vmTable layout.Addr

	standIns standIns

	runtimes sync.Map // from the address of a JavaVM to its *Runtime
	owners   sync.Map // from the handle of a JNI library to the address of the JavaVM that it has been given
}

var shared struct {
	once    sync.Once
	process process
	err     error
}

func sharedProcess() (*process, error) {
	shared.once.Do(func() { shared.err = shared.process.start() })
	return &shared.process, shared.err
}

func (p *process) start() (err error) {
	p.libc, err = libc.Open()
	if err != nil {
		return err
	}
	imports := cstub.Imports{
		GetSpecific: p.libc.GetSpecific, Malloc: p.libc.Malloc, Free: p.libc.Free, Memcpy: p.libc.Memcpy,
		Goroutine: thread.GoroutineFromC(), Callback: p.libc.Callback(p.serveThread),
	}
	p.entries, err = cstub.NewEntries(sharedTarget(), imports, Versions())
	if err != nil {
		return err
	}
	p.code, err = install(p.entries.Code)
	if err != nil {
		return err
	}
	e := p.entries
	p.envTable = p.newTable(4, e.Fast[4:])
	p.checkedTable = p.newTable(4, e.Checked[4:])
	p.vmTable = p.newTable(3, []int{e.DestroyVM, e.Attach, e.Detach, e.GetEnv, e.AttachDaemon})
	if p.envTable == 0 || p.checkedTable == 0 || p.vmTable == 0 {
		return addrspace.Refusal("JNI's tables")
	}
	return nil
}

// sharedTarget is the machine for which the code of the process is generated.
func sharedTarget() jit.Target {
	const noAVX = 0 // C may run on with the older encodings
	return jit.HostTarget(noAVX)
}

// install maps code for the life of the process.
func install(code []byte) (layout.Addr, error) {
	region, err := addrspace.Reserve(0, uintptr(layout.AlignUp(len(code), os.Getpagesize())))
	if err != nil {
		return 0, err
	}
	memory, err := execmem.Map(region)
	if err != nil {
		return 0, err
	}
	return region.Start, errors.Join(memory.Refusal(), memory.Write(0, code), memory.Close())
}

// newTable returns a table of entries that starts with so many reserved places, or zero.
func (p *process) newTable(reserved int, entries []int) layout.Addr {
	table := p.libc.Allocate(layout.SlotSize * (reserved + len(entries)))
	if table == 0 {
		return 0
	}
	for i, offset := range entries {
		layout.Slice[layout.Addr](table, reserved+len(entries))[reserved+i] = p.entry(offset)
	}
	return table
}

func (p *process) entry(offset int) layout.Addr { return p.code + layout.Addr(offset) }
