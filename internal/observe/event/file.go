package event

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A logFile warns of the first write that fails, and drops the rest: a full disk must not stop the program.
type logFile struct {
	file   *os.File
	logs   *Logs
	failed bool
}

// create opens the file that an option names.
func (l *Logs) create(s *Stream, option, name string) (*logFile, error) {
	return l.open(option, s.FileName(name), os.O_TRUNC)
}

// FileName expands %p and %t in the name that an option gives a file.
func (s *Stream) FileName(name string) string {
	return strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", s.start.Format("2006-01-02_15-04-05")).Replace(name)
}

func (l *Logs) open(option, path string, flag int) (*logFile, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", option, err)
	}
	f := &logFile{file: file, logs: l}
	l.files = append(l.files, f)
	return f, nil
}

func (f *logFile) Write(p []byte) (int, error) {
	if !f.failed {
		if _, err := f.file.Write(p); err != nil {
			f.failed = true
			f.logs.Warn(err.Error())
		}
	}
	return len(p), nil
}
