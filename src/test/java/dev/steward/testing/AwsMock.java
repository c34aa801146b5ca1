package dev.steward.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Answers on loopback as STS, single sign-on and an empty bucket do. Each kind of login hands out an access key of its own. */
public final class AwsMock implements AutoCloseable {
    /** One line for each request: its path, query, body, and the headers that carry a login. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    private final HttpServer server;
    private final String endpoint;

    /** With TLS, its certificate comes from {@link Certified#AUTHORITY}. */
    public AwsMock(boolean tls) throws IOException, GeneralSecurityException {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        server = tls ? secureServer(address) : HttpServer.create(address, 0);
        endpoint = (tls ? "https://localhost:" : "http://127.0.0.1:")
                + server.getAddress().getPort();
        server.createContext("/", this::answer);
        server.start();
    }

    /** Points every service that the SDK could ask at this mock. */
    public Map<String, String> endpoints() {
        return Stream.of(
                        "AWS_ENDPOINT_URL",
                        "AWS_ENDPOINT_URL_S3",
                        "AWS_ENDPOINT_URL_STS",
                        "AWS_ENDPOINT_URL_SSO",
                        "AWS_ENDPOINT_URL_SSO_OIDC",
                        "AWS_EC2_METADATA_SERVICE_ENDPOINT")
                .collect(Collectors.toMap(name -> name, name -> endpoint));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String request = String.join(
                    " ",
                    exchange.getRequestURI().toString(),
                    URLDecoder.decode(new String(exchange.getRequestBody().readAllBytes(), UTF_8), UTF_8),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    exchange.getRequestHeaders().getFirst("x-amz-sso_bearer_token"));
            requests.add(request);
            boolean denied = request.contains("role/forbidden");
            byte[] body = (denied
                            ? "<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>"
                            : replyTo(request))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(denied ? 403 : 200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static String replyTo(String request) {
        Instant expiry = Instant.now().plus(Duration.ofHours(1));
        if (request.startsWith("/token")) {
            return "{\"accessToken\": \"renewed-token\", \"expiresIn\": 3600}";
        }
        if (request.startsWith("/federation/credentials")) {
            return "{\"roleCredentials\": {\"accessKeyId\": \"SignOnKey\", \"secretAccessKey\": \"s\", \"sessionToken\": \"t\", \"expiration\": %d}}"
                    .formatted(expiry.toEpochMilli());
        }
        Matcher action = Pattern.compile("Action=(\\w+)").matcher(request);
        return action.find()
                ? "<%1$sResponse><%1$sResult><Credentials><AccessKeyId>%1$sKey</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>%2$s</Expiration></Credentials></%1$sResult></%1$sResponse>"
                        .formatted(action.group(1), expiry)
                : "<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>";
    }

    private static HttpServer secureServer(InetSocketAddress address) throws IOException, GeneralSecurityException {
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(Certified.AUTHORITY.issue("localhost").store("x"), "x".toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        HttpsServer secure = HttpsServer.create(address, 0);
        secure.setHttpsConfigurator(new HttpsConfigurator(context));
        return secure;
    }
}
