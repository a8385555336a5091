// flags: -Xbatch -XX:+PrintCompilation -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,DeoptValues::outer
// log: \s4 +DeoptValues::outer \(\d+ bytes\)$
// log: ^phase trap$
// log: \s4 +DeoptValues::outer \(\d+ bytes\) +made not entrant

/* One trap, three frames deep, with values of every kind in locals and on operand stacks. The removed
   objects include a cycle, an array and boxes, of which the small ones must come from the caches. */
public class DeoptValues {
    static final class Link { Link next; byte b; char c; short s; float f; double d; boolean z; }

    static long inner(int x, Link link, long[] array, Integer small, Integer large, Character letter, Long wide, Boolean flag) {
        if (x < 0) {
            System.out.println(link.next.next == link && link.next != link);
            System.out.println(link.b + " " + (int) link.c + " " + link.s + " " + link.f + " " + link.next.d + " " + link.z);
            System.out.println(java.util.Arrays.toString(array));
            System.out.println((small == Integer.valueOf(x & 63)) + " " + (large == Integer.valueOf(x + 5000)) + " " + large);
            System.out.println((letter == Character.valueOf('A')) + " " + (wide == Long.valueOf(-1)) + " " + (flag == Boolean.FALSE));
        }
        return link.b + array[1] + small + large + letter + wide + (flag ? 1 : 0);
    }

    static double middle(int x, float f, Link link) {
        return f * 2 + (0.5 * x + inner(x, link, new long[] { 1L << 40, x, 0 }, x & 63, x + 5000, (char) ('B' + x % 2), (long) (x % 2), false));
    }

    static double outer(int x) {
        long before = x * 0x1_0000_0001L;
        Link link = new Link();
        link.next = new Link();
        link.next.next = link;
        link.b = (byte) x; link.c = (char) x; link.s = (short) x; link.f = x / 4f; link.next.d = x / 8d; link.z = true;
        return before + (x / 2f + middle(x, x + 0.25f, link)) + before;
    }

    public static void main(String[] args) {
        double sum = 0;
        for (int i = 0; i < 20_000; i++) sum += outer(i);
        System.out.println("phase trap");
        System.out.println(outer(-1));
        System.out.println(sum);
    }
}
