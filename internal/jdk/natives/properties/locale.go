package properties

import (
	"cmp"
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

// chooseLocales picks the locales for messages and for characters, with the latter's encoding, as setlocale(3)
// does: if any category names one that is not installed, all are the C locale.
func chooseLocales(getenv func(string) string, root string) (messages, characters localeName, encoding string) {
	choose := func(category string) localeName {
		return localeName(cmp.Or(getenv("LC_ALL"), getenv(category), getenv("LANG"), string(posixLocale)))
	}
	messages, characters = choose("LC_MESSAGES"), choose("LC_CTYPE")
	store := storeOf(getenv, root)
	encoding = store.codeset(characters)
	if encoding == "" {
		return posixLocale, posixLocale, asciiEncoding
	}
	for _, category := range [...]string{
		"LC_MESSAGES", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_PAPER",
		"LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
	} {
		if name := choose(category); name != characters && store.codeset(name) == "" {
			return posixLocale, posixLocale, asciiEncoding
		}
	}
	if encoding == "EUC-JP" {
		encoding = "EUC-JP-LINUX" // the JDK's name for glibc's variant
	}
	return messages, characters, encoding
}

func (n localeName) isPosix() bool { return n == posixLocale || n == "POSIX" }

func (n localeName) parts() (base, codeset, modifier string) {
	rest, modifier, _ := strings.Cut(string(n), "@")
	base, codeset, _ = strings.Cut(rest, ".")
	return base, codeset, modifier
}

// normalized spells a codeset as glibc does in the names of installed locales.
func normalized(codeset string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(codeset), "-", ""), "_", "")
}

func (n localeName) locale() (l locale) {
	if n.isPosix() {
		return locale{language: "en", country: "US"}
	}
	base, _, modifier := n.parts()
	l.language, l.country, _ = strings.Cut(base, "_")
	if l.language == "C" {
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
