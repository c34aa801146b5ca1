package dev.steward.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The sample's text, kept as resources. */
final class SampleFiles {
    private SampleFiles() {}

    static String read(String name) {
        try (InputStream in = requireNonNull(SampleFiles.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void run(String script, Session session) {
        for (String statement : read(script).split(";\n", -1)) {
            if (!statement.isBlank()) {
                session.execute(Sql.of(statement));
            }
        }
    }
}
