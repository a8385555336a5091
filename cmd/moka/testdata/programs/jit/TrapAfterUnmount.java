// Covers optimised code that goes on from a monitorenter at which its virtual thread was unmounted. Before it calls
// anything, it marks a card and takes an uncommon trap, for both of which arm64 keeps constants in registers.
// flags: -Xbatch -XX:+PrintCompilation
// log: \s4 +TrapAfterUnmount::store \(\d+ bytes\) +made not entrant: uncommon trap
public class TrapAfterUnmount {
    static final Object LOCK = new Object();
    static final Object[] OLD = new Object[1];

    static int store(Object value, int rare) {
        synchronized (LOCK) {
            OLD[0] = value;
            return rare > 0 ? rare * 3 : 0;
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 30_000; i++) store(LOCK, 0);
        System.gc();
        Thread blocked;
        synchronized (LOCK) {
            blocked = Thread.startVirtualThread(() -> System.out.println(store(new StringBuilder("young"), 14)));
            while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        }
        blocked.join();
        System.out.println(OLD[0]);
    }
}
