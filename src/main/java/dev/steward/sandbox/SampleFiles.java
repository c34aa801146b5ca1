package dev.steward.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import java.net.URL;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The sample's text, kept as resources. */
final class SampleFiles {
    private SampleFiles() {}

    static String read(String name) {
        URL file = requireNonNull(SampleFiles.class.getResource(name));
        return Uncheck.get(() -> IOUtils.toString(file, UTF_8));
    }

    static void run(String script, Session session) {
        for (String statement : read(script).split(";\n", -1)) {
            if (!statement.isBlank()) {
                session.execute(Sql.of(statement));
            }
        }
    }
}
