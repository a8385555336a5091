import java.io.*;
import java.net.*;
import java.nio.channels.*;
import java.util.concurrent.*;

/** Calls that go on until they are told to end, and then say how they ended. */
public class Patient {
    static final Semaphore gate = new Semaphore(0);
    static final BlockingQueue<String> endings = new LinkedBlockingQueue<>();
    static volatile boolean spinning;

    static class Slow {
        static final String STATE;

        static {
            Stubborn.started();
            try {
                gate.acquire();
                Thread.sleep(1);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            STATE = "initialised";
        }
    }

    static class Loader extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            Stubborn.started();
            gate.acquireUninterruptibly();
            Stubborn.spin(1_000_000);
            endings.add(Thread.currentThread().isInterrupted() ? "loader interrupted" : "loaded");
            throw new ClassNotFoundException(name);
        }
    }

    static void open() { gate.release(); }
    static String ending() throws InterruptedException { return endings.take(); }

    static int spin() {
        while (spinning) {}
        return 1;
    }

    static void run(String how, byte[] bytes, Runnable callback, OutputStream out) {
        try {
            switch (how) {
                case "gate" -> { Stubborn.started(); gate.acquire(); }
                case "accept" -> {
                    var any = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
                    try (var listener = ServerSocketChannel.open().bind(any)) {
                        Stubborn.started();
                        listener.accept();
                    }
                }
                case "initializer" -> { endings.add(Slow.STATE); Thread.sleep(Long.MAX_VALUE); }
                case "loader" -> Class.forName("Nothing", true, new Loader());
                default -> throw new IllegalArgumentException(how);
            }
            if (bytes != null) bytes[0] = 1;
            if (callback != null) callback.run();
            if (out != null) out.write(1);
            endings.add("returned");
        } catch (Exception e) {
            endings.add(e.getClass().getSimpleName());
        }
    }
}
