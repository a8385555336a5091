package properties

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/moka/moka/internal/jdk/natives/oscall"
)

// This file reads the locales that glibc's localedef installs, as folders or in one archive.

// A localeStore is where the locales of an environment are.
type localeStore struct {
	folders []string
	archive string // "" if it is not used
}

func storeOf(getenv func(string) string, root string) localeStore {
	if path := getenv("LOCPATH"); path != "" {
		return localeStore{folders: append(filepath.SplitList(path), root)}
	}
	return localeStore{folders: []string{root}, archive: filepath.Join(root, "locale-archive")}
}

// codeset returns the character set of a locale, or "" if it is not installed.
func (s localeStore) codeset(n localeName) string {
	base, codeset, modifier := n.parts()
	switch {
	case n.isPosix():
		return asciiEncoding
	case base == "C" && normalized(codeset) == "utf8":
		return "UTF-8"
	}
	if found := archivedCodeset(s.archive, spell(base, normalized(codeset), modifier)); found != "" {
		return found
	}
	for _, folder := range s.folders {
		for _, name := range n.variants() {
			found := fileCodeset(filepath.Join(folder, name, "LC_CTYPE"))
			if found == "" {
				continue
			}
			if !strings.Contains(name, ".") && codeset != "" && normalized(found) != normalized(codeset) {
				return ""
			}
			return found
		}
	}
	return ""
}

// variants returns the folders that may hold a locale, the most specific first.
func (n localeName) variants() (names []string) {
	base, codeset, modifier := n.parts()
	language, _, _ := strings.Cut(base, "_")
	for _, modifier := range [...]string{modifier, ""} {
		for _, base := range [...]string{base, language} {
			for _, codeset := range [...]string{codeset, normalized(codeset), ""} {
				names = append(names, spell(base, codeset, modifier))
			}
		}
	}
	return names
}

func spell(base, codeset, modifier string) string {
	if codeset != "" {
		base += "." + codeset
	}
	if modifier != "" {
		base += "@" + modifier
	}
	return base
}

// localeFile reads at offsets. Past the end, or after an error, it gives zeros.
type localeFile struct{ io.ReaderAt }

func (f localeFile) bytes(at, length uint32) []byte {
	const most = 1 << 20
	data := make([]byte, min(length, most))
	f.ReadAt(data, int64(at))
	return data
}

func (f localeFile) word(at uint32) uint32 { return binary.NativeEndian.Uint32(f.bytes(at, 4)) }

// codeset reads LC_CTYPE data: a magic number, a count, and the offset of each item.
func (f localeFile) codeset(start uint32) string {
	const offsetsAt, codesetItem, longest = 8, 14, 64
	if f.word(start+4) <= codesetItem {
		return ""
	}
	return oscall.UpToNUL(f.bytes(start+f.word(start+offsetsAt+4*codesetItem), longest))
}

func fileCodeset(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	return localeFile{file}.codeset(0)
}

// archivedCodeset scans the archive's hash table. An entry has a hash, a name's offset and a record's offset.
// A record has a count of its names, and then where each category starts, LC_CTYPE first.
func archivedCodeset(archive, name string) string {
	const tableAt, tableSizeAt, namesAt, namesUsedAt, entrySize = 8, 16, 20, 24, 12
	file, err := os.Open(archive)
	if err != nil {
		return ""
	}
	defer file.Close()
	f, order := localeFile{file}, binary.NativeEndian
	header := f.bytes(0, namesUsedAt+4)
	namesStart := order.Uint32(header[namesAt:])
	names := string(f.bytes(namesStart, order.Uint32(header[namesUsedAt:])))
	nameAt := strings.Index("\x00"+names, "\x00"+name+"\x00")
	if nameAt < 0 {
		return ""
	}
	table := f.bytes(order.Uint32(header[tableAt:]), order.Uint32(header[tableSizeAt:])*entrySize)
	for ; len(table) >= entrySize; table = table[entrySize:] {
		if record := order.Uint32(table[8:]); record != 0 && order.Uint32(table[4:]) == namesStart+uint32(nameAt) {
			return f.codeset(f.word(record + 4))
		}
	}
	return ""
}
