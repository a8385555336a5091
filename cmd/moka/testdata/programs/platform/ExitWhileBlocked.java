// exit: 5
// Covers ending the VM while other threads wait for a class initialiser, a child, a pipe, a socket and a selector.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.*;

public class ExitWhileBlocked {
    static class Slow {
        static { start(Slow::new); sleep(Long.MAX_VALUE); }
    }

    static void sleep(long millis) {
        try { Thread.sleep(millis); } catch (InterruptedException e) { throw new AssertionError(e); }
    }

    static void start(Callable<?> task) { new Thread(new FutureTask<>(task)).start(); }

    public static void main(String[] args) throws Exception {
        Process child = new ProcessBuilder("cat").start();
        start(Slow::new);
        start(child::waitFor);
        start(child.getInputStream()::read);
        start(() -> Pipe.open().sink().write(ByteBuffer.allocate(8 << 20)));
        start(new ServerSocket(0, 1, InetAddress.getLoopbackAddress())::accept);
        start(Selector.open()::select);
        sleep(200);
        System.out.println("leaving");
        System.exit(5);
    }
}
