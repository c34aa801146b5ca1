package dev.steward.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.steward.failure.BadInput;
import dev.steward.failure.FileFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.security.auth.x500.X500Principal;

/** Reads and describes certificates. */
final class Certificates {
    private static final int LARGEST_FILE = 4_000_000;
    private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

    private Certificates() {}

    static byte[] bytesOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(LARGEST_FILE);
        } catch (IOException e) {
            throw new FileFailure("read", file, e);
        }
    }

    static boolean isPem(byte[] bytes) {
        return new String(bytes, ISO_8859_1).contains("-----BEGIN ");
    }

    /** Reads at least one certificate from a DER file, or from a PEM file that may also hold other blocks. */
    static List<X509Certificate> in(Path file) {
        byte[] bytes = bytesOf(file);
        byte[] bare = isPem(bytes)
                ? PEM.matcher(new String(bytes, ISO_8859_1))
                        .results()
                        .map(MatchResult::group)
                        .collect(joining("\n"))
                        .getBytes(ISO_8859_1)
                : bytes;
        List<X509Certificate> all;
        try {
            all = CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(bare)).stream()
                    .map(X509Certificate.class::cast)
                    .toList();
        } catch (GeneralSecurityException unreadable) {
            all = List.of();
        }
        if (all.isEmpty()) {
            throw new BadInput(
                    file + " holds no certificate that can be read.",
                    "Give a file that has a BEGIN CERTIFICATE block.");
        }
        return all;
    }

    /** "expired on 2026-01-31", or empty while it is valid. */
    static Optional<String> validityProblem(X509Certificate certificate) {
        Instant now = Instant.now();
        Instant start = certificate.getNotBefore().toInstant();
        return now.isAfter(certificate.getNotAfter().toInstant())
                ? Optional.of("expired on " + lastDay(certificate))
                : now.isBefore(start) ? Optional.of("is not valid before " + dayOf(start)) : Optional.empty();
    }

    static String lastDay(X509Certificate certificate) {
        return dayOf(certificate.getNotAfter().toInstant());
    }

    static String commonName(X500Principal principal) {
        return principal.getName().replaceFirst("(?s)^(?:.*?,)??CN=((?:\\\\.|[^,])*).*", "$1");
    }

    /** The host names and addresses that the certificate is valid for. */
    static List<String> names(X509Certificate certificate) throws CertificateParsingException {
        Collection<List<?>> alternatives = certificate.getSubjectAlternativeNames();
        return alternatives == null
                ? List.of(commonName(certificate.getSubjectX500Principal()))
                : alternatives.stream()
                        .map(name -> name.get(1))
                        .filter(String.class::isInstance)
                        .map(String.class::cast)
                        .toList();
    }

    private static String dayOf(Instant time) {
        return time.atOffset(ZoneOffset.UTC).toLocalDate().toString();
    }
}
