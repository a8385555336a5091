package tiering

import (
	"slices"
	"time"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/stack"
)

// A compileLog emits the events of one compilation.
type compileLog struct {
	events *event.Stream
	about  event.Compilation // empty unless someone listens
}

func newCompileLog(events *event.Stream, code *codecache.Code, blocking bool) compileLog {
	const kinds = event.KindCompileStarted | event.KindCompileSkipped | event.KindInlining |
		event.KindAssembly | event.KindInstalled | event.KindCode
	log := compileLog{events: events}
	if events.Wants(kinds) {
		log.about = describe(code)
		log.about.Blocking = blocking
	}
	return log
}

func (l *compileLog) started() {
	if l.events.Wants(event.KindCompileStarted) {
		l.events.Emit(event.CompileStarted{Compilation: l.about})
	}
}

func (l *compileLog) inlined(sites []event.CallSite) {
	if len(sites) > 0 {
		l.events.Emit(event.Inlining{Compilation: l.about, Sites: slices.Clone(sites)})
	}
}

func (l *compileLog) skipped(reason string, elapsed time.Duration) {
	l.events.Emit(event.CompileSkipped{Compilation: l.about, Reason: reason, Elapsed: elapsed})
}

func (l *compileLog) installed(code *codecache.Code, inlinedBytes int, elapsed time.Duration) {
	if l.events.Wants(event.KindInstalled) {
		l.events.Emit(event.Installed{
			Compilation:  l.about,
			Start:        uintptr(code.Start),
			CodeBytes:    code.Size,
			InlinedBytes: inlinedBytes,
			Elapsed:      elapsed,
		})
	}
}

func describe(code *codecache.Code) event.Compilation {
	return event.Compilation{
		ID:     code.ID,
		Level:  code.Level,
		Method: jit.Describe(code.Method),
		OSR:    code.OSR != jit.NoOSR,
		BCI:    code.OSR,
		Cached: code.Cached,
	}
}

func reportNotCompilable(events *event.Stream, r *record, u unit, level int, reason string) {
	if events.Wants(event.KindNotCompilable) {
		events.Emit(event.NotCompilable{
			Method:   jit.Describe(r.method),
			Level:    level,
			OSR:      u == oneLoop,
			Excluded: r.excluded,
			Reason:   reason,
		})
	}
}

func describeTrap(frame stack.Physical, site *jit.Site) event.Deoptimization {
	d := event.Deoptimization{
		Compilation: describe(frame.Code),
		Reason:      site.Trap.Reason.String(),
		Action:      site.Trap.Action.String(),
		PC:          uintptr(frame.PC),
		RelativePC:  uintptr(site.PC),
	}
	for m, bci := range frame.Site().Frames {
		d.Frames = append(d.Frames, jit.DescribeFrame(m, bci))
	}
	d.Check = d.Frames[0]
	if origin := frame.Code.Checks[site.PC]; origin != nil {
		d.Check = jit.DescribeFrame(origin.Method, origin.BCI)
	}
	return d
}

// checkOrigins returns the Code.Checks of a result. The trap of a check that was moved in front of
// a loop resumes at the loop, and that of a branch in the arm that was left out.
func checkOrigins(result *jit.Code) map[int]*jit.Origin {
	if result.Ranges == nil {
		return nil
	}
	checks := map[int]*jit.Origin{}
	for encoded := range result.Maps.All {
		site := encoded.Decode()
		origin := originBefore(result.Ranges, site.PC)
		if origin == nil {
			continue
		}
		op := bytecode.Op(origin.Method.Code().Bytes[origin.BCI])
		isPrunedArm := site.Trap.Reason == jit.UnstableIf && op.IsIf()
		if isPrunedArm || isHoisted(site.Trap.Reason) {
			checks[site.PC] = origin
		}
	}
	return checks
}

// originBefore returns the origin of the machine instruction that ends at pc, or nil.
func originBefore(ranges []jit.Range, pc int) *jit.Origin {
	after, _ := slices.BinarySearchFunc(ranges, pc, func(r jit.Range, pc int) int { return r.Offset - pc })
	if after == 0 {
		return nil
	}
	return ranges[after-1].Origin
}
