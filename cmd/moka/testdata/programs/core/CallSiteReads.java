// Covers reading a call site's target before and after it is set: the field is final, and changes anyway.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

public class CallSiteReads {
    static boolean changes(MutableCallSite site, MethodHandle next) {
        MethodHandle before = site.getTarget();
        site.setTarget(next);
        return site.getTarget() != before;
    }

    public static void main(String[] args) {
        MethodHandle[] targets = {MethodHandles.constant(int.class, 0), MethodHandles.constant(int.class, 1)};
        MutableCallSite site = new MutableCallSite(targets[1]);
        int changed = 0;
        for (int i = 0; i < 20_000; i++) if (changes(site, targets[i & 1])) changed++;
        System.out.println(changed);
    }
}
