package dev.steward.archive.altinity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.steward.sql.TableName;
import java.util.HexFormat;

/** How the name of a database, a table or a part is written in a key. */
enum Escaping {
    CURRENT("_"),
    /** Before version 2.5.16. */
    OLDER("_~$&+=:@");

    private final String kept;

    Escaping(String kept) {
        this.kept = kept;
    }

    String of(TableName table) {
        return of(table.database()) + "/" + of(table.table());
    }

    String of(String name) {
        var key = new StringBuilder();
        for (byte b : name.getBytes(UTF_8)) {
            if (b > 0 && (Character.isLetterOrDigit(b) || kept.indexOf(b) >= 0)) {
                key.append((char) b);
            } else {
                key.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
            }
        }
        return key.toString();
    }
}
