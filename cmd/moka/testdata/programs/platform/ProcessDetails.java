// Covers how programs are found and started, and what ProcessHandle tells of them.
import java.io.*;
import java.nio.file.*;
import java.time.*;
import java.util.*;

public class ProcessDetails {
    static void run(ProcessBuilder builder) throws InterruptedException {
        try {
            Process process = builder.start();
            System.out.println(process.inputReader().lines().toList() + " " + process.waitFor());
        } catch (IOException e) {
            System.out.println(e.getCause().getMessage().strip());
        }
    }

    public static void main(String[] args) throws Exception {
        Path dir = Files.createTempDirectory("process"), script = Files.writeString(dir.resolve("script"), "echo no header \"$1\"\n"), log = dir.resolve("log");
        run(new ProcessBuilder(script.toString()));
        script.toFile().setExecutable(true);
        run(new ProcessBuilder("./script", "but it runs").directory(dir.toFile()));
        run(new ProcessBuilder(""));
        run(new ProcessBuilder("true").directory(log.toFile()));
        run(new ProcessBuilder("printf", "[%s]", "", "a"));
        ProcessBuilder bare = new ProcessBuilder("env");
        bare.environment().clear();
        run(bare);
        try (var open = new FileInputStream(script.toFile())) {
            run(new ProcessBuilder("ls", "/proc/self/fd")); // 3 is the listing's own
        }
        for (int i = 0; i < 2; i++) run(new ProcessBuilder("cat").redirectInput(script.toFile()).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile())));
        System.out.println(Files.readAllLines(log).size() + " " + System.getenv().containsKey("PATH"));
        for (Path p : List.of(script, log, dir)) Files.delete(p);

        Process child = new ProcessBuilder("cat", "-", "-").start();
        child.getOutputStream().write('x');
        child.getOutputStream().flush();
        child.getInputStream().read();
        ProcessHandle self = ProcessHandle.current();
        ProcessHandle.Info info = child.info();
        System.out.println(List.of(info.command().get().endsWith("/cat"), List.of(info.arguments().get()), info.commandLine().get().endsWith("cat - -"), info.user().equals(self.info().user()),
            Duration.between(info.startInstant().get(), Instant.now()).abs().toHours(), info.totalCpuDuration().isPresent()));
        System.out.println(List.of(child.toHandle().parent().get().equals(self), self.children().anyMatch(child.toHandle()::equals), ProcessHandle.allProcesses().anyMatch(self::equals)));
        child.getOutputStream().close();
        System.out.println(child.toHandle().onExit().get().pid() == child.pid());
        System.out.println(child.waitFor() + " " + child.toHandle().isAlive() + " " + child.toHandle().destroy() + " " + child.toHandle().parent());
    }
}
