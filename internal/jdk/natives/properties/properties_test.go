package properties

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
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

func words(values ...int) (data []byte) {
	for _, v := range values {
		data = binary.NativeEndian.AppendUint32(data, uint32(v))
	}
	return data
}

// characterData returns an LC_CTYPE file whose last item is the codeset.
func characterData(codeset string) []byte {
	const items = 15
	return slices.Concat(words(0, items), make([]byte, 4*(items-1)), words(8+4*items), []byte(codeset+"\x00"))
}

// archiveOf takes names and codesets.
func archiveOf(locales ...[2]string) []byte {
	const tableAt, namesAt, recordsAt = 28, 100, 200
	table, names, records := []byte{}, make([]byte, 0, recordsAt-namesAt), []byte{}
	for _, l := range locales {
		record := recordsAt + len(records)
		table = append(table, words(0, namesAt+len(names), record)...)
		names = append(names, l[0]+"\x00"...)
		records = slices.Concat(records, words(1, record+8), characterData(l[1]))
	}
	header := words(0, 0, tableAt, len(locales), len(locales), namesAt, len(names))
	return slices.Concat(header, table, make([]byte, namesAt-tableAt-len(table)), names[:cap(names)], records)
}

func TestLocales(t *testing.T) {
	root := t.TempDir()
	write(t, root+"/de_DE@euro/LC_CTYPE", characterData("ISO-8859-15"))
	write(t, root+"/hi_IN/LC_CTYPE", characterData("UTF-8"))
	archive := archiveOf([2]string{"sr_RS.utf8@latin", "UTF-8"}, [2]string{"ja_JP.eucjp", "EUC-JP"})
	write(t, root+"/locale-archive", archive)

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
		{map[string]string{"LANG": "hi_IN"}, locale{language: "hi", country: "IN"}, "UTF-8"},
		{map[string]string{"LANG": "hi_IN.UTF-8"}, locale{language: "hi", country: "IN"}, "UTF-8"},
		{map[string]string{"LANG": "hi_IN.ISO-8859-1"}, english, asciiEncoding},
		{map[string]string{"LC_CTYPE": "ja_JP.EUC-JP"}, english, "EUC-JP-LINUX"},
	} {
		messages, _, encoding := chooseLocales(func(name string) string { return c.env[name] }, root)
		if messages.locale() != c.messages || encoding != c.encoding {
			t.Errorf("%v: got %v and %s, want %v and %s", c.env, messages.locale(), encoding, c.messages, c.encoding)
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
