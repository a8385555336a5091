package event

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/platform/osproc"
	"github.com/moka/moka/internal/runtime/flags"
)

// A topic is a set of events that -Xlog can select.
type topic struct {
	kinds Kind
	level flags.LogLevel
	tags  string
}

var topics = [...]topic{
	{KindClassLoad, flags.LogInfo, "class,load"},
	{KindClassUnload, flags.LogInfo, "class,unload"},
	{KindInlining, flags.LogDebug, "jit,inlining"},
	{KindCollection, flags.LogInfo, "gc"},
	{compilationKinds, flags.LogInfo, "jit,compilation"},
	{KindDeoptimization, flags.LogDebug, "deoptimization"},
	{KindCodeCacheFull, flags.LogWarning, "codecache"},
}

// startUnified subscribes one output of -Xlog to the topics that it selects.
func (l *Logs) startUnified(s *Stream, out *flags.LogOutput, w io.Writer) error {
	if out.Stderr {
		w = l.stderr
	} else if out.File != "" {
		var err error
		w, err = l.create(s, "-Xlog", out.File)
		if err != nil {
			return err
		}
	}
	for _, t := range topics {
		log := l.newTopicLog(s, t, out.Decorators, w)
		log.Set(out.Enabled(t.level, t.tags))
		if !out.Stderr && out.File == "" {
			l.onStdout[t.tags] = log
		}
	}
	return nil
}

// A TopicLog prints one topic to one output, while it is on. Any goroutine may use it.
type TopicLog struct {
	on        atomic.Bool
	subscribe func() // only once, and no sooner than needed: events that nobody wants cost nothing
}

func (l *Logs) newTopicLog(s *Stream, t topic, decorators []flags.Decorator, w io.Writer) *TopicLog {
	log := new(TopicLog)
	print := func(uptime time.Duration, e Event) {
		if !log.On() {
			return
		}
		prefix := t.decorate(decorators, s.start.Add(uptime), uptime)
		for _, line := range l.unifiedLines(e) {
			io.WriteString(w, prefix+line+"\n")
		}
	}
	log.subscribe = sync.OnceFunc(func() { s.Subscribe(t.kinds, print) })
	return log
}

// On reports whether the topic is printed.
func (log *TopicLog) On() bool { return log.on.Load() }

// Set starts or stops the printing.
func (log *TopicLog) Set(on bool) {
	log.on.Store(on)
	if on {
		log.subscribe()
	}
}

// OnStdout returns the standard output's log of the topic with those tags, as in "class,load".
func (l *Logs) OnStdout(tags string) *TopicLog { return l.onStdout[tags] }

func (l *Logs) unifiedLines(e Event) []string {
	switch e := e.(type) {
	case ClassLoad:
		return []string{Dotted(e.Name) + " source: " + e.Source}
	case ClassUnload:
		return []string{"unloading class " + Dotted(e.Name)}
	case Inlining:
		return strings.Split(strings.TrimSuffix(inliningLines(e, l.options.TieredCompilation), "\n"), "\n")
	case Collection:
		return []string{collectionLine(e)}
	case Deoptimization:
		return []string{deoptimizationLine(e)}
	case CodeCacheFull:
		return codeCacheFullLines[:]
	}
	c, note := compilationNote(e)
	return []string{compilationLine(c, l.options.TieredCompilation, note)}
}

func (t topic) decorate(decorators []flags.Decorator, now time.Time, uptime time.Duration) string {
	if len(decorators) == 0 {
		return ""
	}
	var prefix strings.Builder
	for _, d := range decorators {
		prefix.WriteString("[" + t.decoration(d, now, uptime) + "]")
	}
	return prefix.String() + " "
}

func (t topic) decoration(d flags.Decorator, now time.Time, uptime time.Duration) string {
	const stamp = "2006-01-02T15:04:05.000-0700"
	switch d {
	case flags.DecorateTime:
		return now.Format(stamp)
	case flags.DecorateUTCTime:
		return now.UTC().Format(stamp)
	case flags.DecorateUptime:
		return fmt.Sprintf("%.3fs", uptime.Seconds())
	case flags.DecorateTimeMillis:
		return fmt.Sprintf("%dms", now.UnixMilli())
	case flags.DecorateUptimeMillis:
		return fmt.Sprintf("%dms", uptime.Milliseconds())
	case flags.DecorateTimeNanos:
		return fmt.Sprintf("%dns", now.UnixNano())
	case flags.DecorateUptimeNanos:
		return fmt.Sprintf("%dns", uptime.Nanoseconds())
	case flags.DecorateHostname:
		name, _ := os.Hostname()
		return name
	case flags.DecoratePid:
		return strconv.Itoa(os.Getpid())
	case flags.DecorateTid:
		return strconv.Itoa(osproc.ThreadID())
	case flags.DecorateLevel:
		return t.level.String()
	}
	return t.tags
}
