package host

import (
	"slices"

	"golang.org/x/sys/unix"
)

// Many servers take a connection out of their selector while a worker has it, and put it back afterwards. That is two
// costly system calls for each request. So a member that comes back once is from then on *resident*: it stays in the
// kernel's set, edge-triggered, and only its record here says whether it is wanted.
//
// Java expects a member to be reported for as long as it is ready, and an edge comes only once. A resident is therefore
// a *suspect* after it has been reported or has come back. One poll(2) in the next Select tries all the suspects.
//
// The invariants:
//   - A wanted resident that is ready is a suspect, or has an edge in the kernel's set.
//   - A record is for one open file. The kernel drops a member when that is closed, but not while a child process still
//     shares it, so events carry their record's serial number.
//   - One-shot members and the bell have no record, and the serial number 0.
type members struct {
	byName   map[FD]*member
	serial   int32
	suspects []*member // the longest-waiting first
	pass     uint64    // counts the calls of complete

	// Scratch space of trySuspects:
	tried []*member
	fds   []PollFD
}

type member struct {
	file         *File
	replacements uint32 // the file's, when the record was made
	name         FD
	serial       int32

	events     uint32 // as the kernel has them, or 0 if it is not in the set
	wanted     bool
	resident   bool
	suspect    bool
	unheard    int    // the edges in a row that have come while it was not wanted
	reportedIn uint64 // a pass
}

const (
	edgeTriggered = 1 << 31 // EPOLLET
	// maxUnheard keeps a busy connection that is no longer wanted from waking the selector for each packet.
	maxUnheard = 2
)

func (m *member) isStale() bool { return m.replacements != m.file.replacements.Load() }

// control is Control for all but events.
func (ms *members) control(epoll, operation int, file *File, events uint32, name FD) error {
	m := ms.byName[name]
	if m != nil && (m.file != file || m.isStale()) {
		m.wanted = false
		delete(ms.byName, name)
		m = nil
	}
	switch {
	case m == nil && (events&unix.EPOLLONESHOT != 0 || operation != unix.EPOLL_CTL_ADD):
		return control(epoll, operation, file.Raw(), SelectorEvent{Events: events, Fd: int32(name)})
	case m == nil:
		return ms.want(epoll, ms.record(file, name), events)
	case operation == unix.EPOLL_CTL_ADD && m.wanted:
		return unix.EEXIST
	case operation == unix.EPOLL_CTL_ADD:
		m.resident = true
		return ms.want(epoll, m, events)
	case !m.wanted:
		return unix.ENOENT
	case operation == unix.EPOLL_CTL_MOD:
		return ms.want(epoll, m, events)
	}
	m.wanted = false
	if m.resident {
		return nil
	}
	return m.evict(epoll)
}

func (ms *members) record(file *File, name FD) *member {
	if ms.byName == nil {
		ms.byName = make(map[FD]*member)
	}
	ms.serial = max(ms.serial+1, 1)
	m := &member{file: file, replacements: file.replacements.Load(), name: name, serial: ms.serial}
	ms.byName[name] = m
	return m
}

// want has m reported when it has any of events.
func (ms *members) want(epoll int, m *member, events uint32) error {
	if m.resident {
		events |= edgeTriggered
	}
	if m.resident && m.events == events {
		ms.suspect(m)
	} else if err := m.register(epoll, events); err != nil { // the kernel then tries it, as a poll would
		return err
	}
	m.wanted, m.unheard = true, 0
	return nil
}

func (m *member) register(epoll int, events uint32) error {
	operation := unix.EPOLL_CTL_MOD
	if m.events == 0 {
		operation = unix.EPOLL_CTL_ADD
	}
	err := control(epoll, operation, m.file.Raw(), SelectorEvent{Events: events, Fd: int32(m.name), Pad: m.serial})
	if err == nil {
		m.events = events
	}
	return err
}

// evict takes m, whose file is held, out of the kernel's set.
func (m *member) evict(epoll int) error {
	m.events = 0
	return control(epoll, unix.EPOLL_CTL_DEL, m.file.Raw(), SelectorEvent{})
}

func (ms *members) suspect(m *member) {
	if !m.suspect {
		m.suspect = true
		ms.suspects = append(ms.suspects, m)
	}
}

func (ms *members) hasSuspects() bool { return len(ms.suspects) > 0 }

// reserve returns how many of so many places for events are to be kept for the suspects.
func (ms *members) reserve(places int) int { return min(len(ms.suspects), places/2) }

// complete drops those of the first events that are not wanted, adds those of suspects, and returns how many there are.
func (ms *members) complete(epoll int, events []SelectorEvent, harvested int) (n int) {
	ms.pass++
	for _, event := range events[:harvested] {
		if ms.accept(epoll, event) {
			events[n] = event
			n++
		}
	}
	return n + ms.trySuspects(epoll, events[n:])
}

// accept reports whether an event from the kernel is to be reported.
func (ms *members) accept(epoll int, event SelectorEvent) bool {
	if event.Pad == 0 {
		return event.Fd != bellName
	}
	m := ms.byName[FD(event.Fd)]
	switch {
	case m == nil || m.serial != event.Pad:
		return false
	case !m.wanted:
		m.ignoreEdge(epoll)
		return false
	case m.resident:
		m.reportedIn = ms.pass
		ms.suspect(m)
	}
	return true
}

func (m *member) ignoreEdge(epoll int) {
	m.unheard++
	if m.unheard >= maxUnheard && m.events != 0 && m.file.hold() {
		_ = m.evict(epoll) // the file may have been replaced, and is then out already
		m.file.Release()
	}
}

// trySuspects polls as many suspects as there is room for, and returns how many events it has found.
func (ms *members) trySuspects(epoll int, events []SelectorEvent) (n int) {
	tried, fds := ms.tried[:0], ms.fds[:0]
	ms.suspects = slices.DeleteFunc(ms.suspects, func(m *member) bool {
		if m.wanted && (m.reportedIn == ms.pass || len(tried) == len(events)) {
			return false
		}
		m.suspect = false
		if m.wanted && m.file.hold() {
			tried = append(tried, m)
			fds = append(fds, PollFD{Fd: int32(m.file.Raw()), Events: int16(m.events)}) // poll and epoll use the same bits
		}
		return true
	})
	if len(tried) == 0 {
		return 0
	}
	_, err := pollNow(fds)
	for i, m := range tried {
		switch {
		case m.isStale():
		case err != nil: // the kernel is out of memory, or the limit on descriptors has been lowered
			_ = m.register(epoll, m.events)
		case fds[i].Revents != 0:
			events[n] = SelectorEvent{Events: uint32(fds[i].Revents), Fd: int32(m.name)}
			n++
			ms.suspect(m)
		}
		m.file.Release()
	}
	clear(tried)
	ms.tried, ms.fds = tried, fds
	return n
}
