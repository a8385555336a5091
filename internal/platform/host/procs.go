package host

import (
	"os"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"syscall"
)

// Procs is a VM's dealings with Go's processors (Ps), of which a goroutine needs one in order to run.
// Only PollNetwork may be called by many goroutines at once.
type Procs struct {
	host      *Host
	reserving atomic.Bool
	reserved  atomic.Int32 // the system threads that are set aside for goroutines beyond the usual Ps
	usual     int          // GOMAXPROCS, while that is doubled; otherwise 0
	samples   []metrics.Sample

	bells chan *bell // those not in use, and nil for each that has yet to be made
}

func (p *Procs) init(h *Host) {
	p.host = h
	p.bells = make(chan *bell, 2*runtime.NumCPU())
	for range cap(p.bells) {
		p.bells <- nil
	}
}

// Usual returns the number of Ps that the process has, less those that Double has added.
func (p *Procs) Usual() int {
	if p.usual != 0 {
		return p.usual
	}
	return runtime.GOMAXPROCS(0)
}

// Demand returns how many goroutines other than the caller have a P or are waiting for one.
func (p *Procs) Demand() int {
	if p.samples == nil {
		p.samples = []metrics.Sample{
			{Name: "/sched/goroutines/running:goroutines"},
			{Name: "/sched/goroutines/runnable:goroutines"},
		}
	}
	metrics.Read(p.samples)
	return int(p.samples[0].Value.Uint64()+p.samples[1].Value.Uint64()) - 1
}

// Reserve reports whether there are system threads enough for twice the usual number of running goroutines.
// If not, it has them made in the background, which takes long while the Ps are crowded.
func (p *Procs) Reserve() bool {
	wanted := int32(p.Usual() * 3 / 2) // as in Threads.needed
	if p.reserved.Load() >= wanted {
		return true
	}
	if !p.reserving.Swap(true) {
		go func() {
			defer p.reserving.Store(false)
			p.setAside(wanted)
		}()
	}
	return false
}

// setAside tries to bring reserved up to wanted. A part would be of no use, and system calls may need those threads.
func (p *Procs) setAside(wanted int32) {
	if more := wanted - p.reserved.Load(); more > 0 && p.host.Threads.pinAll(int(more)) {
		p.reserved.Store(wanted)
	}
}

// MayDouble reports whether GOMAXPROCS is the VM's to change.
func (p *Procs) MayDouble() bool { return p.host.isCommand }

// Double doubles GOMAXPROCS, unless that has been done. Reserve must have succeeded.
func (p *Procs) Double() {
	if p.usual == 0 {
		p.usual = p.Usual()
		runtime.GOMAXPROCS(2 * p.usual)
	}
}

// Restore undoes Double, if that has been done.
func (p *Procs) Restore() {
	if p.usual == 0 {
		return
	}
	if os.Getenv("GOMAXPROCS") == "" && !p.host.Threads.limitsProcs {
		runtime.SetDefaultGOMAXPROCS() // which follows the container's quota again
	} else {
		runtime.GOMAXPROCS(p.usual)
	}
	p.usual = 0
}

// PollNetwork lets other goroutines run, including those whose descriptors have become ready. runtime.Gosched leaves
// those waiting: Go asks the kernel only when nothing can run, or every 10 ms. So the caller waits for a descriptor
// too, one that is ready already.
func (p *Procs) PollNetwork() {
	b := <-p.bells
	if b == nil {
		b = newBell()
	}
	if b == nil { // the process is out of descriptors
		runtime.Gosched()
	} else {
		b.rung = false
		_ = b.conn.Read(b.ring) // fails only on a closed file
	}
	p.bells <- b
}

// A bell is an eventfd that Go's poller watches. Each write is an edge, so it is never read.
type bell struct {
	file *os.File
	conn syscall.RawConn
	rung bool
	ring func(event uintptr) (done bool)
}

func newBell() *bell {
	event, err := newEventFD()
	if err != nil {
		return nil
	}
	b := &bell{file: os.NewFile(uintptr(event), "bell")}
	b.conn, _ = b.file.SyscallConn() // fails only on a nil file
	b.ring = func(event uintptr) (done bool) {
		if b.rung {
			return true
		}
		b.rung = true
		return addToEvent(int(event)) != nil
	}
	return b
}

// close follows the last call of PollNetwork.
func (p *Procs) close() {
	for len(p.bells) > 0 {
		if b := <-p.bells; b != nil {
			b.file.Close()
		}
	}
}
