package platform

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func write(t *testing.T, file string, content []byte) {
	t.Helper()
	os.MkdirAll(filepath.Dir(file), 0o700)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestLocales(t *testing.T) {
	root := t.TempDir()
	write(t, root+"/de_DE@euro/LC_CTYPE", nil)
	const names = "sr_RS.utf8@latin\x00ja_JP.eucjp\x00"
	archive := binary.NativeEndian.AppendUint32(make([]byte, 20), 28)
	archive = binary.NativeEndian.AppendUint32(archive, uint32(len(names)))
	write(t, root+"/locale-archive", append(archive, names...))

	english := locale{language: "en", country: "US"}
	for _, c := range []struct {
		env      map[string]string
		messages locale
		encoding string
	}{
		{nil, english, asciiEncoding},
		{map[string]string{"LANG": "C.UTF-8"}, locale{language: "en"}, "UTF-8"},
		{map[string]string{"LANG": "C.UTF-8", "LC_MESSAGES": "C"}, english, "UTF-8"},
		{map[string]string{"LANG": "C.UTF-8", "LC_TIME": "fr_FR"}, english, asciiEncoding},
		{map[string]string{"LANG": "fr_FR", "LC_ALL": "de_DE@euro"}, locale{language: "de", country: "DE"}, "ISO-8859-15"},
		{map[string]string{"LANG": "sr_RS.UTF-8@latin"}, locale{language: "sr", country: "RS", script: "Latn"}, "UTF-8"},
		{map[string]string{"LANG": "sr_RS.UTF-8"}, english, asciiEncoding},
		{map[string]string{"LC_CTYPE": "ja_JP.EUC-JP"}, english, "EUC-JP-LINUX"},
	} {
		messages, characters := chooseLocales(func(name string) string { return c.env[name] }, root)
		if messages.locale() != c.messages || characters.encoding() != c.encoding {
			t.Errorf("%v: got %v and %s, want %v and %s", c.env, messages.locale(), characters.encoding(), c.messages, c.encoding)
		}
	}
}

func TestZoneID(t *testing.T) {
	dir := t.TempDir()
	database := dir + "/zoneinfo"
	write(t, database+"/Asia/Tokyo", []byte("tokyo"))
	write(t, database+"/Europe/Paris", []byte("paris"))
	write(t, dir+"/copy", []byte("paris"))
	os.Symlink("zoneinfo//posix/Asia/Tokyo", dir+"/link")
	for _, c := range []struct{ local, tz, want string }{
		{"link", "", "Asia/Tokyo"},
		{"link", ":America/Lima", "America/Lima"},
		{"copy", "", "Europe/Paris"},
		{"missing", "", ""},
	} {
		if got := (zoneFiles{dir + "/" + c.local, database}).id(c.tz); got != c.want {
			t.Errorf("%s with TZ=%s: got %q, want %q", c.local, c.tz, got, c.want)
		}
	}
}

func TestZoneOffset(t *testing.T) {
	july := time.Date(2025, 7, 1, 0, 0, 0, 0, time.UTC)
	for tz, want := range map[string]string{
		"XYZ-3":                      "GMT+03:00",
		"ABC3:30":                    "GMT-03:30",
		"CET-1CEST,M3.5.0,M10.5.0/3": "GMT+02:00",
		"nonsense":                   "GMT",
	} {
		if got := (zoneFiles{database: t.TempDir()}).offsetID(tz, july); got != want {
			t.Errorf("%s: got %s, want %s", tz, got, want)
		}
	}
}
