package dev.steward.archive.altinity;

import dev.steward.sql.TableName;
import dev.steward.text.Percent;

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
        return Percent.encoded(name, kept);
    }
}
