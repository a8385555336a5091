// flags: -Xmx32m -Xbatch
// Covers running out of memory where the compiler has moved every allocation: past calls, or into a rare branch.
public class MovedAllocations {
    record Tree(Tree left, Tree right) {}
    static final class Link { Link next; long a, b, c; }
    static Link kept;

    static Tree build(int depth) { return depth == 0 ? null : new Tree(build(depth - 1), build(depth - 1)); }

    static void keepSome(long rounds) {
        for (long i = 0; i < rounds; i++) {
            Link link = new Link();
            link.a = i;
            if ((i & 7) == 0) { link.next = kept; kept = link; }
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++) { build(6); keepSome(100); kept = null; }
        for (int round = 0; round < 2; round++) {
            try { System.out.println(build(40) != null); } catch (OutOfMemoryError e) { System.out.println("tree: " + e.getMessage()); }
            try { keepSome(Long.MAX_VALUE); } catch (OutOfMemoryError e) { kept = null; System.out.println("list: " + e.getMessage()); }
        }
    }
}
