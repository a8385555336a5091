// flags: -XX:SoftRefLRUPolicyMSPerMB=0

import java.lang.ref.SoftReference;

/** With no allowance, a soft reference keeps its object only if it is read between one collection and the next. */
public class SoftReferenceAges {
    public static void main(String[] args) throws Exception {
        var held = new Object();
        var strong = new SoftReference<>(held);
        var unread = new SoftReference<>(new Object());
        for (int i = 0; i < 100 && !unread.refersTo(null); i++) {
            Thread.sleep(2); // the collector's clock counts milliseconds
            System.gc();
        }
        System.out.println("unread is cleared: " + unread.refersTo(null));
        var read = new SoftReference<>(new Object());
        for (int i = 0; i < 5; i++) {
            Thread.sleep(2);
            read.get();
            System.gc();
        }
        System.out.println("read is cleared: " + read.refersTo(null));
        System.out.println("strongly held is kept: " + strong.refersTo(held));
    }
}
