package management

import (
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/gc"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func statsOf(vm *rt.VM, collector int) gc.Stats {
	if collector == youngCollector {
		return vm.GC.Young
	}
	return vm.GC.Full
}

func (mem *memory) collectorNative(method binding.Method) rt.Native {
	stats := func(t *rt.Thread, bean layout.Ref) gc.Stats { return statsOf(t.VM, managerOf(t, bean)) }
	switch method {
	case binding.CollectorBeanGetCollectionCount:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.Value(stats(t, a.Ref(0)).Count) }
	case binding.CollectorBeanGetCollectionTime:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.Value(stats(t, a.Ref(0)).Time.Milliseconds())
		}
	case binding.CollectorBeanGetNumGcExtAttributes:
		return number(func(*rt.VM) int { return 1 })
	case binding.CollectorBeanFillGcAttributeInfo: // bean, count, names, types, descriptions
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.SetElement(a.Ref(3), 0, t.NewString("GcThreadCount"))
			t.Mem.Chars(a.Ref(4))[0] = 'I'
			t.SetElement(a.Ref(5), 0, t.NewString("Number of GC threads"))
			return 0
		}
	case binding.CollectorBeanGetLastGcInfo:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.RefValue(gcInfo(t, t.Handle(a.Ref(0)), stats(t, a.Ref(1))).Ref())
		}
	case binding.CollectorBeanSetNotificationEnabled: // the bean itself drops notifications while it has no listener
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			mem.notifier.Do(func() { mem.startNotifier(t.VM) })
			return 0
		}
	}
	return nil
}

// gcInfo returns the GcInfo of a collector's last collection, or null if there has been none.
func gcInfo(t *rt.Thread, builder rt.Handle, stats gc.Stats) rt.Handle {
	if stats.Count == 0 {
		return t.Handle(0)
	}
	usages := func(h heap.Usage) rt.Handle {
		var all []rt.Handle
		for p := range pools {
			all = append(all, p.in(t.VM, h).construct(t))
		}
		return t.Handle(array(t, binding.MemoryUsage, all).Ref())
	}
	last := stats.Last
	before, after, start := usages(last.Before), usages(last.After), last.Start.Sub(t.VM.Started)
	threads := construct(t, binding.NewInteger, layout.Value(t.VM.GC.Workers()))
	startMillis, endMillis := layout.Value(start.Milliseconds()), layout.Value((start + last.Pause).Milliseconds())
	extras := t.NewRefs(t.VM.Classes.Object, threads.Ref())
	return construct(t, binding.NewGcInfo,
		layout.RefValue(builder.Ref()), layout.Value(stats.Count), startMillis, endMillis,
		layout.RefValue(before.Ref()), layout.RefValue(after.Ref()), layout.RefValue(extras))
}

// A report is a collection that listeners have yet to hear of.
type report struct {
	collector int
	cause     string
	stats     gc.Stats
}

// startNotifier starts the thread that tells listeners of each collection. If they fall far behind, they miss some.
func (mem *memory) startNotifier(vm *rt.VM) {
	reports := make(chan report, 256)
	vm.Events.Subscribe(event.KindCollection, func(_ time.Duration, e event.Event) {
		collection, collector := e.(event.Collection), youngCollector
		if collection.Full {
			collector = fullCollector
		}
		select {
		case reports <- report{collector, collection.Cause, statsOf(vm, collector)}:
		default:
		}
	})
	go vm.RunAttached("Notification Thread", true, func(t *rt.Thread) {
		for mark := t.HandleMark(); ; t.ReleaseHandles(mark) {
			var r report
			t.Await(func() {
				select {
				case r = <-reports:
				case <-vm.Halted():
				}
			})
			mem.notify(t, r)
			t.Catch()
		}
	})
}

func (mem *memory) notify(t *rt.Thread, r report) {
	bean := mem.managerBean(t, r.collector)
	builder := t.Handle(t.CallMethod(binding.CollectorBeanGetInfoBuilder, layout.RefValue(bean.Ref())).Ref())
	info := gcInfo(t, builder, r.stats)
	if t.Failed() {
		return
	}
	text := func(s string) layout.Value { return layout.RefValue(t.NewString(s)) }
	action := [...]string{youngCollector: "end of minor GC", fullCollector: "end of major GC"}[r.collector]
	when, name := layout.Value(r.stats.Last.Start.UnixMilli()), managers[r.collector].name
	t.CallMethod(binding.CollectorBeanNotify,
		layout.RefValue(bean.Ref()), when, text(name), text(action), text(r.cause), layout.RefValue(info.Ref()))
}
