package event

import (
	"fmt"
	"strings"
)

// Dotted returns the name of a class as Java has it.
func Dotted(class string) string {
	// A hidden class keeps the slash before its number.
	if i := strings.LastIndex(class, "/0x"); i >= 0 {
		return strings.ReplaceAll(class[:i], "/", ".") + class[i:]
	}
	return strings.ReplaceAll(class, "/", ".")
}

// String returns the method's name as the compilation log has it: java.lang.String::length.
func (m Method) String() string { return Dotted(m.Class) + "::" + m.Name }

// String returns the frame as a stack trace has it.
func (f Frame) String() string {
	if f.Method.File == "" || f.Line == 0 {
		return fmt.Sprintf("%v @ %d", f.Method, f.BCI)
	}
	return fmt.Sprintf("%v (%s:%d)", f.Method, f.Method.File, f.Line)
}

// SourcePath returns where the method's source file lies under a root of sources, or "".
func (m Method) SourcePath() string {
	if m.File == "" {
		return ""
	}
	return PackagePrefix(m.Class) + m.File
}

// PackagePrefix returns the package of a class with its last slash. The slash before a hidden class's number is not
// that one.
func PackagePrefix(class string) string {
	class, _, _ = strings.Cut(class, "/0x")
	return class[:strings.LastIndexByte(class, '/')+1]
}

func mark(on bool, c byte) byte {
	if on {
		return c
	}
	return ' '
}

// compilationLine formats a line of -XX:+PrintCompilation, without its time and its newline.
func compilationLine(c Compilation, tiered bool, note string) string {
	m := c.Method
	line := fmt.Appendf(nil, "%4d %c%c%c%c%c ", c.ID,
		mark(c.OSR, '%'), mark(m.Synchronized, 's'), mark(m.HasHandlers, '!'), mark(c.Blocking, 'b'), mark(m.Native, 'n'))
	if tiered {
		line = fmt.Appendf(line, "%d ", c.Level)
	}
	line = fmt.Appendf(line, "      %v", m)
	if c.OSR {
		line = fmt.Appendf(line, " @ %d", c.BCI)
	}
	switch {
	case m.Native && m.Static:
		line = append(line, " (native)   (static)"...)
	case m.Native:
		line = append(line, " (native)"...)
	default:
		line = fmt.Appendf(line, " (%d bytes)", m.Bytes)
	}
	if note != "" {
		line = append(line, "   "+note...)
	}
	return string(line)
}

// compilationNote returns the compilation that e is about and what its log line ends with.
func compilationNote(e Event) (Compilation, string) {
	switch e := e.(type) {
	case CompileSkipped:
		return e.Compilation, "COMPILE SKIPPED: " + e.Reason
	case MadeNotEntrant:
		e.Blocking = false
		return e.Compilation, "made not entrant: " + e.Reason
	}
	c := e.(CompileStarted).Compilation
	if c.Cached {
		return c, "from the AOT cache"
	}
	return c, ""
}

func inliningLines(e Inlining, tiered bool) string {
	margin := 11
	if tiered {
		margin += 2
	}
	var out strings.Builder
	for _, site := range e.Sites {
		m := site.Callee
		fmt.Fprintf(&out, "%15s%c%c%c%*s@ %d   ", "",
			mark(m.Synchronized, 's'), mark(m.HasHandlers, '!'), mark(m.HasMonitors, 'm'), margin-1+2*site.Depth, "", site.BCI)
		if site.Unloaded {
			fmt.Fprintf(&out, "%s::%s (not loaded)   ", m.Class, m.Name)
		} else {
			fmt.Fprintf(&out, "%v (%d bytes)   ", m, m.Bytes)
		}
		if !site.Inlined {
			out.WriteString("failed to inline: ")
		}
		out.WriteString(site.Reason + "\n")
		if site.Receiver != "" {
			fmt.Fprintf(&out, "%*s \\-> TypeProfile (%d/%d counts) = %s\n",
				17+margin+2*site.Depth, "", site.Count, site.Total, site.Receiver)
		}
	}
	return out.String()
}

func notCompilableLines(e NotCompilable) string {
	var heading, osr string
	if e.Excluded {
		static := ""
		if e.Method.Static {
			static = "static "
		}
		heading, e.Reason = fmt.Sprintf("### Excluding compile: %s%v\n", static, e.Method), "excluded by CompileCommand"
	}
	if e.OSR {
		osr = "OSR "
	}
	return fmt.Sprintf("%smade not %scompilable on level %d  %v (%d bytes)   %s\n",
		heading, osr, e.Level, e.Method, e.Method.Bytes, e.Reason)
}

func deoptimizationLine(e Deoptimization) string {
	osr, loop, at := "   ", "", e.Frames[0]
	if e.OSR {
		osr, loop = "osr", fmt.Sprintf("osr_bci=%d ", e.BCI)
	}
	return fmt.Sprintf("cid=%4d %s level=%d %s.%s%s trap_bci=%d %s%s %s pc=0x%016x relative_pc=0x%016x",
		e.ID, osr, e.Level,
		Dotted(at.Method.Class), at.Method.Name, at.Method.Descriptor, at.BCI, loop, e.Reason, e.Action, e.PC, e.RelativePC)
}

func collectionLine(e Collection) string {
	extent := "Young"
	if e.Remark {
		extent = "Remark"
	} else if e.Full {
		extent = "Full"
	}
	return fmt.Sprintf("GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms",
		e.ID, extent, e.Cause, e.Before>>20, e.After>>20, e.Capacity>>20, e.Pause.Seconds()*1000)
}

// String returns the summary that -XX:+PrintCodeCache prints.
func (u CodeCacheUsage) String() string {
	state := "enabled"
	if u.Disabled {
		state = "disabled (not enough contiguous free space left)"
	}
	return fmt.Sprintf("CodeCache: size=%dKb used=%dKb max_used=%dKb free=%dKb\n bounds [0x%016x, 0x%016x, 0x%016x]\n"+
		" total_blobs=%d, nmethods=%d, adapters=0, full_count=%d\nCompilation: %s, stopped_count=%d, restarted_count=%d\n",
		u.Size>>10, u.Used>>10, u.MaxUsed>>10, (u.Size-u.Used)>>10, u.Low, u.Top, u.High,
		u.Blobs, u.Methods, u.FullCount, state, u.Stopped, u.Restarted)
}
