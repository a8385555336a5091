/** Has a shell send it SIGQUIT while its heap is full. The argument is the file that takes its output. */
public class DumpOnFullHeap {
    static final String SHELL = """
        read warm; echo
        read full; kill -QUIT $PPID
        until grep -q '^Heap$' "$0"; do sleep 0.02; done; echo
        """;
    static Object[] ballast;

    static void fillHeap() {
        for (int length = 1 << 18; length > 0; length /= 4) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError full) {
                // Smaller arrays fill the gaps.
            }
        }
    }

    static void exchangeLine(Process shell) throws Exception {
        shell.getOutputStream().write('\n');
        shell.getOutputStream().flush();
        shell.getInputStream().read();
    }

    public static void main(String[] args) throws Exception {
        Process shell = new ProcessBuilder("sh", "-c", SHELL, args[0]).start();
        exchangeLine(shell); // so that the second exchange allocates nothing
        fillHeap();
        exchangeLine(shell);
        ballast = null;
        System.out.println("ran on");
    }
}
