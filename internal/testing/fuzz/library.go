package fuzz

import (
	"strconv"
	"strings"
)

// A template is an expression or a statement in which {T} stands for an expression of type T, and {index} for an index.
type template string

func (g *generator) expand(t javaType, text template, depth int) *node {
	n := expr(t, "")
	for rest := string(text); ; {
		before, after, found := strings.Cut(rest, "{")
		n.text += before
		if !found {
			return n
		}
		var hole string
		hole, rest, _ = strings.Cut(after, "}")
		n.text += "#"
		if hole == "index" {
			n.kids = append(n.kids, g.index(depth))
		} else {
			n.kids = append(n.kids, g.expression(javaType(hole), depth))
		}
	}
}

// facility uses a part of the class library that the compilers inline deeply, or replace by their own code.
func (g *generator) facility(t javaType, depth int) *node {
	g.spend(10)
	var text template
	switch t {
	case tInt:
		text = pick[template](g,
			"{String}.length()",
			"{String}.hashCode()",
			"{String}.compareTo({String})",
			"{String}.indexOf({String})",
			"{String}.indexOf({char})",
			"{String}.indexOf('a', {index})",
			"((int) pad({String}).charAt({index}))",
			"label({String})",
			"Math.addExact({int} >> 1 - (skew & 1), {int} >> 1)",
			"Math.subtractExact({int} >> 1, {int} >> 1 - (skew & 1))",
			"Math.multiplyExact((short) {int}, skew == 2 ? {int} : 3)",
			"Math.floorDiv({int}, 7 - skew)",
			"Math.floorMod({int}, -5)",
			"Math.round({float})",
			"Math.clamp({long}, -9, 1000)",
			"Integer.divideUnsigned({int}, {int} | 1)",
			"Integer.remainderUnsigned({int}, 10)",
			"Integer.reverse({int})",
			"((int) Character.reverseBytes({char}))",
			"((int) Short.reverseBytes({short}))",
			"Objects.checkIndex({index}, 40)",
			"Arrays.hashCode({byte[]})",
			"Arrays.hashCode({char[]})",
			"Arrays.hashCode({int[]})",
			"Arrays.mismatch({int[]}, {int[]})",
			"adder({int}).applyAsInt({int})",
			"operators[tick % kinds].applyAsInt({int})",
			"throughHandle({int}, {long})",
			"((int) INT_VIEW.get({byte[]}, {int} & 3))",
			"((int) F_INT.getAndAdd({Node}, {int}))",
			"list.get({index} & 7).intValue()",
			"new Pair({int}, {long}).hashCode()",
			"classify({Object})",
			"recurse({int}, {int} & 3)",
			"Optional.of({int}).map(v -> v + 1).orElse(0).intValue()",
			"DIRECT.getInt({index})",
			"java.nio.ByteBuffer.wrap({byte[]}).getInt({int} & 3)",
			"((int) (short) F_SHORT.getAndAdd({Node}, {short}))",
			"((int) F_INT.compareAndExchange({Node}, {int} & 1, {int}))",
			"((int) F_INT.getAndBitwiseOr({Node}, {int}))",
			"((int) F_INT.getAcquire({Node}))",
			"((Node) NEXT.getAndSet({Node}, orRoot({Node}))).f_int",
			"java.lang.reflect.Array.getLength({long[]})",
			"Node.class.cast({Shape}).f_int",
			"((int) Character.valueOf({char}).charValue())",
			"((int) Short.valueOf({short}).shortValue())",
			"Integer.compress({int}, {int})",
			"Integer.expand({int}, {int})",
			"((int) Float.floatToFloat16({int}))",
			"Arrays.compare({byte[]}, {byte[]})",
			"Math.incrementExact({int})",
			"Arrays.binarySearch({int[]}, {int})",
			"Math.negateExact({int})",
			"Math.toIntExact({long} >> 32 - (skew & 1))",
			"{String}.getBytes(java.nio.charset.StandardCharsets.UTF_8).length",
		)
	case tLong:
		text = pick[template](g,
			"Math.addExact({long} >> 1 - (skew & 1), {long} >> 1)",
			"Math.multiplyExact((long) {int}, skew == 2 ? {long} : 3)",
			"Math.floorDiv({long}, -3L)",
			"Math.floorMod({long}, (long) (7 - skew))",
			"Math.round({double})",
			"Long.reverse({long})",
			"Long.divideUnsigned({long}, {long} | 1)",
			"Integer.toUnsignedLong({int})",
			"new Pair({int}, {long}).second()",
			"((long) LONG_VIEW.get({byte[]}, skew & 1))",
			"sumOfList({long})",
			"weighThroughHandle({Shape}, {long})",
			"((long) LONGS.getAndAdd({long[]}, {index}, {long}))",
			"((long) LONGS.getVolatile({long[]}, {index}))",
			"DIRECT.getLong({int} & 15)",
			"Long.remainderUnsigned({long}, {long} | 1)",
			"Objects.checkIndex((long) {index}, 40L)",
			"Math.subtractExact({long} >> 1, {long} >> 1 - (skew & 1))",
		)
	case tFloat:
		text = pick[template](g,
			"Math.fma({float}, {float}, {float})",
			"Float.intBitsToFloat({int} >>> 2)",
			"((float) Math.sqrt({float}))",
		)
	case tDouble:
		text = pick[template](g,
			"Math.fma({double}, {double}, {double})",
			"Double.longBitsToDouble({long} >>> 2)",
			"Math.pow({double}, 2)",
			"StrictMath.exp({double})",
			"StrictMath.log({double})",
			"StrictMath.pow({double}, {double})",
		)
	case tBoolean:
		text = pick[template](g,
			"{String}.equals({String})",
			"{String}.startsWith({String})",
			"Arrays.equals({byte[]}, {byte[]})",
			"Arrays.equals({long[]}, {long[]})",
			"Double.isNaN({double})",
			"Float.isInfinite({float})",
			"Shape.class.isInstance({Object})",
			"({Shape}.getClass() == Sub.class)",
			"F_INT.compareAndSet({Node}, {int} & 1, {int})",
			"Thread.holdsLock({Node})",
			"(Integer.valueOf({byte}) == Integer.valueOf(tick & 1))",
			"new Pair({int} & 1, 2).equals(new Pair(1, {long} & 2))",
			"NEXT.compareAndSet({Node}, root, orRoot({Node}))",
			"Sub.class.isAssignableFrom({Shape}.getClass())",
			"({Shape}.getClass().getSuperclass() == Node.class)",
			"{Shape}.getClass().isHidden()",
			"{Object}.getClass().isArray()",
			"(WEAK.get() == (Object) {Object})",
			"WEAK.refersTo(FAILURE)",
			"((boolean) FLAG.getVolatile({Node}))",
			"Thread.currentThread().isDaemon()",
			"(System.identityHashCode({Node}) == root.hashCode())",
			"(System.nanoTime() == Long.MIN_VALUE)",
			"(Long.valueOf({byte}) == Long.valueOf(tick & 1))",
		)
	case tString:
		text = pick[template](g,
			"clip({String} + {String})",
			"clip({String} + {int} + {char} + {long})",
			"pad({String}).substring({index} & 7)",
			"clip(new StringBuilder({String}).append({int}).append({String}).toString())",
			"new String({char[]}, 0, {int} & 7)",
			"texts[{int} & 7]",
		)
	default:
		text = pick[template](g,
			"Arrays.fill({int[]}, {int});",
			"Arrays.fill({byte[]}, 1, {index} + 1, {byte});",
			"list.set({int} & 7, {int});",
			"INT_VIEW.set({byte[]}, {int} & 3, {int});",
			"F_INT.setRelease({Node}, {int});",
			"mix(Arrays.copyOf({long[]}, 8 + skew)[{index}]);",
			"mix(Arrays.copyOfRange(nodes, 1, 9 + skew)[{int} & 7]);",
			"pad({String}).getChars(0, 8, {char[]}, skew & 1);",
			"System.arraycopy(skew == 4 ? objects : nodes, {int} & 3, nodes, {int} & 7, 4 + skew % 2);",
			"mix((new int[2][3 - skew])[1].length);",
			"DIRECT.putInt({int} & 7, {int});",
			"F_INT.setVolatile({Node}, {int});",
			"NEXT.setRelease({Node}, orRoot({Node}));",
			"LONGS.setOpaque({long[]}, {index}, {long});",
			"java.lang.invoke.VarHandle.fullFence();",
			"java.lang.invoke.VarHandle.acquireFence();",
			"java.lang.invoke.VarHandle.releaseFence();",
			"java.lang.ref.Reference.reachabilityFence({Node});",
			"mix(Arrays.copyOf(objects, 8 + skew)[{int} & 7]);",
			"Arrays.fill(objects, {Object});",
			"mix(((Object[]) java.lang.reflect.Array.newInstance({Shape}.getClass(), 2 - skew)).length);",
			"mix(java.lang.reflect.Array.newInstance(int.class, 3 - skew));",
			"mix(nodes.clone()[{index}]);",
			"mix((new long[2][1][2 - skew / 2])[1][0].length);",
			"nodes[{index}] = nodes[{index}];",
			"System.arraycopy((Object) nodes, 0, skew == 2 ? {Object} : objects, 1, 2);",
			"mix(java.lang.reflect.Array.getLength(skew == 2 ? {Object} : nodes));",
			"mix((new Node[3 - skew])[0]);",
		)
	}
	return g.expand(t, text, depth)
}

// textLiteral has a length near a vector's width, and perhaps a character that is not ASCII or not Latin-1.
func (g *generator) textLiteral() *node {
	text := []rune(strings.Repeat("abcab", 14)[:pick(g, 0, 1, 3, 8, 15, 16, 17, 32, 33, 64)])
	if len(text) > 0 && g.chance(50) {
		text[g.random.IntN(len(text))] = pick(g, 'z', 'é', 'Ā', '語')
	}
	return expr(tString, strconv.QuoteToASCII(string(text)))
}
