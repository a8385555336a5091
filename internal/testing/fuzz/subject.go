package fuzz

import (
	"fmt"
	"slices"
	"strings"
)

// A subject is a variable that is fit for use in some calls and not in others. In its texts $ is any int.
type subject struct {
	name         string
	class        string // that a reference has when it is fit
	declarations []*node
	tests        []string // conditions that each prove it fit
	reads        []string // ints that need that
	writes       []string // statements that need that
	always       []string // statements that test it by themselves, and may add to the variable @
	changes      []string // statements that give it another value
}

func (s subject) cast() string { return "((" + s.class + ") " + s.name + ")" }

// A specimen is a class, with what can be done to an instance, which % stands for. See Part.java.
type specimen struct {
	class, tag    string
	values        []string
	reads, writes []string
}

func specimens() []specimen {
	return []specimen{
		{"Part.Counter", "COUNTER", []string{"Part.counter", "Part.gauge", "new Part.Counter()"},
			[]string{"%.count", "%.limit", "%.size()"}, []string{"%.count = $ & 63;", "%.add($);"}},
		{"Part.Gauge", "", []string{"Part.gauge", "new Part.Gauge()"},
			[]string{"%.node.f_int", "(int) %.peak", "%.count", "%.node.next.f_short"}, []string{"%.peak = $ & 63;"}},
		{"Part.Table", "TABLE", []string{"Part.table", "new Part.Table()"},
			[]string{"%.cells.length", "%.cells[2]", "%.cells[$ & 7]", "%.inner.tag", "%.inner.size()"},
			[]string{"%.cells[$ & 7]++;", "%.add($);"}},
		{"Part.Mask", "MASK", []string{"Part.mask", "new Part.Mask()"},
			[]string{"(int) %.bits", "%.size()"}, []string{"%.bits ^= $ & 3;", "%.add($);"}},
		{"Part.Bare", "BARE", []string{"Part.bare"}, []string{"%.tag", "%.size()"}, nil},
		{"Node", "", []string{"root", "nodes[tick & 7]", "new Sub(tick, root)"},
			[]string{"%.f_int", "%.next.f_int", "(int) %.f_long", "%.apply($)"}, []string{"%.f_int += $;"}},
		{"int[]", "", []string{"ints", "other_ints", "new int[8]"},
			[]string{"%.length", "%[3]", "%[$ & 7]", "%[%.length - 1]"}, []string{"%[$ & 7] += 3;", "%[1] ^= $;"}},
		{"long[]", "", []string{"longs"}, []string{"%.length", "(int) %[5]", "(int) %[$ & 7]"}, []string{"%[2] += $;"}},
		{"Node[]", "", []string{"nodes"},
			[]string{"%.length", "%[1].f_int", "%[$ & 7].next.f_int"}, []string{"%[9] = root;"}},
		{"Part.Table[]", "", []string{"Part.tables"},
			[]string{"%[1].cells[2]", "Part.either(tick > 9 * skew, %[0], %[1]).cells[2]",
				"Part.either((tick & 1) == 0, %[1], %[0]).inner.tag"}, nil},
		{"Part.Counter[]", "", []string{"Part.counters"}, []string{"%[0].count", "%[$ & 1].size()"}, nil},
		{"String", "", []string{"LATIN", "texts[2 + (tick & 3)]"},
			[]string{"%.length()", "%.charAt(1)", "%.hashCode()"}, nil},
		{"Integer", "", []string{"list.get(tick & 7)", "Integer.valueOf(x)"}, []string{"%.intValue()"}, nil},
	}
}

// fits reports whether a variable of the declared type can hold the specimen.
func (s specimen) fits(declared string) bool {
	if !strings.HasPrefix(declared, "Part") {
		return true
	}
	return strings.HasPrefix(s.class, "Part.") && strings.HasSuffix(s.class, "[]") == strings.HasSuffix(declared, "[]")
}

// fitness is the condition under which a subject starts out fit. Most have failed now and then in the first profile.
func (g *generator) fitness() *node {
	return expr(tBoolean, pick(g, "(clock & 7) != 3", "(clock & 15) != 5", "(clock & 31) != 9", "(clock & 31) != 20",
		"(clock & 1) == 0", "clock % 5 == 0", "skew == 0", "skew != 3"))
}

// referenceSubject makes a reference that is of one class, or else null or of others.
func (g *generator) referenceSubject() subject {
	// With no declared type, it is the class itself.
	declared := pick(g, "", "", "", "Part", "Part", "Part", "Object", "Object", "Part[]")
	all := slices.DeleteFunc(specimens(), func(s specimen) bool { return !s.fits(declared) })
	usual := pick(g, all...)
	others := slices.DeleteFunc(all, func(s specimen) bool { return s.class == usual.class })
	fit, unfit := pick(g, usual.values...), "null"
	s := subject{name: g.name("s"), class: usual.class}
	flag := s.name + "fits"
	tests := []string{"% instanceof " + s.class, "% instanceof " + s.class, s.class + ".class.isInstance(%)", flag}
	if declared == "" {
		declared, tests = usual.class, append(tests, "% != null", "% != null", "% != null", "Objects.nonNull(%)")
	} else {
		unfit = g.otherValue(others)
	}
	notNull := "% != null && "
	if !strings.Contains(unfit, "null") {
		notNull = pick(g, "", "", notNull)
	}
	tests = append(tests, notNull+"%.getClass() == "+s.class+".class")
	if declared == "Part" {
		ifAny := "if (" + notNull + "yes) "
		s.always = fillIn([]string{ifAny + "@ += %.size();", ifAny + "%.add($);"}, "%", s.name)
		if usual.tag != "" {
			tests = append(tests, notNull+"%.tag == Part."+usual.tag)
		}
	}
	if declared == "Part[]" {
		const choice = "if (% instanceof Part.Table[] two) @ += Part.either((tick & 1) == 0, two[0], two[1]).cells[2];"
		s.always = fillIn([]string{choice}, "%", s.name)
	}
	s.tests = g.someTests(fillIn(tests, "%", s.name))
	s.reads, s.writes = fillIn(usual.reads, "%", s.cast()), fillIn(usual.writes, "%", s.cast())
	s.changes = changes(s.name, flag, pick(g, usual.values...), unfit)
	// The compiler sees how the value is chosen, or knows only its declared type.
	value := fmt.Sprintf("%s ? (%s) %s : %s", flag, declared, pick(g, fit, fit, "farSame("+fit+")"), unfit)
	value = pick(g, value, value, "farSame("+value+")")
	s.declarations = []*node{
		declaration(flag, "boolean "+flag+" = #;", g.fitness()),
		declaration(s.name, fmt.Sprintf("%s %s = %s;", declared, s.name, value)),
	}
	return s
}

// changes returns statements that make a subject fit or unfit, and set the flag that says which.
func changes(name, flag, fit, unfit string) []string {
	const text = "%s = %s;\n%s = %t;"
	return []string{fmt.Sprintf(text, name, fit, flag, true), fmt.Sprintf(text, name, unfit, flag, false)}
}

// otherValue is an instance of one of the specimens, or by turns one of two, or null.
func (g *generator) otherValue(specimens []specimen) string {
	one := func() string { return pick(g, pick(g, specimens...).values...) }
	return pick(g, one(), one(), one(), "((clock & 32) == 0 ? "+one()+" : "+pick(g, one(), "null")+")")
}

// someTests keeps a few tests, so that the same one often comes twice.
func (g *generator) someTests(tests []string) (kept []string) {
	for range pick(g, 1, 1, 2, 4) {
		kept = append(kept, "("+pick(g, tests...)+")")
	}
	return kept
}

// numberSubject makes an index that may be far out of bounds, or a divisor that may be zero.
func (g *generator) numberSubject() subject {
	s := subject{name: g.name("s")}
	flag, array := s.name+"fits", s.name+"array"
	fit := pick(g, "1 + (tick & 7)", "3")
	unfit := pick(g, "-1 << 28", "1 << 29", "Integer.MIN_VALUE", array+".length", "-1")
	tests := []string{"% >= 0 && % < A.length", "Integer.compareUnsigned(%, A.length) < 0", "% > 0 && % <= 8",
		"(% & ~15) == 0", "(% | A.length - 1 - %) >= 0", "(% & 0xffffffffL) < A.length", flag}
	reads := []string{"A[%]", "A[%]", "nodes[%].f_int", "(int) longs[%]", "LATIN.charAt(%)"}
	writes := []string{"A[%] += $;"}
	if g.chance(30) {
		unfit, tests, writes = "0", []string{"% != 0", "% > 0", "% * 2 > 1", flag}, nil
		reads = []string{"x / %", "$ / %", "(int) (y / %)", "Math.floorMod(x, %)", "Integer.divideUnsigned(x, %)"}
	}
	names := []string{"%", s.name, "A.", array + ".", "A[", array + "["}
	s.tests, s.reads, s.writes = g.someTests(fillIn(tests, names...)), fillIn(reads, names...), fillIn(writes, names...)
	s.changes = changes(s.name, flag, "2", unfit)
	value := fmt.Sprintf(pick(g, "%s ? %s : %s", "farSame(%s ? %s : %s)"), flag, fit, unfit)
	s.declarations = []*node{
		declaration(flag, "boolean "+flag+" = #;", g.fitness()),
		declaration(array, "int[] "+array+" = #;", g.leaf(tInt.array())),
		declaration(s.name, "int "+s.name+" = "+value+";"),
	}
	return s
}

// fillIn makes the same replacements, given in pairs, in each text.
func fillIn(texts []string, pairs ...string) (filled []string) {
	r := strings.NewReplacer(pairs...)
	for _, text := range texts {
		filled = append(filled, r.Replace(text))
	}
	return filled
}
