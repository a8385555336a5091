// Covers addresses, interfaces, socket options, datagrams, resets and TLS, all on the loopback interface.
// flags: --add-exports=java.base/sun.security.tools.keytool=ALL-UNNAMED --add-exports=java.base/sun.security.x509=ALL-UNNAMED
import static java.net.StandardSocketOptions.*;
import static jdk.net.ExtendedSocketOptions.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.security.*;
import java.security.cert.Certificate;
import java.util.*;
import java.util.concurrent.FutureTask;
import javax.net.ssl.*;

public class Network {
    interface Action { Object run() throws Exception; }

    static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    static void show(String name, Action action) {
        Object result;
        try { result = action.run(); } catch (Exception e) { result = e; }
        System.out.println(name + ": " + result);
    }

    static <T> void option(NetworkChannel channel, SocketOption<T> option, T value) {
        show(option.name(), () -> channel.setOption(option, value).getOption(option));
    }

    public static void main(String[] args) throws Exception {
        NetworkInterface device = NetworkInterface.getByInetAddress(LOOPBACK);
        show("localhost", () -> InetAddress.getByName("localhost") + " " + InetAddress.getByAddress(LOOPBACK.getAddress()).getHostName() + " " + LOOPBACK.isReachable(5000));
        show("device", () -> List.of(device.getName(), device.isUp(), device.isLoopback(), device.isPointToPoint(), device.isVirtual(), device.getMTU() > 1500, device.getHardwareAddress() == null));
        show("binding", () -> device.getInterfaceAddresses().stream().filter(a -> a.getAddress().equals(LOOPBACK)).toList());
        show("found again", () -> List.of(device.equals(NetworkInterface.getByName("lo")), device.equals(NetworkInterface.getByIndex(device.getIndex())), NetworkInterface.networkInterfaces().anyMatch(device::equals)));
        show("not found", () -> NetworkInterface.getByName("no such device"));
        show("inherited", System::inheritedChannel);
        streams();
        datagrams(device);
        secure();
    }

    static void streams() throws Exception {
        try (var channel = SocketChannel.open()) {
            option(channel, SO_RCVBUF, 32768);
            option(channel, SO_LINGER, 7);
            option(channel, SO_LINGER, -1);
            option(channel, SO_REUSEPORT, true);
            option(channel, TCP_NODELAY, true);
            option(channel, TCP_KEEPIDLE, 90);
            option(channel, TCP_KEEPCOUNT, 1000);
            option(channel, TCP_QUICKACK, false);
        }
        try (var server = new ServerSocket(0, 1, LOOPBACK); var client = new Socket(LOOPBACK, server.getLocalPort())) {
            show("port taken", () -> new ServerSocket(server.getLocalPort(), 1, LOOPBACK));
            Socket peer = server.accept();
            show("ends", () -> peer.getRemoteSocketAddress().equals(client.getLocalSocketAddress()) + " " + peer.getLocalAddress());
            peer.setOOBInline(true);
            client.getOutputStream().write(new byte[] {1, 2, 3});
            show("available", () -> peer.getInputStream().read() + " " + peer.getInputStream().available());
            client.sendUrgentData(4);
            show("urgent", () -> Arrays.toString(peer.getInputStream().readNBytes(3)));
            peer.setSoLinger(true, 0);
            peer.close();
            show("reset", () -> client.getInputStream().read());
            show("write after reset", () -> { client.getOutputStream().write(1); return null; });
        }
    }

    static void datagrams(NetworkInterface device) throws Exception {
        var any = new InetSocketAddress(LOOPBACK, 0);
        try (var a = DatagramChannel.open(StandardProtocolFamily.INET).bind(any)) {
            var b = DatagramChannel.open().bind(any);
            option(a, IP_TOS, 0x11);
            option(a, IP_MULTICAST_TTL, 0);
            option(a, IP_MULTICAST_LOOP, false);
            option(a, IP_MULTICAST_IF, device);
            option(a, IP_DONTFRAGMENT, true);
            ByteBuffer small = ByteBuffer.allocate(4);
            show("cut short", () -> a.send(ByteBuffer.allocate(10), b.getLocalAddress()) + " " + b.receive(small).equals(a.getLocalAddress()) + " " + small.position());
            show("empty", () -> a.send(ByteBuffer.allocate(0), b.getLocalAddress()) + " " + (b.receive(small.clear()) != null) + " " + small.position());
            show("too long", () -> a.send(ByteBuffer.allocate(70_000), b.getLocalAddress()));
            a.connect(b.getLocalAddress());
            show("connected", () -> a.write(new ByteBuffer[] {ByteBuffer.allocate(1), ByteBuffer.allocate(2)}) + " " + b.receive(small.clear()).equals(a.getLocalAddress()));
            b.close();
            show("unreachable", () -> a.write(ByteBuffer.allocate(1)) + " " + a.read(small.clear()));
            show("disconnected", () -> a.disconnect().isConnected() + " " + ((InetSocketAddress) a.getLocalAddress()).getAddress());
            MembershipKey key = a.join(InetAddress.ofLiteral("239.255.0.1"), device);
            key.block(LOOPBACK).unblock(LOOPBACK).drop();
            show("membership", () -> key.isValid() + " " + a.join(key.group(), device, LOOPBACK).isValid());
        }
    }

    static void secure() throws Exception {
        Class<?> type = Class.forName("sun.security.tools.keytool.CertAndKeyGen");
        Object generator = type.getConstructor(String.class, String.class).newInstance("EC", "SHA256withECDSA");
        type.getMethod("generate", int.class).invoke(generator, 256);
        var sign = Arrays.stream(type.getMethods()).filter(m -> m.getName().equals("getSelfCertificate") && m.getParameterCount() == 2).findAny().orElseThrow();
        var certificate = (Certificate) sign.invoke(generator, name(sign.getParameterTypes()[0]), 3600L);

        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("server", (Key) type.getMethod("getPrivateKey").invoke(generator), new char[0], new Certificate[] {certificate});
        var keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[0]);
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);

        try (var server = context.getServerSocketFactory().createServerSocket(0, 1, LOOPBACK)) {
            var echo = new FutureTask<>(() -> { try (Socket peer = server.accept()) { return peer.getInputStream().transferTo(peer.getOutputStream()); } });
            new Thread(echo).start();
            try (var client = (SSLSocket) context.getSocketFactory().createSocket(LOOPBACK, server.getLocalPort())) {
                client.getOutputStream().write("in confidence".getBytes());
                client.shutdownOutput();
                show("tls", () -> new String(client.getInputStream().readAllBytes()) + " " + client.getSession().getProtocol() + " " + client.getSession().getPeerPrincipal() + " " + echo.get());
            }
        }
    }

    static Object name(Class<?> x500Name) throws Exception { return x500Name.getConstructor(String.class).newInstance("CN=localhost"); }
}
