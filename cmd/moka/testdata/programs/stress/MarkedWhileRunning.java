// flags: -Xmx400m
// Covers a heap that is too large to be marked in one pause. Threads move objects about while it is marked, and with no
// System.gc() the old referents, loaders and interned strings that have died must go, and the others stay.
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntSupplier;

public class MarkedWhileRunning {
    static final class Item {
        final int key;
        Item next;
        final int[] padding;

        Item(int key, Item next) {
            this.key = key;
            this.next = next;
            padding = new int[1 + key % 13 * (key % 97 == 0 ? 200 : 1)];
            padding[padding.length - 1] = ~key;
        }

        static Item chain(int key) { return new Item(key, new Item(key + 1, new Item(key + 2, null))); }

        void check() {
            int expected = key;
            for (Item i = this; i != null; i = i.next, expected++) {
                if (i.key != expected || i.padding[i.padding.length - 1] != ~expected) throw new AssertionError("item " + key + " is damaged");
            }
            if (expected != key + 3) throw new AssertionError("item " + key + " has lost its tail");
        }
    }

    public static class Plugin implements IntSupplier {
        static final int[] STATE = {42};
        public int getAsInt() { return STATE[0]; }
    }

    static class Loader extends ClassLoader {
        Loader() { super(null); }

        static IntSupplier plugin() throws Exception {
            try (var in = MarkedWhileRunning.class.getResourceAsStream("MarkedWhileRunning$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                return (IntSupplier) new Loader().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static final AtomicReferenceArray<Item> TABLE = new AtomicReferenceArray<>(250_000);
    static volatile boolean done;

    /** At times only this thread's stack holds a chain, or its tail. */
    static void churn(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Item held = Item.chain(0);
        for (int step = 0; !done; step++) {
            held = TABLE.getAndSet(random.nextInt(TABLE.length()), held);
            held.check();
            Item tail = held.next;
            held.next = null;
            if (step % 4096 == 0) Thread.yield();
            held = step % 2 == 0 ? Item.chain(held.key) : new Item(held.key, tail);
        }
    }

    /** At times only a frozen frame holds a chain, while its thread is parked or runs above it. */
    static void dive(int depth, SplittableRandom random) {
        Item held = TABLE.getAndSet(random.nextInt(TABLE.length()), Item.chain(depth));
        if (random.nextInt(16) == 0) Thread.yield();
        while (depth < 400 && !done && random.nextInt(100) < 50) dive(depth + 1, random);
        held.check();
        TABLE.set(random.nextInt(TABLE.length()), held);
    }

    public static void main(String[] args) throws Exception {
        Object[] doomed = {new Object(), Loader.plugin(), ("do" + args.length).intern()};
        Object[] kept = {new Object(), Loader.plugin(), ("ke" + args.length).intern()};
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<Object>> watched = new ArrayList<>();
        for (Object[] group : List.of(doomed, kept)) {
            watched.addAll(List.of(new WeakReference<>(group[0], queue), new PhantomReference<>(group[1].getClass().getClassLoader(), queue),
                    new WeakReference<>(group[2], queue)));
        }
        for (int i = 0; i < TABLE.length(); i++) TABLE.set(i, Item.chain(i));
        List<Thread> threads = List.of(Thread.ofPlatform().start(() -> churn(1)), Thread.ofVirtual().start(() -> churn(2)),
                Thread.ofVirtual().start(() -> { for (var random = new SplittableRandom(3); !done; ) dive(0, random); }));

        Arrays.fill(doomed, null);
        Set<Integer> cleared = new TreeSet<>();
        while (cleared.size() < doomed.length) cleared.add(watched.indexOf(queue.remove()));
        done = true;
        for (Thread thread : threads) thread.join();

        for (int i = 0; i < TABLE.length(); i++) TABLE.get(i).check();
        System.out.println("cleared " + cleared + ", and then " + queue.poll());
        System.out.println(watched.get(3).refersTo(kept[0]) + " " + ((IntSupplier) kept[1]).getAsInt() + " " + (("ke" + args.length).intern() == kept[2]));
    }
}
