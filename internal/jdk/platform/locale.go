package platform

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A localeName has the form language_COUNTRY.codeset@modifier; only the language is required.
type localeName string

const posixLocale localeName = "C"

const (
	localeRoot    = "/usr/lib/locale"
	asciiEncoding = "ANSI_X3.4-1968"
)

// A locale is what java.util.Locale takes from a localeName.
type locale struct{ language, country, script, variant string }

// chooseLocales picks the locales for messages and for characters as setlocale(3)
// does: if any category names one that is not installed, all are the C locale.
func chooseLocales(getenv func(string) string, root string) (messages, characters localeName) {
	choose := func(category string) localeName {
		return localeName(cmp.Or(getenv("LC_ALL"), getenv(category), getenv("LANG"), string(posixLocale)))
	}
	messages, characters = choose("LC_MESSAGES"), choose("LC_CTYPE")
	roots := append(filepath.SplitList(getenv("LOCPATH")), root)
	if !characters.installed(roots) {
		return posixLocale, posixLocale
	}
	for _, category := range [...]string{
		"LC_MESSAGES", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_PAPER",
		"LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
	} {
		if name := choose(category); name != characters && !name.installed(roots) {
			return posixLocale, posixLocale
		}
	}
	return messages, characters
}

func (n localeName) parts() (base, codeset, modifier string) {
	rest, modifier, _ := strings.Cut(string(n), "@")
	base, codeset, _ = strings.Cut(rest, ".")
	return base, codeset, modifier
}

// normalized spells a codeset as glibc does in the names of installed locales.
func normalized(codeset string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(codeset), "-", ""), "_", "")
}

func (n localeName) installed(roots []string) bool {
	base, codeset, _ := n.parts()
	if n == posixLocale || n == "POSIX" || base == "C" && normalized(codeset) == "utf8" {
		return true
	}
	stored := string(n)
	if codeset != "" {
		stored = strings.Replace(stored, "."+codeset, "."+normalized(codeset), 1)
	}
	for _, root := range roots {
		for _, name := range [...]string{stored, string(n)} {
			if _, err := os.Stat(filepath.Join(root, name, "LC_CTYPE")); err == nil {
				return true
			}
		}
		if archived(filepath.Join(root, "locale-archive"), stored) {
			return true
		}
	}
	return false
}

// archived reports whether glibc's locale archive lists a name.
func archived(archive, name string) bool {
	const namesOffsetAt, namesSizeAt, mostNames = 20, 24, 1 << 20
	file, err := os.Open(archive)
	if err != nil {
		return false
	}
	defer file.Close()
	var header [namesSizeAt + 4]byte
	if _, err := io.ReadFull(file, header[:]); err != nil {
		return false
	}
	names := make([]byte, 1+min(binary.NativeEndian.Uint32(header[namesSizeAt:]), mostNames))
	_, err = file.ReadAt(names[1:], int64(binary.NativeEndian.Uint32(header[namesOffsetAt:])))
	return err == nil && bytes.Contains(names, []byte("\x00"+name+"\x00"))
}

func (n localeName) locale() (l locale) {
	if n == posixLocale || n == "POSIX" {
		return locale{language: "en", country: "US"}
	}
	base, _, modifier := n.parts()
	if l.language, l.country, _ = strings.Cut(base, "_"); l.language == "C" {
		l.language = "en"
	}
	switch modifier {
	case "arabic":
		l.script = "Arab"
	case "cyrillic":
		l.script = "Cyrl"
	case "devanagari":
		l.script = "Deva"
	case "latin", "iqtelif":
		l.script = "Latn"
	case "nynorsk":
		l.variant = "NY"
	case "valencia":
		l.variant = modifier
	}
	return l
}

// encoding returns the locale's character set. A name without a codeset is taken
// to mean what it does for most languages in glibc.
func (n localeName) encoding() string {
	_, codeset, modifier := n.parts()
	switch short := normalized(codeset); {
	case n == posixLocale || n == "POSIX":
		return asciiEncoding
	case short == "utf8":
		return "UTF-8"
	case short == "eucjp":
		return "EUC-JP-LINUX"
	case strings.HasPrefix(short, "iso8859"):
		return "ISO-8859-" + short[len("iso8859"):]
	case strings.HasPrefix(short, "euc"):
		return "EUC-" + strings.ToUpper(short[len("euc"):])
	case strings.HasPrefix(short, "koi8"):
		return "KOI8-" + strings.ToUpper(short[len("koi8"):])
	case codeset != "":
		return strings.ToUpper(codeset)
	case modifier == "euro":
		return "ISO-8859-15"
	}
	return "ISO-8859-1"
}
