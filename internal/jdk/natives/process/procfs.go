package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// millisPerTick is the unit of times in /proc: USER_HZ is 100 on both targets.
const millisPerTick = 10

// status is what /proc/PID/stat says of a process.
type status struct {
	parent     int64
	cpuMillis  int64
	startAfter int64 // milliseconds after boot
}

func procPath(pid int64, file string) string {
	return "/proc/" + strconv.FormatInt(pid, 10) + "/" + file
}

func readStatus(pid int64) (status, bool) {
	s, found := readStatusFile(procPath(pid, "stat"))
	if pid == int64(os.Getpid()) {
		// A process starts with its first thread. An emulator makes up the process's own
		// file, with the start of whichever thread reads it, but leaves the thread's to the kernel.
		if first, ok := readStatusFile(procPath(pid, "task/"+strconv.FormatInt(pid, 10)+"/stat")); ok {
			s.startAfter = first.startAfter
		}
	}
	return s, found
}

func readStatusFile(path string) (status, bool) {
	line, err := os.ReadFile(path)
	if err != nil {
		return status{}, false
	}
	return parseStatus(line)
}

func parseStatus(line []byte) (status, bool) {
	// proc_pid_stat(5) counts fields from 1. The second is a name that may hold anything.
	const first, parent, userTime, systemTime, startTime = 3, 4, 14, 15, 22
	fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
	if len(fields) <= startTime-first {
		return status{}, false
	}
	field := func(number int) int64 {
		n, _ := strconv.ParseInt(string(fields[number-first]), 10, 64)
		return n
	}
	return status{
		parent:     field(parent),
		cpuMillis:  (field(userTime) + field(systemTime)) * millisPerTick,
		startAfter: field(startTime) * millisPerTick,
	}, true
}

// readBootTime returns when the system started, in milliseconds since 1970.
func readBootTime() int64 {
	text, _ := os.ReadFile("/proc/stat")
	_, rest, _ := strings.Cut(string(text), "\nbtime ")
	line, _, _ := strings.Cut(rest, "\n")
	seconds, _ := strconv.ParseInt(line, 10, 64)
	return seconds * 1000
}

// nulTerminated splits a block of strings that each end in NUL.
func nulTerminated(block []byte) []string {
	list := strings.Split(string(block), "\x00")
	return list[:len(list)-1]
}

// splitCommandLine reads /proc/PID/cmdline as the JDK does: one page of it, up to the first empty word. If it is
// longer, there are no words. The whole text stands in for them then, and for a program whose file is not known.
func splitCommandLine(line []byte, knowsProgram bool) (words []string, whole string) {
	page := os.Getpagesize()
	text := string(line[:min(len(line), page)])
	cut := len(text) == page && text[page-1] != 0
	if cut || !knowsProgram {
		whole = strings.ReplaceAll(text, "\x00", " ")
	}
	if cut {
		return nil, whole
	}
	for word := range strings.SplitSeq(text, "\x00") {
		if word == "" {
			break
		}
		words = append(words, word)
	}
	return words, whole
}
