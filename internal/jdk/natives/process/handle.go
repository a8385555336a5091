package process

import (
	"os"
	"strconv"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/oscall"
	"github.com/moka/moka/internal/platform/filesys"
	"github.com/moka/moka/internal/platform/osproc"
	"github.com/moka/moka/internal/runtime/layout"
)

const (
	anyStart = 0  // a start time that every process matches
	absent   = -1 // the start time or parent of no process
)

// identify returns the status and start time of a process. Ids are reused, so it
// is absent unless it started when the caller thinks it did.
func (n *Natives) identify(pid, wantStarted int64) (s status, started int64) {
	n.readBoot.Do(func() { n.bootTime = readBootTime() })
	s, found := readStatus(pid)
	started = n.bootTime + s.startAfter
	if !found || wantStarted != anyStart && wantStarted != started {
		return s, absent
	}
	return s, started
}

func (n *Natives) destroy(c oscall.Call) (layout.Value, error) {
	forcibly := c.Bool(2)
	// Without /proc every process is absent from the start, and can still be signalled.
	_, started := n.identify(c.Long(0), anyStart)
	same := started == c.Long(1) || c.Long(1) == anyStart
	return layout.BoolValue(same && osproc.Terminate(int(c.Long(0)), forcibly) == nil), nil
}

// list fills arrays with the ids, parents and start times of the children of a
// process, or of all processes for 0. It returns how many there are, even if they do not fit.
func (n *Natives) list(c oscall.Call) (layout.Value, error) {
	var columns [3][]int64
	err := c.Block(func() error {
		names, err := c.Host().List("/proc")
		for _, name := range names {
			pid, _ := strconv.ParseInt(name, 10, 64)
			if s, started := n.identify(pid, anyStart); started != absent && (c.Long(0) == 0 || c.Long(0) == s.parent) {
				for i, value := range [...]int64{pid, s.parent, started} {
					columns[i] = append(columns[i], value)
				}
			}
		}
		return err
	})
	if err != nil {
		return 0, oscall.Failure(binding.RuntimeException, err, "Unable to open /proc")
	}
	for i, column := range columns {
		if c.Ref(1+i) != 0 {
			copy(c.Longs(1+i), column)
		}
	}
	return oscall.Int(len(columns[0])), nil
}

// describe sets those fields of a ProcessHandle.Info that the kernel reveals.
func (n *Natives) describe(c oscall.Call) (layout.Value, error) {
	pid := c.Long(1)
	s, started := n.identify(pid, anyStart)
	if started == absent {
		return 0, nil
	}
	c.Object(0).Set(binding.ProcessInfoStartTime, oscall.Long(started))
	c.Object(0).Set(binding.ProcessInfoTotalTime, oscall.Long(s.cpuMillis*int64(time.Millisecond)))

	var user, command string
	var line []byte
	c.Block(func() error {
		if status, err := filesys.At(procPath(pid, "")).Status(0); err == nil {
			user, _, _ = c.Host().User(status.User)
		}
		line, _ = os.ReadFile(procPath(pid, "cmdline"))
		command, _ = os.Readlink(procPath(pid, "exe"))
		return nil
	})
	words, commandLine := splitCommandLine(line, command != "")
	texts := map[binding.Field]string{
		binding.ProcessInfoUser:        user,
		binding.ProcessInfoCommand:     command,
		binding.ProcessInfoCommandLine: commandLine,
	}
	for field, text := range texts {
		if text != "" {
			value, err := c.Decode(text)
			if err != nil {
				return 0, err
			}
			c.Object(0).Set(field, value)
		}
	}
	if len(words) > 0 {
		arguments, err := c.DecodeAll(words[1:])
		if err != nil {
			return 0, err
		}
		c.Object(0).Set(binding.ProcessInfoArguments, arguments)
	}
	return 0, nil
}
