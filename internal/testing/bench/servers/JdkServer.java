// kind: server
// The JDK's own server, with a virtual thread for each request.
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.concurrent.Executors;

public class JdkServer {
    static void serve(HttpExchange exchange) throws IOException {
        var query = new HashMap<String, String>();
        for (String parameter : exchange.getRequestURI().getQuery().split("&")) {
            String[] parts = parameter.split("=", 2);
            query.put(parts[0], parts[1]);
        }
        byte[] page = Catalog.page(query.get("from"), query.get("count"));
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", Catalog.CONTENT_TYPE);
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
        }
    }

    public static void main(String[] args) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true"); // or each body waits for the headers' acknowledgement
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/items", JdkServer::serve);
        server.start();
        System.out.println(server.getAddress().getPort());
    }
}
