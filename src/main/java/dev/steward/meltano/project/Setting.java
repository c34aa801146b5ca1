package dev.steward.meltano.project;

import dev.steward.text.LowerCaseWord;
import java.net.URI;
import java.util.Locale;

/** Meltano's nine settings for the ClickHouse state backend. */
public enum Setting implements LowerCaseWord {
    URI,
    HOST,
    PORT,
    USER,
    PASSWORD,
    DATABASE,
    SECURE,
    SCHEMA,
    TABLE;

    /** The setting's path in {@code meltano.yml}. */
    public String key() {
        return (this == URI ? "state_backend." : "state_backend.clickhouse.") + word();
    }

    public String variable() {
        return "MELTANO_" + key().replace('.', '_').toUpperCase(Locale.ROOT);
    }
}
