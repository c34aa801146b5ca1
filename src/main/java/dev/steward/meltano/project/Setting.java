package dev.steward.meltano.project;

import java.net.URI;
import java.util.Locale;

/** Meltano's nine settings for the ClickHouse state backend. */
public enum Setting {
    URI,
    HOST,
    PORT,
    USER,
    PASSWORD,
    DATABASE,
    SECURE,
    SCHEMA,
    TABLE;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The setting's path in {@code meltano.yml}. */
    public String key() {
        return (this == URI ? "state_backend." : "state_backend.clickhouse.") + word();
    }

    public String variable() {
        return "MELTANO_" + key().replace('.', '_').toUpperCase(Locale.ROOT);
    }
}
