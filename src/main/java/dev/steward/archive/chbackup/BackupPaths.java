package dev.steward.archive.chbackup;

import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Percent;
import java.util.List;
import java.util.stream.Stream;

/** The key of each file of one backup. */
record BackupPaths(String backup) {
    /** In the tar layout, a database of this name would have the same key as the list of databases. */
    static final String CLASHING_DATABASE = "databases";

    static final String TAR_LAYOUT = "tar";
    static final String LEGACY_LAYOUT = "legacy";
    static final String LIGHT_CATALOGUE = "backup_light_struct.json";

    String lightCatalogue() {
        return backup + "/" + LIGHT_CATALOGUE;
    }

    String fullCatalogue() {
        return backup + "/backup_struct.json";
    }

    String manifest() {
        return backup + "/steward.json";
    }

    String states() {
        return backup + "/meltano_state.json";
    }

    String accounts() {
        return backup + "/access.json";
    }

    String rowIndex() {
        return backup + "/rows.json";
    }

    /** The identity keeps the key apart from the piece of an earlier run, and from a table whose name differs only in case. */
    String piece(TableName table, String partition, String identity) {
        return backup + "/rows/" + escape(table.database()) + "/" + escape(table.table()) + "/"
                + escape(partition.isEmpty() ? "all" : partition) + "-" + identity + ".native.zst";
    }

    boolean isPiece(String key) {
        return (key.startsWith(backup + "/rows/") || SharedSlices.holds(key)) && key.endsWith(".zst");
    }

    String request() {
        return receipt("request");
    }

    /** The runs whose slices an unfinished backup may use. */
    String reservation() {
        return receipt("reservation");
    }

    String sliceReceipt(String id) {
        return receipt("slice-" + id);
    }

    boolean isSliceReceipt(String key) {
        return key.startsWith(backup + "/unfinished/slice-") && key.endsWith(".json");
    }

    String receipt(String identity) {
        return backup + "/unfinished/" + identity + ".json";
    }

    /** Whether the file is needed only while the backup is unfinished, or was left by a writer that was killed. */
    boolean isTemporary(String key) {
        return key.startsWith(backup + "/unfinished/") || key.endsWith(".partial");
    }

    /** Whether it is a statement or a piece, and not one of the files that describe the backup. */
    boolean isContent(String key) {
        return relative(key).contains("/");
    }

    /** The key of a shared slice is returned unchanged. */
    String absolute(String relative) {
        return SharedSlices.holds(relative) ? relative : backup + "/" + relative;
    }

    String databasesTar() {
        return tablesTar(CLASHING_DATABASE);
    }

    String tablesTar(String database) {
        return metadata(database) + ".tar";
    }

    String legacyDatabase(String database) {
        return metadata(database) + ".sql";
    }

    String legacyTable(String database, String table) {
        return metadata(database) + "/" + escape(table) + ".sql";
    }

    String global(ObjectId id) {
        return backup
                + switch (id.group()) {
                    case FUNCTION -> "/udf/" + escape(id.name());
                    case NAMED_COLLECTION -> "/named_collections/" + escape(id.name()) + ".sql";
                    default -> "/workload_entities/" + escape(id.name()) + ".sql";
                };
    }

    String accessTar() {
        return backup + "/access_control/access_control.tar";
    }

    String legacyAccess(String uuid) {
        return backup + "/access_control/" + escape(uuid).replace("%2D", "-") + ".sql";
    }

    /** The folders in which a part may be, because old versions did not escape the names. An empty holder is this backup. */
    List<String> partFolders(String holder, TableName table, String part) {
        String data = (holder.isEmpty() ? backup : holder) + "/data/";
        return Stream.of(escape(table.database()) + "/" + escape(table.table()), table.database() + "/" + table.table())
                .distinct()
                .map(names -> data + names + "/" + part)
                .toList();
    }

    /** The key without this backup's name in front. A key of another backup is returned unchanged. */
    String relative(String key) {
        return key.startsWith(backup + "/") ? key.substring(backup.length() + 1) : key;
    }

    private String metadata(String database) {
        return backup + "/metadata/" + escape(database);
    }

    static String escape(String name) {
        return Percent.encoded(name, "_~");
    }
}
