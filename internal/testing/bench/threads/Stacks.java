import java.util.concurrent.CountDownLatch;

/**
 * Many threads wait at the end of deep stacks while the heap is collected. Run it with -Xlog:gc.
 * The arguments are the number of threads, and the frames of each.
 */
public class Stacks {
    static final CountDownLatch END = new CountDownLatch(1);

    static int descend(int frames, CountDownLatch deep) throws InterruptedException {
        int[] held = {frames};
        if (frames > 0) return descend(frames - 1, deep) + held.hashCode();
        deep.countDown();
        END.await();
        return 0;
    }

    public static void main(String[] args) throws InterruptedException {
        int threads = Integer.parseInt(args[0]), frames = Integer.parseInt(args[1]);
        CountDownLatch deep = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) {
            Thread.ofPlatform().start(() -> {
                try {
                    descend(frames, deep);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
        }
        deep.await();
        for (int i = 0; i < 10; i++) System.gc();
        END.countDown();
    }
}
