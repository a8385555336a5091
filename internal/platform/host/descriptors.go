package host

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/sockets"
)

// The kernel lets a call go on with its file when another thread closes the descriptor. A call here is several
// system calls, each of which names the file by a number that the kernel hands out again as soon as it is closed.
// So a call holds a File, closing only takes the File out of the table, and the number is given back to the kernel
// by whoever lets go last.

// An FD is a file descriptor as Java holds it.
type FD int32

// The VM's own streams, and the value of a closed descriptor.
const (
	Stdin  FD = 0
	Stdout FD = 1
	Stderr FD = 2
	Closed FD = -1
)

func (fd FD) isStream() bool { return fd >= Stdin && fd <= Stderr }

// A descriptorTable is read without a lock, and changed under Host.mu.
type descriptorTable struct {
	slots atomic.Pointer[[]atomic.Pointer[File]]
}

func (t *descriptorTable) all() []atomic.Pointer[File] {
	if slots := t.slots.Load(); slots != nil {
		return *slots
	}
	return nil
}

func (t *descriptorTable) get(fd FD) *File {
	slots := t.all()
	if fd < 0 || int(fd) >= len(slots) {
		return nil
	}
	return slots[fd].Load()
}

// add gives the table the first hold on f.
func (t *descriptorTable) add(fd FD, f *File) {
	slots := t.all()
	if int(fd) >= len(slots) {
		grown := make([]atomic.Pointer[File], 2*int(fd)+16)
		for i := range slots {
			grown[i].Store(slots[i].Load())
		}
		t.slots.Store(&grown)
		slots = grown
	}
	f.holds.Store(1)
	slots[fd].Store(f)
}

// remove passes the table's hold to the caller. It returns nil if fd is not open.
func (t *descriptorTable) remove(fd FD) *File {
	f := t.get(fd)
	if f != nil {
		t.all()[fd].Store(nil)
	}
	return f
}

// Own takes over a new descriptor, in blocking mode. It must be close-on-exec and,
// if it can ever wait, non-blocking in the kernel. Own passes a failure through.
func (h *Host) Own(raw int, err error) (FD, error) {
	return h.own(&File{raw: raw}, err)
}

// OwnSocket is Own for a socket.
func (h *Host) OwnSocket(raw int, err error) (FD, error) {
	return h.own(&File{raw: raw, isSocket: true}, err)
}

func (h *Host) own(f *File, err error) (FD, error) {
	if err != nil {
		return Closed, err
	}
	if low := f.raw; FD(low).isStream() { // the host program has closed one of its own streams
		defer unix.Close(low)
		f.raw, err = duplicate(low)
		if err != nil {
			return Closed, err
		}
	}
	f.host = h
	h.mu.Lock()
	defer h.mu.Unlock()
	h.descriptors.add(FD(f.raw), f)
	return FD(f.raw), nil
}

func (h *Host) ownPair(ends [2]int, err error) (a, b FD, _ error) {
	a, firstErr := h.Own(ends[0], err)
	b, err = h.Own(ends[1], err)
	if firstErr == nil && err == nil {
		return a, b, nil
	}
	h.CloseFD(a)
	h.CloseFD(b)
	if firstErr != nil {
		err = firstErr
	}
	return Closed, Closed, err
}

// Hold returns the file that fd names, until Release. If there is none, the kernel refuses
// every call on the result with EBADF. A negative number, such as AT_FDCWD, stays as it is.
func (h *Host) Hold(fd FD) *File {
	f := h.descriptors.get(fd)
	if f == nil && fd > Stderr {
		f = h.adoptInherited(fd)
	}
	if f == nil || !f.hold() {
		return &File{host: h, raw: int(min(fd, Closed))}
	}
	return f
}

// adoptInherited lets a program use a descriptor that the process was started with. It knows one
// by its lack of the close-on-exec flag, which Go and the VM give to all that they open.
func (h *Host) adoptInherited(fd FD) *File {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.descriptors.get(fd) == nil && isInherited(int(fd)) {
		h.descriptors.add(fd, &File{host: h, raw: int(fd), borrowed: true})
	}
	return h.descriptors.get(fd)
}

func isInherited(raw int) bool {
	flags, err := unix.FcntlInt(uintptr(raw), unix.F_GETFD, 0)
	return err == nil && flags&unix.FD_CLOEXEC == 0
}

// CloseFD closes a descriptor. Calls that hold its file go on. A stream's number then names /dev/null.
func (h *Host) CloseFD(fd FD) error {
	h.mu.Lock()
	f := h.descriptors.remove(fd)
	if f != nil && fd.isStream() { // the JDK keeps these numbers taken
		if null, err := openNull(); err == nil {
			h.descriptors.add(fd, &File{host: h, raw: null})
		}
	}
	h.mu.Unlock()
	if f == nil {
		return unix.EBADF
	}
	return f.Release()
}

// Holds is a stack of held files.
type Holds []*File

// Push keeps f until ReleaseFrom, and returns it.
func (s *Holds) Push(f *File) *File {
	*s = append(*s, f)
	return f
}

// ReleaseFrom releases all but the first n files.
func (s *Holds) ReleaseFrom(n int) {
	for i := n; i < len(*s); i++ {
		_ = (*s)[i].Release() // whoever closed the file has returned, so nobody can hear of a failure
		(*s)[i] = nil
	}
	*s = (*s)[:n]
}

// Pipe returns the two ends of a new pipe.
func (h *Host) Pipe() (r, w FD, err error) {
	var ends [2]int
	err = unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK)
	return h.ownPair(ends, err)
}

// Socket returns a new socket.
func (h *Host) Socket(family sockets.Family, kind sockets.Kind) (FD, error) {
	return h.OwnSocket(sockets.Open(family, kind))
}

// SocketPair returns two connected stream sockets.
func (h *Host) SocketPair() (a, b FD, err error) { return h.ownPair(sockets.OpenPair()) }

// DeadEnd returns a socket whose peer is gone, which lasts as long as the VM. Put in the place of a channel's
// file, it ends the calls on that. Whoever opens a channel asks first, as there may be no descriptor to spare later.
func (h *Host) DeadEnd() (FD, error) {
	if fd := h.deadEnd.Load(); fd != 0 {
		return FD(fd), nil
	}
	dead, peer, err := h.SocketPair()
	if err != nil {
		return Closed, err
	}
	h.CloseFD(peer)
	if !h.deadEnd.CompareAndSwap(0, int32(dead)) {
		h.CloseFD(dead)
	}
	return FD(h.deadEnd.Load()), nil
}
