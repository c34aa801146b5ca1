package dev.steward.clickhouse;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.steward.failure.Failure;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.profile.SecretRefused;
import dev.steward.profile.TlsSettings;
import dev.steward.testing.Certified;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.TlsProxy;
import dev.steward.tls.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaMiscPEMGenerator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
    private static final Certified SERVER = Certified.AUTHORITY.issue("127.0.0.1");
    private static final Certified CLIENT = Certified.AUTHORITY.issue("dba");
    /** Only ever a name on a certificate: the host is loopback. */
    private static final String CLOUD = "steward-test.clickhouse.cloud";

    @RegisterExtension
    final Scratch scratch = Scratch.onEmbeddedEngine();

    @TempDir
    Path folder;

    private TlsProxy proxy;

    @AfterEach
    void stopProxy() {
        proxy.close();
    }

    @Test
    void verifiesUnlessToldNotTo() throws Exception {
        serve(SERVER, false);

        assertThat(failureOf(TlsSettings.USUAL)).hasMessageContaining("its issuer, Steward Test CA, is not known");
        Path otherAuthority = Certified.authority("Other CA").writeCertificate(folder);
        assertThat(failureOf(new TlsSettings(true, otherAuthority, "", null, null, Secret.NONE, false)))
                .hasMessageContaining(otherAuthority + " does not vouch");
        assertThat(proxy.requests).isEmpty();

        assertThat(connect(trusting("")).caveats()).isEmpty();
        assertThat(connect(new TlsSettings(false, null, "", null, null, Secret.NONE, false))
                        .caveats())
                .singleElement()
                .asString()
                .contains("not verified");
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, -2, expired on 2",
        "127.0.0.1, 100, is not valid before 2",
        "ch.test, 30, 'is for ch.test, not for 127.0.0.1'"
    })
    void aBadCertificateNamesItsFault(String host, int daysLeft, String words) throws Exception {
        serve(Certified.AUTHORITY.issue(host, "EC", Duration.ofDays(daysLeft)), false);

        assertThat(failureOf(trusting("")))
                .hasMessageContaining(words)
                .matches(failure -> ServerFailure.is((Failure) failure, ServerFailure.Kind.TLS));
        assertThat(proxy.requests).isEmpty();
    }

    @Test
    void aClientCertificateIsShownInEveryForm() throws Exception {
        serve(SERVER, true);
        Path certificate = CLIENT.writeCertificate(folder);
        var provider = new BouncyCastleProvider();
        Path pkcs8 = Certified.pem(
                folder,
                new JcaPKCS8Generator(
                        CLIENT.keys().getPrivate(),
                        new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                                .setProvider(provider)
                                .setPassword("pass".toCharArray())
                                .build()));
        Certified rsa = Certified.AUTHORITY.issue("dba", "RSA", Duration.ofDays(1));
        Path traditional = Certified.pem(
                folder,
                new JcaMiscPEMGenerator(
                        rsa.keys().getPrivate(),
                        new JcePEMEncryptorBuilder("AES-128-CBC")
                                .setProvider(provider)
                                .build("pass".toCharArray())),
                rsa.certificate());
        Path pkcs12 = folder.resolve("dba.p12");
        try (OutputStream out = Files.newOutputStream(pkcs12)) {
            CLIENT.store("pass").store(out, "pass".toCharArray());
        }

        connect(showing(certificate, CLIENT.writeKey(folder), ""));
        Certified edwards = Certified.AUTHORITY.issue("dba", "EdDSA", Duration.ofDays(1));
        connect(showing(edwards.writeCertificate(folder), edwards.writeKey(folder), ""));
        for (TlsSettings locked : List.of(
                showing(certificate, pkcs8, "pass"),
                showing(traditional, null, "pass"),
                showing(pkcs12, null, "pass"))) {
            assertThat(connect(locked).info().user())
                    .isEqualTo(TestServers.embedded().user());
            assertThat(failureOf(locked.withPassphrase(Secret.NONE)))
                    .isInstanceOf(SecretRefused.class)
                    .hasMessageContaining("needs a passphrase");
            assertThat(failureOf(locked.withPassphrase(new Secret("hunter2"))))
                    .hasMessageContaining("passphrase does not open")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @ParameterizedTest
    @CsvSource({"TLSv1.2, true", "TLSv1.3, true", "TLSv1.2, false", "TLSv1.3, false"})
    void aSessionIsKeptForResumingUnlessACertificateWasAskedFor(String protocol, boolean asks) throws Exception {
        serve(SERVER, asks);
        proxy.protocol = protocol;
        proxy.unavailable.set(1);
        ConnectionSettings settings =
                proxy.settings().withTls(showing(CLIENT.writeCertificate(folder), CLIENT.writeKey(folder), ""));
        var tls = new Tls(settings);

        try (SSLSocket socket = tls.over(new Socket(settings.host(), settings.port()))) {
            // A ticket arrives with the first reply.
            socket.getOutputStream().write('?');
            assertThat(socket.getInputStream().readNBytes(4)).asString().isEqualTo("HTTP");

            assertThat(tls.context().getClientSessionContext().getIds().hasMoreElements())
                    .isEqualTo(!asks);
        }
    }

    @Test
    void whatIsWrongWithAClientCertificateIsNamed() throws Exception {
        serve(SERVER, true);
        Certified foreign = Certified.authority("Other CA").issue("dba");
        Certified expired = Certified.AUTHORITY.issue("dba", "EC", Duration.ofDays(-1));
        Path certificate = CLIENT.writeCertificate(folder);

        assertThat(failureOf(trusting(""))).hasMessageContaining("asks for a client certificate");
        assertThat(failureOf(showing(foreign.writeCertificate(folder), foreign.writeKey(folder), "")))
                .hasMessageContaining("refused the client certificate");
        assertThat(failureOf(showing(expired.writeCertificate(folder), expired.writeKey(folder), "")))
                .hasMessageContaining("expired on");
        assertThat(failureOf(showing(certificate, foreign.writeKey(folder), "")))
                .hasMessageContaining("does not belong to the certificate");
        assertThat(failureOf(showing(certificate, null, ""))).hasMessageContaining("holds no private key");
        assertThat(failureOf(showing(CLIENT.writeKey(folder), null, ""))).hasMessageContaining("holds no certificate");
        assertThat(failureOf(showing(folder.resolve("absent"), null, ""))).hasMessageContaining("no such file");
    }

    /** The embedded engine has no TLS of its own, so it must refuse; what is checked is the request. */
    @Test
    void aLoginByCertificateSendsNoPassword() throws Exception {
        serve(SERVER, true);

        failureOf(new TlsSettings(
                true,
                trusting("").authority(),
                "",
                CLIENT.writeCertificate(folder),
                CLIENT.writeKey(folder),
                Secret.NONE,
                true));

        assertThat(proxy.requests.get(0))
                .containsIgnoringCase("X-ClickHouse-SSL-Certificate-Auth: on")
                .containsIgnoringCase("X-ClickHouse-User: steward")
                .doesNotContainIgnoringCase("Authorization", "X-ClickHouse-Key");
    }

    @Test
    void cloudIsWaitedForAndLeftToIdle() throws Exception {
        serve(Certified.AUTHORITY.issue(CLOUD), false);
        proxy.unavailable.set(1);

        assertThat(connect(trusting(CLOUD)).mayIdle()).isTrue();
        assertThat(proxy.unavailable).hasValue(0);
        assertThat(proxy.announced).containsOnly(CLOUD);

        proxy.cutting = true;
        assertThat(failureOf(trusting(CLOUD)))
                .hasMessageContaining("IP access list")
                .hasMessageContaining("Cloud console");
    }

    @Test
    void toAnyOtherServerARequestIsNotRepeatedAfterA503() throws Exception {
        serve(SERVER, false);
        proxy.unavailable.set(1);

        assertThat(failureOf(trusting(""))).hasMessageContaining("HTTP 503");
        assertThat(proxy.requests).hasSize(1);
    }

    private void serve(Certified identity, boolean wantsCertificate) throws Exception {
        proxy = new TlsProxy(TestServers.embedded(), identity, wantsCertificate);
    }

    private TlsSettings trusting(String name) throws IOException {
        return new TlsSettings(
                true, Certified.AUTHORITY.writeCertificate(folder), name, null, null, Secret.NONE, false);
    }

    private TlsSettings showing(Path certificate, Path key, String passphrase) throws IOException {
        return new TlsSettings(true, trusting("").authority(), "", certificate, key, new Secret(passphrase), false);
    }

    private Server connect(TlsSettings tls) {
        return scratch.connect(proxy.settings().withTls(tls));
    }

    private Failure failureOf(TlsSettings tls) {
        return requireNonNull(catchThrowableOfType(Failure.class, () -> connect(tls)), "It connected");
    }
}
