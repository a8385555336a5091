package properties

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// zoneFiles says where a system keeps its time zone.
type zoneFiles struct{ local, database string }

func systemZoneFiles() zoneFiles { return zoneFiles{"/etc/localtime", "/usr/share/zoneinfo"} }

// id returns the name of the zone that TZ or the system selects, or "".
func (f zoneFiles) id(tz string) string {
	if tz == "" {
		if target, err := os.Readlink(f.local); err == nil {
			_, tz, _ = strings.Cut(filepath.Clean(target), "zoneinfo/")
		}
	}
	if tz == "" {
		tz = f.findCopy()
	}
	return strings.TrimPrefix(strings.TrimPrefix(tz, ":"), "posix/")
}

// findCopy returns the zone in the database of which the local file is a copy.
func (f zoneFiles) findCopy() (id string) {
	local, err := os.ReadFile(f.local)
	if err != nil {
		return ""
	}
	database := os.DirFS(f.database)
	same := func(name string) bool {
		info, err := fs.Stat(database, name)
		if err != nil || info.Size() != int64(len(local)) {
			return false
		}
		content, err := fs.ReadFile(database, name)
		return err == nil && bytes.Equal(content, local)
	}
	for _, popular := range [...]string{"UTC", "GMT"} {
		if same(popular) {
			return popular
		}
	}
	fs.WalkDir(database, ".", func(name string, _ fs.DirEntry, _ error) error {
		if name == "ROC" || name == "posixrules" || name == "localtime" || !same(name) { // Java knows none of the three
			return nil
		}
		id = name
		return fs.SkipAll
	})
	return id
}

// offsetID names the offset from GMT at a moment, for a zone that Java does not know.
func (f zoneFiles) offsetID(tz string, now time.Time) string {
	file := strings.TrimPrefix(tz, ":")
	if file == "" {
		file = f.local
	} else if !filepath.IsAbs(file) {
		file = filepath.Join(f.database, file)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		data = zoneOfRule(tz)
	}
	zone, err := time.LoadLocationFromTZData(tz, data)
	if err != nil {
		zone = time.UTC
	}
	if _, offset := now.In(zone).Zone(); offset == 0 {
		return "GMT"
	}
	return now.In(zone).Format("GMT-07:00")
}

// zoneOfRule wraps a POSIX rule such as "EST5EDT,M3.2.0,M11.1.0" in the smallest
// zone file (RFC 9636), which is the only way to have package time read one.
func zoneOfRule(rule string) []byte {
	section := make([]byte, 44+6+1) // a header, one zone type and its empty name
	copy(section, "TZif2")
	section[39], section[43] = 1, 1
	return fmt.Appendf(nil, "%s%s\n%s\n", section, section, rule)
}
