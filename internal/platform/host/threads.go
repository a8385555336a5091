package host

import (
	"errors"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/moka/moka/internal/platform/osproc"
	"github.com/moka/moka/internal/platform/ossignal"
	"github.com/moka/moka/internal/platform/rlimit"
)

// ErrNoThread says that a call needs a system thread of its own, and the kernel has none to give.
var ErrNoThread = errors.New(noThreadMessage)

const noThreadMessage = "unable to create native thread: possibly out of memory or process/resource limits reached"

// Threads keeps Go from asking the kernel for a thread that it may refuse, which would end the process.
//
// Go needs a thread for each P, one for each goroutine that is in a system call or locked to its thread, and a few
// for itself. It keeps those that fall idle. So Threads bounds the second and third kinds, and has Go make the
// threads for a bound ahead of need, right after the kernel has shown that it would grant them. A bound grows
// on demand while the kernel agrees. After that, system calls take turns, and Pin fails.
//
// The first bounds are small, and are taken on trust until something may use up the limit: see Secure.
type Threads struct {
	freeSlots   atomic.Int32  // less the callers that wait for one
	handOver    chan struct{} // carries a slot to one of those
	addingSlots atomic.Bool

	starting sync.RWMutex // read-held to start a child, which must not take what a probe has just found

	mu               sync.Mutex
	slots            int // for system calls in progress
	pinned, pinnable int // goroutines that keep a thread for long
	refusedAt        time.Time
	limitsProcs      bool // GOMAXPROCS has been set to fit the threads that there are
	secured          sync.Once
	probeEpoch       atomic.Uint32
}

const (
	firstSlots    = 4
	firstPinnable = 2
	// ownThreads is what Go needs besides: for its monitor, poller and signals, and for the VM's brief system calls.
	ownThreads = 8
	// fewestThreads is enough for one P and one slot, with nothing to spare.
	fewestThreads = 7
)

func (t *Threads) init() {
	t.handOver = make(chan struct{}, math.MaxInt32) // empty elements take no memory
	t.slots, t.pinnable = firstSlots, firstPinnable
	t.freeSlots.Store(firstSlots)
}

// Enter comes before system calls, and may wait for others to end. Poll and its kin give the slot up while they wait.
func (t *Threads) Enter() {
	if t.freeSlots.Add(-1) < 0 {
		t.addSlots()
		<-t.handOver
	}
}

// Leave follows the calls.
func (t *Threads) Leave() {
	if t.freeSlots.Add(1) <= 0 {
		t.handOver <- struct{}{}
	}
}

func (t *Threads) hasSlotsToSpare() bool { return t.freeSlots.Load() >= 2 }

// addSlots leaves the work to a caller that is at it already. Callers that queued up behind that one could not take
// the slots that it makes, and would each ask for more.
func (t *Threads) addSlots() {
	for t.freeSlots.Load() < 0 && t.addingSlots.CompareAndSwap(false, true) {
		t.mu.Lock()
		added := t.grow(&t.slots)
		t.mu.Unlock()
		for range added {
			t.Leave()
		}
		runtime.Gosched() // for those who have got them
		t.addingSlots.Store(false)
		if added == 0 {
			return
		}
	}
}

// Pin reports whether a goroutine may keep a system thread until Unpin.
func (t *Threads) Pin() bool { return t.pinAll(1) }

// pinAll is Pin for n goroutines, or for none. It raises the bound by one step at most, so a later try may succeed.
func (t *Threads) pinAll(n int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pinned+n > t.pinnable {
		t.grow(&t.pinnable)
	}
	if t.pinned+n > t.pinnable {
		return false
	}
	t.pinned += n
	return true
}

// Unpin follows a Pin that has succeeded.
func (t *Threads) Unpin() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pinned--
}

// Retire is Unpin for a goroutine whose system thread ends with it.
func (t *Threads) Retire() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pinned--
	t.pinnable--
}

// grow raises a bound, and returns by how much.
func (t *Threads) grow(bound *int) int {
	const step, retryAfter = 4, 100 * time.Millisecond
	if time.Since(t.refusedAt) < retryAfter {
		return 0
	}
	needed := t.needed()
	added := min(max(t.reserve(needed+step)-needed, 0), step)
	if added == 0 {
		t.refusedAt = time.Now()
	}
	*bound += added
	return added
}

// needed allows half as many again as there are Ps, for threads that have given up a P and are not yet idle.
func (t *Threads) needed() int {
	return runtime.GOMAXPROCS(0)*3/2 + ownThreads + t.slots + t.pinnable
}

// Secure has Go make the threads for the first bounds.
func (t *Threads) Secure() {
	t.secured.Do(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.reserve(t.needed())
	})
}

// fitProcess is Secure for a VM that has the process to itself and has not started. It makes do with what it gets.
func (t *Threads) fitProcess() error {
	got := t.reserve(t.needed())
	if got >= t.needed() {
		return nil
	}
	if got < fewestThreads {
		return ErrNoThread
	}
	t.slots, t.pinnable = 1, 0
	t.freeSlots.Store(1)
	t.limitsProcs = true
	runtime.GOMAXPROCS(min(max((got-ownThreads-1)*2/3, 1), runtime.GOMAXPROCS(0)))
	return nil
}

// threadsAreScarce reports whether a limit is so low that the VM may meet it at once.
func threadsAreScarce() bool {
	const plenty = 1024
	if rlimit.Threads.Soft() < plenty {
		return true
	}
	text, _ := os.ReadFile("/sys/fs/cgroup/pids.max") // a container's own
	most, err := strconv.Atoi(strings.TrimSpace(string(text)))
	return err == nil && most < plenty
}

func goThreads() int {
	n, _ := runtime.ThreadCreateProfile(nil)
	return n
}

// reserve brings Go's threads up to wanted, or as near as is safe, and returns how many there can be.
func (t *Threads) reserve(wanted int) int {
	have := goThreads()
	if have >= wanted {
		return have
	}
	t.starting.Lock()
	defer t.starting.Unlock()
	const overshoot = 3 // Go may start a few more than it is made to
	possible := have + t.probe(wanted-have+overshoot)
	release := make(chan struct{})
	defer close(release)
	for goThreads() < possible-overshoot {
		locked := make(chan struct{})
		go func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			close(locked)
			<-release
		}()
		<-locked
	}
	return max(goThreads(), min(possible, fewestThreads))
}

// probe returns how many more threads the kernel grants at once, up to most. Nothing else can tell:
// the limits count the tasks of other processes too.
func (t *Threads) probe(most int) int {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer ossignal.SetMask(ossignal.SetMask(ossignal.All)) // no handler could run on them

	started := osproc.StartAndEndThreads(make([]int, most), &t.probeEpoch)
	for _, id := range started {
		for unix.Tgkill(unix.Getpid(), id, 0) == nil { // it counts until it is gone
			osproc.YieldCore()
		}
	}
	return len(started)
}
