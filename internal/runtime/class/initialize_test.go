package class

import (
	"errors"
	"slices"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

func TestInitializationOrder(t *testing.T) {
	vm := newTestVM(t)
	vm.define("interface WithBody", "public m ()V")
	bare := vm.define("interface Bare implements WithBody", "public abstract n ()V")
	vm.define("class Super")
	sub := vm.define("class Sub extends Super implements Bare")
	vm.succeeds(sub.Initialize(vm))
	vm.succeeds(sub.Initialize(vm))
	if want := []string{"Super", "WithBody", "Sub"}; !slices.Equal(vm.initialized, want) {
		t.Errorf("initialised %v, want %v", vm.initialized, want)
	}
	if bare.State() != layout.Linked {
		t.Errorf("an interface with no bodies is in state %d", bare.State())
	}
}

func TestInitializationStates(t *testing.T) {
	vm := newTestVM(t)
	c := vm.define("class C")
	states := []layout.ClassState{c.State()}
	if err := c.Initialize(nil); err != ErrUnresolved {
		t.Errorf("a question without side effects gives %v", err)
	}
	vm.succeeds(c.Link(vm))
	states = append(states, c.State())
	vm.initializer = func(*Class) error {
		err := c.Initialize(vm) // the initialising thread may use the class
		states = append(states, c.State())
		return err
	}
	vm.succeeds(c.Initialize(vm))
	states = append(states, c.State())
	want := []layout.ClassState{layout.Loaded, layout.Linked, layout.Initializing, layout.Initialized}
	if !slices.Equal(states, want) {
		t.Errorf("the states were %v, want %v", states, want)
	}
}

func TestFailedInitializationLasts(t *testing.T) {
	vm := newTestVM(t)
	super := vm.define("class Super")
	sub := vm.define("class Sub extends Super")
	failure := errors.New("the initialiser has thrown")
	vm.initializer = func(*Class) error { return failure }
	if err := sub.Initialize(vm); err != failure {
		t.Errorf("the first use gives %v", err)
	}
	for _, c := range []*Class{super, sub} {
		err := c.Initialize(vm)
		if outcome(err) != "NoClassDefFoundError" || err.(*Error).Cause != failure || c.State() != layout.Erroneous {
			t.Errorf("a later use of %v gives %v, in state %d", c, err, c.State())
		}
	}
	if !slices.Equal(vm.initialized, []string{"Super"}) {
		t.Errorf("the initialisers of %v have run", vm.initialized)
	}
}

// A waitingThread says when it begins to wait for another.
type waitingThread struct {
	*testVM
	waits chan struct{}
}

func (w *waitingThread) Await(wait func()) {
	close(w.waits)
	wait()
}

func TestOtherThreadsWaitForTheInitializer(t *testing.T) {
	vm := newTestVM(t)
	c := vm.define("class C")
	other := &waitingThread{vm, make(chan struct{})}
	seen := make(chan layout.ClassState)
	vm.initializer = func(*Class) error {
		go func() {
			c.Initialize(other)
			seen <- c.State()
		}()
		<-other.waits
		return nil
	}
	vm.succeeds(c.Initialize(vm))
	if state := <-seen; state != layout.Initialized {
		t.Errorf("the other thread went on in state %d", state)
	}
}
