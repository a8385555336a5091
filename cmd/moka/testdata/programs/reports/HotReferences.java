// Covers references that never leave a hot method: a collection must still clear and queue them.
import java.lang.ref.*;

public class HotReferences {
    static class Tagged extends WeakReference<Object> {
        final int tag;
        Tagged(Object referent, int tag) { super(referent); this.tag = tag; }
    }
    record Holder(WeakReference<Object> watch) { }
    static Object session;

    static void collectIf(boolean wanted) { if (wanted) System.gc(); }

    static boolean weakClears(boolean verify) {
        session = new int[64];
        var watch = new WeakReference<>(session);
        session = null;
        collectIf(verify);
        return watch.get() == null;
    }

    static boolean subclassClears(boolean verify) {
        var watch = new Tagged(new StringBuilder(), 3);
        collectIf(verify);
        return watch.refersTo(null) && watch.tag == 3;
    }

    static boolean heldOneClears(boolean verify) {
        var holder = new Holder(new WeakReference<>(new Object()));
        collectIf(verify);
        return holder.watch.get() == null;
    }

    static boolean fencedOneStays(boolean verify) {
        Object[] owner = {new Object()};
        var watch = new WeakReference<>(owner[0]);
        collectIf(verify);
        boolean stays = watch.get() != null;
        Reference.reachabilityFence(owner);
        return stays;
    }

    static boolean phantomArrives(boolean verify) throws InterruptedException {
        var queue = new ReferenceQueue<Object>();
        var ghost = new PhantomReference<>(new Object(), queue);
        collectIf(verify);
        return verify && queue.remove() == ghost;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i <= 30_000; i++) {
            boolean verify = i % 15_000 == 0 || i == 1000 || i == 3000;
            boolean[] outcomes = {weakClears(verify), subclassClears(verify), heldOneClears(verify), fencedOneStays(verify), phantomArrives(verify)};
            if (verify) System.out.println(i + " " + java.util.Arrays.toString(outcomes));
        }
    }
}
