// kind: alloc
// A copy-on-write B-tree with generic keys: each insertion copies its path.
import java.util.*;

public class BTreeIndex extends Harness {
    static final int FAN = 16;

    record Page(Object[] keys, Object[] children, boolean leaf) {}

    static Object[] inserted(Object[] a, int at, Object x) {
        Object[] b = new Object[a.length + 1];
        System.arraycopy(a, 0, b, 0, at);
        System.arraycopy(a, at, b, at + 1, a.length - at);
        b[at] = x;
        return b;
    }

    static Page part(Page p, int from, int to) {
        return new Page(Arrays.copyOfRange(p.keys(), from, to), Arrays.copyOfRange(p.children(), from, to), p.leaf());
    }

    static <K extends Comparable<K>> Page put(Page p, K key, Object value) {
        int found = Arrays.binarySearch(p.keys(), key);
        if (p.leaf() && found < 0) return new Page(inserted(p.keys(), ~found, key), inserted(p.children(), ~found, value), true);
        int at = found >= 0 ? found : ~found - 1;
        Object[] children = p.children().clone();
        children[at] = p.leaf() ? value : put((Page) children[at], key, value);
        if (children[at] instanceof Page child && child.keys().length > FAN) {
            Page right = part(child, FAN / 2, FAN + 1);
            children[at] = part(child, 0, FAN / 2);
            return new Page(inserted(p.keys(), at + 1, right.keys()[0]), inserted(children, at + 1, right), false);
        }
        return new Page(p.keys(), children, p.leaf());
    }

    static long walk(Page p, long hash) {
        for (Object child : p.children()) hash = p.leaf() ? mix(hash, (Integer) child) : walk((Page) child, hash);
        return hash;
    }

    @Override long iteration() {
        Rng rng = new Rng(5);
        Page root = new Page(new Object[] {-1L}, new Object[] {0}, true);
        for (int i = 0; i < 40_000; i++) {
            if (root.keys().length == FAN) root = new Page(new Object[] {-1L}, new Object[] {root}, false);
            root = put(root, (long) rng.nextInt(200_000), i);
        }
        return walk(root, 0);
    }

    public static void main(String[] args) throws Exception { new BTreeIndex().run(args); }
}
