package event

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/moka/moka/internal/platform/filesys"
)

// startPerfMap carries out -XX:+DumpPerfMapAtExit. Each method is written as it is installed, so that perf top can
// name it too.
func (l *Logs) startPerfMap(s *Stream) error {
	if !l.options.DumpPerfMapAtExit {
		return nil
	}
	// perf looks nowhere else. Anyone can make a link there, so none is followed.
	path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
	f, err := l.open("-XX:+DumpPerfMapAtExit", path, os.O_TRUNC|filesys.OpenNoFollow)
	if err != nil {
		return err
	}
	s.Subscribe(KindInstalled, func(_ time.Duration, e Event) { f.Write([]byte(perfLine(e.(Installed)))) })
	return nil
}

func perfLine(e Installed) string {
	name := strings.ReplaceAll(e.Method.String(), "\n", " ")
	if e.OSR {
		name = fmt.Sprintf("%s @ %d", name, e.BCI)
	}
	return fmt.Sprintf("%x %x %s [level %d]\n", e.Start, e.CodeBytes, name, e.Level)
}
