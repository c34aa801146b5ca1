package dev.steward.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Where each object of one backup is kept. */
record Keys(String backup) {
    /** In the tar layout, a database of this name would have the same key as the list of databases. */
    static final String CLASHING_DATABASE = "databases";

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

    /** A key without the backup's own name. */
    String relative(String key) {
        return key.substring(backup.length() + 1);
    }

    private String metadata(String database) {
        return backup + "/metadata/" + escape(database);
    }

    static String escape(String name) {
        var key = new StringBuilder();
        for (byte b : name.getBytes(UTF_8)) {
            if (b > 0 && (Character.isLetterOrDigit(b) || b == '_' || b == '~')) {
                key.append((char) b);
            } else {
                key.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
            }
        }
        return key.toString();
    }
}
