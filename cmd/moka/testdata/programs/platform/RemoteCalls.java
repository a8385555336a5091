// Covers RMI on the loopback interface, and the Unix identity that JAAS logs in with.
// flags: -Djava.rmi.server.hostname=127.0.0.1
import com.sun.security.auth.module.UnixSystem;
import java.net.*;
import java.nio.file.*;
import java.rmi.*;
import java.rmi.server.UnicastRemoteObject;
import java.util.*;

public class RemoteCalls {
    public interface Summer extends Remote { int sum(List<Integer> values) throws RemoteException; }

    public static void main(String[] args) throws Exception {
        Summer local = values -> values.stream().reduce(Math::addExact).orElseThrow();
        Summer remote = (Summer) UnicastRemoteObject.exportObject(local, 0, null, port -> new ServerSocket(port, 5, InetAddress.getLoopbackAddress()));
        remote = new MarshalledObject<>(remote).get(); // takes a lease, which starts the distributed collector
        System.out.println(remote.sum(List.of(1, 2, 3)));
        try {
            remote.sum(List.of(Integer.MAX_VALUE, 1));
        } catch (ArithmeticException e) {
            System.out.println(e);
        }
        System.out.println(UnicastRemoteObject.unexportObject(local, true));

        UnixSystem system = new UnixSystem();
        System.out.println((system.getUid() == (int) Files.getAttribute(Path.of("/proc/self"), "unix:uid")) + " " + Objects.requireNonNullElse(system.getUsername(), "?").equals(System.getProperty("user.name")));
    }
}
