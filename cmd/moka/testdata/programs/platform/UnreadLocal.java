import java.lang.ref.WeakReference;

/** In code that runs once, a variable keeps its object until it is overwritten, even if nothing reads it again. */
public class UnreadLocal {
    static WeakReference<Object> watched;

    static Object watch(Object object) {
        watched = new WeakReference<>(object);
        return object;
    }

    static void report(String what) {
        System.gc();
        System.out.println(what + (watched.refersTo(null) ? " is gone" : " is kept"));
    }

    static void parameter(Object unread) {
        report("a parameter");
    }

    static void handler() {
        Object unread = watch(new Object());
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            report("a local in a handler");
        }
    }

    static void parked() {
        Object unread = watch(new Object());
        Thread.yield();
        report("a local of a virtual thread");
    }

    public static void main(String[] args) throws Exception {
        Object unread = watch(new Object());
        report("a local");
        unread = null;
        report("an overwritten local");
        parameter(watch(new Object()));
        handler();
        Thread.startVirtualThread(UnreadLocal::parked).join();
    }
}
