package threaddump

import (
	"fmt"
	"strings"
	"time"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
)

// Text returns a thread dump in HotSpot's format.
func Text(t *rt.Thread) string {
	p := printer{t: t}
	now := time.Now().Format(time.DateTime)
	p.printf("%s\nFull thread dump %s (%s %v):\n\n", now, rt.Name, t.VM.Version, t.VM.Options.Mode)
	Snapshot(t, func(threads []*Thread) {
		for _, s := range threads {
			p.thread(s)
		}
		for _, cycle := range Deadlocks(threads, true) {
			p.deadlock(cycle)
		}
	})
	u := t.VM.Heap.Usage()
	p.printf("Heap\n eden     total %dK, used %dK\n survivor total %dK, used %dK\n old      total %dK, used %dK\n\n",
		u.EdenCapacity>>10, u.Eden>>10, u.SurvivorCapacity>>10, u.Survivor>>10, u.OldCapacity>>10, u.Old>>10)
	return p.text.String()
}

type printer struct {
	t    *rt.Thread
	text strings.Builder
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.text, format, args...) }

func (p *printer) name(s *Thread) string {
	return p.t.GoString(*p.t.Mem.Field(s.Object, p.t.VM.Known.ThreadName).Ref())
}

func (p *printer) object(r layout.Ref) string {
	return fmt.Sprintf("<0x%016x> (a %v)", p.t.Mem.Field(r, 0), p.t.ClassOf(r))
}

// describe returns the words for a status in a thread's heading, and in the line below it.
func describe(status uint32) (activity, state string) {
	switch status {
	case rt.StatusBlocked:
		return "waiting for monitor entry", "BLOCKED (on object monitor)"
	case rt.StatusWaiting:
		return "in Object.wait()", "WAITING (on object monitor)"
	case rt.StatusTimedWaiting:
		return "in Object.wait()", "TIMED_WAITING (on object monitor)"
	case rt.StatusParked:
		return "waiting on condition", "WAITING (parking)"
	case rt.StatusTimedParked:
		return "waiting on condition", "TIMED_WAITING (parking)"
	case rt.StatusSleeping:
		return "waiting on condition", "TIMED_WAITING (sleeping)"
	}
	return "runnable", "RUNNABLE"
}

func (p *printer) thread(s *Thread) {
	mem, known := p.t.Mem, &p.t.VM.Known
	holder, daemon := *mem.Field(s.Object, known.Holder).Ref(), ""
	if *mem.Field(holder, known.Daemon).Uint8() != 0 {
		daemon = "daemon "
	}
	p.printf("\"%s\" #%d %sprio=%d", p.name(s), s.ID, daemon, *mem.Field(holder, known.Priority).Int32())
	if virtual := s.Carried; virtual != nil {
		p.printf("\n   Carrying virtual thread #%d\n", virtual.ID)
		p.frames(s)
		p.printf("   Mounted virtual thread #%d\n", virtual.ID)
		p.frames(virtual)
	} else {
		activity, state := describe(s.Status)
		p.printf(" %s\n   java.lang.Thread.State: %s\n", activity, state)
		p.frames(s)
	}
	p.printf("\n")
}

func (p *printer) frames(s *Thread) {
	held := s.Held
	for depth, f := range s.Frames {
		if limit := p.t.VM.Options.MaxJavaStackTraceDepth; depth == limit && limit > 0 {
			break
		}
		p.text.WriteString(Line(f))
		switch {
		case depth > 0 || s.Awaited == 0 || s.Carried != nil:
		case s.Blocked():
			p.printf("\t- waiting to lock %s\n", p.object(s.Awaited))
		case s.Parked():
			p.printf("\t- parking to wait for  %s\n", p.object(s.Awaited))
		default:
			p.printf("\t- waiting on %s\n", p.object(s.Awaited))
		}
		for ; len(held) > 0 && held[0].Depth == depth; held = held[1:] {
			p.printf("\t- locked %s\n", p.object(held[0].Object))
		}
	}
	for _, m := range held {
		p.printf("\t- locked %s\n", p.object(m.Object))
	}
}

// Line returns a frame as a dump shows it.
func Line(f stack.Frame) string {
	return fmt.Sprintf("\tat %v.%s(%s)\n", f.Method.Class, f.Method.Name, location(f))
}

func location(f stack.Frame) string {
	c, module := f.Method.Class, ""
	if m := c.Module; m.Version != "" {
		module = m.Name + "@" + m.Version + "/"
	} else if m.Name != "" {
		module = m.Name + "/"
	}
	switch file := c.File.SourceFile(); {
	case f.Method.IsNative():
		return module + "Native Method"
	case file == "":
		return module + "Unknown Source"
	case f.Line() < 0:
		return module + file
	default:
		return fmt.Sprintf("%s%s:%d", module, file, f.Line())
	}
}

func (p *printer) deadlock(cycle []*Thread) {
	p.printf("Found one Java-level deadlock:\n=============================\n")
	for _, s := range cycle {
		verb := "waiting to lock monitor"
		if s.Parked() {
			verb = "waiting for ownable synchronizer"
		}
		p.printf("\"%s\":\n  %s %s,\n  which is held by \"%s\"\n\n", p.name(s), verb, p.object(s.Awaited), p.name(s.Owner))
	}
	p.printf("Java stack information for the threads listed above:\n===================================================\n")
	for _, s := range cycle {
		p.printf("\"%s\":\n", p.name(s))
		p.frames(s)
	}
	p.printf("\n")
}
