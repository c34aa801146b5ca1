package dev.steward.ingest.table;

import dev.steward.text.LowerCaseWord;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The tool that writes a table, recognized by the columns that it adds. */
public enum CdcTool implements LowerCaseWord {
    STREAMKAP("Streamkap", "_streamkap_", "_streamkap_ts_ms", "_streamkap_ts_ms", "__deleted _streamkap_deleted"),
    PEERDB("PeerDB or ClickPipes", "_peerdb_", "_peerdb_version", "_peerdb_synced_at", "_peerdb_is_deleted"),
    AIRBYTE("Airbyte", "_airbyte_", "_airbyte_extracted_at", "_airbyte_extracted_at", "_ab_cdc_deleted_at"),
    /** Its version is a Snowflake ID, not a time. */
    ALTINITY("Altinity sink", "", "_version", "", "is_deleted _is_deleted _sign"),
    UNKNOWN("Unknown writer", "", "", "", "");

    private final String title;
    private final String prefix;
    private final String version;
    private final String arrival;
    private final String deleteColumns;

    CdcTool(String title, String prefix, String version, String arrival, String deleteColumns) {
        this.title = title;
        this.prefix = prefix;
        this.version = version;
        this.arrival = arrival;
        this.deleteColumns = deleteColumns;
    }

    static CdcTool of(List<Column> columns) {
        return Stream.of(values())
                .filter(tool -> tool.wrote(columns))
                .findFirst()
                .orElse(UNKNOWN);
    }

    /** Ignores case, because some tools write column names in capitals. */
    static Optional<Column> named(String name, List<Column> columns) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public String title() {
        return title;
    }

    /** Whether this tool adds the column, so that it is not the source's data. */
    public boolean adds(Column column) {
        String name = column.name().toLowerCase(Locale.ROOT);
        return (!prefix.isEmpty() && name.startsWith(prefix))
                || name.equals(version)
                || deleteColumnNames().anyMatch(name::equals);
    }

    Optional<Column> version(List<Column> columns) {
        return named(version, columns);
    }

    Optional<Column> arrival(List<Column> columns) {
        return named(arrival, columns);
    }

    Optional<Column> deleteColumn(List<Column> columns) {
        return deleteColumnNames()
                .flatMap(name -> named(name, columns).stream())
                .findFirst();
    }

    private boolean wrote(List<Column> columns) {
        return prefix.isEmpty()
                ? version(columns).isPresent() && deleteColumn(columns).isPresent()
                : columns.stream()
                        .anyMatch(
                                column -> column.name().toLowerCase(Locale.ROOT).startsWith(prefix));
    }

    private Stream<String> deleteColumnNames() {
        return Stream.of(deleteColumns.split(" ", -1));
    }
}
