package dev.steward.testing;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A key and its certificate, made for one test run. */
public record Certified(KeyPair keys, X509Certificate certificate) {
    public static final Certified AUTHORITY = authority("Steward Test CA");

    public static Certified authority(String name) {
        return make(null, name, "EC", Duration.ofDays(30));
    }

    public Certified issue(String host) {
        return make(this, host, "EC", Duration.ofDays(30));
    }

    public Certified issue(String host, String algorithm, Duration left) {
        return make(this, host, algorithm, left);
    }

    public Path writeCertificate(Path folder) throws IOException {
        return pem(folder, certificate);
    }

    public Path writeKey(Path folder) throws IOException {
        return pem(folder, new JcaPKCS8Generator(keys.getPrivate(), null));
    }

    public KeyStore store(String password) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setEntry(
                "key",
                new KeyStore.PrivateKeyEntry(keys.getPrivate(), new X509Certificate[] {certificate}),
                new KeyStore.PasswordProtection(
                        password.toCharArray(),
                        "PBEWithHmacSHA256AndAES_128",
                        new javax.crypto.spec.PBEParameterSpec(new byte[16], 1)));
        return store;
    }

    public static Path pem(Path folder, Object... blocks) throws IOException {
        Path file = Files.createTempFile(folder, "", ".pem");
        try (var out = new JcaPEMWriter(Files.newBufferedWriter(file))) {
            for (Object block : blocks) {
                out.writeObject(block);
            }
        }
        return file;
    }

    private static Certified make(Certified issuer, String name, String algorithm, Duration left) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(algorithm.equals("RSA") ? 2048 : algorithm.equals("EC") ? 256 : 255);
            KeyPair keys = generator.generateKeyPair();
            var subject = new X500Principal("CN=" + name);
            Instant end = Instant.now().plus(left);
            var builder = new JcaX509v3CertificateBuilder(
                    issuer == null ? subject : issuer.certificate.getSubjectX500Principal(),
                    BigInteger.valueOf(System.nanoTime()).abs(),
                    Date.from(end.minus(Duration.ofDays(90))),
                    Date.from(end),
                    subject,
                    keys.getPublic());
            if (issuer == null) {
                builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
            } else {
                builder.addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(
                                name.matches("[\\d.]+") ? GeneralName.iPAddress : GeneralName.dNSName, name)));
            }
            return new Certified(
                    keys,
                    new JcaX509CertificateConverter()
                            .getCertificate(builder.build(new JcaContentSignerBuilder("SHA256withECDSA")
                                    .build((issuer == null ? keys : issuer.keys).getPrivate()))));
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }
}
