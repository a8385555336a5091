package host

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/sockets"
)

// A connection is a socket, and a peer that the host knows nothing of.
type connection struct {
	fd       FD
	peer     int
	interest uint32
}

func connect(t *testing.T, h *Host) *connection {
	ends, err := sockets.OpenPair()
	if err != nil {
		t.Fatal(err)
	}
	c := &connection{fd: must(h.OwnSocket(ends[0], nil)), peer: ends[1]}
	t.Cleanup(func() { unix.Close(c.peer) })
	return c
}

// watch changes what a selector wants of c, as the JDK does.
func (c *connection) watch(t *testing.T, selector *File, interest uint32) {
	operation := unix.EPOLL_CTL_MOD
	switch {
	case interest == c.interest:
		return
	case interest == 0:
		operation = unix.EPOLL_CTL_DEL
	case c.interest == 0:
		operation = unix.EPOLL_CTL_ADD
	}
	member := selector.host.Hold(c.fd)
	defer member.Release()
	if err := selector.Control(operation, member, interest, c.fd); err != nil {
		t.Fatal(err)
	}
	c.interest = interest
}

func selectNow(t *testing.T, selector *File, room int) map[FD]uint32 {
	events, found := make([]SelectorEvent, room), map[FD]uint32{}
	for _, event := range events[:must(selector.Select(caller{}, events, 0))] {
		if found[FD(event.Fd)] != 0 {
			t.Fatalf("%d is reported twice", event.Fd)
		}
		found[FD(event.Fd)] = event.Events
	}
	return found
}

func selectorWithEvent(t *testing.T, h *Host) (selector, event *File) {
	selector, event = held(t, h, must(h.Selector())), held(t, h, must(h.Event()))
	if err := selector.Control(unix.EPOLL_CTL_ADD, event, Readable, FD(event.raw)); err != nil {
		t.Fatal(err)
	}
	return selector, event
}

func TestASelectorReportsWhatPollDoes(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		h := newHost(t, Config{})
		selector, event := selectorWithEvent(t, h)
		all := []*connection{connect(t, h), connect(t, h), connect(t, h), connect(t, h)}
		eventIsSet := false
		for step := range 1000 {
			i := random.IntN(len(all))
			switch c := all[i]; random.IntN(12) {
			case 0, 1:
				unix.Write(c.peer, []byte("ab"))
			case 2, 3:
				unix.Read(int(c.fd), make([]byte, 1+random.IntN(8)))
			case 4, 5, 6, 7:
				c.watch(t, selector, []uint32{0, 0, 0, Readable, Readable, Readable, Readable | Writable}[random.IntN(7)])
			case 8:
				if random.IntN(8) == 0 { // a new socket takes the number, while a copy keeps the old one open
					c.watch(t, selector, 0)
					must(h.Own(duplicate(int(c.fd))))
					h.CloseFD(c.fd)
					all[i] = connect(t, h)
					unix.Write(c.peer, []byte("late"))
				}
			case 9:
				if eventIsSet = !eventIsSet; eventIsSet {
					event.SetEvent()
				} else {
					event.ClearEvent()
				}
			default:
				want := pollAll(all)
				if eventIsSet {
					want[FD(event.raw)] = Readable
				}
				if diff := cmp.Diff(want, selectNow(t, selector, 64)); diff != "" {
					t.Fatalf("seed %d, step %d (-poll +selector):\n%s", seed, step, diff)
				}
			}
		}
		h.Close()
	}
}

func pollAll(all []*connection) map[FD]uint32 {
	found := map[FD]uint32{}
	for _, c := range all {
		fds := []PollFD{{Fd: int32(c.fd), Events: int16(c.interest)}}
		if c.interest != 0 && must(pollNow(fds)) > 0 {
			found[c.fd] = uint32(fds[0].Revents)
		}
	}
	return found
}

func TestMembersTakeTurnsWhenThereIsLittleRoom(t *testing.T) {
	const count, room = 20, 4
	h := newHost(t, Config{})
	selector, _ := selectorWithEvent(t, h)
	for i := range count {
		c := connect(t, h)
		unix.Write(c.peer, []byte{1})
		c.watch(t, selector, Readable)
		if i%2 == 0 {
			c.watch(t, selector, 0)
			c.watch(t, selector, Readable)
		}
	}
	for range 3 {
		seen := map[FD]bool{}
		for range count {
			for fd := range selectNow(t, selector, room) {
				seen[fd] = true
			}
		}
		if len(seen) != count {
			t.Fatalf("%d of %d are reported", len(seen), count)
		}
	}
}

func TestAnEmptySelectorBecomesReadable(t *testing.T) {
	h := newHost(t, Config{})
	selector, event := selectorWithEvent(t, h)
	c := connect(t, h)
	for _, interest := range []uint32{Readable, 0, Readable} {
		c.watch(t, selector, interest)
	}
	for name, cause := range map[string]func(){
		"event":    func() { event.SetEvent() },
		"resident": func() { unix.Write(c.peer, []byte{1}) },
	} {
		event.ClearEvent()
		unix.Read(int(c.fd), make([]byte, 1))
		if found := selectNow(t, selector, 8); len(found) > 0 {
			t.Fatalf("%s: found %v", name, found)
		}
		cause()
		if must(selector.Await(caller{}, Readable, 0)) != Readable {
			t.Errorf("%s: the selector is not readable", name)
		}
	}
}

func TestWaitsEndAndCanBeRepeated(t *testing.T) {
	h := newHost(t, Config{})
	c := connect(t, h)
	socket := held(t, h, c.fd)
	withEvent, _ := selectorWithEvent(t, h)
	plain, crowded := held(t, h, must(h.Selector())), held(t, h, must(h.Selector()))
	crowded.netpollSide(Readable).taken.Store(true)
	selecting := func(selector *File) func(time.Duration) (int, error) {
		selector.Control(unix.EPOLL_CTL_ADD, socket, Readable, c.fd)
		return func(timeout time.Duration) (int, error) {
			return selector.Select(caller{}, make([]SelectorEvent, 8), timeout)
		}
	}
	for name, await := range map[string]func(time.Duration) (int, error){
		"selector":                  selecting(withEvent),
		"selector without event":    selecting(plain),
		"selector with two callers": selecting(crowded),
		"socket": func(timeout time.Duration) (int, error) {
			events, err := socket.Await(caller{}, Readable, timeout)
			return int(events), err
		},
	} {
		check := func(timeout time.Duration, cause func(), want int, wantErr error) {
			if cause != nil {
				go func() {
					awaitWaiting(h)
					cause()
				}()
			}
			if got, err := await(timeout); got != want || err != wantErr {
				t.Errorf("%s: got %d, %v; want %d, %v", name, got, err, want, wantErr)
			}
			unix.Read(int(c.fd), make([]byte, 1))
		}
		for range 2 {
			check(Forever, func() { h.Wake(1) }, 0, unix.EINTR)
			check(Forever, func() { unix.Write(c.peer, []byte{1}) }, 1, nil)
			check(time.Millisecond, nil, 0, nil)
			check(time.Hour, func() { unix.Write(c.peer, []byte{1}) }, 1, nil)
		}
	}
}
