import java.util.List;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Shows what the VM makes of what it was started with. */
public class Inherited {
    static int shell(String command) throws Exception { return new ProcessBuilder("sh", "-c", command).inheritIO().start().waitFor(); }

    static String hex(String text) { return String.join(" ", text.chars().mapToObj(Integer::toHexString).toList()); }

    public static void main(String[] args) throws Exception {
        long pid = ProcessHandle.current().pid();
        switch (args[0]) {
            case "await" -> {
                shell("kill -s " + args[1] + " " + pid);
                Thread.sleep(Long.MAX_VALUE);
            }
            case "survive" -> {
                // The handled signal is sent last, and has the highest number, so it is the last to arrive.
                Signal.handle(new Signal("PWR"), signal -> { System.out.println("survived"); System.exit(0); });
                shell("kill -s " + args[1] + " " + pid);
                shell("kill -s PWR " + pid);
                Thread.sleep(Long.MAX_VALUE);
            }
            case "child" -> {
                for (String name : List.of(args).subList(1, args.length)) Signal.handle(new Signal(name), SignalHandler.SIG_IGN);
                for (String name : List.of("HUP", "USR1", "PIPE", "TERM")) System.out.print(shell("kill -s " + name + " $$") + " ");
                new ProcessBuilder("grep", "SigBlk", "/proc/self/status").inheritIO().start().waitFor();
            }
            default -> System.out.println(hex(args[0]) + ", " + args[0].equals(System.getProperty("word")) + ", " + args[0].equals(System.getenv("WORD")));
        }
    }
}
