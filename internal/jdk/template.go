package jdk

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/deferred"
	"github.com/moka/moka/internal/jdk/warmup"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func newClassPath(t *rt.Thread, path layout.Ref) layout.Ref {
	const skipCanonicalization = 0
	return t.New(binding.NewURLClassPath, layout.RefValue(path), skipCanonicalization)
}

// Template is the class library of a VM that is to be saved.
type Template struct {
	trace    *deferred.Trace
	deferred *deferred.Table
	portable bool
}

// NewTemplate comes before Boot.
func NewTemplate(vm *rt.VM, portable bool) *Template {
	var rules deferred.Rules = templateRules{}
	if portable {
		rules = portableRules{}
	}
	return &Template{trace: deferred.StartTrace(vm, rules), portable: portable}
}

// WarmUp runs the warm-up program, from its folder, once the VM has booted. It fails if a run could tell that it has.
func (template *Template) WarmUp(t *rt.Thread, dir string) error {
	if err := template.trace.WarmUp(t, func() { runWarmUp(t, dir) }); err != nil && !t.Failed() {
		return err
	}
	for _, step := range [...]func(*rt.Thread){takeSurroundings, forgetThreadLocals, forgetCaches} {
		if !t.Failed() {
			step(t) // takeSurroundings, so that its code is linked when each run repeats it
		}
	}
	if t.Failed() {
		return fmt.Errorf("the warm-up failed: %s", t.Traces.DescribeAll(t.Catch()))
	}
	initialize(t, binding.Shutdown)
	path := *t.Field(t.SystemLoader(), binding.BuiltinClassLoaderUcp).Ref()
	if *t.Field(*t.Field(path, binding.URLClassPathLoaders).Ref(), binding.ArrayListSize).Int32() != 0 {
		return errors.New("the class path has been searched")
	}
	table, err := template.trace.Finish(t)
	template.deferred = table
	return err
}

// runWarmUp has a second application loader take the real one's place, so that the real one stays empty.
func runWarmUp(t *rt.Thread, dir string) {
	defer t.ReleaseHandles(t.HandleMark())
	jar := filepath.Join(dir, warmup.JarName)
	path := t.Handle(newClassPath(t, t.NewString(dir+":"+jar)))
	stand := t.Handle(t.New(binding.NewAppClassLoader,
		layout.RefValue(*t.Static(binding.ClassLoadersPlatformLoader).Ref()), layout.RefValue(path.Ref())))
	systemLoader := t.Static(binding.ClassLoaderScl).Ref()
	real := t.Handle(*systemLoader)
	*systemLoader = stand.Ref()
	c := loadMain(t, ClassMode, warmup.Main)
	*systemLoader = real.Ref()
	if c != nil && t.Initialize(c) {
		callMain(t, c, MainWithArguments, []layout.Value{layout.RefValue(t.NewStrings([]string{jar}))})
	}
	if !t.Failed() {
		t.CallMethod(binding.URLClassPathCloseLoaders, layout.RefValue(path.Ref()))
	}
}

func forgetThreadLocals(t *rt.Thread) {
	t.CallStatic(binding.TerminatingThreadLocalThreadTerminated) // frees the native buffers
	*t.Field(t.Block.Object, binding.ThreadThreadLocals).Ref() = 0
	*t.Field(*t.Field(t.Block.Object, binding.ThreadHolder).Ref(), binding.ThreadHolderTerminatingThreadLocals).Ref() = 0
}

// Save adds the VM, which has warmed up, to a snapshot.
func (template *Template) Save(t *rt.Thread, s *snapshot.State) error {
	t.Mutator.Collect("Snapshot")
	buffers, err := nativeBuffers(t)
	if err != nil {
		return err
	}
	rt.Save(t, s)
	s.Uint64(uint64(imageAddress(t)))
	snapshot.WriteSlice(&s.Writer, buffers)
	template.deferred.Save(&s.Writer)
	s.Bool(template.portable)
	return nil
}

func imageAddress(t *rt.Thread) layout.Addr { return layout.AddrOf(&t.VM.Image.Bytes()[0]) }

// A nativeBuffer is a direct buffer over memory that a restored VM also has, perhaps at another address.
type nativeBuffer struct {
	object  layout.Ref
	inImage uint32 // 1 if it lies in the run-time image, 0 in the reservation
}

func nativeBuffers(t *rt.Thread) (buffers []nativeBuffer, err error) {
	direct, address := t.BootClass(binding.DirectBuffer), t.FieldOffset(binding.BufferAddress)
	for object := range t.VM.GC.Objects {
		if !t.ClassOf(object).IsSubtypeOf(direct) {
			continue
		}
		switch at := *t.Mem.Field(object, address).Addr(); {
		case at-imageAddress(t) <= layout.Addr(len(t.VM.Image.Bytes())):
			buffers = append(buffers, nativeBuffer{object, 1})
		case at-layout.Addr(t.Mem) < layout.CodeStart:
			buffers = append(buffers, nativeBuffer{object, 0})
		default:
			return nil, errors.New("a direct buffer is in use")
		}
	}
	return buffers, nil
}
