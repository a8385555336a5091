import java.lang.foreign.*;

// Loops over memory segments whose checks are made before the loop: each must still fail in the right round.
public class SegmentLoops {
    static long touched;

    static void byIndex(MemorySegment s, int from, int to) {
        for (int i = from; i < to; i++) touched += s.getAtIndex(ValueLayout.JAVA_INT, i) + 1;
    }

    static void byOffset(MemorySegment s, long from, long to) {
        for (long at = from; at < to; at += 16) touched += s.get(ValueLayout.JAVA_LONG, at + 8) + 1;
    }

    static void backward(MemorySegment s, long from, long to) {
        for (long at = from; at >= to; at -= 4) touched += s.get(ValueLayout.JAVA_INT, at) + 1;
    }

    static void attempt(String name, Runnable loop) {
        touched = 0;
        try {
            loop.run();
            System.out.println(name + " " + touched);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            System.out.println(name + " " + touched + " " + e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) {
        MemorySegment s = Arena.global().allocate(160, 16);
        for (int i = 0; i < 40; i++) s.setAtIndex(ValueLayout.JAVA_INT, i, i % 2 == 0 ? i : 0);
        for (int i = 0; i < 1500; i++) {
            byIndex(s, i & 1, 40);
            byOffset(s, 0, 160);
            backward(s, 156, 0);
        }
        System.out.println(touched);
        attempt("past the end", () -> byIndex(s, 3, 41));
        attempt("before the start", () -> byIndex(s, -1, 4));
        attempt("far past the end", () -> byOffset(s, 0, Long.MAX_VALUE - 64));
        attempt("misaligned", () -> byOffset(s, 4, 100));
        attempt("below zero", () -> backward(s, 40, -4));
        attempt("whole", () -> backward(s, 156, 0));
    }
}
